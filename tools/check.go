package tools

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/tools/op/check"
)

// Check finds the files that their rules do not fit and, given a revision, the
// damage that other programs have done since. It is for the command line.
func (w *Workspace) Check(ctx context.Context, given []string, options check.Options) (check.Report, error) {
	paths, err := w.files.ResolveAll(ctx, given)
	if err != nil {
		return check.Report{}, err
	}
	return check.Run(ctx, w.files, paths, options)
}
