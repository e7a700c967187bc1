package codec

import (
	"bytes"
	"sort"
	"sync"
	"sync/atomic"
)

// Format says how a file's bytes are to be read.
type Format struct {
	Codec       *Codec
	BOM         bool    // the bytes start with the codec's byte order mark
	KeepInvalid bool    // bad bytes show as markers, and are not an error
	Escapes     Escapes // show as characters, and spell new text
}

// Span is a half-open range of offsets.
type Span struct{ Start, End int }

// Text is a file's bytes, which never change, and what they decode to.
//
// It has three kinds of position. Byte offsets index [Text.Bytes], and are what
// every method means unless it says otherwise. View offsets index [Text.View].
// Lines and columns count from 1. Lines are found in the bytes, so showing a
// few lines of a large file decodes only those.
type Text struct {
	format  Format
	file    []byte
	data    []byte // file, without any escape sequences after the last character
	start   int    // where the text begins, after any BOM
	newline Ending // LF, or CR in a text that has no LF

	breaksBefore func() []int // for each block of lineBlock bytes, and the end
	escapes      func() []int // the offsets of a stateful codec's escape sequences
	endings      func() Endings
	malformed    func() *MalformedError

	plain         *Text                 // the same bytes without the format's escapes, or nil if it has none
	substitutions func() []substitution // those escapes, in the bytes

	view            atomic.Pointer[string] // nil until it is asked for
	marks           atomic.Pointer[[]landmark]
	decodedForParts atomic.Int64 // bytes, by ViewPart
}

const lineBlock = 2048

// Open reads data, which it keeps, in the given format. Unless the format keeps
// invalid bytes, they are a [*MalformedError].
func Open(data []byte, format Format) (*Text, error) {
	t := newText(data, format)
	if !format.KeepInvalid && t.Malformed() != nil {
		return nil, t.Malformed()
	}
	return t.withEscapes(format.Escapes), nil
}

// newText returns a plain text, whatever escapes the format has.
func newText(data []byte, format Format) *Text {
	format.Escapes = ""
	bom := format.Codec.BOM()
	format.BOM = format.BOM && bom != nil && bytes.HasPrefix(data, bom)
	t := &Text{format: format, file: data, data: data, newline: LF}
	if format.Codec.stateful {
		t.data = format.Codec.table().withoutFinalEscapes(data)
	}
	if format.BOM {
		t.start = len(bom)
	}
	if format.Codec.indexControl(data, '\n') < 0 {
		t.newline = CR
	}
	t.breaksBefore = sync.OnceValue(t.countBlocks)
	t.escapes = sync.OnceValue(t.findEscapes)
	t.endings = sync.OnceValue(t.countEndings)
	t.malformed = sync.OnceValue(t.findMalformed)
	return t
}

// Bytes returns the file's bytes, BOM included. The caller must not change them.
func (t *Text) Bytes() []byte { return t.file }

// Format returns how the bytes are read.
func (t *Text) Format() Format { return t.format }

// Whole returns the span of all the text, which leaves out the BOM and any
// escape sequences after the last character.
func (t *Text) Whole() Span { return Span{t.start, len(t.data)} }

// Endings counts the line breaks.
func (t *Text) Endings() Endings { return t.endings() }

// Malformed returns the first bad bytes, or nil.
func (t *Text) Malformed() *MalformedError { return t.malformed() }

func (t *Text) findMalformed() *MalformedError {
	c := t.format.Codec
	at := c.FirstInvalid(t.data)
	if at < 0 {
		return nil
	}
	_, size := t.characterAt(at)
	line, column := t.Position(at)
	return &MalformedError{Line: line, Column: column, Bytes: t.data[at : at+size], codec: c}
}

func (t *Text) countEndings() Endings {
	if t.newline == CR {
		return Endings{CR: t.breaks()}
	}
	crlf := t.format.Codec.countControls(t.data, CRLF)
	nl := 0
	if t.format.Codec.ebcdic {
		nl = bytes.Count(t.data, []byte{ebcdicNL}) - bytes.Count(t.data, []byte{'\r', ebcdicNL})
	}
	return Endings{LF: t.breaks() - crlf - nl, CRLF: crlf, NL: nl}
}

func (t *Text) countBlocks() []int {
	before := make([]int, 1, len(t.data)/lineBlock+2)
	for at := 0; at < len(t.data); at += lineBlock {
		before = append(before, before[len(before)-1]+t.countBreaks(Span{at, min(at+lineBlock, len(t.data))}))
	}
	return before
}

func (t *Text) countBreaks(s Span) int {
	return t.format.Codec.countControls(t.data[s.Start:s.End], t.newline)
}

func (t *Text) breaks() int {
	before := t.breaksBefore()
	return before[len(before)-1]
}

// Lines returns the number of lines. A final line break starts no new line.
func (t *Text) Lines() int {
	if t.lineStart(t.breaks()+1) == len(t.data) {
		return t.breaks()
	}
	return t.breaks() + 1
}

// LineSpan returns the lines from first to last, with their line breaks.
func (t *Text) LineSpan(first, last int) Span {
	return Span{t.lineStart(first), t.lineStart(last + 1)}
}

// WholeLines widens a span that is not empty to the lines that it touches.
func (t *Text) WholeLines(s Span) Span {
	unit := t.format.Codec.UnitSize()
	for s.Start > t.start && !t.isControlAt(s.Start-unit, rune(t.newline[0])) {
		s.Start -= unit
	}
	return Span{s.Start, t.LineEnd((s.End - 1) / unit * unit)}
}

// LineEnd returns the offset after the first line break at or after an offset,
// or the end of the text.
func (t *Text) LineEnd(offset int) int {
	c := t.format.Codec
	if i := c.indexControl(t.data[offset:], t.newline[0]); i >= 0 {
		return offset + i + c.UnitSize()
	}
	return len(t.data)
}

func (t *Text) lineStart(line int) int {
	if line <= 1 {
		return t.start
	}
	if line-1 > t.breaks() {
		return len(t.data)
	}
	before := t.breaksBefore()
	block := sort.SearchInts(before, line-1) - 1
	offset := block * lineBlock
	for range line - 1 - before[block] {
		offset = t.LineEnd(offset)
	}
	return offset
}

// LineAt returns the line that holds the byte at an offset.
func (t *Text) LineAt(offset int) int {
	block := offset / lineBlock
	return 1 + t.breaksBefore()[block] + t.countBreaks(Span{block * lineBlock, offset})
}

// Position returns the line and column of the character at an offset.
func (t *Text) Position(offset int) (line, column int) {
	line, column = t.LineAt(offset), 1
	for at := t.lineStart(line); at < offset; column++ {
		size, _ := t.step(at)
		at += size
		if at > offset {
			break
		}
	}
	return line, column
}

// Skip returns what is left of a span after its first characters.
func (t *Text) Skip(s Span, characters int) Span {
	for ; characters > 0 && s.Start < s.End; characters-- {
		size, _ := t.step(s.Start)
		s.Start += size
	}
	return s
}

// Clip returns the longest start of a span that decodes to at most limit bytes.
func (t *Text) Clip(s Span, limit int) Span {
	end := s.Start
	for end < s.End {
		size, shown := t.step(end)
		limit -= shown
		if limit < 0 {
			break
		}
		end += size
	}
	return Span{s.Start, end}
}
