package codec

import (
	"encoding/binary"
	"math/bits"
	"sort"
	"unicode/utf8"
)

// A view is decoded text with landmarks: places, about landmarkGap bytes apart,
// whose offset is known in both the bytes and the view. Any other offset is
// converted by stepping from the landmark before it.
type view struct {
	text      string
	landmarks []landmark
}

type landmark struct{ inBytes, inView int }

const landmarkGap = 512

// View returns the text as a caller sees it: UTF-8, without the BOM, each line
// break as LF, and each bad byte as a marker such as ⟦E4⟧.
func (t *Text) View() string { return t.view().text }

// Decode returns a span as it stands in the view.
func (t *Text) Decode(s Span) string {
	return string(t.normalizeBreaks(t.format.Codec.AppendDecoded(nil, t.data[s.Start:s.End])))
}

// normalizeBreaks turns the line breaks of decoded text into LF, in place.
func (t *Text) normalizeBreaks(text []byte) []byte {
	out := text[:0]
	for {
		i := indexCR(text)
		if i < 0 {
			return append(out, text...)
		}
		out, text = append(out, text[:i]...), text[i+1:]
		if t.newline == CR {
			out = append(out, '\n')
		} else if len(text) == 0 || text[0] != '\n' {
			out = append(out, '\r')
		}
	}
}

// indexCR beats bytes.IndexByte where the answer is as near as the end of a line.
func indexCR(b []byte) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(b); i += 8 {
		differs := binary.LittleEndian.Uint64(b[i:i+8]) ^ '\r'*ones
		if zeros := (differs - ones) &^ differs & highBits; zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
	for ; i < len(b); i++ {
		if b[i] == '\r' {
			return i
		}
	}
	return -1
}

func (t *Text) isControlAt(offset int, ch rune) bool {
	c := t.format.Codec
	return offset >= 0 && offset+c.UnitSize() <= len(t.data) && c.unitAt(t.data[offset:]) == ch
}

// step returns the size of the character at an offset, in the bytes and in the
// view. CRLF is one character, and so is a bad sequence.
func (t *Text) step(offset int) (inBytes, inView int) {
	c := t.format.Codec
	switch r, size := c.DecodeRune(t.data[offset:]); {
	case r == '\r' && t.isControlAt(offset+size, '\n'):
		return 2 * size, 1
	case r >= 0:
		return size, utf8.RuneLen(r)
	default:
		return size, len(c.AppendDecoded(nil, t.data[offset:offset+size]))
	}
}

// A Cursor converts spans of a view to spans of bytes. It is quickest when they
// come in order.
type Cursor struct {
	text *Text
	at   landmark
}

// Cursor returns a cursor at the start of the text.
func (t *Text) Cursor() *Cursor { return &Cursor{t, landmark{t.start, 0}} }

// ByteSpan converts a span of the view. It fails if an end of the span lies
// inside a character or a marker.
func (c *Cursor) ByteSpan(inView Span) (_ Span, ok bool) {
	start := c.text.seek(c.at, inView.Start)
	c.at = c.text.seek(start, inView.End)
	return Span{start.inBytes, c.at.inBytes}, start.inView == inView.Start && c.at.inView == inView.End
}

// seek returns the first character boundary at or after a view offset. It
// starts from a known boundary if that is shortly before, else from a landmark.
func (t *Text) seek(from landmark, viewOffset int) landmark {
	if distance := viewOffset - from.inView; distance < 0 || distance > landmarkGap/4 {
		all := t.view().landmarks
		from = all[sort.Search(len(all), func(i int) bool { return all[i].inView > viewOffset })-1]
	}
	for from.inView < viewOffset {
		from = t.after(from)
	}
	return from
}

func (t *Text) after(at landmark) landmark {
	inBytes, inView := t.step(at.inBytes)
	return landmark{at.inBytes + inBytes, at.inView + inView}
}

// ViewSpan converts a span of bytes whose ends are character boundaries.
func (t *Text) ViewSpan(s Span) Span { return Span{t.viewOffset(s.Start), t.viewOffset(s.End)} }

func (t *Text) viewOffset(offset int) int {
	all := t.view().landmarks
	at := all[sort.Search(len(all), func(i int) bool { return all[i].inBytes > offset })-1]
	for at.inBytes < offset {
		at = t.after(at)
	}
	return at.inView
}
