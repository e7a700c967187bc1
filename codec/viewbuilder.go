package codec

import (
	"bytes"
	"sort"
	"strings"
)

// A viewBuilder decodes a text from start to end.
type viewBuilder struct {
	*Text
	at        int // in the bytes
	decoded   strings.Builder
	landmarks []landmark
	piece     []byte
}

func (t *Text) newViewBuilder() *viewBuilder {
	b := &viewBuilder{Text: t, at: t.start, landmarks: make([]landmark, 0, len(t.data)/landmarkGap+2)}
	b.decoded.Grow(len(t.data) + len(t.data)/8)
	return b
}

func (t *Text) decodeView() *view { return t.newViewBuilder().finish() }

// decodeViewAfter is decodeView for a text that splices made from an earlier
// one. The codecs are stateless, so equal bytes, entered at a character
// boundary, give equal text: long stretches of them are not decoded twice.
func (t *Text) decodeViewAfter(earlier *Text, splices []Splice) *view {
	b, done := t.newViewBuilder(), earlier.start
	for _, s := range splices {
		b.reuse(earlier, Span{done, s.Old.Start}, s.New.Start-s.Old.Start)
		done = s.Old.End
	}
	b.reuse(earlier, Span{done, len(earlier.data)}, len(t.data)-len(earlier.data))
	return b.finish()
}

// reuse takes over what it can of the earlier view of a span that is expected
// shift bytes further on. It takes nothing unless the bytes are really there.
func (b *viewBuilder) reuse(earlier *Text, kept Span, shift int) {
	const lookahead = 4 // how far past its end decoding a character can look
	if kept.End-kept.Start < 4*landmarkGap || b.newline != earlier.newline {
		return
	}
	marks := earlier.view().landmarks
	marks = marks[sort.Search(len(marks), func(i int) bool { return marks[i].inBytes >= kept.Start }):]
	marks = marks[:sort.Search(len(marks), func(i int) bool { return marks[i].inBytes+lookahead > kept.End })]
	first, last := marks[0], marks[len(marks)-1]
	b.decodeUpTo(min(first.inBytes+shift, len(b.data)))
	if b.at != first.inBytes+shift || !bytes.HasPrefix(b.data[b.at:], earlier.data[first.inBytes:last.inBytes+lookahead]) {
		return
	}
	for _, mark := range marks[:len(marks)-1] {
		b.landmarks = append(b.landmarks, landmark{mark.inBytes + shift, mark.inView - first.inView + b.decoded.Len()})
	}
	b.decoded.WriteString(earlier.View()[first.inView:last.inView])
	b.at = last.inBytes + shift
}

// decodeUpTo decodes the characters that start before an offset.
func (b *viewBuilder) decodeUpTo(end int) {
	c := b.format.Codec
	for b.at < end {
		b.landmarks = append(b.landmarks, landmark{b.at, b.decoded.Len()})
		var size int
		b.piece, size = c.appendDecodedUpTo(b.piece[:0], b.data[b.at:], min(landmarkGap, end-b.at))
		b.at += size
		if b.piece[len(b.piece)-1] == '\r' && b.isControlAt(b.at, '\n') {
			b.piece, b.at = append(b.piece, '\n'), b.at+c.UnitSize()
		}
		b.decoded.Write(b.normalizeBreaks(b.piece))
	}
}

func (b *viewBuilder) finish() *view {
	b.decodeUpTo(len(b.data))
	return &view{b.decoded.String(), append(b.landmarks, landmark{len(b.data), b.decoded.Len()})}
}
