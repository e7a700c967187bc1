package sniff

import (
	"math/bits"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// ByteSet is a set of non-ASCII bytes.
type ByteSet [2]uint64

// HighBytes returns those that data has.
func HighBytes(data []byte) (set ByteSet) {
	for at := codec.NextNonASCII(data, 0); at < len(data); at = codec.NextNonASCII(data, at) {
		for ; at < len(data) && data[at] >= 0x80; at++ {
			set[data[at]>>6&1] |= 1 << (data[at] & 63)
		}
	}
	return set
}

func (s ByteSet) has(b byte) bool { return s[b>>6&1]&(1<<(b&63)) != 0 }

func (s ByteSet) union(t ByteSet) ByteSet { return ByteSet{s[0] | t[0], s[1] | t[1]} }

func (s ByteSet) count() int { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }

// Decode reads each byte by itself.
func (s ByteSet) Decode(c *codec.Codec) (runes []rune) {
	for half, rest := range s {
		for ; rest != 0; rest &= rest - 1 {
			r, _ := c.DecodeRune([]byte{byte(0x80 + 64*half + bits.TrailingZeros64(rest))})
			runes = append(runes, r)
		}
	}
	return runes
}

// ReadsAlike reports whether two encodings are single-byte ones that agree on these bytes.
func (s ByteSet) ReadsAlike(a, b *codec.Codec) bool {
	return IsSingleByte(a) && IsSingleByte(b) && slices.Equal(s.Decode(a), s.Decode(b))
}

// IsSingleByte reports a codepage that extends ASCII with characters of one byte.
func IsSingleByte(c *codec.Codec) bool {
	return c.Legacy() && c.ASCIICompatible() && !codec.IsMultibyte(c)
}

// hasControl reports whether c reads a byte as a C1 control, as ISO-8859 does with Windows punctuation.
func (s ByteSet) hasControl(c *codec.Codec) bool {
	for b := byte(0x80); b < 0xA0; b++ {
		if r, _ := c.DecodeRune([]byte{b}); s.has(b) && r == rune(b) {
			return true
		}
	}
	return false
}

// textSorter gives the same number to codecs that decode a file to the same text.
type textSorter struct {
	data []byte
	used ByteSet
	seen []*codec.Codec
}

func newTextSorter(data []byte) *textSorter { return &textSorter{data: data, used: HighBytes(data)} }

func (t *textSorter) number(c *codec.Codec) int {
	for i, other := range t.seen {
		if t.same(c, other) {
			return i
		}
	}
	t.seen = append(t.seen, c)
	return len(t.seen) - 1
}

func (t *textSorter) same(a, b *codec.Codec) bool {
	singleBytes := true
	for code := 0x80; code <= 0xFF; code++ {
		if !t.used.has(byte(code)) {
			continue
		}
		one := [1]byte{byte(code)}
		inA, _ := a.DecodeRune(one[:])
		inB, _ := b.DecodeRune(one[:])
		if inA != inB && inA >= 0 && inB >= 0 {
			return false
		}
		singleBytes = singleBytes && inA >= 0 && inB >= 0
	}
	if singleBytes {
		return true
	}
	for at := codec.NextNonASCII(t.data, 0); at < len(t.data); {
		inA, sizeA := a.DecodeRune(t.data[at:])
		inB, sizeB := b.DecodeRune(t.data[at:])
		if inA != inB || sizeA != sizeB {
			return false
		}
		at = codec.NextNonASCII(t.data, at+sizeA)
	}
	return true
}
