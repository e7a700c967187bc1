package grep

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

// A large file is searched in pieces, on all processors and in little memory.
// That serves only the plain case. A file with anything to note, a very long line,
// and a search that looks beyond single lines go the usual way, with the file whole.
const (
	largeFileBytes = 16 << 20
	// A piece is the lines that follow the line breaks in pieceBytes, which fit the processor's cache.
	pieceBytes = 256 << 10
	// overhangBytes is how far its last line may reach beyond them.
	overhangBytes = 16 << 10
)

type piece struct {
	offset               int64
	plain, otherSpelling bool
	breaks, matching     int
}

// searchInPieces fills in f, or reports that the file has to be read whole.
func (w *worker) searchInPieces(f *searchedFile, label string) (done bool) {
	if w.pattern.SpansLines() || w.Mode == ContentMode && w.Layout.hasContext() {
		return false
	}
	// Reading it whole meets any error again, and reports it.
	_ = disk.View(f.Real, func(file *io.SectionReader) {
		head := make([]byte, pieceBytes)
		if _, err := io.ReadFull(file, head); err != nil || file.Size() > w.store.MaxTextBytes || f.Unsearchable(head) {
			return
		}
		if format := f.Rule.Format(head); format.Codec.ASCIICompatible() && format.Escapes == "" {
			done = w.joinPieces(f, file, format, label)
		}
	})
	return done
}

func (w *worker) joinPieces(f *searchedFile, file *io.SectionReader, format codec.Format, label string) (done bool) {
	offsets := func(yield func(int64) bool) {
		for offset := int64(0); offset < file.Size() && yield(offset); offset += pieceBytes {
		}
	}
	newReader := func(w *worker) *pieceReader {
		return &pieceReader{w, f, file, format, make([]byte, pieceBytes+overhangBytes)}
	}
	newCounter := func(ctx context.Context) func(int64) piece { return newReader(w.newWorker(ctx)).count }
	all, reader, number, room := printout{}, newReader(w), 1, w.MaxLines
	for p := range walk.Each(w.ctx, offsets, newCounter) {
		if !p.plain {
			return false
		}
		// Only now is the number of its first line known, so the piece is read again.
		if p.matching > 0 && w.printsLines() && room > 0 {
			lines, ok := reader.read(p.offset)
			if !ok || !reader.hasNothingToNote(lines, true) {
				return false
			}
			out := w.Layout.print(w.matcher, lines.text, label, number, room)
			all.Lines, all.Cut, room = append(all.Lines, out.Lines...), all.Cut || out.Cut, room-bytes.Count(out.Lines, []byte{'\n'})
		}
		all.Matching, number = all.Matching+p.matching, number+p.breaks
		f.otherSpelling = f.otherSpelling || p.otherSpelling
	}
	f.printout, f.verdict = all, verdict{codec: format.Codec}
	return true
}

type pieceReader struct {
	*worker
	searched *searchedFile
	file     *io.SectionReader
	format   codec.Format
	data     []byte
}

func (r *pieceReader) count(offset int64) piece {
	lines, ok := r.read(offset)
	if !ok {
		return piece{offset: offset}
	}
	p := piece{offset: offset, matching: r.countLines(lines.text), otherSpelling: r.hasOtherSpelling(lines.text)}
	// Looking for damage costs more than the search, and mere counts show no garbled line.
	p.plain = r.hasNothingToNote(lines, r.warnings.seeksNonASCII || p.matching > 0 && r.printsLines())
	if r.Mode == ContentMode {
		p.breaks = lines.text.CountBreaks(search.Span{End: lines.text.Len()})
	}
	return p
}

// pieceLines are the whole lines of a piece.
type pieceLines struct {
	data   []byte
	format codec.Format
	text   search.Text
}

func (r *pieceReader) hasNothingToNote(l pieceLines, damageMatters bool) bool {
	return examine(r.searched.Target, l.format, l.data, l.text, damageMatters) == verdict{codec: l.format.Codec}
}

// read starts at a round offset. From one byte earlier, some processors copy at a quarter of the speed.
func (r *pieceReader) read(offset int64) (lines pieceLines, ok bool) {
	n, err := r.file.ReadAt(r.data, offset)
	atEnd := offset+int64(n) == r.file.Size()
	if err != nil && (!errors.Is(err, io.EOF) || !atEnd) {
		return lines, false
	}
	data, format := r.data[:n], r.format
	last := min(pieceBytes, n)
	if rest := bytes.IndexByte(data[last:], '\n'); rest >= 0 {
		data = data[:last+rest+1]
	} else if !atEnd {
		return lines, false
	}
	if offset > 0 {
		_, data, _ = bytes.Cut(data, []byte{'\n'})
		format.BOM = false
	}
	// In a text without any LF, a CR would be taken for a line break.
	if bytes.IndexByte(data, 0) >= 0 || bytes.IndexByte(data, '\n') < 0 && bytes.IndexByte(data, '\r') >= 0 {
		return lines, false
	}
	return pieceLines{data, format, r.buffer.File(data, format)}, true
}
