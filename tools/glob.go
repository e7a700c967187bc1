package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/grep"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// GlobArgs are the arguments of [Workspace.Glob]. A zero value means absent.
type GlobArgs struct {
	Pattern   string `json:"pattern"`
	Path      string `json:"path"`
	HeadLimit *int   `json:"head_limit"`
	Offset    int    `json:"offset"`
	NoIgnore  bool   `json:"no_ignore"`
}

// Glob lists the files whose paths match a pattern, sorted by path.
func (w *Workspace) Glob(ctx context.Context, args GlobArgs) (Result, error) {
	if args.Pattern == "" {
		return Result{}, errors.New("pattern is missing. Give one such as *.c or src/**/*.h; * lists every file.")
	}
	page, err := report.NewPage(args.Offset, args.HeadLimit, w.resultBytes)
	if err != nil {
		return Result{}, err
	}
	policy := w.files.Policy
	dir, source := walk.Rebase(policy.Start(), args.Path, report.AsPattern(args.Pattern))
	filter, err := walk.NewFilter([]string{source}, nil)
	if err != nil {
		return Result{}, err
	}
	t, err := w.files.ResolveExisting(ctx, dir, noWildcards)
	if err != nil {
		return Result{}, err
	}
	if !t.IsDir {
		return Result{}, fmt.Errorf("%s is not a directory. Give the directory to list as path, and file names as pattern.", t.Name)
	}
	warnings, files := grep.NewWarnings(w.files, w.resultBytes), 0
	for e := range walk.Tree(ctx, policy, t.Path, walk.Options{NoIgnore: args.NoIgnore, Select: filter.Selector(policy.Start(), t.Path)}) {
		if e.Ignored || e.Err != nil {
			warnings.Skip(policy.Display(e.Path), e, e.Err)
		} else if files++; !page.Full() {
			page.Add([]byte(policy.Display(e.Path) + "\n"))
		}
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return page.Result(report.Counted(files, "file"), "No files match.", warnings.Notes()), nil
}
