package codec

import (
	"strings"
	"unicode/utf8"
)

// AppendDecoded appends the text of src to dst as UTF-8, with each bad byte as
// a marker such as ⟦E4⟧. Line endings and byte order marks pass through, but
// EBCDIC's NL becomes LF.
func (c *Codec) AppendDecoded(dst, src []byte) []byte {
	return c.AppendDecodedFunc(dst, src, appendMarkers)
}

// AppendDecodedFunc is [Codec.AppendDecoded] with appendBad in place of the
// markers. It is called for each bad sequence.
func (c *Codec) AppendDecodedFunc(dst, src []byte, appendBad func(dst, bad []byte) []byte) []byte {
	d := decoder{codec: c, appendBad: appendBad}
	dst, _ = d.appendUpTo(dst, src, len(src))
	return dst
}

// A decoder turns bytes into text, a part at a time.
type decoder struct {
	codec     *Codec
	set       charset // in force, for a stateful codec
	appendBad func(dst, bad []byte) []byte
}

// appendUpTo decodes the characters of src that start before limit, and
// returns how many bytes they take.
func (d *decoder) appendUpTo(dst, src []byte, limit int) ([]byte, int) {
	c := d.codec
	switch {
	case c.stateful:
		return d.appendStateful(dst, src, limit)
	case c.ebcdic:
		return c.table().appendEBCDIC(dst, src[:limit]), limit
	case c.tones() != nil:
		return c.appendToned(dst, src, limit)
	}
	var t *table
	if c.Legacy() {
		t = c.table()
	}
	i := 0
	if c == utf8Codec {
		i = firstInvalidUTF8(src[:limit])
		if i < 0 {
			i = limit
		}
		dst = append(dst, src[:i]...)
	}
	for i < limit {
		if c.unit == 0 && src[i] < utf8.RuneSelf {
			end := NextNonASCII(src[:limit], i)
			dst, i = append(dst, src[i:end]...), end
			continue
		}
		if c.unit != 0 {
			if end := c.skipWideASCII(src[:limit], i); end > i {
				dst, i = c.appendNarrowed(dst, src[i:end]), end
				continue
			}
		}
		if t != nil && t.double != nil {
			var end int
			dst, end = t.appendPairs(dst, src[:limit], i)
			if end > i {
				i = end
				continue
			}
		}
		var r rune
		var size int
		if t != nil {
			r, size = t.decode(src[i:])
		} else {
			r, size = c.DecodeRune(src[i:])
		}
		switch r {
		case Invalid:
			dst = d.appendBad(dst, src[i:i+size])
		case Composite:
			dst = append(dst, t.composites[codeOf(src[i:i+size])]...)
		default:
			dst = utf8.AppendRune(dst, r)
		}
		i += size
	}
	return dst, i
}

// appendPairs decodes the two-byte codes that start at i and are three bytes in
// UTF-8, as nearly all are. It returns the offset after them.
func (t *table) appendPairs(dst, src []byte, i int) ([]byte, int) {
	for pairs := t.double; i+1 < len(src); i += 2 {
		c := uint(src[i])<<8 | uint(src[i+1])
		r := pairs[c&0x7FFF]
		if c < 0x8000 || uint32(r)-0x800 > 0xFFFF-0x800 {
			break
		}
		dst = append(dst, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return dst, i
}

// appendNarrowed appends the bytes that a run of ASCII in UTF-16 or UTF-32 stands for.
func (c *Codec) appendNarrowed(dst, run []byte) []byte {
	first := 0
	if c.bigEndian {
		first = c.unit - 1
	}
	for i, unit := first, c.unit; i < len(run); i += unit {
		dst = append(dst, run[i])
	}
	return dst
}

const (
	markerOpen  = "⟦"
	markerClose = "⟧"
	markerSize  = len(markerOpen) + 2 + len(markerClose)
	hexDigits   = "0123456789ABCDEF"
)

func appendMarkers(dst, bad []byte) []byte {
	for _, b := range bad {
		dst = append(dst, markerOpen...)
		dst = append(dst, hexDigits[b>>4], hexDigits[b&0xF])
		dst = append(dst, markerClose...)
	}
	return dst
}

func startsWithMarker(s string) bool {
	rest, ok := strings.CutPrefix(s, markerOpen)
	return ok && len(rest) > 2 && strings.Trim(rest[:2], hexDigits) == "" && strings.HasPrefix(rest[2:], markerClose)
}

// indexMarker returns the offset of the first bad-byte marker in s, or -1.
func indexMarker(s string) int {
	for at := 0; ; at += len(markerOpen) {
		next := strings.Index(s[at:], markerOpen)
		if next < 0 {
			return -1
		}
		at += next
		if startsWithMarker(s[at:]) {
			return at
		}
	}
}
