package tools

import (
	"context"
	"errors"
	"io"

	"github.com/codepage-bridge/codepage-bridge/tools/op/undo"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// UndoArgs are the arguments of [Workspace.Undo].
type UndoArgs struct {
	FilePath string `json:"file_path"`
	DryRun   bool   `json:"dry_run"`
}

// Undo takes back the caller's latest change in its project, or to one file, with all files of that call.
func (w *Workspace) Undo(ctx context.Context, args UndoArgs) (report.Result, error) {
	history, err := undo.NewHistory(ctx, w.files, args.FilePath)
	if err != nil {
		return report.Result{}, err
	}
	reversal, err := history.Latest(ctx, w.resultBytes)
	if err != nil {
		return report.Result{}, err
	}
	defer reversal.Close()
	change := w.files.BeginUndo("Undo", args.DryRun, reversal.IDs())
	defer change.Close()
	if err := reversal.Stage(ctx, change); err != nil {
		return report.Result{}, err
	}
	reversal.Close() // Windows keeps the name of a deleted file for as long as it is open
	if err := change.Commit(ctx); err != nil {
		return report.Result{}, err
	}
	return reversal.Report(args.DryRun, append(history.Notes(), change.Notes()...)), nil
}

// ListChanges writes a line for each change that Undo could take back, newest first.
func (w *Workspace) ListChanges(ctx context.Context, out io.Writer, path string) (found bool, notes []string, err error) {
	history, err := undo.NewHistory(ctx, w.files, path)
	if err != nil {
		return false, nil, err
	}
	found, err = history.List(ctx, out)
	return found, history.Notes(), err
}

// Recover finishes or takes back any change whose process was killed, and returns what it has to say of that, or "".
func (w *Workspace) Recover(ctx context.Context) string {
	return report.WithNotes("", report.FitNotes(w.files.Recover(ctx), w.resultBytes/3))
}

// AfterRecovery runs call after [Workspace.Recover], whose words end the result or the refusal. Every tool call starts here.
func (w *Workspace) AfterRecovery(ctx context.Context, call func(*Workspace) (report.Result, error)) (report.Result, error) {
	told := w.Recover(ctx)
	if told == "" {
		return call(w)
	}
	smaller := *w
	smaller.resultBytes -= len(told) + 1
	result, err := call(&smaller)
	if err != nil {
		return report.Result{}, errors.Join(err, errors.New(told))
	}
	report.Append(&result, report.Part{Text: told})
	return result, nil
}
