package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// A history is the checked files as they were at one revision. Without a revision it is empty.
type history struct {
	git.Repositories
	policy   *access.Policy
	revision string
	staged   bool
	changes  map[*git.Repository]*git.Changes
	rules    sync.Map // TREE:DIRECTORY, with its repository → func() (*rules.File, error)
}

func (h *history) open(ctx context.Context, paths []access.Path, options Options) error {
	if options.Since == "" && !options.Staged {
		return nil
	}
	h.revision, h.staged, h.changes = cmp.Or(options.Since, "HEAD"), options.Staged, map[*git.Repository]*git.Changes{}
	within := map[*git.Repository][]string{}
	for _, t := range paths {
		err := h.Add(ctx, t.Dir())
		if _, none := errors.AsType[*git.NoRepositoryError](err); none {
			flag := map[bool]string{false: "--since", true: "--staged"}[h.staged]
			return fmt.Errorf("%s %w. Leave out %[1]s.", flag, err)
		} else if err != nil {
			return err
		}
		r, rel := h.Of(t.Real)
		within[r] = append(within[r], rel)
	}
	for _, r := range h.All {
		tree, err := r.Tree(h.revision)
		if err == nil {
			h.changes[r], err = r.Changes(tree, h.staged, within[r])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// findings returns what has happened to a file since the revision.
func (h *history) findings(now *project.File) ([]Finding, error) {
	r, rel := h.Of(now.Real)
	if r == nil || now.Kind == project.Media {
		return nil, nil
	}
	change, changed := h.changes[r].Of(rel, now.Data)
	if !changed {
		return nil, nil
	}
	c := comparison{then: now.Classify(nil), now: now, revision: h.revision, staged: h.staged}
	if change.Blob == "" {
		return c.findings(), nil
	}
	var err error
	if h.staged {
		c.stored, err = r.Decoded(rel, change.Blob)
	} else {
		c.stored, err = r.CheckedOut(rel, change.Blob, now.Data)
	}
	if errors.Is(err, git.ErrNoContent) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	earlier := now.Target
	earlier.Rule = h.decideThen(r, change.Path)
	c.then, c.moved = earlier.Classify(c.stored.Data), change.Path != rel
	return c.findings(), nil
}

// decideThen applies the rules of the revision. If there were none, or broken ones, today's stand.
func (h *history) decideThen(r *git.Repository, rel string) rules.Decision {
	real := filepath.Join(r.Top, rel)
	if file, _ := h.rulesIn(r, h.changes[r].Tree, path.Dir(rel)); file != nil {
		return file.Decide(real)
	}
	decision, _ := h.policy.Scope(filepath.Dir(real)).Decide(real) // strict UTF-8, if today's are broken
	return decision
}

// rulesIn returns the rules file nearest to a directory in a tree, or with ":0" in the index; or nil.
func (h *history) rulesIn(r *git.Repository, tree, dir string) (*rules.File, error) {
	name := path.Join(dir, rules.FileName)
	load, _ := h.rules.LoadOrStore(r.Top+tree+name, sync.OnceValues(func() (*rules.File, error) {
		data, err := r.Blob(tree + ":" + name)
		switch {
		case err == nil:
			return rules.Parse(filepath.Join(r.Top, name), data)
		case dir == ".":
			return nil, nil
		}
		return h.rulesIn(r, tree, path.Dir(dir))
	}))
	return load.(func() (*rules.File, error))()
}
