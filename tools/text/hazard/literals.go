package hazard

import (
	"bytes"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// A Literal is a string or character constant that has text beyond ASCII.
type Literal struct {
	Line      int
	Character bool // a constant of C's, which has room for one byte
	Cured     bool // it has an extra backslash after a character that ends in 0x5C
}

// unescapedStrings end at the next quote on their line.
var unescapedStrings = form{starts: `"'`, role: quoted, length: func(text []byte, at int) int {
	if length := bytes.IndexByte(firstLine(text[at+1:]), text[at]); length >= 0 {
		return length + 2
	}
	return 0
}}

// byteStringSyntaxes have no hazards of their own, but their strings are the source's bytes.
var byteStringSyntaxes = []*syntax{
	{extensions: ".pas .pp .lpr .dpr", forms: []form{
		slashComment, unescapedStrings,
		{starts: "{", role: comment, length: between("{", "}")},
		{starts: "(", role: comment, length: between("(*", "*)")},
	}},
	{extensions: ".asm .s", forms: []form{{starts: ";", role: lineComment, length: toEndOfLine(";")}, unescapedStrings}},
}

// Literals returns those of a source in the language of this kind of file, if we know it.
func Literals(language declared.Kind, text *codec.Text) (found []Literal) {
	s := newSubject(Surroundings{Path: string(language)}, text)
	y := s.syntax()
	if i := slices.IndexFunc(byteStringSyntaxes, func(y *syntax) bool { return s.kind.In(y.extensions) }); i >= 0 {
		y = byteStringSyntaxes[i]
	}
	if y == nil {
		return nil
	}
	masked, line, counted := s.masked(), 1, 0
	for r := range y.regions(masked) {
		literal := masked[r.start:r.end]
		isRawString := r.role == inert && strings.Contains("R<[", r.starts)
		if r.role != quoted && !isRawString || codec.IsASCII(literal) {
			continue
		}
		line, counted = line+bytes.Count(masked[counted:r.start], []byte("\n")), r.start
		isWide := y == cSyntax && r.start > 0 && bytes.IndexByte([]byte("LuU8"), masked[r.start-1]) >= 0
		if !isWide {
			cured := s.hasTrailBytes() && bytes.IndexByte(literal, cureByte) >= 0
			found = append(found, Literal{line, y == cSyntax && literal[0] == '\'', cured})
		}
	}
	return found
}
