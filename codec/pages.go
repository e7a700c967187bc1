package codec

import (
	"iter"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/traditionalchinese"
)

// This file, chinese.go and japanese.go correct x/text's tables. dos.go and
// ebcdic.go add the pages that it lacks.

// privateUse is where Windows starts mapping a code page's user-defined areas.
const privateUse = 0xE000

// A trails value is the ranges of second bytes that make up one row of codes.
type trails [][2]code

var (
	highTrails = trails{{0xA1, 0xFE}}
	big5Trails = trails{{0x40, 0x7E}, {0xA1, 0xFE}}
)

// between yields the codes from first to last that have one of the trail bytes.
func (ranges trails) between(first, last code) iter.Seq[code] {
	return func(yield func(code) bool) {
		for c := first; c <= last; c++ {
			for _, r := range ranges {
				if trail := c & 0xFF; r[0] <= trail && trail <= r[1] && !yield(c) {
					return
				}
			}
		}
	}
}

// number maps the areas' codes, in order, to consecutive private-use
// characters, and returns the next free one.
func (t *table) number(areas ...iter.Seq[code]) rune {
	next := rune(privateUse)
	for _, area := range areas {
		for c := range area {
			t.set(c, next)
			next++
		}
	}
	return next
}

// remove leaves the areas' codes undefined.
func (t *table) remove(areas ...iter.Seq[code]) {
	for _, area := range areas {
		for c := range area {
			t.set(c, 0)
		}
	}
}

func oneByte(e encoding.Encoding) func() *table {
	return lazily(func() *table { return withControls(singleByteTable(e)) })
}

// withControls reads an unassigned byte from 80 to 9F as the control character of that number, as Windows does.
func withControls(t *table) *table {
	for b := rune(0x80); b <= 0x9F; b++ {
		if t.single[b] == 0 {
			t.single[b] = b
		}
	}
	return t
}

func asciiTable() *table { return &table{} }

// thaiISOTable is Windows-874 without Microsoft's punctuation.
func thaiISOTable() *table {
	t := singleByteTable(charmap.Windows874)
	clear(t.single[0x80:0xA0])
	return withControls(t)
}

func eucKRTable() *table {
	t := doubleByteTable(korean.EUCKR)
	t.single[0x80] = 0x80
	t.number(highTrails.between(0xC9A1, 0xC9FE), highTrails.between(0xFEA1, 0xFEFE))
	return t
}

// big5Table is code page 950. x/text's Big5 is HKSCS, whose additions lie
// where Windows has its user-defined areas.
func big5Table() *table {
	t := doubleByteTable(traditionalchinese.Big5)
	t.single[0x80] = 0x80
	t.number(
		big5Trails.between(0xFA40, 0xFEFE), big5Trails.between(0x8E40, 0xA0FE),
		big5Trails.between(0x8140, 0x8DFE), big5Trails.between(0xC6A1, 0xC8FE))
	t.remove(highTrails.between(0xA3C0, 0xA3E0)) // pictures of control characters
	t.set(0xF9FE, '▓')
	t.secondary = big5Secondary
	return t
}

func big5HKSCSTable() *table {
	t := doubleByteTable(traditionalchinese.Big5)
	t.composites = map[code]string{0x8862: "Ê\u0304", 0x8864: "Ê\u030C", 0x88A3: "ê\u0304", 0x88A5: "ê\u030C"}
	for c := range t.composites {
		t.set(c, Composite)
	}
	t.secondary = big5Secondary
	return t
}

// big5Secondary reports the HKSCS areas, and the six duplicates for which
// Windows writes the higher code.
func big5Secondary(c code) bool {
	hkscs := c < 0xA140 || c > 0xF9FE || 0xC6A1 <= c && c <= 0xC8FE
	return hkscs || 0xA2A4 <= c && c <= 0xA2A7 || c == 0xA2CC || c == 0xA2CE
}
