package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/tools/op/patch"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// PatchArgs are the arguments of [Workspace.Patch]. A zero value means absent.
type PatchArgs struct {
	Patch         string `json:"patch"`
	FilePath      string `json:"file_path"`
	DryRun        bool   `json:"dry_run"`
	AcceptHazards bool   `json:"accept_hazards"`
	Reverse       bool   `json:"-"` // for the command line
}

// Patch changes, creates, deletes and renames files as a patch says: all of them or none.
func (w *Workspace) Patch(ctx context.Context, args PatchArgs) (report.Result, error) {
	parsed, err := w.parsePatch(ctx, args)
	if err != nil {
		return report.Result{}, fmt.Errorf("%w\nNo file was changed.", err)
	}
	change := w.files.Begin("Patch", args.DryRun)
	defer change.Close()
	run := &patch.Run{Store: w.files, Change: change, AcceptHazards: args.AcceptHazards, Shown: args.Patch != ""}
	if err := run.Stage(ctx, parsed); err != nil {
		return report.Result{}, fmt.Errorf("%w\nNo file was changed.", err)
	}
	if err := change.Commit(ctx); err != nil {
		return report.Result{}, err
	}
	return run.Report(args.DryRun, w.resultBytes), nil
}

func (w *Workspace) parsePatch(ctx context.Context, args PatchArgs) (*patch.Patch, error) {
	if (args.Patch == "") == (args.FilePath == "") {
		return nil, errors.New("Give either patch, the text of a patch, or file_path, a file that holds one. " +
			"The patch itself names the files to change.")
	}
	if args.FilePath != "" {
		file, err := w.files.Open(ctx, args.FilePath)
		if err != nil {
			return nil, err
		}
		args.Patch = string(file.Data)
	}
	parsed, err := patch.Parse(args.Patch)
	if err == nil && args.Reverse {
		err = parsed.Reverse()
	}
	return parsed, err
}
