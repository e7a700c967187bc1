package codec

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// ISO-2022-JP uses only bytes below 0x80. An escape sequence selects the
// character set of the bytes after it, up to the next one. Spaces and control
// characters, line breaks among them, are the same in every set.
//
// An escape sequence counts as part of the character that follows it, so every
// position in a view still has one offset in the bytes. Those after the last
// character lie outside the text, as a BOM does.
//
// The table is laid out as EUC-JP's: each byte of a kanji has 0x80 added, and a
// half-width katakana has 0x8E before it as well.

// A charset is one of the character sets. Text starts in setASCII, and the
// stateless encodings never leave it.
type charset uint8

const (
	setASCII charset = iota
	setRoman         // ASCII with ¥ and ‾ in place of \ and ~
	setKatakana
	setKanji
	setKanji1978 // read as setKanji is
)

const (
	escape        = 0x1B
	escapeSize    = 3
	shiftOut      = 0x0E
	shiftIn       = 0x0F
	katakanaLead  = 0x8E
	romanBytes    = `\~`
	escapeOpeners = "$()*+-./" // what follows ESC in any ISO 2022 designation
)

var (
	escapes    = [...]string{setASCII: "\x1b(B", setRoman: "\x1b(J", setKatakana: "\x1b(I", setKanji: "\x1b$B", setKanji1978: "\x1b$@"}
	romanRunes = []rune{'¥', '‾'} // for romanBytes
)

func (s charset) isLatin() bool { return s <= setRoman }
func (s charset) isKanji() bool { return s >= setKanji }

// selectedBy returns the set that an escape sequence at the start of b selects.
func (t *table) selectedBy(b []byte) (charset, bool) {
	if len(b) < escapeSize || b[0] != escape {
		return 0, false
	}
	set := slices.Index(escapes[:], string(b[:escapeSize]))
	hasKatakana := t.pair(katakanaLead, 0xA1) != 0
	return charset(set), set >= 0 && (charset(set) != setKatakana || hasKatakana)
}

// skipEscapes returns the offset after the escape sequences at i, and the set
// that is then in force.
func (t *table) skipEscapes(b []byte, i int, set charset) (int, charset) {
	for next, ok := t.selectedBy(b[i:]); ok; next, ok = t.selectedBy(b[i:]) {
		i, set = i+escapeSize, next
	}
	return i, set
}

// switchesSet reports whether a byte, with the one after it, would take another
// reader into a set that we lack. Any other ESC, such as a terminal's, is text.
func switchesSet[Bytes string | []byte](b Bytes) bool {
	return b[0] == shiftOut || b[0] == shiftIn || b[0] == escape && len(b) > 1 && strings.IndexByte(escapeOpeners, b[1]) >= 0
}

// decodeIn is [Codec.DecodeRune] in a set, for bytes that start with no known escape sequence.
func (t *table) decodeIn(set charset, b []byte) (r rune, size int) {
	isGraphic := func(b byte) bool { return ' ' < b && b < 0x7F }
	switch first := b[0]; {
	case first >= utf8.RuneSelf || switchesSet(b):
		return Invalid, 1
	case set == setASCII || !isGraphic(first):
		return rune(first), 1
	case set == setRoman:
		if i := strings.IndexByte(romanBytes, first); i >= 0 {
			return romanRunes[i], 1
		}
		return rune(first), 1
	case set == setKatakana:
		r, size = t.pair(katakanaLead, first|0x80), 1
	case len(b) < 2 || !isGraphic(b[1]):
		return Invalid, 1
	default:
		r, size = t.pair(first|0x80, b[1]|0x80), 2
	}
	if r == 0 {
		return Invalid, size
	}
	return r, size
}

func (t *table) firstInvalidStateful(b []byte) int {
	for i, set := t.skipEscapes(b, 0, setASCII); i < len(b); {
		r, size := t.decodeIn(set, b[i:])
		if r == Invalid {
			return i
		}
		i, set = t.skipEscapes(b, i+size, set)
	}
	return -1
}

// appendStateful is [decoder.appendUpTo] for ISO-2022-JP.
func (d *decoder) appendStateful(dst, src []byte, limit int) (_ []byte, i int) {
	for t := d.codec.table(); i < limit; {
		i, d.set = t.skipEscapes(src, i, d.set)
		if i == len(src) {
			break
		}
		r, size := t.decodeIn(d.set, src[i:])
		if r == Invalid {
			dst = d.appendBad(dst, src[i:i+size])
		} else {
			dst = utf8.AppendRune(dst, r)
		}
		i += size
	}
	return dst, i
}

// selectSet appends the escape sequence for a set, unless that is in force.
func (e *encoder) selectSet(dst []byte, set charset) []byte {
	if e.set == set {
		return dst
	}
	e.set = set
	return append(dst, escapes[set]...)
}

// selectLatin returns to a set in which a line may end.
func (e *encoder) selectLatin(dst []byte) []byte {
	if e.set == setASCII {
		return dst
	}
	return e.selectSet(dst, e.latin)
}

// appendStateful is [encoder.appendFirst] for ISO-2022-JP.
func (e *encoder) appendStateful(dst []byte, r rune, text string) (_ []byte, ok bool) {
	if i := slices.Index(romanRunes, r); i >= 0 {
		return append(e.selectSet(dst, setRoman), romanBytes[i]), true
	}
	switch {
	case switchesSet(text):
		return dst, false
	case strings.ContainsRune(romanBytes, r):
		return append(e.selectSet(dst, setASCII), byte(r)), true
	case r < utf8.RuneSelf:
		return append(e.selectLatin(dst), byte(r)), true
	}
	code, ok := e.codec.table().encode(r)
	switch {
	case !ok:
		return dst, false
	case code>>8 == katakanaLead:
		return append(e.selectSet(dst, setKatakana), byte(code)&0x7F), true
	case !e.set.isKanji():
		dst = e.selectSet(dst, e.kanji)
	}
	return (code & 0x7F7F).appendTo(dst), true
}
