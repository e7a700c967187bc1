package walk

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// Options narrow or widen a walk.
type Options struct {
	NoIgnore    bool
	NoWorktrees bool // pass over the git worktrees that lie below the start
	NoLinks     bool // do not mention links
	Filter      Filter
}

// Trees is [Tree] for one top after another.
func Trees(ctx context.Context, policy *access.Policy, options Options, tops ...access.Path) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, top := range tops {
			for e := range Tree(ctx, policy, top, options) {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// Tree yields what the policy shows of a directory, sorted by path, or just the
// path if it is a file. An entry that is neither Ignored nor has an Err is a
// file; one reached through a link may come again under its own path. The walk
// ends early if ctx is cancelled, so check that afterwards.
func Tree(ctx context.Context, policy *access.Policy, top access.Path, options Options) iter.Seq[Entry] {
	scope := policy.Scope(top.Dir())
	if !top.IsDir {
		return slices.Values([]Entry{{Path: top.Absolute, Real: top.Real, Rel: filepath.Base(top.Absolute), MaybeTorn: true, Scope: scope}})
	}
	spellings := slices.Compact(top.Spellings())
	walker := Walker{
		NoIgnore:    options.NoIgnore,
		NoWorktrees: options.NoWorktrees,
		Select:      options.Filter.selector(policy.Start(), top),
		Hides: func(rel string, isDir bool) bool {
			return policy.HasDenies() && slices.ContainsFunc(spellings, func(dir string) bool {
				return policy.DeniedBy(filepath.Join(dir, rel), isDir) != ""
			})
		},
		Follow: func(link string) (string, access.Scope, error) {
			if options.NoLinks {
				return "", access.Scope{}, nil
			}
			return follow(ctx, policy, link, scope.Root)
		},
	}
	return walker.Walk(ctx, policy.Nearer(top.Path), top.Real, scope)
}

// follow judges a link that a walk has met below root.
func follow(ctx context.Context, policy *access.Policy, link, root string) (real string, scope access.Scope, err error) {
	path, err := disk.Resolve(policy.Start(), link)
	if err != nil {
		return "", scope, err
	}
	if policy.CheckDenies(access.Path{Path: path}) != nil || policy.CheckDenies(access.Path{Path: path, IsDir: true}) != nil {
		return "", scope, nil
	}
	if _, err := policy.Locate(ctx, link, access.Reading); err != nil || !disk.Within(root, path.Real) {
		return "", scope, fmt.Errorf("it is a link that leads out of its project or the workspace, to %s", policy.Display(path.Real))
	}
	return path.Real, policy.Scope(filepath.Dir(path.Real)), nil
}
