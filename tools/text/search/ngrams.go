package search

import (
	"encoding/binary"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// textBytesPerWord makes the filter an eighth of the size of its text.
	textBytesPerWord = 64
	minNgramWords    = 8
	maxNgramWords    = 1 << 17
)

// Ngrams is a Bloom filter of the short runs of characters in a text, without
// regard to case or encoding. [Pattern.MayMatch] asks it.
type Ngrams struct {
	words     []uint64
	hasHidden bool // see isHidden
}

// isHidden reports the no-break spaces and the usual combining marks, by which a text can differ unseen
// from what was sought. Grep looks for each of them alone, and one character is too short for an n-gram.
func isHidden(r rune) bool {
	return r == '\u00A0' || r == '\u202F' || '\u0300' <= r && r <= '\u0344' || r == '\u3099' || r == '\u309A'
}

// Size returns the bytes that the filter takes.
func (g Ngrams) Size() int { return 8 * len(g.words) }

// Ngrams reads the whole of t.
func (b *Buffer) Ngrams(t Text) (g Ngrams) {
	g.words = slices.Grow(g.words, min(max(len(t.data)/textBytesPerWord, minNgramWords), maxNgramWords))
	g.words = g.words[:cap(g.words)] // what the allocator rounds up is ours to use
	b.marks = append(b.marks[:0], make([]byte, 64*len(g.words))...)
	folded := foldedBMP()
	var w window
	for i := 0; i < len(t.data); {
		w, i = b.marks.addASCII(w, t.data, i)
		for i < len(t.data) && t.data[i] >= utf8.RuneSelf {
			r, size := t.char(i)
			w, i = w.push(fold(folded, r)), i+size
			g.hasHidden = g.hasHidden || isHidden(r)
			b.marks.add(w.short())
			b.marks.add(w.long())
			b.marks.add(w.shortAgain())
		}
	}
	for i := range g.words {
		g.words[i] = pack((*[64]byte)(b.marks[64*i:]))
	}
	return g
}

func (g Ngrams) has(hash uint32) bool {
	i := slot(hash, 64*len(g.words))
	return g.words[i/64]>>(i%8*8+i%64/8)&1 != 0
}

// slot scales a hash down to an index.
func slot(hash uint32, slots int) uint64 { return uint64(hash) * uint64(slots) >> 32 }

// marks are a filter in the making, with a byte for each bit: a plain store
// takes fewer instructions than setting a bit.
type marks []byte

func (m marks) add(hash uint32) { m[slot(hash, len(m))] = 1 }

// addASCII is the hot loop. It reads CRLF as two characters, which is harmless
// since no query holds a line break.
//
//go:noinline
func (m marks) addASCII(w window, data []byte, i int) (window, int) {
	for n, b := range data[i:] {
		if b >= utf8.RuneSelf {
			return w, i + n
		}
		w = w<<8 | window(b) | 0x20
		m.add(w.short())
		m.add(w.long())
	}
	return w, len(data)
}

// pack puts byte 8a+b into bit 8b+a, which is the order that takes least work.
func pack(block *[64]byte) (word uint64) {
	for a := range 8 {
		word |= binary.LittleEndian.Uint64(block[8*a:]) << a
	}
	return word
}

// A window holds the keys of the latest characters, the last in its low bits.
type window uint64

// keySize is one byte for a letter of an alphabet, and two for a character that
// says as much as a syllable.
func keySize(r rune) int {
	const firstCJK = 0x2E80
	if r < firstCJK {
		return 1
	}
	return 2
}

// push adds a folded character's key.
func (w window) push(r rune) window {
	switch {
	case r < utf8.RuneSelf:
		return w<<8 | window(r|0x20)
	case keySize(r) == 1:
		return w<<8 | window(byte(r)|0x80)
	}
	return w<<16 | window(uint16(r))
}

// The two lengths of an n-gram, in bytes of keys. The short one serves short
// words; the long one tells getUserName from getUser and userName.
const shortNgram, longNgram = 4, 6

// The low bits of a product depend only on the low bits of w, so that one
// multiplication hashes both lengths.
func (w window) short() uint32 { return uint32(w * goldenRatio) }
func (w window) long() uint32  { return uint32(w * goldenRatio >> (8*longNgram - 32)) }

const goldenRatio = 0x9E3779B97F4A7C15

// shortAgain is a second bit for an n-gram that ends beyond ASCII, since a word
// of two Han characters has no other n-gram.
func (w window) shortAgain() uint32 { return uint32(w) * 0x85EBCA6B }

// fold returns the lowest character that equals r but for case.
func fold(bmp *[1 << 16]uint16, r rune) rune {
	if int(r) < len(bmp) {
		return rune(bmp[r])
	}
	return literalSet(r, true)[0]
}

var foldedBMP = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for r := range table {
		table[r] = uint16(r)
		if unicode.SimpleFold(rune(r)) != rune(r) {
			table[r] = uint16(literalSet(rune(r), true)[0])
		}
	}
	// Grep also looks for a space as a no-break one, and that choice would end an n-gram.
	table['\u00A0'], table['\u202F'] = ' ', ' '
	return &table
})
