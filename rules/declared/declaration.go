// Package declared reads the encoding that a file names for itself.
//
// [Find] tries each syntax that the file's name allows (syntax.go), so that source code or a manual
// that only quotes a declaration has none.
package declared

import (
	"bytes"
	"path"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A Declaration is one statement of a file's encoding.
type Declaration struct {
	Label   string       // as written
	Codec   *codec.Codec // what the file's reader takes Label for, or nil if we lack it
	Offset  int          // of Label
	Scope   codec.Span   // the text that it speaks for
	BOMWins bool         // the reader ignores it in a file that has a BOM
}

// Find returns the declarations of the file with this name, in order. The text is without its BOM, in
// UTF-8 or any encoding that extends ASCII. Only batch files and resource scripts can have several.
func Find(name string, text []byte) []Declaration {
	extension := strings.ToLower(path.Ext(name))
	for _, s := range syntaxes() {
		if s.appliesTo(extension, text) {
			if found := s.find(text); found != nil {
				return found
			}
		}
	}
	return nil
}

// Mentions returns the first words near the start of any text that read like a declaration, such as a
// header that a program sends. They need not speak for the file.
func Mentions(text []byte) []Declaration { return mention().find(text) }

// headBytes is how far into a file a declaration for all of it may stand.
const headBytes = 4 << 10

func (s *syntax) find(text []byte) (found []Declaration) {
	searched, most := text, -1
	if !s.switches {
		searched, most = firstLines(text[:min(len(text), headBytes)], s.lines), 1
	}
	for _, at := range s.labels(searched, most) {
		d := Declaration{Label: string(text[at.Start:at.End]), Offset: at.Start, Scope: codec.Span{End: len(text)}, BOMWins: s.bomWins}
		d.Codec = s.lookUp(d.Label)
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
		for _, match := range s.expression.FindAllSubmatchIndex(text[start:end], -1) {
			if match[2] >= 0 { // else it is a comment, matched to be passed over
				spans = append(spans, codec.Span{Start: start + match[2], End: start + match[3]})
				break
			}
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

func (s *syntax) lookUp(label string) *codec.Codec {
	label = strings.ToLower(label)
	for _, ending := range []string{"-unix", "-dos", "-mac"} { // as Emacs adds them
		label = strings.TrimSuffix(label, ending)
	}
	c, err := codec.Lookup(label)
	if err != nil {
		return nil
	}
	if inBrowser, ok := browserMeanings[c.Name()]; ok && s.forBrowser {
		c, _ = codec.Lookup(inBrowser)
	}
	return c
}

// browserMeanings is where the WHATWG standards take a label for another encoding than it names.
var browserMeanings = map[string]string{
	"ascii": "windows-1252", "iso-8859-1": "windows-1252", "iso-8859-9": "windows-1254", "iso-8859-11": "windows-874",
	"utf-16le": "utf-8", "utf-16be": "utf-8",
}
