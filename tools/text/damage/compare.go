package damage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A Reason says why a damaged line cannot be mended.
type Reason string

// The reasons.
const (
	Lost       Reason = "no earlier version has its text"
	Ambiguous  Reason = "more than one earlier text fits, or the line may be new"
	Unmappable Reason = "the rule's encoding cannot hold its text"
	Scrambled  Reason = "it lost the top bit of each byte, and was also cut or edited; restore it from version control"
	Unknown    Reason = "its bytes are in no encoding that is certain"
)

// A fault is the damage of one line, and its cure.
type fault struct {
	kind     Kind
	body     string // what the line should be. It has line breaks where those were swallowed
	left     Reason // why there is no body
	restored bool   // it is known by the old line, and not by its own bytes
}

// A Comparison is the damage that a file has taken since an earlier version.
type Comparison struct {
	// Explained is set if one accident accounts for damaged lines. The earlier version is then a sound one for them.
	Explained bool
	// Widespread is set if that befell most of the file.
	Widespread bool
	// Unaccented is set if the file's text has become its nearest ASCII, for the most part, which people do on purpose too.
	Unaccented bool

	then, now *Version
	faults    map[int]fault // by the index of a line now
	savedAs   *codec.Codec  // by a widespread accident that lost nothing
	rewritten bool          // most lines with non-ASCII text have other bytes
}

// Compare finds the lines that have kept their ASCII but lost their other text, or have junk in its place, and the new
// lines that are in the wrong encoding. It works out what each should be. A new file was empty.
func Compare(then, now *Version) Comparison {
	c := Comparison{then: then, now: now}
	if then.Format.Codec == nil || now.Format.Codec == nil {
		return c
	}
	d := differenceOf(then, now)
	c.rewritten = 2*len(d.vanished) > then.countSoundText()
	t := d.explain()
	if was := then.Format.Codec; was != now.Want.Codec && was != now.Format.Codec && !then.ASCII {
		// The file may have been converted first, and damaged later.
		later := differenceOf(then.convertedTo(now.Want.Codec), now)
		if other := later.explain(); other.firm >= t.firm && (other.lines > 0 || len(later.vanished) < len(d.vanished)) {
			t = other
		}
	}
	c.Explained, c.Widespread = t.lines > 0, t.lines > 0 && t.widespread
	c.Unaccented = c.Explained && t.mostlyApproximates()
	if c.Widespread && t.lost == 0 && !t.misreads(t.old) {
		c.savedAs = t.savedAs
	}
	t.judgeTheRest(len(then.data) > 0)
	c.faults = t.faults
	return c
}

// CompareWithNothing finds the damage that the bytes alone show.
func CompareWithNothing(now *Version) Comparison {
	nothing := &Version{Format: now.Want}
	t := differenceOf(nothing, now).explain()
	t.judgeTheRest(false)
	maps.DeleteFunc(t.faults, func(i int, f fault) bool { return now.lines[i].looks == "" && f.kind == Replaced })
	return Comparison{then: nothing, now: now, faults: t.faults}
}

// explain returns the trial of the likeliest accident that is convincing, or one that has found nothing.
func (d difference) explain() *trial {
	const mostTried = 5
	var best *trial
	suspects := d.suspects()
	for i, s := range suspects {
		// The less likely ones get a turn only if the lines look damaged, and nothing else accounts for that.
		if i == mostTried && (best != nil || d.now.Suspect() == nil) {
			break
		}
		// Of those that make about as many whole lines, the edited lines decide.
		isWorse := s.lines+1 < suspects[0].lines
		if best != nil && best.firm >= min(len(d.vanished), len(d.changed)-1) && (isWorse || best.edited == 0) {
			break
		}
		t := d.try(s)
		if t.confirmed && t.lines == 0 && t.readAs == d.old && t.savedAs == d.now.own() {
			break // the file was converted, and any lesser likeness is chance
		}
		if t.isConvincing() && (best == nil || t.beats(best)) {
			best = t
		}
	}
	if best != nil {
		return best
	}
	t := d.newTrial(accident{})
	if d.now.misread != nil { // which the bytes alone show
		t.old, t.widespread = d.now.misread, true
		t.accident = accident{reading: reading{readAs: windows1252}, savedAs: codec.UTF8()}
	}
	return t
}

