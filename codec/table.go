package codec

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// A code is one character's bytes in a legacy encoding, first byte highest.
type code uint32

func codeOf(b []byte) (c code) {
	for _, next := range b {
		c = c<<8 | code(next)
	}
	return c
}

func (c code) appendTo(dst []byte) []byte {
	var all [4]byte
	binary.BigEndian.PutUint32(all[:], uint32(c))
	return append(dst, all[bits.LeadingZeros32(uint32(c))/8:]...)
}

// A table defines the non-ASCII half of a legacy encoding, or all of an EBCDIC
// one. In its arrays, 0 means that a code is undefined.
//
// x/text is only the source of the entries. Its own converters replace bad
// input silently, and differ from Windows in ways that pages.go, chinese.go and
// japanese.go correct.
type table struct {
	single     [256]rune
	double     *[0x8000]rune // by code less 0x8000; nil in a one-byte encoding
	triple     map[code]rune // EUC-JP's JIS X 0212
	quad       func() []rune // GB18030's four-byte codes below U+10000
	composites map[code]string
	tones      *tones
	complete   bool // every byte is a character

	// isLead reports the bytes that can start a longer code.
	isLead func(byte) bool
	// secondary reports codes that are written only if no other gives their
	// character. Among equals, the lowest code is written.
	secondary func(code) bool

	reverse func() *reverseTable
}

type reverseTable struct {
	written    map[rune]code
	duplicates map[rune][]code
}

// lazily returns a function that builds a table on first use.
func lazily(build func() *table) func() *table {
	return sync.OnceValue(func() *table {
		t := build()
		t.complete = !slices.Contains(t.single[utf8.RuneSelf:], 0)
		t.reverse = sync.OnceValue(t.invert)
		return t
	})
}

// An xTextTable asks x/text what one code means.
type xTextTable struct {
	decoder *encoding.Decoder
	in, out []byte
}

func newXTextTable(e encoding.Encoding) *xTextTable {
	return &xTextTable{decoder: e.NewDecoder(), out: make([]byte, 16)}
}

// lookup returns the one character that c decodes to, or 0.
func (s *xTextTable) lookup(c code) rune {
	s.in = c.appendTo(s.in[:0])
	n, _, err := s.decoder.Transform(s.out, s.in, true)
	r, size := utf8.DecodeRune(s.out[:n])
	if err != nil || size != n || r == utf8.RuneError {
		return 0
	}
	return r
}

func singleByteTable(e encoding.Encoding) *table {
	t, from := &table{}, newXTextTable(e)
	for b := 0x80; b <= 0xFF; b++ {
		t.single[b] = from.lookup(code(b))
	}
	return t
}

func doubleByteTable(e encoding.Encoding) *table {
	t, from := singleByteTable(e), newXTextTable(e)
	t.double = new([0x8000]rune)
	t.isLead = func(b byte) bool { return 0x81 <= b && b <= 0xFE }
	for lead := code(0x81); lead <= 0xFE; lead++ {
		for trail := code(0x40); trail <= 0xFE && t.single[lead] == 0; trail++ {
			t.set(lead<<8|trail, from.lookup(lead<<8|trail))
		}
	}
	return t
}

func (t *table) get(c code) rune    { return t.double[c-0x8000] }
func (t *table) set(c code, r rune) { t.double[c-0x8000] = r }

func (t *table) pair(lead, trail byte) rune {
	if t.double == nil {
		return 0
	}
	return t.double[(int(lead)<<8|int(trail))&0x7FFF]
}

// decode is [Codec.DecodeRune] for bytes that start at or above 0x80.
func (t *table) decode(b []byte) (rune, int) {
	if r := t.single[b[0]]; r != 0 {
		return r, 1
	}
	if t.double == nil || len(b) < 2 {
		return Invalid, 1
	}
	if r := t.pair(b[0], b[1]); r != 0 {
		return r, 2
	}
	if t.triple != nil && len(b) >= 3 {
		if r, ok := t.triple[codeOf(b[:3])]; ok {
			return r, 3
		}
	}
	if t.quad != nil && len(b) >= 4 {
		if r := t.decodeQuad(b); r != 0 {
			return r, 4
		}
	}
	// An undefined pair is bad as a whole: reading its second byte as a lead
	// would garble the rest of the line. ASCII is never swallowed.
	if t.isLead(b[0]) && b[1] >= utf8.RuneSelf {
		return Invalid, 2
	}
	return Invalid, 1
}

func (t *table) encode(r rune) (code, bool) {
	if t.quad != nil && r > 0xFFFF {
		return quadCode(firstAstralQuad + int(r-0x10000)), true
	}
	c, ok := t.reverse().written[r]
	return c, ok
}

func (t *table) invert() *reverseTable {
	inverse := &reverseTable{written: map[rune]code{}, duplicates: map[rune][]code{}}
	add := func(c code, r rune) {
		if r <= 0 {
			return
		}
		if other, taken := inverse.written[r]; taken {
			if t.prefers(other, c) {
				c, other = other, c
			}
			inverse.duplicates[r] = append(inverse.duplicates[r], other)
		}
		inverse.written[r] = c
	}
	for b, r := range t.single {
		add(code(b), r)
	}
	if t.double != nil {
		for i, r := range t.double {
			add(code(0x8000+i), r)
		}
	}
	for c, r := range t.triple {
		add(c, r)
	}
	if t.tones != nil {
		for c, r := range t.tones.letters {
			add(c, r)
		}
	}
	if t.quad != nil {
		for i, r := range t.quad() {
			add(quadCode(i), r)
		}
	}
	return inverse
}

func (t *table) prefers(a, b code) bool {
	if t.secondary != nil && t.secondary(a) != t.secondary(b) {
		return t.secondary(b)
	}
	return a < b
}
