package codec

import (
	"sort"
	"unicode/utf8"
)

// A landmark is a place whose offset is known in both the bytes and the view.
// A text has one about every landmarkGap bytes, and one at its end. Any other
// offset is converted by stepping from the landmark before it.
type landmark struct{ inBytes, inView int }

const landmarkGap = 512

func (t *Text) landmarks() []landmark {
	if t.marks.Load() == nil {
		t.pieces()(func([]byte) bool { return true })
	}
	return *t.marks.Load()
}

func (t *Text) newLandmarks() []landmark      { return make([]landmark, 0, len(t.data)/landmarkGap+2) }
func (t *Text) setLandmarks(marks []landmark) { t.marks.Store(&marks) }

// landmarkBefore returns the last landmark at or before an offset of the view.
func (t *Text) landmarkBefore(viewOffset int) landmark {
	all := t.landmarks()
	return all[sort.Search(len(all), func(i int) bool { return all[i].inView > viewOffset })-1]
}

func (t *Text) isControlAt(offset int, ch rune) bool {
	c := t.format.Codec
	return offset >= 0 && offset+c.UnitSize() <= len(t.data) && c.unitAt(t.data[offset:]) == ch
}

// characterAt returns the character that the view has for an offset, escapes aside.
func (t *Text) characterAt(offset int) (r rune, size int) {
	c := t.format.Codec
	switch {
	case c.stateful:
		return c.decodeStateful(t.setAt(offset), t.data[offset:])
	case c.tones() != nil:
		return c.decodeToned(t.data[offset:])
	}
	return c.DecodeRune(t.data[offset:])
}

// step returns the size of the character at an offset, in the bytes and in the
// view. CRLF is one character, and so is a bad sequence or an escape.
func (t *Text) step(offset int) (inBytes, inView int) {
	if s, ok := t.substitutionFrom(offset); ok && s.Start == offset {
		return s.End - s.Start, utf8.RuneLen(s.shown)
	}
	r, size := t.characterAt(offset)
	if r == '\r' {
		if following, more := t.characterAt(offset + size); following == '\n' {
			return size + more, 1
		}
	}
	if r >= 0 {
		return size, utf8.RuneLen(r)
	}
	d := t.decoderAt(offset)
	shown, _ := d.appendUpTo(nil, t.data[offset:], 1)
	return size, len(shown)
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
		from = t.landmarkBefore(viewOffset)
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

// ViewSpan converts a span of bytes whose ends are character boundaries. A BOM takes no room in the view.
func (t *Text) ViewSpan(s Span) Span { return Span{t.viewOffset(s.Start), t.viewOffset(s.End)} }

func (t *Text) viewOffset(offset int) int {
	all := t.landmarks()
	at := all[sort.Search(len(all), func(i int) bool { return all[i].inBytes > max(offset, t.start) })-1]
	for at.inBytes < offset {
		at = t.after(at)
	}
	return at.inView
}
