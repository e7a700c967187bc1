package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// ReadManyArgs are the arguments of [Workspace.ReadMany].
type ReadManyArgs struct {
	Files []ReadArgs `json:"files"`
}

// WriteManyArgs are the arguments of [Workspace.WriteMany].
type WriteManyArgs struct {
	Files []WriteArgs `json:"files"`
}

var errNoFiles = errors.New("files is missing or empty. Give a list of objects, each with a file_path.")

// closingNoteBytes is kept free in a batch, to say which files were left out.
const closingNoteBytes = 300

// ReadMany reads several files into one result. A file that fails is reported
// in its place, and only text that is returned counts as read.
func (w *Workspace) ReadMany(ctx context.Context, args ReadManyArgs) (Result, error) {
	if len(args.Files) == 0 {
		return Result{}, errNoFiles
	}
	room := w.newAllowance()
	room.text -= closingNoteBytes
	result := Result{Failed: true}
	for i, file := range args.Files {
		heading := Part{Text: fmt.Sprintf("==> %s <==", clip(file.FilePath, 300))}
		room.text -= len(heading.Text) + 2
		one, err := w.read(ctx, file, room)
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		if err != nil {
			one = textResult("Refused: " + clip(err.Error(), w.resultBytes/4))
		}
		size := len(one.Text()) + len(one.Parts)
		if errors.Is(err, errNoRoom) || err != nil && size > room.text {
			result.add(textResult("", fmt.Sprintf("The result is full: %s not read, from number %d (%s) on. Ask for those in another call.",
				counted(len(args.Files)-i, "file"), i+1, clip(file.FilePath, 150))).Parts...)
			break
		}
		room.text -= size
		result.add(heading)
		result.add(one.Parts...)
		result.Failed = result.Failed && err != nil
	}
	return result, nil
}

// WriteMany writes several files, each on its own. A file that fails is
// reported in its place, and does not stop the others.
func (w *Workspace) WriteMany(ctx context.Context, args WriteManyArgs) (Result, error) {
	if len(args.Files) == 0 {
		return Result{}, errNoFiles
	}
	// all holds every report; needed only those that say more than "written".
	var all, needed strings.Builder
	tried, written := 0, 0
	for _, file := range args.Files {
		// A file is only written while there is room to say what became of it.
		room := w.resultBytes - closingNoteBytes - needed.Len()
		if room < leastResultBytes/4 || ctx.Err() != nil {
			break
		}
		one, err := w.Write(ctx, file)
		if tried++; err != nil {
			one = textResult(fmt.Sprintf("Refused %s: %v", clip(file.FilePath, 300), err))
		} else {
			written++
		}
		report := clip(one.Text(), room-1) + "\n"
		all.WriteString(report)
		if err != nil || strings.Count(report, "\n") > plainReportLines {
			needed.WriteString(report)
		}
	}
	body, summary := all.String(), fmt.Sprintf("%d of %s written, %d refused", written, counted(len(args.Files), "file"), tried-written)
	if len(body) > w.resultBytes-closingNoteBytes {
		body, summary = needed.String(), summary+"; only refusals and warnings are listed"
	}
	notes := []string{summary}
	if tried < len(args.Files) {
		notes = append(notes, fmt.Sprintf("The result is full: files from number %d (%s) on were not written. Send them in another call.",
			tried+1, clip(args.Files[tried].FilePath, 100)))
	}
	result := textResult(body, notes...)
	result.Failed = written == 0
	return result, nil
}
