package codec

import (
	"strings"
	"unicode/utf8"
)

// Encode returns the bytes of text, or an [*UnmappableError] that lists what
// the encoding cannot hold. In EBCDIC, an LF without a CR before it becomes NL.
func (c *Codec) Encode(text string) ([]byte, error) {
	e := c.newEncoder()
	if encoded, ok := e.append(make([]byte, 0, len(text)), text); ok {
		return e.selectLatin(encoded), nil
	}
	failure := &UnmappableError{codec: c}
	failure.collect(text, 1)
	return nil, failure
}

// Forms returns every byte sequence that decodes to r. The first is the one
// that [Codec.Encode] writes. In a stateful encoding, the bytes of a character
// depend on what is before it, and that is the only one returned.
func (c *Codec) Forms(r rune) [][]byte {
	if !utf8.ValidRune(r) {
		return nil
	}
	e := c.newEncoder()
	first, ok := e.append(nil, string(r))
	if !ok {
		return nil
	}
	forms := [][]byte{e.selectLatin(first)}
	if c.ebcdic || c.Legacy() && !c.stateful && r >= utf8.RuneSelf {
		for _, duplicate := range c.table().reverse().duplicates[r] {
			forms = append(forms, duplicate.appendTo(nil))
		}
	}
	return forms
}

// An encoder turns text into bytes, a part at a time.
type encoder struct {
	codec *Codec
	// For a stateful codec: the set in force, and the sets to select for new text.
	set, latin, kanji charset
}

func (c *Codec) newEncoder() encoder { return encoder{codec: c, kanji: setKanji} }

func (e *encoder) append(dst []byte, text string) (_ []byte, ok bool) {
	if e.codec == utf8Codec {
		return append(dst, text...), utf8.ValidString(text)
	}
	for plain := e.codec.ASCIICompatible(); text != ""; {
		if plain && text[0] < utf8.RuneSelf {
			dst, text = append(dst, text[0]), text[1:]
			continue
		}
		var size int
		dst, size, ok = e.appendFirst(dst, text)
		if !ok {
			return dst, false
		}
		text = text[size:]
	}
	return dst, true
}

// appendFirst encodes the character that starts text and returns its size there.
func (e *encoder) appendFirst(dst []byte, text string) (_ []byte, size int, ok bool) {
	c := e.codec
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == utf8.RuneError && size == 1:
		return dst, size, false
	case c.stateful:
		dst, ok = e.appendStateful(dst, r, text)
		return dst, size, ok
	case c.ebcdic && strings.HasPrefix(text, string(CRLF)):
		return c.appendEnding(dst, CRLF), len(CRLF), true
	case !c.Legacy() || r == 0 || r < utf8.RuneSelf && !c.ebcdic:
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
	e := c.newEncoder()
	_, ok := e.append(nil, text)
	return ok
}
