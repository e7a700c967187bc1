package sniff

import (
	"math/bits"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// byteSet is a set of non-ASCII bytes.
type byteSet [2]uint64

func highBytes(data []byte) (set byteSet) {
	for at := nextHigh(data, 0); at < len(data); at = nextHigh(data, at) {
		for ; at < len(data) && data[at] >= 0x80; at++ {
			set[data[at]>>6&1] |= 1 << (data[at] & 63)
		}
	}
	return set
}

func (s byteSet) has(b byte) bool { return s[b>>6&1]&(1<<(b&63)) != 0 }

func (s byteSet) union(t byteSet) byteSet { return byteSet{s[0] | t[0], s[1] | t[1]} }

func (s byteSet) count() int { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }

// hasControl reports whether c reads a byte as a C1 control, as ISO-8859 does with Windows punctuation.
func (s byteSet) hasControl(c *codec.Codec) bool {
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
	used byteSet
	seen []*codec.Codec
}

func newTextSorter(data []byte) *textSorter { return &textSorter{data: data, used: highBytes(data)} }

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
	for at := nextHigh(t.data, 0); at < len(t.data); {
		inA, sizeA := a.DecodeRune(t.data[at:])
		inB, sizeB := b.DecodeRune(t.data[at:])
		if inA != inB || sizeA != sizeB {
			return false
		}
		at = nextHigh(t.data, at+sizeA)
	}
	return true
}
