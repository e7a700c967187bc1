package codec

import (
	"golang.org/x/text/encoding/japanese"
)

var shiftJISTrails = trails{{0x40, 0x7E}, {0x80, 0xFC}}

// Microsoft's additions to JIS X 0208, in EUC-JP's layout.
var (
	necSymbols = highTrails.between(0xADA1, 0xADFE)
	ibmKanji   = highTrails.between(0xF9A1, 0xFCFE)
)

func shiftJISTable() *table {
	t := doubleByteTable(japanese.ShiftJIS)
	t.number(shiftJISTrails.between(0xF040, 0xF9FC))
	t.isLead = func(b byte) bool { return 0x81 <= b && b <= 0x9F || 0xE0 <= b && b <= 0xFC }
	// Rows ED and EE are NEC's copy of IBM's extensions. Windows writes IBM's.
	t.secondary = func(c code) bool { return c>>8 == 0xED || c>>8 == 0xEE }
	return t
}

func eucJPTable() *table {
	t, from := doubleByteTable(japanese.EUCJP), newXTextTable(japanese.EUCJP)
	t.isLead = func(b byte) bool { return b == katakanaLead || 0xA1 <= b && b <= 0xFE }
	t.triple = map[code]rune{}
	for c := range highTrails.between(0x8FA1A1, 0x8FFEFE) {
		if r := from.lookup(c); r != 0 {
			t.triple[c] = r
		}
	}
	return t
}

// eucJPMSTable is eucJP-ms, which holds all of code page 932. The last ten rows
// of both planes are user-defined, and IBM's extensions, where JIS has no code
// for them, stand just before those of the second.
func eucJPMSTable() *table {
	t := eucJPTable()
	for b := rune(0x80); b <= 0x9F; b++ {
		if b != katakanaLead && b != 0x8F {
			t.single[b] = b
		}
	}
	t.triple[0x8FA2C3] = '￤'
	next := t.number(highTrails.between(0xF5A1, 0xFEFE))
	for c := range highTrails.between(0x8FF5A1, 0x8FFEFE) {
		t.triple[c] = next
		next++
	}
	inJIS := func(written map[rune]code, r rune) bool { return written[r] != 0 && written[r]>>8 != 0xAD }
	var lacking []rune
	written, from := t.invert().written, newXTextTable(japanese.ShiftJIS)
	for c := range shiftJISTrails.between(0xFA40, 0xFC4B) {
		if r := from.lookup(c); !inJIS(written, r) {
			lacking = append(lacking, r)
		}
	}
	for c := range highTrails.between(0x8FF3F3, 0x8FF4FE) {
		t.triple[c], lacking = lacking[0], lacking[1:]
	}
	return t
}

// cp50221Table is Windows' ISO-2022-JP, with its additions and half-width katakana.
func cp50221Table() *table { return doubleByteTable(japanese.EUCJP) }

// iso2022JPTable is JIS X 0208 alone, as in RFC 1468.
func iso2022JPTable() *table {
	t := cp50221Table()
	t.remove(necSymbols, ibmKanji, highTrails.between(0x8EA1, 0x8EFE))
	for c, r := range map[code]rune{0xA1C1: '〜', 0xA1C2: '‖', 0xA1DD: '−', 0xA1F1: '¢', 0xA1F2: '£', 0xA2CC: '¬'} {
		t.set(c, r)
	}
	return t
}

func iso2022(name string, page int, table func() *table, aliases string) *Codec {
	c := legacy(name, page, lazily(table), aliases)
	c.stateful = true
	return c
}
