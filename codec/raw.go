package codec

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// Bytes is text in any encoding.
type Bytes interface{ ~string | ~[]byte }

// FirstNonASCII returns the offset of the first byte above 0x7F, or -1.
func FirstNonASCII[T Bytes](data T) int {
	rest := data
	for len(rest) >= 8 && rest[0]|rest[1]|rest[2]|rest[3]|rest[4]|rest[5]|rest[6]|rest[7] < utf8.RuneSelf {
		rest = rest[8:]
	}
	for i := range len(rest) {
		if rest[i] >= utf8.RuneSelf {
			return len(data) - len(rest) + i
		}
	}
	return -1
}

// NextNonASCII returns the offset of the first byte above 0x7F at or after i, or len(b).
func NextNonASCII(b []byte, i int) int {
	const highBits = 0x8080808080808080
	// gather packs the high bits of a word's bytes into one byte.
	gather := func(word uint64) uint64 { return (word & highBits) * 0x0002040810204081 >> 56 }
	le := binary.LittleEndian
	for ; i+32 <= len(b); i += 32 {
		block := (*[32]byte)(b[i : i+32])
		w0, w1, w2, w3 := le.Uint64(block[:]), le.Uint64(block[8:]), le.Uint64(block[16:]), le.Uint64(block[24:])
		if (w0|w1|w2|w3)&highBits != 0 {
			// No loop here: the processor would guess its length wrong.
			return i + bits.TrailingZeros64(gather(w0)|gather(w1)<<8|gather(w2)<<16|gather(w3)<<24)
		}
	}
	for i < len(b) && b[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// IsASCII reports whether no byte is above 0x7F.
func IsASCII[T Bytes](data T) bool { return FirstNonASCII(data) < 0 }

// IsLetter reports whether a byte is an ASCII letter.
func IsLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

// MayCompose reports whether data may have a character that [Codec.DecodeRune] does not give as decoding does:
// a code of Big5-HKSCS that is two code points, or a letter of Windows-1258 with a tone mark.
func (c *Codec) MayCompose(data []byte) bool {
	if c.tones() != nil {
		return slices.ContainsFunc([]byte(toneMarks), func(mark byte) bool { return bytes.IndexByte(data, mark) >= 0 })
	}
	return c.name == "big5-hkscs" && bytes.IndexByte(data, 0x88) >= 0 // which each of the four starts with
}

// IsMultibyte reports whether an ASCII-compatible encoding has characters of more than one byte.
func IsMultibyte(c *Codec) bool {
	_, size := c.DecodeRune([]byte{0xE0, 0xA4, 0xA1}) // each of them has one that starts like this
	return size > 1
}

const blockBytes = 1024 // compared at once, which is far quicker than byte by byte

// SharedPrefix returns how many bytes a and b have in common before they differ.
func SharedPrefix[T Bytes](a, b T) (n int) {
	most := min(len(a), len(b))
	for n+blockBytes <= most && string(a[n:n+blockBytes]) == string(b[n:n+blockBytes]) {
		n += blockBytes
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}

// SharedSuffix is [SharedPrefix] from the end.
func SharedSuffix[T Bytes](a, b T) (n int) {
	most := min(len(a), len(b))
	a, b = a[len(a)-most:], b[len(b)-most:]
	for n+blockBytes <= most && string(a[most-n-blockBytes:most-n]) == string(b[most-n-blockBytes:most-n]) {
		n += blockBytes
	}
	for n < most && a[most-n-1] == b[most-n-1] {
		n++
	}
	return n
}
