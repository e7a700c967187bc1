package codec

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// FirstInvalid returns the offset of the first bytes in b that the encoding
// does not define, or -1.
func (c *Codec) FirstInvalid(b []byte) int {
	switch {
	case c.stateful:
		return c.table().firstInvalidStateful(b)
	case c.Legacy():
		return c.firstInvalidLegacy(b)
	case c.unit == 0:
		return firstInvalidUTF8(b)
	}
	for i := c.skipWideASCII(b, 0); i < len(b); {
		r, size := c.decodeWide(b[i:])
		if r == Invalid {
			return i
		}
		i = c.skipWideASCII(b, i+size)
	}
	return -1
}

// firstInvalidUTF8 is faster than utf8.Valid on source code, where short runs
// of other characters lie between long ones of ASCII.
func firstInvalidUTF8(b []byte) int {
	for i := NextNonASCII(b, skipValidUTF8(b)); i < len(b); i = NextNonASCII(b, i) {
		for i < len(b) && b[i] >= utf8.RuneSelf {
			if i+4 <= len(b) {
				// After these lead bytes, any continuation bytes will do.
				lead, word := b[i], binary.LittleEndian.Uint32(b[i:i+4])
				if word&0xC0C0F0 == 0x8080E0 && lead != 0xE0 && lead != 0xED {
					i += 3
					continue
				}
				if word&0xC0E0 == 0x80C0 && lead >= 0xC2 {
					i += 2
					continue
				}
			}
			_, size := utf8.DecodeRune(b[i:])
			if size == 1 {
				return i
			}
			i += size
		}
	}
	return -1
}

func (c *Codec) firstInvalidLegacy(b []byte) int {
	i := NextNonASCII(b, 0)
	if i == len(b) {
		return -1
	}
	t := c.table()
	if t.complete {
		return -1
	}
	for ; i < len(b); i = NextNonASCII(b, i) {
		for i = t.skipPairs(b, i); i < len(b) && b[i] >= utf8.RuneSelf; i = t.skipPairs(b, i) {
			if t.single[b[i]] > 0 {
				i++
			} else if r, size := t.decode(b[i:]); r != Invalid {
				i += size
			} else {
				return i
			}
		}
	}
	return -1
}

// skipPairs returns the offset after the two-byte codes that start at i.
func (t *table) skipPairs(b []byte, i int) int {
	for pairs := t.double; pairs != nil && i+1 < len(b); i += 2 {
		if c := uint(b[i])<<8 | uint(b[i+1]); c < 0x8000 || pairs[c&0x7FFF] == 0 {
			break
		}
	}
	return i
}

// skipWideASCII is NextNonASCII for UTF-16 and UTF-32, but may stop up to seven bytes early.
func (c *Codec) skipWideASCII(b []byte, i int) int {
	beyondASCII := ^(c.unitOnes() * 0x7F)
	if c.bigEndian {
		beyondASCII = bits.ReverseBytes64(beyondASCII)
	}
	for i+8 <= len(b) && binary.LittleEndian.Uint64(b[i:i+8])&beyondASCII == 0 {
		i += 8
	}
	return i
}

// unitOnes is a word with the lowest bit of each code unit set.
func (c *Codec) unitOnes() uint64 {
	if c.unit == 4 {
		return 0x0000000100000001
	}
	return 0x0001000100010001
}
