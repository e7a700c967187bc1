package codec

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// indexControl returns the offset of the first NUL, CR or LF in b, or -1.
// Control characters are never trail bytes, so nothing is decoded.
func (c *Codec) indexControl(b []byte, ch byte) int {
	if c.ebcdic && ch == '\n' {
		return indexEBCDICBreak(b)
	}
	if c.unit == 0 {
		return bytes.IndexByte(b, ch)
	}
	for i := c.skipWideOtherThan(b, ch); i+c.unit <= len(b); i += c.unit {
		if c.unitAt(b[i:]) == rune(ch) {
			return i
		}
	}
	return -1
}

// skipWideOtherThan returns the offset of the first word of UTF-16 or UTF-32 that holds ch, or of the last bytes.
func (c *Codec) skipWideOtherThan(b []byte, ch byte) (i int) {
	ones := c.unitOnes()
	wanted, highBits := ones*uint64(ch), ones<<(8*c.unit-1)
	if c.bigEndian {
		wanted = bits.ReverseBytes64(wanted)
	}
	for ; i+8 <= len(b); i += 8 {
		// Taking one from a unit sets a high bit that it lacked only if it is zero.
		if differs := binary.LittleEndian.Uint64(b[i:i+8]) ^ wanted; (differs-ones)&^differs&highBits != 0 {
			break
		}
	}
	return i
}

// countControls counts a sequence of ASCII control characters in b.
func (c *Codec) countControls(b []byte, sequence Ending) int {
	if c.ebcdic {
		return countEBCDIC(b, sequence)
	}
	if c.unit == 0 && sequence == CRLF {
		return countCRLF(b)
	}
	if c.unit == 0 {
		return bytes.Count(b, []byte(sequence))
	}
	encoded, count := c.appendEnding(nil, sequence), 0
	for i := 0; i < len(b); i += c.unit {
		if b[i] == encoded[0] && bytes.HasPrefix(b[i:], encoded) {
			count++
		}
	}
	return count
}

// countCRLF tests eight offsets at a time. bytes.Count would stop at every line.
func countCRLF(b []byte) (count int) {
	const ones, low7 = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F
	// found has the top bit of each byte at which a CRLF starts.
	found := func(at, next []byte) uint64 {
		differs := (binary.LittleEndian.Uint64(at) ^ '\r'*ones) | (binary.LittleEndian.Uint64(next) ^ '\n'*ones)
		return ^(differs&low7 + low7 | differs | low7)
	}
	if bytes.IndexByte(b, '\r') < 0 {
		return 0
	}
	for ; len(b) > 32; b = b[32:] {
		w := (*[33]byte)(b)
		count += bits.OnesCount64(found(w[0:], w[1:]) | found(w[8:], w[9:])>>1 | found(w[16:], w[17:])>>2 | found(w[24:], w[25:])>>3)
	}
	return count + bytes.Count(b, []byte(CRLF))
}

// IsBinary reports whether the text in b holds NUL other than as padding at
// its end. DOS tools mix that padding with line breaks and the mark 0x1A.
func (c *Codec) IsBinary(b []byte) bool {
	first := c.indexControl(b, 0)
	if first < 0 {
		return false
	}
	padding := "\x00\x1a\r\n"
	if c.ebcdic {
		padding = string([]byte{0, ebcdicSubstitute, '\r', ebcdicLF, ebcdicNL})
	}
	return first == 0 || len(bytes.TrimLeft(b[first:], padding)) > 0
}
