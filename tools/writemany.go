package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// WriteManyArgs are the arguments of [Workspace.WriteMany].
type WriteManyArgs struct {
	Files []WriteArgs `json:"files"`
}

// WriteMany writes several files, each on its own. A file that fails is
// reported in its place, and does not stop the others.
func (w *Workspace) WriteMany(ctx context.Context, args WriteManyArgs) (report.Result, error) {
	if len(args.Files) == 0 {
		return report.Result{}, errNoFiles
	}
	batch := *w
	batch.files = w.files.AsOneCall("WriteMany")
	// all holds every report; needed only those that say more than "written".
	var all, needed strings.Builder
	tried, written := 0, 0
	for _, file := range args.Files {
		// A file is only written while there is room to say what became of it.
		room := w.resultBytes - report.ClosingNoteBytes - needed.Len()
		if room < report.MinBytes/4 || ctx.Err() != nil {
			break
		}
		headline, warnings, err := batch.write(ctx, file)
		tried++
		if err != nil {
			headline = fmt.Sprintf("Refused %s: %v", report.Clip(file.FilePath, 300), err)
		} else {
			written++
		}
		one := report.Clip(report.WithNotes(headline, warnings), room-1) + "\n"
		all.WriteString(one)
		if err != nil || len(warnings) > 0 {
			needed.WriteString(one)
		}
	}
	body := all.String()
	summary := fmt.Sprintf("%d of %s written, %d refused", written, report.Counted(len(args.Files), "file"), tried-written)
	if len(body) > w.resultBytes-report.ClosingNoteBytes {
		body, summary = needed.String(), summary+"; only refusals and warnings are listed"
	}
	notes := []string{summary}
	if tried < len(args.Files) {
		notes = append(notes, fmt.Sprintf("The result is full: files from number %d (%s) on were not written. Send them in another call.",
			tried+1, report.Clip(args.Files[tried].FilePath, 100)))
	}
	result := report.Text(body, notes...)
	result.Failed = written == 0
	return result, nil
}
