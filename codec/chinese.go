package codec

import (
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
)

var (
	gbkTrails    = trails{{0x40, 0x7E}, {0x80, 0xFE}}
	gbkLowTrails = trails{{0x40, 0x7E}, {0x80, 0xA0}}
)

// gb18030Additions are the two-byte codes that GB18030 assigned and code page
// 936 did not. x/text's GBK includes them.
var gb18030Additions = [][2]code{{0xA2E3, 0xA2E3}, {0xA8BF, 0xA8BF}, {0xA989, 0xA995}, {0xFE50, 0xFEA0}}

// gbkTable is code page 936, where every well-formed pair has a character:
// first the three user-defined areas, then each remaining gap in order.
func gbkTable() *table {
	t := doubleByteTable(simplifiedchinese.GBK)
	for _, added := range gb18030Additions {
		t.remove(gbkTrails.between(added[0], added[1]))
	}
	next := t.number(
		highTrails.between(0xAAA1, 0xAFFE), highTrails.between(0xF8A1, 0xFEFE),
		gbkLowTrails.between(0xA140, 0xA7A0))
	for c := range gbkTrails.between(0x8140, 0xFEFE) {
		if t.get(c) == 0 {
			t.set(c, next)
			next++
		}
	}
	return t
}

// Four-byte codes are numbered from 81 30 81 30.
const (
	basicQuads      = 39420 // those below U+10000
	replacementQuad = 39417 // U+FFFD, which x/text also gives for an error
	firstAstralQuad = 189000
)

// gb18030Table is the 2000 edition, as in Windows' code page 54936.
func gb18030Table() *table {
	t, from := gbkTable(), newXTextTable(simplifiedchinese.GB18030)
	for _, added := range gb18030Additions {
		for c := range gbkTrails.between(added[0], added[1]) {
			if r := from.lookup(c); r != 0 {
				t.set(c, r)
			}
		}
	}
	t.secondary = func(c code) bool { return c == 0x80 } // code page 936's euro sign
	t.quad = sync.OnceValue(func() []rune {
		quads := make([]rune, basicQuads)
		for i := range quads {
			quads[i] = from.lookup(quadCode(i))
		}
		quads[replacementQuad] = utf8.RuneError
		return quads
	})
	return t
}

func quadCode(n int) code {
	return code(0x81+n/12600)<<24 | code(0x30+n/1260%10)<<16 | code(0x81+n/10%126)<<8 | code(0x30+n%10)
}

// decodeQuad returns the character of the four bytes that start b, or 0.
func (t *table) decodeQuad(b []byte) rune {
	if !t.isLead(b[0]) || b[1]-'0' > 9 || !t.isLead(b[2]) || b[3]-'0' > 9 {
		return 0
	}
	n := int(b[0]-0x81)*12600 + int(b[1]-'0')*1260 + int(b[2]-0x81)*10 + int(b[3]-'0')
	if n < basicQuads {
		return t.quad()[n]
	}
	if r := rune(0x10000 + n - firstAstralQuad); n >= firstAstralQuad && r <= utf8.MaxRune {
		return r
	}
	return 0
}
