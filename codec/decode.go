package codec

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

// FirstInvalid returns the offset of the first bytes in b that the encoding
// does not define, or -1.
func (c *Codec) FirstInvalid(b []byte) int {
	if c.Legacy() {
		return c.firstInvalidLegacy(b)
	}
	if c.unit == 0 && utf8.Valid(b) {
		return -1
	}
	for i := 0; i < len(b); {
		r, size := c.DecodeRune(b[i:])
		if r == Invalid {
			return i
		}
		i += size
	}
	return -1
}

func (c *Codec) firstInvalidLegacy(b []byte) int {
	i := skipASCII(b, 0)
	if i == len(b) {
		return -1
	}
	t := c.table()
	for ; i < len(b); i = skipASCII(b, i) {
		for i < len(b) && b[i] >= utf8.RuneSelf {
			if t.single[b[i]] > 0 {
				i++
			} else if i+1 < len(b) && t.pair(b[i], b[i+1]) > 0 {
				i += 2
			} else if r, size := t.decode(b[i:]); r != Invalid {
				i += size
			} else {
				return i
			}
		}
	}
	return -1
}

// skipASCII returns the offset of the first byte at or after i that is not
// ASCII, or len(b).
func skipASCII(b []byte, i int) int {
	const highBits = 0x8080808080808080
	word := binary.LittleEndian.Uint64
	for ; i+32 <= len(b); i += 32 {
		block := b[i : i+32]
		if (word(block)|word(block[8:])|word(block[16:])|word(block[24:]))&highBits != 0 {
			break
		}
	}
	for i+8 <= len(b) && word(b[i:])&highBits == 0 {
		i += 8
	}
	for i < len(b) && b[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// AppendDecoded appends the text of src to dst as UTF-8, with each bad byte as
// a marker such as ⟦E4⟧. Line endings and byte order marks pass through.
func (c *Codec) AppendDecoded(dst, src []byte) []byte {
	if c == utf8Codec && utf8.Valid(src) {
		return append(dst, src...)
	}
	dst, _ = c.appendDecodedUpTo(dst, src, len(src))
	return dst
}

// appendDecodedUpTo decodes the characters of src that start before limit, and
// returns how many bytes they take.
func (c *Codec) appendDecodedUpTo(dst, src []byte, limit int) ([]byte, int) {
	var t *table
	if c.Legacy() {
		t = c.table()
	}
	i := 0
	for i < limit {
		if c.unit == 0 && src[i] < utf8.RuneSelf {
			end := skipASCII(src[:limit], i)
			dst, i = append(dst, src[i:end]...), end
			continue
		}
		var r rune
		var size int
		if t != nil {
			r, size = t.decode(src[i:])
		} else {
			r, size = c.DecodeRune(src[i:])
		}
		switch r {
		case Invalid:
			dst = appendMarkers(dst, src[i:i+size])
		case Composite:
			dst = append(dst, t.composites[codeOf(src[i:i+size])]...)
		default:
			dst = utf8.AppendRune(dst, r)
		}
		i += size
	}
	return dst, i
}

const (
	markerOpen  = "⟦"
	markerClose = "⟧"
	markerSize  = len(markerOpen) + 2 + len(markerClose)
	hexDigits   = "0123456789ABCDEF"
)

func appendMarkers(dst, bad []byte) []byte {
	for _, b := range bad {
		dst = append(dst, markerOpen...)
		dst = append(dst, hexDigits[b>>4], hexDigits[b&0xF])
		dst = append(dst, markerClose...)
	}
	return dst
}

func startsWithMarker(s string) bool {
	rest, ok := strings.CutPrefix(s, markerOpen)
	return ok && len(rest) > 2 && strings.Trim(rest[:2], hexDigits) == "" && strings.HasPrefix(rest[2:], markerClose)
}

// indexMarker returns the offset of the first bad-byte marker in s, or -1.
func indexMarker(s string) int {
	for at := 0; ; at += len(markerOpen) {
		next := strings.Index(s[at:], markerOpen)
		if next < 0 {
			return -1
		}
		if at += next; startsWithMarker(s[at:]) {
			return at
		}
	}
}
