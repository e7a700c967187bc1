package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// How far back a file's history is read: a little if it looks sound, and else far.
const (
	shallowVersions, shallowCommits = 4, 50
	deepVersions, deepCommits       = 200, 20_000
)

// A history has the earlier versions of files, from git.
type history struct {
	git.Repositories
	from    string
	changes map[*git.Repository]func() (*git.Changes, error) // since from, or HEAD
}

// add opens the repository of a directory. Without one there is no history, which is an error only if a revision was named.
func (h *history) add(ctx context.Context, dir string) error {
	err := h.Add(ctx, dir)
	if _, none := errors.AsType[*git.NoRepositoryError](err); none && h.from == "" {
		return nil
	} else if none {
		return fmt.Errorf("from %w. Leave it out.", err)
	} else if err != nil {
		return err
	}
	if h.changes == nil {
		h.changes = map[*git.Repository]func() (*git.Changes, error){}
	}
	r, _ := h.Of(dir)
	if h.changes[r] != nil {
		return nil
	}
	tree, err := r.Tree(cmp.Or(h.from, "HEAD"))
	h.changes[r] = sync.OnceValues(func() (*git.Changes, error) { return r.Changes(tree, false, nil) })
	return err
}

// versions yields a file's past, and sets failure if git cannot be read.
func (h *history) versions(file *project.File, deep bool, failure *error) iter.Seq[Version] {
	return func(yield func(Version) bool) {
		r, rel := h.Of(file.Real)
		if r == nil {
			return
		}
		changes, err := h.changes[r]()
		if err != nil {
			*failure = err
			return
		}
		then := rel
		if change, _ := changes.Of(rel, file.Data); change.Path != "" {
			then = change.Path
		}
		room, commits := shallowVersions, shallowCommits
		if deep {
			room, commits = deepVersions, deepCommits
		}
		versions := r.Versions(rel, then, commits)
		if h.from != "" {
			versions = func(yield func(git.Version) bool) {
				yield(git.Version{Revision: h.from, Blob: changes.Tree + ":" + then})
			}
		}
		for v := range versions {
			stored, err := r.CheckedOut(rel, v.Blob, file.Data)
			if err != nil && !errors.Is(err, git.ErrNoContent) {
				*failure = err
			}
			ruled := func() bool {
				rulesFile, inside := r.Rel(file.Rule.File)
				commit := r.Introduced(then, v.Blob)
				_, err := r.Blob(commit + ":" + rulesFile)
				return inside && commit != "" && err == nil
			}
			if room--; err != nil || !yield(Version{cmp.Or(v.Revision, Staged), stored.Data, ruled}) || room == 0 {
				return
			}
		}
	}
}
