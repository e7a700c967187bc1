// Package git reads what git knows of a work tree. It writes nothing, and runs none of the
// filters, hooks or other programs that a repository may configure.
//
//   - [Repositories] finds the [Repository] of each path.
//   - A repository gives blobs, also as a [File] in the form that they had in the work tree.
//   - [Changes] are the files that differ from a revision, and a [Version] is one step of a file's history.
//   - [Tracked] lists the files that git tracks, and [Endings] their line endings.
package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A NoRepositoryError says why git cannot tell the past of a directory.
type NoRepositoryError struct {
	Dir string
	Err error
}

func (e *NoRepositoryError) Error() string {
	if errors.Is(e.Err, exec.ErrNotFound) {
		return "needs git, which is not on the PATH"
	}
	return fmt.Sprintf("needs a git work tree, and %s is in none (%v)", e.Dir, e.Err)
}

// Repositories are the work trees of some directories, each opened once. The caller closes them.
type Repositories struct {
	MaxBlobBytes int64
	All          []*Repository
	byDir        map[string]*Repository
}

// Add opens the work tree that holds a real directory, or returns a [*NoRepositoryError].
func (rs *Repositories) Add(ctx context.Context, dir string) error {
	if rs.byDir == nil {
		rs.byDir = map[string]*Repository{}
	}
	if rs.byDir[dir] != nil {
		return nil
	}
	out, err := git{dir: dir}.run(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return &NoRepositoryError{dir, err}
	}
	top, err := disk.Resolve(dir, filepath.Clean(strings.TrimSuffix(out, "\n")))
	if err != nil {
		return err
	}
	r := rs.byDir[top.Real]
	if r == nil {
		if r, err = open(ctx, top.Real, rs.MaxBlobBytes); err != nil {
			return err
		}
		rs.All = append(rs.All, r)
	}
	rs.byDir[dir], rs.byDir[top.Real] = r, r
	return nil
}

// Of returns the innermost work tree that holds a real path, and its name for the path; or nil.
func (rs *Repositories) Of(path string) (r *Repository, rel string) {
	for _, candidate := range rs.All {
		if name, ok := candidate.Rel(path); ok && (r == nil || len(name) < len(rel)) {
			r, rel = candidate, name
		}
	}
	return r, rel
}

// Close ends the git processes.
func (rs *Repositories) Close() {
	for _, r := range rs.All {
		r.objects.stop()
		r.attribute.stop()
		r.log.process.stop()
	}
}
