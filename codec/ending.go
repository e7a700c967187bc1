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
)

// ParseEnding returns the ending with the given name, in any letter case.
func ParseEnding(name string) (Ending, bool) {
	for _, e := range []Ending{LF, CRLF, CR} {
		if strings.EqualFold(name, e.Name()) {
			return e, true
		}
	}
	return "", false
}

// Name returns "LF", "CRLF", "CR" or "none".
func (e Ending) Name() string {
	switch e {
	case LF:
		return "LF"
	case CRLF:
		return "CRLF"
	case CR:
		return "CR"
	}
	return "none"
}

// Endings counts a text's line breaks by kind. A lone CR is a break only in a
// text without LF, so CR never mixes with the others.
type Endings struct{ LF, CRLF, CR int }

// Dominant returns the commonest ending, CRLF in a tie, or none.
func (e Endings) Dominant() Ending {
	switch {
	case e.CR > 0:
		return CR
	case e.LF > e.CRLF:
		return LF
	case e.CRLF > 0:
		return CRLF
	}
	return ""
}

// Mixed reports whether there is more than one kind of ending.
func (e Endings) Mixed() bool { return e.LF > 0 && e.CRLF > 0 }

func (e Endings) String() string {
	switch {
	case e.Mixed():
		return fmt.Sprintf("mixed (%d CRLF, %d LF)", e.CRLF, e.LF)
	case e == Endings{}:
		return "no line breaks"
	}
	return e.Dominant().Name()
}

func (c *Codec) appendEnding(dst []byte, e Ending) []byte {
	for _, r := range e {
		dst = c.appendUnicode(dst, r)
	}
	return dst
}

// splitEndings returns content as a view shows it, and a function that gives
// the ending of each of its lines in turn.
func splitEndings(content string) (view string, next func() Ending) {
	if !strings.Contains(content, "\n") {
		return strings.ReplaceAll(content, "\r", "\n"), func() Ending { return CR }
	}
	return strings.ReplaceAll(content, "\r\n", "\n"), func() Ending {
		var line string
		if line, content, _ = strings.Cut(content, "\n"); strings.HasSuffix(line, "\r") {
			return CRLF
		}
		return LF
	}
}
