// Package codec converts strictly between bytes and text. It does no I/O.
//
// A [Codec] is one named encoding. A [Text] is a file's original bytes with
// their decoded view; it alone converts between byte, view and line positions,
// and it makes changes by splicing, so that untouched bytes are never
// re-encoded.
package codec

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// Codec is one strict encoding. There is one pointer per encoding,
// so codecs can be compared with ==.
type Codec struct {
	name    string
	page    int    // Windows code page number, or 0
	aliases string // further labels, separated by spaces

	table func() *table // nil for the UTFs

	unit      int // bytes per code unit in UTF-16 and UTF-32, else 0
	bigEndian bool
	ebcdic    bool
	stateful  bool // ISO-2022-JP
}

// What [Codec.DecodeRune] returns in place of a character.
const (
	// Invalid stands for bytes that the encoding does not define.
	Invalid rune = -1
	// Composite stands for one of Big5-HKSCS's four codes that are two code
	// points each. [Codec.AppendDecoded] gives both.
	Composite rune = -2
)

const byteOrderMark = '\uFEFF'

// Name returns the encoding's usual label, in lower case.
func (c *Codec) Name() string { return c.name }

// CodePage returns the number that Windows has for the encoding, or 0.
func (c *Codec) CodePage() int { return c.page }

// Legacy reports whether the encoding is something other than a UTF.
func (c *Codec) Legacy() bool { return c.table != nil }

// ASCIICompatible reports whether a byte below 0x80 at the start of a character
// is always ASCII, and no byte below 0x30 is ever a trail byte. Only then may a
// caller look for ASCII in the raw bytes. It is false for UTF-16, UTF-32, EBCDIC
// and ISO-2022-JP.
func (c *Codec) ASCIICompatible() bool { return c.unit == 0 && !c.ebcdic && !c.stateful }

// Stateful reports whether what a byte means depends on escape sequences before
// it, as in ISO-2022-JP. Decoding must then start where ASCII is in force.
func (c *Codec) Stateful() bool { return c.stateful }

// EBCDIC reports whether the encoding is an EBCDIC page, where NL ends a line.
func (c *Codec) EBCDIC() bool { return c.ebcdic }

// UnitSize is 2 for UTF-16, 4 for UTF-32 and otherwise 1.
func (c *Codec) UnitSize() int { return max(c.unit, 1) }

// BOM returns the byte order mark, or nil for a legacy encoding.
func (c *Codec) BOM() []byte {
	if c.Legacy() {
		return nil
	}
	return c.appendUnicode(nil, byteOrderMark)
}

// DetectBOM returns the codec whose byte order mark starts data, or nil.
func DetectBOM(data []byte) *Codec {
	if len(data) == 0 || data[0] != 0 && data[0] < 0xEF {
		return nil
	}
	// UTF-32LE comes before UTF-16LE, whose mark is a prefix of its own.
	for _, c := range []*Codec{utf8Codec, utf32LE, utf32BE, utf16LE, utf16BE} {
		if bytes.HasPrefix(data, c.BOM()) {
			return c
		}
	}
	return nil
}

// DecodeRune returns the character that starts b, or [Invalid] or [Composite],
// and its size in bytes. The size is 0 only if b is empty. In a stateful
// encoding, b is read as the start of a text, and the size includes the escape
// sequences before the character. A tone mark of Windows-1258 is a character by itself here.
func (c *Codec) DecodeRune(b []byte) (r rune, size int) {
	switch {
	case len(b) == 0:
		return Invalid, 0
	case c.unit != 0:
		return c.decodeWide(b)
	case c.ebcdic:
		return c.table().single[b[0]], 1
	case c.stateful:
		return c.decodeStateful(setASCII, b)
	case b[0] < utf8.RuneSelf:
		return rune(b[0]), 1
	case c.Legacy():
		return c.table().decode(b)
	}
	r, size = utf8.DecodeRune(b)
	if size == 1 {
		return Invalid, 1
	}
	return r, size
}

func (c *Codec) decodeStateful(set charset, b []byte) (r rune, size int) {
	skipped, set := c.table().skipEscapes(b, 0, set)
	if skipped == len(b) {
		return Invalid, skipped
	}
	r, size = c.table().decodeIn(set, b[skipped:])
	return r, skipped + size
}

func (c *Codec) decodeWide(b []byte) (r rune, size int) {
	if len(b) < c.unit {
		return Invalid, len(b)
	}
	r = c.unitAt(b)
	if utf8.ValidRune(r) {
		return r, c.unit
	}
	if c.unit == 2 && len(b) >= 4 {
		if pair := utf16.DecodeRune(r, c.unitAt(b[2:])); pair != utf8.RuneError {
			return pair, 4
		}
	}
	return Invalid, c.unit
}

// unitAt returns the value of the code unit that starts b.
func (c *Codec) unitAt(b []byte) rune {
	switch {
	case c.ebcdic:
		return c.table().single[b[0]]
	case c.unit == 0:
		return rune(b[0])
	case c.unit == 2 && c.bigEndian:
		return rune(binary.BigEndian.Uint16(b))
	case c.unit == 2:
		return rune(binary.LittleEndian.Uint16(b))
	case c.bigEndian:
		return rune(binary.BigEndian.Uint32(b))
	}
	return rune(binary.LittleEndian.Uint32(b))
}

// appendUnicode encodes r in a UTF. It also serves for ASCII in any codec but EBCDIC.
func (c *Codec) appendUnicode(dst []byte, r rune) []byte {
	var order binary.AppendByteOrder = binary.LittleEndian
	if c.bigEndian {
		order = binary.BigEndian
	}
	switch {
	case c.unit == 0:
		return utf8.AppendRune(dst, r)
	case c.unit == 4:
		return order.AppendUint32(dst, uint32(r))
	case r > 0xFFFF:
		high, low := utf16.EncodeRune(r)
		return order.AppendUint16(order.AppendUint16(dst, uint16(high)), uint16(low))
	}
	return order.AppendUint16(dst, uint16(r))
}
