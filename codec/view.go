package codec

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// View returns the text as a caller sees it: UTF-8, without the BOM, each line
// break as LF, and each bad byte as a marker such as ⟦E4⟧. The text keeps it,
// and so doubles in size: [Text.ViewPart] and [Text.Find] spare a large one that.
func (t *Text) View() string {
	if view := t.view.Load(); view != nil {
		return *view
	}
	var decoded strings.Builder
	decoded.Grow(len(t.data) + len(t.data)/8)
	for piece := range t.pieces() {
		decoded.Write(piece)
	}
	view := decoded.String()
	t.view.Store(&view)
	return view
}

// ViewLen returns the length of the view.
func (t *Text) ViewLen() int {
	all := t.landmarks()
	return all[len(all)-1].inView
}

// ViewPart returns a span of the view, and decodes little more than that.
func (t *Text) ViewPart(s Span) string {
	// A caller that asks for very many parts is better served by the whole.
	if t.view.Load() != nil || t.decodedForParts.Add(int64(s.End-s.Start+2*landmarkGap)) > int64(len(t.data)/2) {
		return t.View()[s.Start:s.End]
	}
	from := t.landmarkBefore(s.Start)
	r, part := t.readerAt(from), make([]byte, 0, s.End-from.inView+2*landmarkGap)
	for r.at.inView < s.End {
		part = append(part, r.next(len(t.data))...)
	}
	return string(part[s.Start-from.inView : s.End-from.inView])
}

// Find yields the spans of the view that equal wanted, in order and without
// overlaps. It holds only a small part of the view at a time.
func (t *Text) Find(wanted string) iter.Seq[Span] {
	const windowBytes = 32 << 10
	return func(yield func(Span) bool) {
		var window []byte
		start, needle := 0, []byte(wanted) // start is the window's offset in the view
		search := func() bool {
			done := 0
			for i := bytes.Index(window, needle); i >= 0; i = bytes.Index(window[done:], needle) {
				done += i + len(needle)
				if !yield(Span{start + done - len(needle), start + done}) {
					return false
				}
			}
			done = max(done, len(window)-len(needle)+1)
			start, window = start+done, append(window[:0], window[done:]...)
			return true
		}
		if wanted == "" {
			return
		}
		for piece := range t.pieces() {
			window = append(window, piece...)
			if len(window) >= windowBytes+2*len(needle) && !search() {
				return
			}
		}
		search()
	}
}

// Decode returns a span as it stands in the view.
func (t *Text) Decode(s Span) string {
	if t.plain != nil {
		return t.ViewPart(t.ViewSpan(s))
	}
	d := t.decoderAt(s.Start)
	decoded, _ := d.appendUpTo(nil, t.data[s.Start:s.End], s.End-s.Start)
	return string(t.normalizeBreaks(decoded))
}

func (t *Text) decoderAt(offset int) decoder {
	return decoder{codec: t.format.Codec, set: t.setAt(offset), appendBad: appendMarkers}
}

// pieces yields the whole view in short pieces, each valid until the next. If
// it gets to the end, the text has its landmarks.
func (t *Text) pieces() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		r, marks := t.readerAt(landmark{t.start, 0}), t.newLandmarks()
		for r.at.inBytes < len(t.data) {
			marks = append(marks, r.at)
			if !yield(r.next(len(t.data))) {
				return
			}
		}
		t.setLandmarks(append(marks, r.at))
	}
}

// A viewReader decodes a text from a character boundary on.
type viewReader struct {
	decoder
	text  *Text
	at    landmark
	piece []byte
}

func (t *Text) readerAt(at landmark) *viewReader {
	return &viewReader{decoder: t.decoderAt(at.inBytes), text: t, at: at}
}

// next returns the view of about landmarkGap bytes, or of the characters that
// start before end if those are fewer. It is valid until the next call.
func (r *viewReader) next(end int) []byte {
	t, size := r.text, 0
	if s, ok := t.substitutionFrom(r.at.inBytes); ok && s.Start == r.at.inBytes {
		r.piece, r.set = utf8.AppendRune(r.piece[:0], s.shown), t.setAt(s.End)
		r.at = landmark{s.End, r.at.inView + len(r.piece)}
		return r.piece
	} else if ok {
		end = min(end, s.Start)
	}
	r.piece, size = r.appendUpTo(r.piece[:0], t.data[r.at.inBytes:], min(landmarkGap, end-r.at.inBytes))
	r.at.inBytes += size
	if r.piece[len(r.piece)-1] == '\r' {
		if following, _ := t.characterAt(r.at.inBytes); following == '\n' {
			r.piece, size = r.appendUpTo(r.piece, t.data[r.at.inBytes:], 1)
			r.at.inBytes += size
		}
	}
	piece := t.normalizeBreaks(r.piece)
	r.at.inView += len(piece)
	return piece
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
