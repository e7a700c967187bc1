// Package rawtext answers small questions about bytes without decoding them.
package rawtext

import (
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Bytes is text in any encoding.
type Bytes interface{ ~string | ~[]byte }

// IsASCII reports whether no byte is above 0x7F.
func IsASCII[T Bytes](data T) bool {
	for ; len(data) >= 8; data = data[8:] {
		if data[0]|data[1]|data[2]|data[3]|data[4]|data[5]|data[6]|data[7] >= utf8.RuneSelf {
			return false
		}
	}
	for i := range len(data) {
		if data[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// IsLetter reports whether a byte is an ASCII letter.
func IsLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

// IsMultibyte reports whether an ASCII-compatible encoding has characters of more than one byte.
func IsMultibyte(c *codec.Codec) bool {
	_, size := c.DecodeRune([]byte{0xE0, 0xA4, 0xA1}) // each of them has one that starts like this
	return size > 1
}

const blockBytes = 256 // compared at once, which is far quicker than byte by byte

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
