package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/tools/op/read"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// ReadManyArgs are the arguments of [Workspace.ReadMany].
type ReadManyArgs struct {
	Files []ReadArgs `json:"files"`
}

var errNoFiles = errors.New("files is missing or empty. Give a list of objects, each with a file_path.")

// ReadMany reads several files into one result. A file that fails is reported
// in its place, and only text that is returned counts as read.
func (w *Workspace) ReadMany(ctx context.Context, args ReadManyArgs) (report.Result, error) {
	if len(args.Files) == 0 {
		return report.Result{}, errNoFiles
	}
	room := read.NewBudget(w.resultBytes, w.clientTokens)
	room.Text -= report.ClosingNoteBytes
	result := report.Result{Failed: true}
	var shown []func()
	for i, file := range args.Files {
		heading := report.Part{Text: fmt.Sprintf("==> %s <==", report.Clip(file.FilePath, 300))}
		room.Text -= len(heading.Text) + 2
		one, markRead, err := w.read(ctx, file, room)
		if ctx.Err() != nil {
			return report.Result{}, ctx.Err()
		}
		if err != nil {
			one = report.Text("Refused: " + report.Clip(err.Error(), w.resultBytes/4))
		}
		size := len(one.Text()) + len(one.Parts)
		if errors.Is(err, read.ErrNoRoom) || err != nil && size > room.Text {
			full := fmt.Sprintf("The result is full: %s not read, from number %d (%s) on. Ask for those in another call.",
				report.Counted(len(args.Files)-i, "file"), i+1, report.Clip(file.FilePath, 150))
			report.Append(&result, report.Text("", full).Parts...)
			break
		}
		room.Text -= size
		if markRead != nil {
			shown = append(shown, markRead)
		}
		report.Append(&result, heading)
		report.Append(&result, one.Parts...)
		result.Failed = result.Failed && err != nil
	}
	for _, markRead := range shown {
		markRead()
	}
	return result, nil
}
