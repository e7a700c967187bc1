package damage

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Programs differ in how many bytes they skip with one that they cannot read, and no list of readings has them all.
// What they leave is still a remnant of the old bytes: those that could be read, in order, and marks for the others.

// leastRemnant is the size of the shortest text whose remnant is evidence by itself.
const leastRemnant = 8

// leavesRemnants reports whether the accident's result depends on how a program skips bad bytes.
func (a accident) leavesRemnants(own *codec.Codec) bool {
	return a.readAs != own && codec.IsMultibyte(a.readAs) && a.mark != "" && a.again == nil && !a.coarse
}

// asExpected puts what the accident makes of a line's pieces in the place of their remnants.
func (t *trial) asExpected(now string, old line, s spoilt) string {
	const longestLine = 4000
	text := trimBlanks(now)
	mayBeChance := !t.confirmed && countHigh(old.body) < leastRemnant
	if text == "" || !t.leavesRemnants(t.old) || len(now) > longestLine || mayBeChance || containsWhole(text, trimBlanks(s.text), t.mark) {
		return now
	}
	if t.isRemnant(text, old.text()) {
		return strings.Replace(now, text, trimBlanks(s.text), 1)
	}
	var out strings.Builder
	for _, p := range s.pieces {
		found, ok := t.findRemnant(now, old.body[p.old.Start:p.old.End])
		if !ok {
			continue
		}
		expected := s.text[p.now.Start:p.now.End]
		rest, isExact := strings.CutPrefix(now[found.Start:], expected)
		if !isExact || strings.HasPrefix(rest, t.mark) {
			rest = now[found.End:]
		}
		out.WriteString(now[:found.Start] + expected)
		now = rest
	}
	return out.String() + now
}

func (t *trial) isRemnant(text, old string) bool {
	return t.leavesRemnants(t.old) && t.remnantSize(text, old) == len(text)
}

// findRemnant returns the first place in a text that is a remnant of the bytes old.
func (a accident) findRemnant(text, old string) (_ codec.Span, ok bool) {
	for start := range len(text) {
		startsRun := start == 0 || text[start-1] < utf8.RuneSelf && !strings.HasSuffix(text[:start], a.mark)
		if !startsRun || text[start] < utf8.RuneSelf && text[start] != a.mark[0] {
			continue
		}
		if size := a.remnantSize(text[start:], old); size > 0 {
			return codec.Span{Start: start, End: start + size}, true
		}
	}
	return codec.Span{}, false
}

// remnantSize returns the length of the start of a text that is a remnant of all of old, or 0.
func (a accident) remnantSize(text, old string) (found int) {
	reached := []int{0} // the offsets in old that the text so far may stand for
	for at := 0; at < len(text) && len(reached) > 0; {
		char, size := a.savedAs.DecodeRune([]byte(text[at:min(at+utf8.UTFMax, len(text))]))
		code, isMark := codeIn(a.readAs, char), strings.HasPrefix(text[at:], a.mark)
		var next []int
		for _, from := range reached {
			if char >= 0 && code != "" && strings.HasPrefix(old[from:], code) {
				next = append(next, from+len(code))
			}
			if char == '\\' && a.readAs == codec.UTF8() && strings.HasPrefix(old[from:], "¥") { // as Japanese pages save it
				next = append(next, from+len("¥"))
			}
			if isMark || code == "" && a.readAs != codec.UTF8() {
				next = a.appendSkips(next, old, from)
			}
		}
		if isMark {
			size = len(a.mark)
		}
		slices.Sort(next)
		reached, at = slices.Compact(next), at+size
		if slices.Contains(reached, len(old)) && !strings.HasPrefix(text[at:], a.mark) {
			found = at
		}
	}
	return found
}

// appendSkips adds the offsets that one mark may lead to from an offset in old.
func (a accident) appendSkips(ends []int, old string, from int) []int {
	if from == len(old) || old[from] < utf8.RuneSelf {
		return ends
	}
	char, size := a.next([]byte(old[from:min(from+utf8.UTFMax, len(old))]))
	switch {
	case a.readAs != codec.UTF8(): // tables differ, so any code may be the bad one
		if from+1 < len(old) && (old[from+1] >= '@' || a.skip == skipPair) {
			ends = append(ends, from+2)
		}
		return append(ends, from+1, from+size)
	case char != unreadable && a.code(char) != "":
		return ends
	case char != unreadable:
		return append(ends, from+size)
	}
	// In UTF-8 the continuation bytes may go with a bad byte. Perl takes the sequence after it too, unless that is a short, sound one.
	const mostSkipped = 14
	ends = append(ends, from+1)
	for end := from + 2; end <= min(len(old), from+mostSkipped) && old[end-1] >= utf8.RuneSelf; end++ {
		if !utf8.RuneStart(old[end-1]) && (end != from+3 || !utf8.ValidString(old[from+1:end])) {
			ends = append(ends, end)
		}
	}
	return ends
}

// containsWhole looks for a piece where it is not part of a longer row of marks.
func containsWhole(text, piece, mark string) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], piece)
		if at < 0 {
			return false
		}
		from += at
		if mark == "" || !strings.HasSuffix(text[:from], mark) && !strings.HasPrefix(text[from+len(piece):], mark) {
			return true
		}
	}
}
