package tools

import (
	"context"
	"errors"
	"fmt"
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
	page, err := w.newPage(args.Offset, args.HeadLimit)
	if err != nil {
		return Result{}, err
	}
	dir, source := w.rebase(args.Path, args.Pattern)
	filter, err := newFileFilter([]string{source}, nil)
	if err != nil {
		return Result{}, err
	}
	t, err := w.resolveExisting(ctx, dir)
	if err != nil {
		return Result{}, err
	}
	if !t.isDir {
		return Result{}, fmt.Errorf("%s is not a directory. Give the directory to list as path, and file names as pattern.", t.name)
	}
	caveats, files := w.newCaveats(w.resultBytes), 0
	for e := range w.walk(ctx, t, walkOptions{noIgnore: args.NoIgnore, selects: w.selector(filter, t)}) {
		if e.Ignored || e.Err != nil {
			caveats.skip(w.display(e.Path), e, e.Err)
		} else if files++; !page.full {
			page.add([]byte(w.display(e.Path) + "\n"))
		}
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return page.result(counted(files, "file"), "No files match.", caveats.notes()), nil
}
