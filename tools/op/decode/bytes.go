package decode

import (
	"bytes"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const escape = 0x1B

// isPlain reports whether text is ASCII, and not ISO-2022-JP.
func isPlain(text []byte) bool { return codec.IsASCII(text) && !hasShift(text) }

// hasShift reports whether text leaves ASCII by one of ISO-2022-JP's escapes.
func hasShift(text []byte) bool {
	return bytes.IndexByte(text, escape) >= 0 &&
		(bytes.Contains(text, []byte("\x1b$")) || bytes.Contains(text, []byte("\x1b(I")) || bytes.Contains(text, []byte("\x1b(J")))
}

// unclosedShift returns where text last leaves ASCII, or may, without coming back; else its length.
func unclosedShift(text []byte) int {
	start := len(text)
	for at := bytes.LastIndexByte(text, escape); at >= 0; at = bytes.LastIndexByte(text[:at], escape) {
		if rest := text[at+1:]; len(rest) > 0 && rest[0] != '$' && rest[0] != '(' || bytes.HasPrefix(rest, []byte("(B")) {
			break
		}
		start = at
	}
	return start
}

// colourLength is the size of the terminal escape, such as ESC[1;31m, that starts text, or 0.
func colourLength(text []byte) int {
	if len(text) < 3 || text[0] != escape || text[1] != '[' {
		return 0
	}
	for i := 2; i < len(text) && 0x20 <= text[i] && text[i] < 0x7F; i++ {
		if text[i] >= '@' {
			return i + 1
		}
	}
	return 0
}

// skipColours returns the first offset from at where no terminal escape starts.
func skipColours(text []byte, at int) int {
	for size := 1; size > 0; at += size {
		size = colourLength(text[at:])
	}
	return at
}

func withoutColours(text []byte) []byte {
	if bytes.IndexByte(text, escape) < 0 {
		return text
	}
	var bare []byte
	for at := skipColours(text, 0); at < len(text); at = skipColours(text, at+1) {
		bare = append(bare, text[at])
	}
	return bare
}

// separates reports the bytes that are never part of a longer character, in any ASCII-compatible encoding.
func separates(b byte) bool { return b < '0' || ':' <= b && b < '@' }

// lastWord returns the offset after the last byte that separates.
func lastWord(text []byte) int {
	at := len(text)
	for at > 0 && !separates(text[at-1]) {
		at--
	}
	return at
}

// lastLine cuts the last line, without its break, off text that ends in one.
func lastLine(text []byte) (rest, line []byte) {
	text = bytes.TrimSuffix(text, []byte("\n"))
	start := bytes.LastIndexByte(text, '\n') + 1
	return text[:start], text[start:]
}

func isCodepage(c *codec.Codec) bool { return c.Legacy() && c.ASCIICompatible() }

func fits(c *codec.Codec, text []byte) bool { return c.FirstInvalid(text) < 0 }

// wholeIn returns the length of text less a character at its end that more bytes could finish.
func wholeIn(c *codec.Codec, text []byte) int {
	switch unit := c.UnitSize(); {
	case c.Stateful():
		return unclosedShift(text)
	case unit > 1:
		end := len(text) - len(text)%unit
		if unit == 2 && end > 0 && text[end-unit+bytes.IndexByte(c.BOM(), 0xFE)]&0xFC == 0xD8 {
			return end - unit // the first half of a surrogate pair
		}
		return end
	case c.EBCDIC(), c.Legacy() && !codec.IsMultibyte(c):
		return len(text)
	}
	for at := lastWord(text); at < len(text); {
		r, size := c.DecodeRune(text[at:])
		if r == codec.Invalid && isUnfinished(c, text[at:]) {
			return at
		}
		at += size
	}
	return len(text)
}

func isUnfinished(c *codec.Codec, rest []byte) bool {
	switch {
	case !c.Legacy():
		return !utf8.FullRune(rest)
	case len(rest) == 1:
		return true
	case c.Name() == "gb18030":
		return len(rest) < 4 && rest[1] <= '9'
	}
	return len(rest) == 2 && rest[0] == 0x8F // EUC-JP's three bytes
}

// appendIn decodes text with one codec. Terminal escapes are no ISO-2022-JP, so they go around it.
func appendIn(dst []byte, c *codec.Codec, text []byte) []byte {
	for at := 0; c.Stateful() && at < len(text); at++ {
		if end := skipColours(text, at); end > at {
			dst = append(c.AppendDecoded(dst, text[:at]), text[at:end]...)
			text, at = text[end:], -1
		}
	}
	return c.AppendDecoded(dst, text)
}
