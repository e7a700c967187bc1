package replace

import (
	"fmt"
	"io"
	"iter"
	"math"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/op/grep"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A row is one changed line as it is printed: "12-old", "12+new", or both.
type row struct {
	name           string
	startsBlock    bool
	removed, added string
	cut            bool
}

// rows yields the changed lines of a file, cut to about lineBytes each.
func (c *FileChange) rows(lineBytes int) iter.Seq[row] {
	return func(yield func(row) bool) {
		for _, b := range c.Blocks {
			oldRest, newRest := b.Old, b.New
			for i := 0; oldRest != "" || newRest != ""; i++ {
				before, after := nextLine(&oldRest), nextLine(&newRest)
				r := row{name: c.Before.Name, startsBlock: i == 0, cut: max(len(before), len(after)) > lineBytes}
				focus, markEnd := codec.SharedPrefix(before, after), endsLine(b.Old) != endsLine(b.New)
				r.removed = printLine(b.OldLine+i, '-', before, focus, lineBytes, markEnd)
				r.added = printLine(b.NewLine+i, '+', after, focus, lineBytes, markEnd)
				if !yield(r) {
					return
				}
			}
		}
	}
}

func nextLine(text *string) (line string) {
	_, rest, _ := strings.Cut(*text, "\n")
	line, *text = (*text)[:len(*text)-len(rest)], rest
	return line
}

// printLine shows a long line from near its first difference.
func printLine(number int, sign byte, line string, focus, lineBytes int, markEnd bool) string {
	if line == "" {
		return ""
	}
	line, ended := strings.CutSuffix(line, "\n")
	line = report.ClipNear(line, focus, lineBytes)
	if markEnd && !ended {
		line += "\n\\ No newline at end of file"
	}
	return fmt.Sprintf("%d%c%s\n", number, sign, line)
}

// A printer writes each file's name once, and a block's old lines before its new ones.
type printer struct {
	out, added strings.Builder
	name       string
}

func (p *printer) add(r row) {
	if r.startsBlock {
		p.endBlock()
	}
	if r.name != p.name {
		p.name = r.name
		p.out.WriteString(r.name + "\n")
	}
	p.out.WriteString(r.removed)
	p.added.WriteString(r.added)
}

func (p *printer) endBlock() {
	p.out.WriteString(p.added.String())
	p.added.Reset()
}

func (p *printer) String() string {
	p.endBlock()
	return p.out.String()
}

// Print lists the change as one of Grep's output modes would, with long lines whole. With "" it prints nothing.
func (c *FileChange) Print(out io.Writer, mode string) (err error) {
	switch mode {
	case grep.FilesMode:
		_, err = fmt.Fprintln(out, c.Before.Name)
	case grep.CountMode:
		_, err = fmt.Fprintf(out, "%s:%d\n", c.Before.Name, c.Lines())
	case grep.ContentMode:
		var p printer
		for r := range c.rows(math.MaxInt) {
			p.add(r)
		}
		_, err = io.WriteString(out, p.String())
	}
	return err
}

func lineBytes(resultBytes int) int { return min(resultBytes/8, 1000) }

// ShownWhole reports whether a preview in results of this size cuts none of the file's lines.
func (c *FileChange) ShownWhole(resultBytes int) bool {
	for _, b := range c.Blocks {
		for _, side := range []string{b.Old, b.New} {
			for line := range strings.Lines(side) {
				if len(line) > lineBytes(resultBytes) {
					return false
				}
			}
		}
	}
	return true
}

// keptBytes of changed lines are held for later pages, so that paging does not search the tree each time.
const keptBytes = 16 << 20

// A Preview keeps the changed lines from an offset on, as far as it has room.
type Preview struct {
	call               string // its arguments, but for the offset
	first, resultBytes int
	run                *Run // once that is finished

	rows         []row
	passed, size int
}

// NewPreview prepares the preview of a call.
func NewPreview(call string, offset, resultBytes int) *Preview {
	return &Preview{call: call, first: offset, resultBytes: resultBytes}
}

func (p *Preview) isFull() bool { return p.size > max(keptBytes, p.resultBytes) }

// Add takes the next file.
func (p *Preview) Add(c *FileChange) error {
	if lines := c.Lines(); p.passed+lines <= p.first || p.isFull() {
		p.passed += lines
		return nil
	}
	for r := range c.rows(lineBytes(p.resultBytes)) {
		p.passed++
		if p.passed > p.first && !p.isFull() {
			const rowBytes = 64
			p.rows, p.size = append(p.rows, r), p.size+rowBytes+len(r.removed)+len(r.added)
		}
	}
	return nil
}

// page returns the lines from an offset on that fit beside the notes, which of the changed lines they are, and the notes.
func (p *Preview) page(offset int, notes []string) (body string, shown codec.Span, _ []string) {
	const cutNote = "Long lines are cut at …, and every match in them is replaced all the same."
	notes = report.FitNotes(notes, p.resultBytes/3)
	room := p.resultBytes - report.NotesSize(append(notes, cutNote)) - report.ClosingNoteBytes*2/3
	var lines printer
	count, cut := 0, false
	for _, r := range p.rows[min(offset-p.first, len(p.rows)):] {
		room -= len(r.removed) + len(r.added)
		if r.name != lines.name {
			room -= len(r.name) + 1
		}
		if room < 0 && count > 0 {
			break
		}
		lines.add(r)
		count, cut = count+1, cut || r.cut
	}
	if cut {
		notes = append(notes, cutNote)
	}
	return lines.String(), codec.Span{Start: offset, End: offset + count}, notes
}