// judgeTheRest goes through the changed lines that stand for no old one. That a line is new makes UTF-8 likelier.
func (t *trial) judgeTheRest(areNew bool) {
	own := t.now.own()
	recoded := t.widespread || heldAs(t.now.Format.Codec) != own
	gainedLosses := t.now.countOf(replacement) > t.then.countOf(replacement)
	alphabet := sync.OnceValue(t.then.alphabet)
	for _, i := range t.changed {
		l := t.now.lines[i]
		f := fault{kind: cmp.Or(l.looks, Mixed)}
		switch _, done := t.faults[i]; {
		case done:
			continue
		case l.appended:
			f.body, f.left = t.encode(l.body)
		case strings.Contains(l.body, replacement) && (gainedLosses || l.looks != ""),
			t.widespread && t.mark == "?" && t.lost > 0 && looksLost(l.body):
			f.kind, f.left = Replaced, Lost
		case codec.IsASCII(l.body), l.vouched && l.looks == "":
			continue
		case areNew && own.Legacy() && l.looks == "" && !recoded && isKnownOnlyAsUTF8(l.body, own, alphabet):
			f.body, f.left = t.encode(l.body)
		case l.looks != "", recoded, areNew && own.Legacy() && isAddedUTF8([]byte(l.body), own):
			f.body, f.left = t.reencode(l.body)
		case !isValid(l.body, own) && !t.now.rule.KeepInvalid:
			f.body, f.left = t.reencode(l.body)
		default:
			continue
		}
		if t.widespread && t.misreads(t.old) {
			f.kind = Garbled
		}
		if f.left == "" && f.body == l.body && l.looks == Garbled {
			f.left = Lost
		}
		if f.left != "" || f.body != l.body || l.appended {
			t.faults[i] = f
		}
	}
}

func (v *Version) countOf(text string) (count int) {
	for _, l := range v.lines {
		count += strings.Count(l.body, text)
	}
	return count
}

func (v *Version) countSoundText() (lines int) {
	for _, l := range v.lines {
		if l.looks == "" && !codec.IsASCII(l.body) {
			lines++
		}
	}
	return lines
}

// Lines returns the damaged lines of a kind.
func (c Comparison) Lines(kind Kind) (lines Lines) {
	for _, i := range slices.Sorted(maps.Keys(c.faults)) {
		// Bytes that are in no known encoding are the file's misfit, whatever it was before.
		if f := c.faults[i]; f.kind == kind && f.left != Unknown {
			lines.Add(i + 1)
		}
	}
	return lines
}

// Recoded returns the encodings of a file that was saved in another one. It gives nil for one that was not.
// A corrected rule renames the encoding, but leaves the bytes as they were.
func (c Comparison) Recoded() (was, is *codec.Codec) {
	was, is = c.then.Format.Codec, cmp.Or(c.savedAs, c.now.Format.Codec)
	if was == nil || is == nil || was == is || len(c.then.data) == 0 {
		return nil, nil
	}
	recodesASCII := func(c *codec.Codec) bool { return !c.ASCIICompatible() && !c.Stateful() }
	if recodesASCII(was) || recodesASCII(is) || c.rewritten && !c.now.ASCII && (c.savedAs != nil || !c.Explained) {
		return was, is
	}
	return nil, nil
}

// GainedReplacements returns how many more U+FFFD the file has.
func (c Comparison) GainedReplacements() int {
	return c.now.countOf(replacement) - c.then.countOf(replacement)
}

// Rewritten reports whether most of the lines with non-ASCII text have other bytes now.
func (c Comparison) Rewritten() bool { return c.rewritten }

// Appended reports whether UTF-16 was appended to the file.
func (c Comparison) Appended() bool {
	return slices.ContainsFunc(c.now.lines, func(l line) bool { return l.appended })
}

// Or joins the comparisons with the two sides of a merge. A line that they would restore differently is ambiguous.
func (c Comparison) Or(other Comparison) Comparison {
	if !other.Explained {
		return c
	}
	if !c.Explained {
		return other
	}
	faults := maps.Clone(c.faults)
	for i, theirs := range other.faults {
		switch ours := faults[i]; {
		case !ours.restored:
			faults[i] = theirs
		case theirs.restored && theirs.left == "" && ours.left == "" && theirs.body != ours.body:
			ours.left = Ambiguous
			faults[i] = ours
		}
	}
	c.faults = faults
	return c
}
