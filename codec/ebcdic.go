package codec

import (
	"bytes"
	"cmp"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// EBCDIC has two line breaks. Mainframes write NL, while iconv and most
// transfer programs write LF. Both decode to "\n", so U+0085, which IBM's
// tables give for NL, cannot be written.
const (
	ebcdicNL         = 0x15
	ebcdicLF         = 0x25
	ebcdicSubstitute = 0x3F // Ctrl-Z
)

// The pages that x/text lacks, as the bytes in which they differ from 037.
var (
	ebcdicInternational = map[byte]rune{0x4A: '[', 0x4F: '!', 0x5A: ']', 0x5F: '^', 0xB0: '¢', 0xBA: '¬', 0xBB: '|'}
	ebcdicBritish       = map[byte]rune{0x4A: '$', 0x5B: '£', 0xA1: '¯', 0xB0: '¢', 0xB1: '[', 0xBA: '^', 0xBC: '~'}
	ebcdicGerman        = map[byte]rune{
		0x43: '{', 0x4A: 'Ä', 0x4F: '!', 0x59: '~', 0x5A: 'Ü', 0x5F: '^', 0x63: '[', 0x6A: 'ö', 0x7C: '§', 0xA1: 'ß', 0xB0: '¢',
		0xB5: '@', 0xBA: '¬', 0xBB: '|', 0xC0: 'ä', 0xCC: '¦', 0xD0: 'ü', 0xDC: '}', 0xE0: 'Ö', 0xEC: '\\', 0xFC: ']',
	}
	ebcdicDanish = map[byte]rune{
		0x47: '}', 0x4A: '#', 0x4F: '!', 0x5A: '¤', 0x5B: 'Å', 0x5F: '^', 0x67: '$', 0x6A: 'ø', 0x70: '¦', 0x7B: 'Æ', 0x7C: 'Ø',
		0x80: '@', 0x9C: '{', 0x9E: '[', 0x9F: ']', 0xA1: 'ü', 0xB0: '¢', 0xBA: '¬', 0xBB: '|', 0xC0: 'æ', 0xD0: 'å', 0xDC: '~',
	}
	ebcdicSwedish = map[byte]rune{
		0x43: '{', 0x47: '}', 0x4A: '§', 0x4F: '!', 0x51: '`', 0x5A: '¤', 0x5B: 'Å', 0x5F: '^', 0x63: '#', 0x67: '$', 0x6A: 'ö',
		0x71: '\\', 0x79: 'é', 0x7B: 'Ä', 0x7C: 'Ö', 0x9F: ']', 0xA1: 'ü', 0xB0: '¢', 0xB5: '[', 0xBA: '¬', 0xBB: '|', 0xC0: 'ä',
		0xCC: '¦', 0xD0: 'å', 0xDC: '~', 0xE0: 'É', 0xEC: '@',
	}
	ebcdicItalian = map[byte]rune{
		0x44: '{', 0x48: '\\', 0x4A: '°', 0x4F: '!', 0x51: ']', 0x54: '}', 0x58: '~', 0x5A: 'é', 0x5F: '^', 0x6A: 'ò', 0x79: 'ù',
		0x7B: '£', 0x7C: '§', 0x90: '[', 0xA1: 'ì', 0xB0: '¢', 0xB1: '#', 0xB5: '@', 0xBA: '¬', 0xBB: '|', 0xC0: 'à', 0xCD: '¦',
		0xD0: 'è', 0xDD: '`', 0xE0: 'ç',
	}
	ebcdicSpanish = map[byte]rune{
		0x49: '¦', 0x4A: '[', 0x5A: ']', 0x69: '#', 0x6A: 'ñ', 0x7B: 'Ñ', 0xA1: '¨', 0xB0: '¢', 0xBA: '^', 0xBB: '!', 0xBD: '~',
	}
	ebcdicFrench = map[byte]rune{
		0x44: '@', 0x48: '\\', 0x4A: '°', 0x4F: '!', 0x51: '{', 0x54: '}', 0x5A: '§', 0x5F: '^', 0x6A: 'ù', 0x79: 'µ', 0x7B: '£',
		0x7C: 'à', 0x90: '[', 0xA0: '`', 0xA1: '¨', 0xB0: '¢', 0xB1: '#', 0xB5: ']', 0xBA: '¬', 0xBB: '|', 0xBD: '~', 0xC0: 'é',
		0xD0: 'è', 0xDD: '¦', 0xE0: 'ç',
	}
	ebcdicIcelandic = map[byte]rune{
		0x4A: 'Þ', 0x4F: '!', 0x5A: 'Æ', 0x5F: 'Ö', 0x79: 'ð', 0x7C: 'Ð', 0x8C: '`', 0x8E: '{', 0x9C: '}', 0x9E: ']', 0xA1: 'ö',
		0xAC: '@', 0xAE: '[', 0xB0: '¢', 0xBA: '¬', 0xBB: '|', 0xBE: '\\', 0xC0: 'þ', 0xCC: '~', 0xD0: 'æ', 0xE0: '´', 0xEC: '^',
	}
)

// ebcdic describes a one-byte EBCDIC page. Its table has all 256 bytes.
func ebcdic(page int, base *charmap.Charmap, differences map[byte]rune, aliases string) *Codec {
	hasEuro := 1140 <= page && page <= 1149 // each is an older page with € in place of ¤
	c := legacy(fmt.Sprintf("cp%03d", page), page, lazily(func() *table {
		t := &table{}
		for b := range t.single {
			t.single[b] = cmp.Or(differences[byte(b)], base.DecodeByte(byte(b)))
			if hasEuro && t.single[b] == '¤' {
				t.single[b] = '€'
			}
		}
		t.single[ebcdicNL] = '\n'
		return t
	}), aliases)
	if hasEuro {
		c.aliases += fmt.Sprintf(" ibm0%d cp0%[1]d ccsid0%[1]d", page)
	}
	c.ebcdic = true
	return c
}

// appendEBCDIC decodes src. Every byte is a character.
func (t *table) appendEBCDIC(dst, src []byte) []byte {
	for _, b := range src {
		dst = utf8.AppendRune(dst, t.single[b])
	}
	return dst
}

func indexEBCDICBreak(b []byte) int {
	for i, next := range b {
		if next == ebcdicNL || next == ebcdicLF {
			return i
		}
	}
	return -1
}

// countEBCDIC counts the places where b decodes to a line ending.
func countEBCDIC(b []byte, sequence Ending) int {
	switch sequence {
	case LF:
		return bytes.Count(b, []byte{ebcdicNL}) + bytes.Count(b, []byte{ebcdicLF})
	case CRLF:
		return bytes.Count(b, []byte{'\r', ebcdicNL}) + bytes.Count(b, []byte{'\r', ebcdicLF})
	}
	return bytes.Count(b, []byte(sequence)) // CR is the same byte as in ASCII
}

// ebcdicEnding returns the bytes of a line ending.
func ebcdicEnding(e Ending) []byte {
	switch e {
	case NL:
		return []byte{ebcdicNL}
	case LF:
		return []byte{ebcdicLF}
	case CRLF:
		return []byte{'\r', ebcdicLF}
	}
	return []byte(e)
}
