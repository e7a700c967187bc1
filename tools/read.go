package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/media"
)

// ReadArgs are the arguments of [Workspace.Read]. A zero value means absent.
type ReadArgs struct {
	FilePath string `json:"file_path"`
	Offset   int    `json:"offset"`
	Limit    int    `json:"limit"`
	Pages    string `json:"pages"`
	Tail     int    `json:"tail"`
	Column   int    `json:"column"`
}

// wholeFileBytes is the largest file that is read without limit or tail.
const wholeFileBytes = 256 << 10

// Read shows a file, and records what it showed of a text file as read.
func (w *Workspace) Read(ctx context.Context, args ReadArgs) (Result, error) {
	return w.read(ctx, args, w.newAllowance())
}

// read returns a result that fits in room. The caller takes its text off room.
func (w *Workspace) read(ctx context.Context, args ReadArgs, room *allowance) (Result, error) {
	if err := args.check(); err != nil {
		return Result{}, err
	}
	t, err := w.resolveFile(ctx, args.FilePath, reading)
	if err != nil {
		return Result{}, err
	}
	entry := w.ledger.Hold(disk.Key(t.Real))
	defer entry.Release()
	snapshot, err := w.loadExisting(t)
	if err != nil {
		return Result{}, err
	}
	if kind := media.Detect(t.Real, snapshot.Bytes); kind != media.None {
		return w.readMedia(ctx, t, kind, snapshot.Bytes, args, room)
	}
	if args.Pages != "" {
		return Result{}, fmt.Errorf("%s is not a PDF, so pages does not apply. Use offset and limit.", t.name)
	}
	doc, err := t.open(snapshot)
	if err != nil {
		return Result{}, err
	}
	result, shown, err := w.showLines(doc, args, room.text)
	if err == nil {
		err = ctx.Err() // a cancelled call's result never reaches the caller
	}
	if err != nil {
		return Result{}, err
	}
	entry.Show(doc.version(), shown)
	return result, nil
}

func (a ReadArgs) check() error {
	switch {
	case a.Offset < 0:
		return errors.New("offset cannot be negative. Lines count from 1; use tail for the last lines.")
	case a.Limit < 0 || a.Tail < 0 || a.Column < 0:
		return errors.New("limit, tail and column cannot be negative. Give 1 or more, or leave them out.")
	case a.Tail > 0 && (a.Offset > 1 || a.Limit > 0 || a.Column > 1):
		return errors.New("tail cannot be combined with offset, limit or column. Give either tail or those.")
	}
	return nil
}

// selection returns the text that the arguments ask for, and its first line.
func (a ReadArgs) selection(doc *document) (wanted codec.Span, first int, err error) {
	total, size := doc.text.Lines(), len(doc.snapshot.Bytes)
	first, last := max(a.Offset, 1), total
	switch {
	case first > max(total, 1):
		return wanted, 0, fmt.Errorf("%s has %s, so offset %d is past its end. Give a smaller offset, or use tail.", doc.name, counted(total, "line"), a.Offset)
	case a.Tail > 0:
		first = max(total-a.Tail+1, 1)
	case a.Limit > 0:
		last = first - 1 + min(a.Limit, total-first+1)
	case size > wholeFileBytes:
		return wanted, 0, fmt.Errorf("%s has %s in %d KiB; a file over 256 KiB needs limit or tail. Read a part, such as offset=%d limit=500, or find the place with Grep.",
			doc.name, counted(total, "line"), size>>10, first)
	}
	wanted = doc.text.LineSpan(first, last)
	if a.Column > 1 {
		line := doc.text.LineSpan(first, first)
		if wanted.Start = doc.text.Skip(line, a.Column-1).Start; wanted.Start == line.End {
			return wanted, 0, fmt.Errorf("Line %d of %s ends before column %d. Give a smaller column, or go on with the next line.", first, doc.name, a.Column)
		}
	}
	return wanted, first, nil
}

// showLines numbers as much of the selection as fits, and returns that span.
func (w *Workspace) showLines(doc *document, args ReadArgs, room int) (Result, codec.Span, error) {
	const summaryBytes, leastText = 240, 40
	wanted, first, err := args.selection(doc)
	if err != nil {
		return Result{}, wanted, err
	}
	doubts := doc.doubts()
	if room -= notesSize(doubts) + summaryBytes; room < leastText {
		return Result{}, wanted, errNoRoom
	}
	var body strings.Builder
	shown := codec.Span{Start: wanted.Start, End: wanted.Start}
	for number := first; shown.End < wanted.End; number++ {
		label := strconv.Itoa(number) + "\t"
		line := codec.Span{Start: shown.End, End: doc.text.LineEnd(shown.End)}
		fitting := doc.text.Clip(line, room-body.Len()-len(label))
		// A line that the next result can hold whole is left for it.
		if fitting != line && number > first && (fitting.Start == fitting.End || doc.text.Clip(line, w.resultBytes/2) == line) {
			break
		}
		body.WriteString(label + doc.text.Decode(fitting))
		if shown.End = fitting.End; fitting != line {
			break
		}
	}
	return textResult(body.String(), append(readSummary(doc, wanted, shown), doubts...)...), shown, nil
}

// readSummary says what was shown and, if the result was cut, how to go on.
func readSummary(doc *document, wanted, shown codec.Span) []string {
	text := doc.text
	if text.Lines() == 0 {
		return []string{doc.form() + "; the file is empty"}
	}
	first, column := text.Position(shown.Start)
	last := text.LineAt(shown.End - 1)
	summary := fmt.Sprintf("%s; %s of %d", doc.form(), lineRange(first, last), text.Lines())
	if column > 1 {
		summary += fmt.Sprintf(", from column %d", column)
	}
	if text.Lines() > 1 && shown.End == text.Whole().End && text.LineAt(shown.End) == last {
		return []string{summary, "The last line has no line break."}
	}
	if shown.End == wanted.End {
		return []string{summary}
	}
	next, column := text.Position(shown.End)
	goOn := fmt.Sprintf("Continue with offset=%d limit=%d", next, text.LineAt(wanted.End-1)-next+1)
	if column > 1 {
		return []string{summary, fmt.Sprintf("Line %d is cut. %s column=%d", next, goOn, column)}
	}
	return []string{summary, "The result is full. " + goOn}
}

// Cat writes a whole text file to out as UTF-8, and returns the notes that Read
// would add. It records nothing as read.
func (w *Workspace) Cat(ctx context.Context, path string, out io.Writer) (notes []string, err error) {
	t, err := w.resolveFile(ctx, path, reading)
	if err != nil {
		return nil, err
	}
	snapshot, err := w.loadExisting(t)
	if err != nil {
		return nil, err
	}
	doc, err := t.open(snapshot)
	if err != nil {
		return nil, err
	}
	_, err = io.WriteString(out, doc.text.View())
	return doc.doubts(), err
}
