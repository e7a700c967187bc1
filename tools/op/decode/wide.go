package decode

import (
	"bytes"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// UTF-16 comes in stretches, since one command line can print it among other text. A stretch
// starts with a line that has a BOM or looks like UTF-16LE, and ends before one that is not UTF-16.

// maxWideLine is how far a line break is sought. A longer line is decoded in pieces.
const maxWideLine = 2 << 10

func utf16Codec(bigEndian bool) *codec.Codec {
	if bigEndian {
		return codec.DetectBOM([]byte{0xFE, 0xFF})
	}
	return codec.DetectBOM([]byte{0xFF, 0xFE})
}

// enterWide starts a stretch of UTF-16 if line, which ends at the first byte 0A, is the start of one.
func (d *lineDecoder) enterWide(line []byte) bool {
	skip := 0
	switch {
	case d.shown == 0 && len(line) > 1 && line[0] >= 0xFE && line[0]^line[1] == 1:
		d.wide, skip = utf16Codec(line[0] == 0xFE), 2
	case bytes.IndexByte(line, 0) < 0:
		return false
	case looksLikeUTF16LE(line):
		d.wide, skip = utf16Codec(false), d.shown+d.shown%2
	case line[0] == 0 && looksLikeUTF16LE(line[1:]):
		// Big-endian ASCII, or what tail and grep leave of the previous line break.
		d.wide, skip = utf16Codec(false), d.shown|1
	default:
		return false
	}
	d.start, d.shown, d.wideIsSure = min(d.start+skip, len(d.buffer)), 0, true
	return true
}

// looksLikeUTF16LE must not take the NULs that separate names, as from find -print0, for UTF-16.
func looksLikeUTF16LE(line []byte) bool {
	body, ends := bytes.CutSuffix(line, []byte("\n"))
	ascii, adjacent := 0, false
	for i := 0; i+1 < len(body); i += 2 {
		if body[i+1] != 0 || body[i] >= utf8.RuneSelf {
			continue
		}
		if body[i] < ' ' && body[i] != '\t' && body[i] != '\r' && body[i] != escape {
			return false
		}
		ascii, adjacent = ascii+1, adjacent || i > 0 && body[i-1] == 0
	}
	if ends && len(body)%2 == 0 {
		return adjacent || bytes.HasSuffix(body, []byte("\r\x00")) || ascii > 0 && !utf8.Valid(body)
	}
	return !ends && adjacent && ascii >= 4 && 4*ascii >= len(body)
}

// appendWideLine decodes the next line of a stretch of UTF-16, or ends the stretch.
func (d *lineDecoder) appendWideLine(dst []byte, state flow) (_ []byte, more bool) {
	line := d.buffer[d.start:min(len(d.buffer), d.start+maxWideLine)]
	end := d.wideLineEnd(line)
	if end > 0 {
		line = line[:end]
	} else if len(line) < maxWideLine && state == flowing {
		return dst, false
	}
	closed := end > 0 || len(line) == maxWideLine || state == ended

	first, narrow := bytes.IndexByte(line, '\n'), d.narrowTail(line, end > 0)
	switch {
	case !d.wideIsSure && d.isNarrow(line, first, end > 0, closed):
		d.wide = nil
		return dst, true
	case first > 0 && first%2 == 0 && first != end-2 && line[first-1] == 0 && d.wide == utf16Codec(false) &&
		(first+1 < len(line) && line[first-2] == '\r' || first+1 == len(line) && state == ended):
		// head and grep cut a line between the two bytes of its break.
		dst = append(d.wide.AppendDecoded(dst, line[:first]), '\n')
		d.start, d.wide = d.start+first+1, nil
		return dst, true
	case narrow >= 0:
		dst = d.wide.AppendDecoded(dst, bytes.TrimPrefix(line[:narrow], d.wide.BOM()))
		d.start, d.wide = d.start+narrow, nil
		return dst, true
	case end == 0 && (state != ended || len(line) == maxWideLine):
		line = line[:wholeIn(d.wide, line)]
	}
	if len(line) > 0 {
		d.start, d.wideIsSure = d.start+len(line), end == 0
	}
	return d.wide.AppendDecoded(dst, bytes.TrimPrefix(line, d.wide.BOM())), closed
}

// narrowTail returns where UTF-8 takes over from UTF-16 that lacks its last line break, as in
// `cat a.rc; git status`, or -1. They reach to the end of text, or to the BOM of the next file.
func (d *lineDecoder) narrowTail(text []byte, hasBreak bool) int {
	if next := bytes.Index(text, d.wide.BOM()); next > 0 {
		text = text[:next]
	} else if hasBreak {
		return -1
	}
	text = text[:wholeIn(codec.UTF8(), text)]
	start := len(text)
	for start > 0 {
		r, size := utf8.DecodeLastRune(text[:start])
		if r == 0 || r == utf8.RuneError || isBinary(text[start-size:start]) {
			break
		}
		start -= size
	}
	start = min(start+start%2, len(text))
	// Both bytes of many a Chinese or Japanese character are ASCII, so a short tail proves nothing.
	const shortestLine, shortestPhrase = 4, 8
	tail := text[start:]
	if len(tail) >= shortestLine && tail[len(tail)-1] == '\n' || len(tail) >= shortestPhrase && !d.couldBeKana(tail) {
		return start
	}
	return -1
}

// couldBeKana reports whether at least a quarter of the units are kana or Japanese punctuation, whose high byte is the digit 0.
func (d *lineDecoder) couldBeKana(text []byte) bool {
	kana := 0
	for high := bytes.IndexByte(d.wide.BOM(), 0xFE); high < len(text); high += 2 {
		if text[high] == '0' {
			kana++
		}
	}
	return 8*kana >= len(text)
}

// wideLineEnd returns the offset after the first line break, or 0.
func (d *lineDecoder) wideLineEnd(text []byte) int {
	lineBreak := [2]byte{'\n', 0}
	if d.wide == utf16Codec(true) {
		lineBreak = [2]byte{0, '\n'}
	}
	for i := 0; i+1 < len(text); i += 2 {
		if [2]byte(text[i:]) == lineBreak {
			return i + 2
		}
	}
	return 0
}

// isNarrow reports whether text that follows a line of UTF-16 is something else. first is the offset
// of its first byte 0A, which may also be half of a character such as 上.
func (d *lineDecoder) isNarrow(text []byte, first int, hasBreak, closed bool) bool {
	switch {
	case first < 0:
		return bytes.IndexByte(text, 0) < 0 && utf8.Valid(text) && (closed || len(text) > 1)
	case bytes.IndexByte(text[:min(first+2, len(text))], 0) >= 0:
		return false
	}
	couldBeHalf := (first%2 == 0) == (d.wide == utf16Codec(false))
	if !hasBreak {
		return closed || len(text) > 1
	}
	return !couldBeHalf || bytes.HasPrefix(text[first+1:], d.wide.BOM())
}
