package codec

import (
	"strings"
	"unicode/utf8"
)

// Encode returns the bytes of text, or an [*UnmappableError] that lists what
// the encoding cannot hold.
func (c *Codec) Encode(text string) ([]byte, error) {
	if encoded, ok := c.appendEncoded(make([]byte, 0, len(text)), text); ok {
		return encoded, nil
	}
	failure := &UnmappableError{codec: c}
	failure.collect(text, 1)
	return nil, failure
}

// Forms returns every byte sequence that decodes to r. The first is the one
// that [Codec.Encode] writes.
func (c *Codec) Forms(r rune) [][]byte {
	if !utf8.ValidRune(r) {
		return nil
	}
	first, ok := c.appendEncoded(nil, string(r))
	if !ok {
		return nil
	}
	forms := [][]byte{first}
	if c.Legacy() && r >= utf8.RuneSelf {
		for _, duplicate := range c.table().reverse().duplicates[r] {
			forms = append(forms, duplicate.appendTo(nil))
		}
	}
	return forms
}

func (c *Codec) appendEncoded(dst []byte, text string) (_ []byte, ok bool) {
	if c == utf8Codec {
		return append(dst, text...), utf8.ValidString(text)
	}
	for text != "" {
		var size int
		if c.unit == 0 && text[0] < utf8.RuneSelf {
			dst, text = append(dst, text[0]), text[1:]
		} else if dst, size, ok = c.appendFirst(dst, text); ok {
			text = text[size:]
		} else {
			return dst, false
		}
	}
	return dst, true
}

// appendFirst encodes the character that starts text and returns its size there.
func (c *Codec) appendFirst(dst []byte, text string) (_ []byte, size int, ok bool) {
	r, size := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError && size == 1 {
		return dst, size, false
	}
	if !c.Legacy() || r < utf8.RuneSelf {
		return c.appendUnicode(dst, r), size, true
	}
	t := c.table()
	for code, both := range t.composites {
		if strings.HasPrefix(text, both) {
			return code.appendTo(dst), len(both), true
		}
	}
	if code, ok := t.encode(r); ok {
		return code.appendTo(dst), size, true
	}
	return dst, size, false
}

func (c *Codec) holds(text string) bool {
	_, ok := c.appendEncoded(nil, text)
	return ok
}
