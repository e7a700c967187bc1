package damage

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Mend returns the file with each damaged line mended, or marked as left.
func (c Comparison) Mend() *Version {
	next, had := *c.now, c.then.counts()
	next.lines = make([]line, 0, len(c.now.lines))
	for i, l := range c.now.lines {
		f, damaged := c.faults[i]
		l.settled = l.settled || c.Explained && had[l.key()] == 0
		l.vouched = l.vouched || c.Explained && had[l.key()] > 0 && c.then.Format.Codec == c.now.Want.Codec
		switch {
		case !damaged:
		case f.left != "":
			l.left = cmp.Or(l.left, f.left)
		default:
			bodies := strings.Split(f.body, "\n")
			for _, body := range bodies[:len(bodies)-1] {
				next.lines = append(next.lines, line{body: body, ending: "\n", mended: true})
			}
			l = line{body: bodies[len(bodies)-1], ending: l.ending, appended: l.appended, mended: true}
			if len(bodies) > 1 && l.body == "" && i == len(c.now.lines)-1 && c.then.lines[len(c.then.lines)-1].body != "" {
				continue // the file's last line break was swallowed
			}
		}
		next.lines = append(next.lines, l)
	}
	return &next
}

// Sparing leaves the lines of some kinds as they are, for the given reason.
func (c Comparison) Sparing(reason Reason, kinds ...Kind) Comparison {
	c.faults = maps.Clone(c.faults)
	for i, f := range c.faults {
		if slices.Contains(kinds, f.kind) && f.left == "" {
			f.left = reason
			c.faults[i] = f
		}
	}
	return c
}

// Left is a damaged line that stays as it is.
type Left struct {
	Line   int
	Reason Reason
}

// Outcome returns the number of lines that have been mended, and those that were left.
func (v *Version) Outcome() (mended int, left []Left) {
	for i, l := range v.lines {
		if l.mended {
			mended++
		} else if l.left != "" {
			left = append(left, Left{i + 1, l.left})
		}
	}
	return mended, left
}

// Ending returns the ending that all lines have, "mixed", or "" if there is no line break.
func (v *Version) Ending() string {
	if commonest, uniform := v.commonestEnding(); uniform {
		return commonest
	}
	return "mixed"
}

func (v *Version) commonestEnding() (commonest string, uniform bool) {
	counts := map[string]int{}
	for _, l := range v.lines {
		if l.ending == "" || l.appended {
			continue
		}
		counts[l.ending]++
		if counts[l.ending] > counts[commonest] {
			commonest = l.ending
		}
	}
	return commonest, len(counts) <= 1
}

// EndedLike returns the file with the line endings that an earlier version had.
func (v *Version) EndedLike(then *Version) *Version {
	commonest, uniform := then.commonestEnding()
	if commonest == "" || len(v.lines) == 0 {
		return v
	}
	pairs := slices.Repeat([]pair{{old: -1}}, len(v.lines))
	if !uniform {
		pairs = align(then.texts(), v.texts(), make([]string, len(then.lines)))
	}
	_, allAlike := v.commonestEnding()
	next := *v
	next.lines = slices.Clone(v.lines)
	for i, l := range v.lines {
		switch old := pairs[i].old; {
		case l.ending == "":
		case old >= 0:
			next.lines[i].ending = cmp.Or(then.lines[old].ending, commonest)
		case uniform || allAlike:
			next.lines[i].ending = commonest
		}
	}
	// A program that goes line by line ends the last one too.
	if last, old := &next.lines[len(next.lines)-1], then.lines[len(then.lines)-1]; old.ending == "" && strings.Contains(last.body, old.body) {
		last.ending = ""
	}
	return &next
}

func (v *Version) texts() []string {
	texts := make([]string, len(v.lines))
	for i, l := range v.lines {
		texts[i] = l.text()
	}
	return texts
}

// MarkedLike returns the file with a BOM or without, as an earlier version in the same encoding was.
func (v *Version) MarkedLike(then *Version) *Version {
	next := *v
	if then.Format.Codec == v.Want.Codec {
		next.Want.BOM = then.Format.BOM
	}
	return &next
}

// Bytes writes the file in the format that it should be in. like, which may be nil, shows which escapes and line breaks
// an encoding that is not ASCII-compatible is to use.
func (v *Version) Bytes(like *Version) (data []byte, ok bool) {
	var out strings.Builder
	ending, _ := v.commonestEnding()
	for _, l := range v.lines {
		if l.appended && l.ending != "" {
			l.ending = cmp.Or(ending, l.ending)
		}
		out.WriteString(l.body + l.ending)
	}
	text, c := out.String(), v.Want.Codec
	if v.own() != codec.UTF8() {
		return []byte(text), true
	}
	// A BOM that was misread with the rest is text now.
	if body, hadBOM := strings.CutPrefix(text, "\ufeff"); v.Want.BOM || hadBOM && !c.Legacy() {
		text = "\ufeff" + body
	}
	if c == codec.UTF8() {
		return []byte(text), true
	}
	template := v.data
	if like != nil && v.Format.Codec != c && (!c.Stateful() || bytes.IndexByte(v.data, 0x1B) < 0) {
		template = like.data
	}
	if old, err := codec.Open(template, codec.Format{Codec: c, KeepInvalid: true}); err == nil && c.Legacy() {
		if rewritten, err := old.Rewrite(text, codec.Style{KeepEndings: true}); err == nil {
			return rewritten.Bytes(), true
		}
	}
	data, err := c.Encode(text)
	return data, err == nil
}
