package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/tools/op/grep"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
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
func (w *Workspace) Glob(ctx context.Context, args GlobArgs) (report.Result, error) {
	if args.Pattern == "" {
		return report.Result{}, errors.New("pattern is missing. Give one such as *.c or src/**/*.h; * lists every file.")
	}
	page, err := report.NewPage(args.Offset, args.HeadLimit, w.resultBytes)
	if err != nil {
		return report.Result{}, err
	}
	dir, source := walk.Rebase(w.files.Policy.Start(), args.Path, report.AsPattern(args.Pattern))
	filter, err := walk.NewFilter([]string{source}, nil)
	if err != nil {
		return report.Result{}, err
	}
	t, err := w.files.ResolveExisting(ctx, dir, grep.NoWildcards)
	if err != nil {
		return report.Result{}, err
	}
	if !t.IsDir {
		return report.Result{}, fmt.Errorf("%s is not a directory. Give the directory to list as path, and file names as pattern.", t.Name)
	}
	scan := grep.NewScan(w.files, walk.Options{NoIgnore: args.NoIgnore, Filter: filter}, w.resultBytes, t.Path)
	files := 0
	for f := range scan.Files(ctx) {
		if f.Entry.Err != nil { // broken rules do not keep a file from being listed
			scan.Skip(f.Err)
			continue
		}
		files++
		page.Add([]byte(f.Name + "\n"))
	}
	if err := ctx.Err(); err != nil {
		return report.Result{}, err
	}
	return page.Result(report.Counted(files, "file"), "No files match.", scan.Notes()), nil
}
