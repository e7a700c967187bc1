package tools

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/tools/op/check"
)

// CheckArgs are the arguments of [Workspace.Check].
type CheckArgs struct {
	Paths    []string        // the start directory if empty
	Since    string          // a git revision to compare with, or ""
	Hazards  bool            // also list what compilers and other readers will misread
	Staged   bool            // check what git is about to commit, against Since or HEAD
	Progress func(files int) // if set, hears how many files have been checked
}

// Check finds the files that their rules do not fit and, given a revision, the
// damage that other programs have done since. It is for the command line.
func (w *Workspace) Check(ctx context.Context, args CheckArgs) (check.Report, error) {
	paths, err := w.files.ResolveAll(ctx, args.Paths)
	if err != nil {
		return check.Report{}, err
	}
	return check.Run(ctx, w.files, paths, check.Options{Since: args.Since, Staged: args.Staged, Hazards: args.Hazards, Progress: args.Progress})
}
