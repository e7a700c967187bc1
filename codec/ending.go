package codec

import (
	"fmt"
	"strings"
)

// Ending is a line ending. The empty value means none.
type Ending string

// The line endings.
const (
	LF   Ending = "\n"
	CRLF Ending = "\r\n"
	CR   Ending = "\r"
	// NL is EBCDIC's own line break. Other encodings write LF for it.
	NL Ending = "\u0085"
)

// ParseEnding returns the ending with the given name, in any letter case.
func ParseEnding(name string) (Ending, bool) {
	for _, e := range []Ending{LF, CRLF, CR, NL} {
		if strings.EqualFold(name, e.Name()) {
			return e, true
		}
	}
	return "", false
}

// Name returns "LF", "CRLF", "CR", "NL" or "none".
func (e Ending) Name() string {
	switch e {
	case LF:
		return "LF"
	case CRLF:
		return "CRLF"
	case CR:
		return "CR"
	case NL:
		return "NL"
	}
	return "none"
}

// Endings counts a text's line breaks by kind. A lone CR is a break only in a
// text that has no other, so CR never mixes with them.
type Endings struct{ LF, CRLF, CR, NL int }

// Dominant returns the commonest ending, CRLF in a tie, or none.
func (e Endings) Dominant() Ending {
	switch {
	case e.CR > 0:
		return CR
	case e.NL > max(e.LF, e.CRLF):
		return NL
	case e.LF > e.CRLF:
		return LF
	case e.CRLF > 0:
		return CRLF
	}
	return ""
}

// Mixed reports whether there is more than one kind of ending.
func (e Endings) Mixed() bool { return max(e.LF, e.CRLF, e.NL) < e.LF+e.CRLF+e.NL }

func (e Endings) String() string {
	switch {
	case e.Mixed():
		var kinds []string
		for i, count := range []int{e.CRLF, e.LF, e.NL} {
			if count > 0 {
				kinds = append(kinds, fmt.Sprintf("%d %s", count, []Ending{CRLF, LF, NL}[i].Name()))
			}
		}
		return "mixed (" + strings.Join(kinds, ", ") + ")"
	case e == Endings{}:
		return "no line breaks"
	}
	return e.Dominant().Name()
}

func (c *Codec) appendEnding(dst []byte, e Ending) []byte {
	if c.ebcdic {
		return append(dst, ebcdicEnding(e)...)
	}
	if e == NL {
		e = LF
	}
	for _, r := range e {
		dst = c.appendUnicode(dst, r)
	}
	return dst
}

// splitEndings returns content as a view shows it, and a function that gives
// the ending of each of its lines in turn. An LF by itself stands for newline.
func splitEndings(content string, newline Ending) (view string, next func() Ending) {
	if !strings.Contains(content, "\n") {
		return strings.ReplaceAll(content, "\r", "\n"), func() Ending { return CR }
	}
	return strings.ReplaceAll(content, "\r\n", "\n"), func() Ending {
		var line string
		line, content, _ = strings.Cut(content, "\n")
		if strings.HasSuffix(line, "\r") {
			return CRLF
		}
		return newline
	}
}
