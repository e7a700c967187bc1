package hazard

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// A fixed-form compiler counts columns in bytes, and drops what follows this one without a warning.
const lastColumn = 72

// A fixedForm is a language that is laid out as on punched cards.
type fixedForm struct {
	name          string
	inlineComment string
	firstTabStop  int
	isComment     func(line []byte) bool
	widerLimit    func() *regexp.Regexp  // a compiler's option for longer lines
	isFreeForm    func(line []byte) bool // the line cannot be part of a fixed-form file
}

var (
	cobolDirective = lazy.Regexp(`(?i)(?:>>\s*source|\$\s*set.*sourceformat).*(?:free|variable)`)
	verilogList    = lazy.Regexp(`(?i)\A\s*(?:\+(?:incdir|define|libext)\+|(?:-[a-z] +)?[\w$./{}()\\-]+\.(?:s?vh?|vhdl?)\z)`)
)

var (
	cobol = fixedForm{
		name: "COBOL", inlineComment: "*>", firstTabStop: 8,
		widerLimit: lazy.Regexp(`(?i)\s--?(?:free|fformat=(?:free|variable|xcard)|ftext-column)\b|sourceformat\W+(?:free|variable)`),
		isComment:  func(line []byte) bool { return len(line) > 6 && (line[6] == '*' || line[6] == '/') },
		isFreeForm: func(line []byte) bool {
			if bytes.ContainsAny(line, ">$") && cobolDirective().Match(line) {
				return true
			}
			word := strings.ToUpper(string(line[:min(len(line), 14)]))
			return startsWithAny(word, "IDENTIFICATION", "PROGRAM-ID", "PROCEDURE", "01 ")
		},
	}
	fortran = fixedForm{
		name: "Fortran", inlineComment: "!", firstTabStop: 6,
		widerLimit: lazy.Regexp(`(?i)fixed-line-length|free-form|extend[-_]?source|-Mextend|-qfixed=|[\s"][-/](?:132|80|free)\b|` +
			`Fortran_FORMAT\s+FREE|FixedFormLineLength|fileFormatFree`),
		isComment: func(line []byte) bool { return len(line) > 0 && strings.IndexByte("cCdD*#", line[0]) >= 0 },
		isFreeForm: func(line []byte) bool {
			word := strings.ToLower(string(line[:min(len(line), 10)]))
			return startsWithAny(word, "program", "module", "subroutine", "//") || verilogList().Match(line)
		},
	}
)

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// longLines finds the lines whose code runs past the last column.
func (l fixedForm) longLines(s *subject) []finding {
	if s.Codec.EBCDIC() && s.text.Endings().Dominant() == "" {
		return nil // records of a fixed length, not one line
	}
	type longLine struct {
		offset int
		cards  []byte
	}
	var long []longLine
	tags := map[string]int{}
	for offset, line := range s.lines() {
		cards := l.columns(s, line)
		if l.isFreeForm(cards) {
			return nil
		}
		if len(cards) > lastColumn {
			long = append(long, longLine{offset, cards})
			tags[tagShape(cards)]++
		}
	}
	var found []finding
	for _, line := range long {
		if shape := tagShape(line.cards); isTag(shape, tags[shape]) || l.isComment(line.cards) || l.commentStarts(line.cards[:lastColumn]) {
			continue
		}
		found = append(found, finding{offset: line.offset, problem: fmt.Sprintf(
			"it is %d bytes long in %s, and a fixed-form %s compiler drops what follows column %d. "+
				"Shorten the line, or continue it on the next.",
			len(line.cards), s.Codec.Name(), l.name, lastColumn)})
	}
	if found == nil || s.buildHas(l.widerLimit()) {
		return nil
	}
	return found
}

// columns returns a byte for each column of a line, without the blanks at its end.
func (l fixedForm) columns(s *subject, line []byte) []byte {
	line = bytes.TrimRight(line, " \t\x1a")
	if !s.Codec.ASCIICompatible() {
		line = bytes.Map(func(r rune) rune { return min(r, '\x7f') }, line)
	}
	if at := bytes.IndexByte(line, '\t'); at >= 0 && at < l.firstTabStop {
		line = append(fmt.Appendf(nil, "%s%*s", line[:at], l.firstTabStop-at, ""), line[at+1:]...)
	}
	return line
}

// tagShape is what follows the last column, with each digit as 9.
func tagShape(cards []byte) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '9'
		}
		return r
	}, string(cards[lastColumn:]))
}

// isTag reports whether the columns after the last hold a card's number or name, as they were meant to.
func isTag(shape string, linesWithIt int) bool {
	const tagColumns = 8
	if len(shape) > tagColumns || !codec.IsASCII(shape) || strings.ContainsAny(shape, `"'(),=`) || strings.HasSuffix(shape, ".") {
		return false
	}
	return linesWithIt > 2 || len(shape) == tagColumns && (linesWithIt > 1 || strings.HasSuffix(shape, "99"))
}

func (l fixedForm) commentStarts(code []byte) bool {
	var quote byte
	for at, b := range code {
		switch {
		case b == quote:
			quote = 0
		case quote != 0:
		case b == '"' || b == '\'':
			quote = b
		case hasPrefix(code[at:], l.inlineComment):
			return true
		}
	}
	return false
}
