// Package repair brings a damaged text file back to its rule's encoding, and keeps the edits made with or since the damage.
//
//   - A [Run] goes through the files, and gathers a [Report].
//   - [File.Repair] mends one file, in steps from draft to draft. Package damage says what is damaged, and what it should be.
//   - A history (history.go) has the file's earlier versions, and settles which format it should be in (target.go).
//
// Nothing is invented: a line with more than one possible past, or none, is left as it is and listed.
package repair

import (
	"bytes"
	"cmp"
	"iter"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// A File is a text file that may be damaged.
type File struct {
	Data []byte
	Rule rules.Decision
	// Named is set if the user asked for this very file, and so takes it to be damaged.
	Named bool
	// Encodings are the project's, which legacy lines in a UTF-8 file are most likely in.
	Encodings []*codec.Codec
	// Versions yields the earlier versions, newest first: the last few, or with deep all that are within reach.
	Versions func(deep bool) iter.Seq[vcs.Version]
	// Ruled reports whether the project had its rules file when a version was committed.
	Ruled func(vcs.Version) bool
}

// A Result is the outcome of [File.Repair].
type Result struct {
	Data     []byte // nil if nothing changes
	Repaired int    // lines
	Left     []damage.Left
	From     string // the oldest version that text was taken from
	// Former is the legacy encoding of that version, if the rule names another.
	Former *codec.Codec
	// Unproven is set for a file that is wholly in this other encoding, with nothing to show that it ever was in its rule's.
	Unproven     *codec.Codec
	TakenAsMeant bool // it has lines that look damaged, and an exact rule that says they are meant
	Tracked      bool // it has a history
}

// NeverSound is why garbled text is left that may be meant, such as a test's input.
const NeverSound damage.Reason = "no earlier version has it in sound form, so it may be meant; name the file to repair it"

// A draft is the file, as far as it has been mended.
type draft struct {
	*damage.Version
	source       *version // the oldest that text was taken from
	widespread   bool     // one accident befell the whole file
	oldest       *version // that was looked at
	takenAsMeant bool
}

// Repair works out the repair. It does no I/O of its own.
func (f *File) Repair() Result {
	result := f.repairBytes()
	if result.Data == nil && result.Left == nil && f.Rule.Escapes != "" {
		if escaped := f.repairEscapes(); escaped.From != "" {
			return escaped
		}
	}
	return result
}

func (f *File) repairBytes() Result {
	now := damage.Parse(f.Data, f.Rule, f.Encodings)
	if now.Format.Codec == nil {
		return Result{}
	}
	h := f.newHistory(now)
	defer h.close()
	if v := h.last(func(v *version) bool { return v.parsed != now }); v != nil && h.isAskedBackTo(v) {
		if lost := damage.CutOff(v.parsed, now, !v.Committed); lost.Count > 0 {
			return Result{Data: v.Data, Repaired: int(lost.Count), From: v.Name}
		}
	}
	want, proven := h.wantedFormat()
	if !proven && now.LooksDamaged() {
		_, left := damage.CompareWithNothing(now).Sparing(NeverSound, damage.Garbled, damage.Mixed).Mend().Outcome()
		return Result{Left: left}
	}

	d := draft{Version: now.Wanting(want)}
	d = h.restoreLostText(d)
	d = h.reencodeNewLines(d)
	d = h.reencodeOldLines(d)
	d = h.restoreLayout(d)

	result := h.write(d)
	if !proven && (!f.Rule.Exact || want.Codec != codec.UTF8()) {
		result.Unproven = want.Codec
	}
	return result
}

// restoreLostText compares the draft with each version, for as long as those may have the same damage.
func (h *history) restoreLostText(d draft) draft {
	newer := h.now
	for i := 0; h.at(i) != nil; i++ {
		v := h.at(i)
		// Further back, only lines that look damaged are worth following, unless the file was named.
		if i >= past.ShallowVersions {
			if !h.Named && (d.Suspect() == nil || newer.Suspect() == nil) {
				break
			}
			if !h.cameToHarm(v.parsed, newer) {
				newer, d.oldest = v.parsed, v
				continue
			}
		}
		c := h.compare(v, d)
		for v.Side && h.at(i+1) != nil && h.at(i+1).Side {
			i++
			c = c.Or(h.compare(h.at(i), d))
		}
		if c.Explained {
			d.Version, d.source = c.Mend(), v
		}
		// The program that did the damage may have changed the layout too. If the endings have changed again since, that was meant.
		if c.Widespread && !d.widespread {
			d.Version, d.widespread = d.MarkedLike(v.parsed), true
			if newer.Ending() == h.now.Ending() {
				d.Version = d.EndedLike(v.parsed)
			}
		}
		newer, d.oldest = v.parsed, v
	}
	return d
}

// cameToHarm reports whether damage was done between two neighbouring versions. That is quick to tell, while an old version
// and today's differ in so many lines that some look like damage by chance.
func (h *history) cameToHarm(older, newer *damage.Version) bool {
	return (h.Named || len(older.Suspect()) < len(newer.Suspect())) && damage.Compare(older, newer).Explained
}

// compare finds nothing in a file that may have lost its accents on purpose.
func (h *history) compare(v *version, d draft) damage.Comparison {
	c := damage.Compare(v.parsed, d.Version)
	if c.Unaccented && !h.isAskedBackTo(v) {
		return damage.Compare(d.Version, d.Version)
	}
	return c
}

// reencodeNewLines mends what was added since the last commit, or without commits since the oldest version.
func (h *history) reencodeNewLines(d draft) draft {
	if base := cmp.Or(h.lastCommit(), d.oldest); base != nil {
		d.Version = h.compare(base, d).Mend()
	}
	return d
}

// reencodeOldLines mends the rest, of which only their own bytes can tell.
func (h *history) reencodeOldLines(d draft) draft {
	wholeFile := d.widespread || d.Format.Codec != d.Want.Codec
	opens := h.Rule.KeepInvalid || d.Want.Codec.FirstInvalid(h.Data) < 0
	if h.Rule.Exact && opens && !h.Named && !wholeFile {
		d.takenAsMeant = d.LooksDamaged()
		return d
	}
	c := damage.CompareWithNothing(d.Version)
	if !h.Named && !wholeFile && (d.oldest == nil || d.oldest.parsed.LooksDamaged()) {
		c = c.Sparing(NeverSound, damage.Garbled)
	}
	d.Version = c.Mend()
	return d
}

// restoreLayout takes back a change of line endings or BOM.
func (h *history) restoreLayout(d draft) draft {
	if d.widespread {
		return d
	}
	before := h.beforeLayoutChange()
	if before != nil {
		d.Version = d.MarkedLike(before.parsed)
	} else if mended, _ := d.Outcome(); mended > 0 && d.Ending() == "mixed" { // lines that came in another encoding bring their endings
		before = cmp.Or(h.lastCommit(), d.oldest)
	}
	if before != nil && before.parsed.Ending() != h.now.Ending() && !before.EndingsUnknown && !before.Filtered {
		d.Version = d.EndedLike(before.parsed)
	}
	return d
}

func (h *history) write(d draft) Result {
	result := Result{Tracked: h.lastCommit() != nil, TakenAsMeant: d.takenAsMeant}
	result.Repaired, result.Left = d.Outcome()
	if d.source != nil {
		result.From = d.source.Name
		if c := d.source.parsed.Format.Codec; c.Legacy() && c != d.Want.Codec && c != h.Rule.Was {
			result.Former = c
		}
	}
	// A file with a BOM is whole as it is, which is better than mixed.
	staysWhole := h.now.Format.BOM && h.now.Format.Codec != d.Want.Codec && !h.now.LooksDamaged() &&
		slices.ContainsFunc(result.Left, func(l damage.Left) bool { return l.Reason == damage.Unmappable })
	data, ok := d.Bytes(h.lastIn(d.Want))
	if staysWhole || !ok || bytes.Equal(data, h.Data) {
		result.Repaired = 0
		return result
	}
	result.Data = data
	return result
}
