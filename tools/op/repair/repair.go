// Package repair brings a damaged text file back to its rule's encoding, and keeps the edits made with or since the damage.
//
// A [Run] walks the files, gets their past from git (history.go), and gathers a [Report]. For each file,
// [File.Repair] works on plain values, in named steps:
//
//   - It settles which encoding the file should be in, and whether it is damaged or only lacks a rule (target.go).
//   - It goes back through the versions to the last sound one (restore.go).
//   - It damages that in each known way (mishap.go), and takes the way that explains the most lines (explain.go).
//   - It pairs the lines of the two versions (align.go). Paired lines get their old bytes (match.go).
//   - On a line that was edited too, it puts back each piece of lost text that its surroundings identify (edited.go).
//   - Text that is new, but in the wrong encoding, is re-encoded (reencode.go, misread.go).
//
// Nothing is invented: a line with more than one possible past, or none, is left as it is and listed.
package repair

import (
	"bytes"
	"cmp"
	"iter"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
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
	// History yields the earlier versions, newest first: the last few, or with deep all that are within reach.
	History func(deep bool) iter.Seq[Version]
}

// A Version is what a file once held.
type Version struct {
	vcs.Version
	// Ruled reports whether the project had its rules file when this version was committed. It may be nil.
	Ruled func() bool
}

// A Result is the outcome of [File.Repair].
type Result struct {
	Data     []byte // nil if nothing changes
	Repaired int    // lines
	Left     []Left
	From     string // the oldest version that text was taken from
	// Former is the legacy encoding of that version, if the rule names another.
	Former *codec.Codec
	// Unproven is set for a file that is wholly in this other encoding, with nothing to show that it ever was in its rule's.
	Unproven     *codec.Codec
	TakenAsMeant bool // it has lines that look damaged, and an exact rule that says they are meant
	Tracked      bool // it has a history
}

// Left is a damaged line that stays as it is.
type Left struct {
	Line   int
	Reason Reason
}

// A Reason says why a line was left.
type Reason string

// The reasons.
const (
	Lost        Reason = "no earlier version has its text"
	Ambiguous   Reason = "more than one earlier text fits, or the line may be new"
	Unmappable  Reason = "the rule's encoding cannot hold its text"
	Unknown     Reason = "its bytes are in no encoding that is certain"
	Unconfirmed Reason = "the whole file looks misread, but git has no sound version to confirm that; name the file to repair it"
)

// A job is the repair of one file.
type job struct {
	*File
	now    *version     // the file as it is
	format codec.Format // that the file should be in
	own    *codec.Codec // that the lines should be in
	// By the index of a line now: its repaired text, or why it has none.
	fixed map[int]string
	left  map[int]Reason
	// The lines that a sound version has as they are, and those that any commit has.
	settled, committed    map[int]bool
	tracked, takenAsMeant bool         // as in Result
	garbled               int          // lines, by their bytes alone
	foreign               *codec.Codec // of the lines that are neither UTF-8 nor own, if that is certain
	// Set once a version explains some damage.
	source *source
	from   string
}

// Repair works out the repair. It does no I/O of its own.
func (f *File) Repair() Result {
	j, result := f.newJob()
	if j == nil {
		return result
	}
	j.restoreFromHistory()
	j.reencodeTheRest()
	result.Tracked, result.TakenAsMeant = j.tracked, j.takenAsMeant
	for i, l := range j.now.lines {
		if text, ok := j.fixed[i]; ok && text != l.text {
			result.Repaired++
		} else if reason, ok := j.left[i]; ok {
			result.Left = append(result.Left, Left{i + 1, reason})
		}
	}
	// A file with a BOM is whole as it is, which is better than mixed.
	wouldMix := j.now.format.BOM && j.now.format.Codec != j.format.Codec && !j.now.damaged() && result.Left != nil
	regainsBOM := j.format.BOM && j.now.format != j.format && !j.now.ascii
	recodesASCII := j.now.format.Codec.ASCIICompatible() != j.format.Codec.ASCIICompatible()
	if wouldMix || result.Repaired == 0 && !regainsBOM && !recodesASCII {
		return result
	}
	if data, ok := j.assemble(); ok && !bytes.Equal(data, f.Data) {
		result.Data, result.From = data, j.from
		if s := j.source; s != nil && s.format.Codec.Legacy() && s.format.Codec != j.format.Codec {
			result.Former = s.format.Codec
		}
	}
	return result
}

// assemble joins the lines. The program that did the damage may have changed the line endings too.
func (j *job) assemble() (data []byte, ok bool) {
	lines := j.endedAsBefore()
	var out strings.Builder
	for i, l := range lines {
		if text, ok := j.fixed[i]; ok {
			l.text = text
		}
		out.WriteString(l.String())
	}
	text := out.String()
	if c := j.format.Codec; j.own == codec.UTF8() {
		// A BOM that was misread with the rest is text now.
		body, hadBOM := strings.CutPrefix(text, "\ufeff")
		if j.format.BOM || hadBOM && !c.Legacy() {
			j.format.BOM, text = true, "\ufeff"+body
		}
		if c != j.own {
			return j.encodeWhole(text)
		}
	}
	return []byte(text), true
}

// encodeWhole writes an encoding that is not ASCII-compatible. What is unchanged keeps its escapes and line breaks.
func (j *job) encodeWhole(text string) (data []byte, ok bool) {
	if old, err := codec.Open(j.lastInFormat(), codec.Format{Codec: j.format.Codec, KeepInvalid: true}); err == nil && j.format.Codec.Legacy() {
		if rewritten, err := old.Rewrite(text, codec.Style{KeepEndings: true}); err == nil {
			return rewritten.Bytes(), true
		}
	}
	data, err := j.format.Codec.Encode(text)
	return data, err == nil
}

// lastInFormat returns the latest bytes that show which escapes and line breaks the file uses.
func (j *job) lastInFormat() []byte {
	if j.source != nil && j.source.format == j.format {
		return j.source.data
	}
	if hasEscapes := j.format.Codec.Stateful() && bytes.IndexByte(j.Data, 0x1B) >= 0; !hasEscapes && j.now.format != j.format {
		for earlier := range j.History(true) {
			if j.parse(earlier.Data, j.format.Codec).format == j.format {
				return earlier.Data
			}
		}
	}
	return j.Data
}

func (j *job) endedAsBefore() []line {
	present, _ := j.now.ending()
	s := j.source
	if s == nil || !s.wholeFile || present == "" || present != s.endingWhenDamaged {
		return j.now.lines
	}
	_, commonest := s.ending()
	lines := make([]line, len(j.now.lines))
	for i, l := range j.now.lines {
		if l.ending != "" {
			l.ending = cmp.Or(commonest, present)
			if old := s.aligned.pair[i]; old >= 0 {
				l.ending = cmp.Or(s.lines[old].ending, l.ending)
			}
		}
		lines[i] = l
	}
	return lines
}

func isLost(text string) bool {
	return strings.Contains(text, replacement) || strings.Contains(text, "锟") || strings.Contains(damage.DecodeTwice(text), replacement)
}
