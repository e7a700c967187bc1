// Package declared reads what a tree says of its own encodings, and where it says so.
//
//   - A [Declaration] is what a file says of itself. [Find] tries each syntax that the file's name allows
//     (syntax.go), so that source code or a manual that only quotes a declaration has none.
//   - A [Setting] is what the settings of a build (builds.go) or an editor (editors.go) say of other files.
//     [ReadSettings] gathers them, and the [Tools] that the tree is built with.
//   - Both hold a [Value]: a label and its position. It can spell another encoding for the same reader.
package declared

import (
	"bytes"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A Declaration is one statement of a file's encoding.
type Declaration struct {
	Value
	Scope   codec.Span // the text that it speaks for
	BOMWins bool       // the reader ignores it in a file that has a BOM
}

// IsComment reports a coding: comment, which in most languages is only for editors.
func (d Declaration) IsComment() bool { return d.dialect == python }

// Find returns the declarations of the file with this name, in order. The text is without its BOM, in
// UTF-8 or any encoding that extends ASCII. Only batch files and resource scripts can have several.
func Find(name string, text []byte) []Declaration {
	kind := KindOf(name)
	for _, s := range syntaxes() {
		if s.appliesTo(kind, text) {
			if found := s.find(text); found != nil {
				return found
			}
		}
	}
	return nil
}

// repeats returns where a file names its encoding besides what [Find] gives, such as the <meta> of an XHTML page
// or one far down in a template. They have to change with the file's bytes.
func repeats(name string, text []byte, first []Declaration) (found []Value) {
	kind := KindOf(name)
	transcoded := false
	for _, s := range syntaxes() {
		if !s.appliesTo(kind, text) || s.switches {
			continue
		}
		for _, at := range s.everyLabel(text) {
			isFirst := first != nil && first[0].Offset == at.Start
			// Beside pageEncoding, a JSP's charset is for its output, and so is every <meta> in it.
			transcoded = transcoded || s.alsoOutput && !isFirst
			known := slices.ContainsFunc(found, func(v Value) bool { return v.Offset == at.Start })
			if !isFirst && !known && !transcoded {
				found = append(found, newValue(text, at, s.dialect))
			}
		}
	}
	return found
}

// headBytes is how far into a file a declaration for all of it may stand.
const headBytes = 4 << 10

func (s *syntax) find(text []byte) (found []Declaration) {
	searched, most := text, -1
	if !s.switches {
		searched, most = firstLines(text[:min(len(text), headBytes)], s.lines), 1
	}
	for _, at := range s.labels(searched, most) {
		d := Declaration{Value: newValue(text, at, s.dialect), Scope: codec.Span{End: len(text)}, BOMWins: s.bomWins}
		if s.switches {
			d.Scope.Start = at.End
		}
		if len(found) > 0 {
			found[len(found)-1].Scope.End = at.Start
		}
		found = append(found, d)
	}
	return found
}

func (s *syntax) everyLabel(text []byte) []codec.Span {
	text = firstLines(text, s.lines)
	if indexFold(text, 0, s.keyword) < 0 {
		return nil
	}
	return captures(s.expression, text)
}

// labels returns where the first labels stand. The expression is slow, so it is tried only on the
// lines around a keyword.
func (s *syntax) labels(text []byte, most int) (spans []codec.Span) {
	for from := 0; len(spans) != most; {
		at := indexFold(text, from, s.keyword)
		if at < 0 {
			break
		}
		start, end := 0, len(text)
		if s.switches {
			start = from + bytes.LastIndexByte(text[from:at], '\n') + 1
			end = at + len(firstLines(text[at:], 1))
		}
		if found := captures(s.expression, text[start:end]); found != nil {
			spans = append(spans, codec.Span{Start: start + found[0].Start, End: start + found[0].End})
		}
		from = end
	}
	return spans
}

// firstLines returns the first n lines of text, or all of it if n is 0.
func firstLines(text []byte, n int) []byte {
	end := 0
	for range n {
		next := bytes.IndexByte(text[end:], '\n')
		if next < 0 {
			return text
		}
		end += next + 1
	}
	if n == 0 {
		return text
	}
	return text[:end]
}

// indexFold finds a keyword that starts with a lower-case ASCII letter, in any letter case.
func indexFold(text []byte, from int, keyword string) int {
	for i := from; i+len(keyword) <= len(text); i++ {
		if text[i]|0x20 == keyword[0] && bytes.EqualFold(text[i:i+len(keyword)], []byte(keyword)) {
			return i
		}
	}
	return -1
}
