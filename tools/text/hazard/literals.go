package hazard

import (
	"bytes"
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

// Literals returns those of a source in the language of this kind of file, if we know it.
func Literals(language declared.Kind, text *codec.Text) (found []Literal) {
	s := newSubject(Surroundings{Path: string(language)}, text)
	y := s.syntax()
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
