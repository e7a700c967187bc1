package tools

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/op/inspect"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// InspectArgs are the arguments of [Workspace.Inspect].
type InspectArgs struct {
	Paths []string `json:"paths"`
}

// Inspect describes files without showing their content, so it grants no coverage.
func (w *Workspace) Inspect(ctx context.Context, args InspectArgs) (report.Result, error) {
	if len(args.Paths) == 0 {
		return report.Result{}, errors.New("paths is missing or empty. Give a list of files or directories.")
	}
	var blocks, notes []string
	room, failed := w.resultBytes-report.ClosingNoteBytes, true
	for one := range w.Inspections(ctx, args) {
		block := one.String()
		size := len(block) + 2 + report.NotesSize(one.Notes)
		if size > room && len(blocks) == 0 {
			block, one.Notes = report.Clip(block, room), nil
		} else if size > room {
			notes = append(notes, fmt.Sprintf("The result is full after %s. "+
				"Inspect %s and those after it in another call; Glob lists a directory's files.",
				report.Counted(len(blocks), "file"), report.Clip(one.Path, 120)))
			break
		}
		blocks, notes, room = append(blocks, block), append(notes, one.Notes...), room-size
		failed = failed && one.Error != ""
	}
	result := report.Text(strings.Join(blocks, "\n\n"), notes...)
	result.Failed = failed
	return result, ctx.Err()
}

// Inspections is Inspect without a limit on the result. A directory stands for
// the files below it that git does not ignore.
func (w *Workspace) Inspections(ctx context.Context, args InspectArgs) iter.Seq[inspect.Inspection] {
	return inspect.Paths(ctx, w.files, args.Paths)
}
