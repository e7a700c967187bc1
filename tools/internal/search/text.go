package search

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	endOfText rune = -1
	// badByte plus a byte's value stands for that byte where it does not decode.
	badByte rune = 0xDC00
)

// Text is a file's content in a form where every LF byte ends a line and
// every code is one valid character.
type Text struct {
	data []byte
	// codec is nil for the neutral form: UTF-8 in which surrogates are allowed,
	// so that it can carry bad bytes.
	codec   *codec.Codec
	damaged bool
}

// NewText validates data, which has no BOM. It copies only what it must rewrite.
func NewText(data []byte, c *codec.Codec) Text {
	t := Text{data: data, codec: c, damaged: c.FirstInvalid(data) >= 0}
	if t.damaged || c.UnitSize() > 1 || mayHoldComposites(data, c) {
		t.data, t.codec = neutralForm(data, c), nil
	}
	if bytes.IndexByte(t.data, '\n') < 0 && bytes.IndexByte(t.data, '\r') >= 0 {
		t.data = bytes.ReplaceAll(t.data, []byte{'\r'}, []byte{'\n'})
	}
	return t
}

// Damaged reports whether the text has bytes that do not decode.
func (t Text) Damaged() bool { return t.damaged }

// The four codes that decode to two code points all start with 0x88.
func mayHoldComposites(data []byte, c *codec.Codec) bool {
	return c.Name() == "big5-hkscs" && bytes.IndexByte(data, 0x88) >= 0
}

func neutralForm(data []byte, c *codec.Codec) []byte {
	out := make([]byte, 0, len(data))
	for {
		bad := c.FirstInvalid(data)
		if bad < 0 {
			return c.AppendDecoded(out, data)
		}
		out = c.AppendDecoded(out, data[:bad])
		_, size := c.DecodeRune(data[bad:])
		for _, b := range data[bad : bad+size] {
			out = append(out, neutralBadByte(b)...)
		}
		data = data[bad+size:]
	}
}

func neutralBadByte(b byte) []byte { return []byte{0xED, 0xB0 | b>>6, 0x80 | b&0x3F} }

func isBadByte(r rune) bool { return r&^0xFF == badByte }

// char returns the character at offset i and its length in bytes.
func (t Text) char(i int) (r rune, size int) {
	rest := t.data[i:]
	switch {
	case len(rest) == 0:
		return endOfText, 0
	case rest[0] == '\r' && len(rest) > 1 && rest[1] == '\n':
		return '\n', 2
	case rest[0] < utf8.RuneSelf:
		return rune(rest[0]), 1
	case t.codec != nil && t.codec.Legacy():
		return t.codec.DecodeRune(rest)
	case rest[0] == 0xED && rest[1] >= 0xB0:
		return badByte + rune(rest[1]<<6|rest[2]&0x3F), 3
	}
	return utf8.DecodeRune(rest)
}

// lineStart returns the offset of the line that holds offset i.
func (t Text) lineStart(i int) int {
	return bytes.LastIndexByte(t.data[:i], '\n') + 1
}

// nextLine returns the offset just past the line that holds offset i.
func (t Text) nextLine(i int) int {
	if n := bytes.IndexByte(t.data[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(t.data)
}

// withoutBreak returns the part of a whole line that precedes its line break.
func (t Text) withoutBreak(line span) span {
	if t.data[line.end-1] == '\n' {
		line.end--
		if line.end > line.start && t.data[line.end-1] == '\r' {
			line.end--
		}
	}
	return line
}

// appendDecoded appends part of a line as UTF-8, with markers for bad bytes.
func (t Text) appendDecoded(dst []byte, s span) []byte {
	if t.codec != nil {
		return t.codec.AppendDecoded(dst, t.data[s.start:s.end])
	}
	for i := s.start; i < s.end; {
		r, size := t.char(i)
		if isBadByte(r) {
			dst = fmt.Appendf(dst, "⟦%02X⟧", r-badByte)
		} else {
			dst = append(dst, t.data[i:i+size]...)
		}
		i += size
	}
	return dst
}

// A span is a range of byte offsets in a Text.
type span struct{ start, end int }

func (s span) empty() bool { return s.start >= s.end }
