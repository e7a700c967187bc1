package hazard

import (
	"bytes"
	"iter"
	"slices"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// A subject is one version of a file, as the checks see it.
type subject struct {
	Surroundings
	codec.Format
	kind     declared.Kind // by its name, or by the language which its first line shows
	text     *codec.Text   // as other programs see it
	shown    *codec.Text   // as the tools do, which differs under escapes=
	before   *subject      // the version that this one replaces, if any
	saved    *subject      // the version on disk, if any
	settings func() *declared.Settings

	cached, maskedBytes []byte
	declarations        func() []declared.Declaration
}

func newSubject(file Surroundings, text *codec.Text) *subject {
	s := &subject{
		Surroundings: file, Format: text.Format(), kind: declared.KindOf(file.Path),
		text: text.Plain(), shown: text, settings: sync.OnceValue(file.readSettings),
	}
	s.declarations = sync.OnceValue(s.findDeclarations)
	if shown := kindShownBy(s.stored()); shown != "" && s.syntax() == nil && !s.kind.In(pageExtensions) {
		s.kind = shown
	}
	return s
}

var interpreter = lazy.Regexp(`\A#![^\n]*?\b(?:(python|perl|ruby)|(?:ba|da|k|z)?(sh)\b)`)

// kindShownBy tells the language of a file such as app.config or form.cgi by its start, or is "".
func kindShownBy(data []byte) declared.Kind {
	if hasPrefix(data, "<?xml") {
		return ".xml"
	}
	if !hasPrefix(data, "#!") {
		return ""
	}
	match := interpreter().FindSubmatch(firstLine(data))
	if match == nil {
		return ""
	}
	return map[string]declared.Kind{"python": ".py", "perl": ".pl", "ruby": ".rb", "sh": ".sh"}[string(match[1])+string(match[2])]
}

// bytes returns the file without its BOM, such that ASCII is itself and lines end in LF or CRLF. These
// are the file's own bytes if its encoding extends ASCII, and else its text in UTF-8.
func (s *subject) bytes() []byte {
	if s.cached != nil {
		return s.cached
	}
	s.cached = s.stored()
	if !s.Codec.ASCIICompatible() {
		s.cached = []byte(s.text.View())
	} else if bytes.IndexByte(s.cached, '\n') < 0 && bytes.IndexByte(s.cached, '\r') >= 0 {
		s.cached = bytes.ReplaceAll(s.cached, []byte("\r"), []byte("\n"))
	}
	return s.cached
}

// stored returns the file's own bytes without the BOM.
func (s *subject) stored() []byte { return s.text.Bytes()[s.text.Whole().Start:] }

// decode gives the text of a part of bytes.
func (s *subject) decode(part []byte) string {
	if !s.Codec.ASCIICompatible() {
		return string(part)
	}
	return string(s.Codec.AppendDecoded(nil, part))
}

// lines yields each line of bytes with its offset, and without its ending.
func (s *subject) lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		offset := 0
		for line := range bytes.Lines(s.bytes()) {
			if !yield(offset, bytes.TrimRight(line, "\r\n")) {
				return
			}
			offset += len(line)
		}
	}
}

// lineStart returns enough of the line around an offset to recognise it by.
func (s *subject) lineStart(offset int) string {
	const reach = 200
	data := s.bytes()
	from := max(0, offset-reach)
	from += bytes.LastIndexByte(data[from:offset], '\n') + 1
	return string(firstLine(data[from:min(len(data), offset+reach)]))
}

// lineNumbers returns the lines of findings, which are in order.
func (s *subject) lineNumbers(findings []finding) (lines []int) {
	line, counted := 1, 0
	for _, f := range findings {
		if f.offset > 0 { // which spares a wide file the decoding
			line += bytes.Count(s.bytes()[counted:f.offset], []byte("\n"))
		}
		lines, counted = append(lines, line), f.offset
	}
	return slices.Compact(lines)
}

// affected returns the bytes whose meaning the change may have altered, from the start of the line
// above it. It lets a slow check pass over a change that cannot concern it.
func (s *subject) affected() []byte {
	now := s.bytes()
	if s.before == nil || s.before.Codec != s.Codec {
		return now
	}
	then := s.before.bytes()
	start := codec.SharedPrefix(then, now)
	tail := codec.SharedSuffix(then[start:], now[start:])
	// A change at one of these can open or close a comment or string, and so reaches the end of the file.
	touchesMark := func(data []byte) bool {
		return bytes.ContainsAny(data[max(0, start-1):len(data)-max(0, tail-1)], "\"'\\/*#-=[]<>?\n")
	}
	end := len(now)
	if !touchesMark(then) && !touchesMark(now) {
		end += len(firstLine(now[end-tail:])) - tail
	}
	for range 2 {
		start = max(0, bytes.LastIndexByte(now[:start], '\n'))
	}
	return now[start:end]
}

// withoutComments returns bytes with spaces in place of its comments, as far as its language is known.
func (s *subject) withoutComments() []byte {
	y := s.syntax()
	switch {
	case s.isXML():
		y = xmlSyntax
	case y == nil || y == phpSyntax:
		y = pageSyntax
	}
	text := bytes.Clone(s.bytes())
	for r := range y.regions(s.masked()) {
		for at := r.start; at < r.end && (r.role == comment || r.role == lineComment); at++ {
			text[at] = ' '
		}
	}
	return text
}

// atFirstNonASCII is the finding of a check for which any text beyond ASCII is the trouble.
func atFirstNonASCII(text []byte, problem string) []finding {
	if at := codec.FirstNonASCII(text); at >= 0 {
		return []finding{{offset: at, problem: problem}}
	}
	return nil
}

func firstLine(data []byte) []byte {
	line, _, _ := bytes.Cut(data, []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r"))
}

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}
