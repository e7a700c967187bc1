package search

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const endOfText rune = -1

// Text is a file's content in a form where every LF byte ends a line and
// every code is one valid character.
type Text struct {
	data []byte
	// codec is nil for the neutral form: UTF-8 in which surrogates are allowed,
	// so that it can carry bad bytes.
	codec   *codec.Codec
	damaged bool
}

// A Buffer saves allocating anew for each file.
type Buffer struct{ neutral []byte }

// Text validates data, which has no BOM. It copies only what it must rewrite, and its result is valid until the next call.
func (b *Buffer) Text(data []byte, c *codec.Codec) Text {
	t := Text{data: data, codec: c}
	if !c.ASCIICompatible() || c.MayCompose(data) || c.FirstInvalid(data) >= 0 {
		b.neutral, t.damaged = appendNeutral(b.neutral[:0], data, c)
		t.data, t.codec = b.neutral, nil
	}
	if bytes.IndexByte(t.data, '\n') < 0 && bytes.IndexByte(t.data, '\r') >= 0 {
		t.data = bytes.ReplaceAll(t.data, []byte{'\r'}, []byte{'\n'})
	}
	return t
}

// File is [Buffer.Text] for a file, or whole lines of one, as its format shows it.
func (b *Buffer) File(data []byte, format codec.Format) Text {
	if format.BOM {
		data = data[len(format.Codec.BOM()):]
	}
	t := b.Text(data, format.Codec)
	if format.Escapes == "" {
		return t
	}
	if t.codec != nil {
		t.data = t.codec.AppendDecoded(nil, t.data)
	}
	t.data, t.codec = []byte(format.Escapes.Show(string(t.data))), nil
	return t
}

// Damaged reports whether the text has bytes that do not decode.
func (t Text) Damaged() bool { return t.damaged }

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

// Len returns the offset of the end of the text.
func (t Text) Len() int { return len(t.data) }

// NextChar returns the offset after the character at offset i.
func (t Text) NextChar(i int) int {
	_, size := t.char(i)
	return i + size
}

// CountBreaks returns the number of line breaks in s.
func (t Text) CountBreaks(s Span) int { return bytes.Count(t.data[s.Start:s.End], []byte{'\n'}) }

// LineStart returns the offset of the line that holds offset i.
func (t Text) LineStart(i int) int {
	return bytes.LastIndexByte(t.data[:i], '\n') + 1
}

// NextLine returns the offset just past the line that holds offset i.
func (t Text) NextLine(i int) int {
	if n := bytes.IndexByte(t.data[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(t.data)
}

// WithoutBreak returns the part of a whole line that precedes its line break.
func (t Text) WithoutBreak(line Span) Span {
	if t.data[line.End-1] == '\n' {
		line.End--
		if line.End > line.Start && t.data[line.End-1] == '\r' {
			line.End--
		}
	}
	return line
}

// AppendDecoded appends part of a line as UTF-8, with markers for bad bytes.
func (t Text) AppendDecoded(dst []byte, s Span) []byte {
	if t.codec != nil {
		return t.codec.AppendDecoded(dst, t.data[s.Start:s.End])
	}
	if !t.damaged {
		return append(dst, t.data[s.Start:s.End]...)
	}
	for i := s.Start; i < s.End; {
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

// A Span is a range of byte offsets in a Text.
type Span struct{ Start, End int }

// Empty reports whether the span has no bytes.
func (s Span) Empty() bool { return s.Start >= s.End }
