package damage

import (
	"strings"
	"unicode/utf8"
)

// CutOff returns the lines of then that are missing because a program gave up at a character that it could not convert.
// iconv stops in the middle of a line. Python leaves the file empty, as a person may too, so that counts only with evenIfEmpty.
func CutOff(then, now *Version, evenIfEmpty bool) (lost Lines) {
	kept := len(now.lines)
	switch {
	case then.ASCII || now.Format.Codec == nil || len(then.lines) <= kept:
		return lost
	case kept == 0 && !evenIfEmpty:
		return lost
	case kept > 0:
		if now.lines[kept-1].ending != "" {
			return lost
		}
		rest, isStart := strings.CutPrefix(then.decoded(), now.decoded())
		_, later, _ := strings.Cut(rest, "\n")
		if !isStart || firstRune(rest) < utf8.RuneSelf || strings.TrimSpace(later) == "" {
			return lost
		}
	}
	for number := max(kept, 1); number <= len(then.lines); number++ {
		lost.Add(number)
	}
	return lost
}

// decoded returns the text, with LF for each line's ending.
func (v *Version) decoded() string {
	bodies := make([]string, len(v.lines))
	for i, l := range v.lines {
		bodies[i] = l.body
	}
	return decode(strings.Join(bodies, "\n"), heldAs(v.Format.Codec))
}
