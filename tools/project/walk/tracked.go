package walk

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// Tracked walks several trees for a command, and yields each file once. As in git, no ignore
// pattern applies to a tracked file. Unlike [Tree], it may run git.
func Tracked(ctx context.Context, policy *access.Policy, options Options, tops ...access.Path) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		var seen disk.Names
		for _, t := range tops {
			for e := range treeWithTracked(ctx, policy, t, options) {
				if seen.Has(e.Real) {
					continue
				}
				if !e.Ignored && e.Err == nil {
					seen.Add(e.Real)
				}
				if !yield(e) {
					return
				}
			}
		}
	}
}

func treeWithTracked(ctx context.Context, policy *access.Policy, t access.Path, options Options) iter.Seq[Entry] {
	tracked := sync.OnceValue(func() []string {
		paths := git.Tracked(ctx, t.Real)
		if selects := options.Filter.selector(policy.Start(), t); selects != nil {
			return slices.DeleteFunc(paths, func(rel string) bool { return !selects(rel) })
		}
		return paths
	})
	return func(yield func(Entry) bool) {
		for e := range Tree(ctx, policy, t, options) {
			if e.Ignored && !yieldTracked(ctx, policy, e, tracked(), yield) || !e.Ignored && !yield(e) {
				return
			}
		}
	}
}

// yieldTracked yields the tracked files at or below an ignored path, and then the path itself if
// anything is left of it. tracked is sorted.
func yieldTracked(ctx context.Context, policy *access.Policy, ignored Entry, tracked []string, yield func(Entry) bool) (more bool) {
	if _, ok := slices.BinarySearch(tracked, ignored.Rel); ok {
		if info, err := os.Lstat(ignored.Real); err == nil && info.Mode().IsRegular() {
			ignored.Ignored = false
		}
		return yield(ignored)
	}
	prefix := ignored.Rel + "/"
	if first, _ := slices.BinarySearch(tracked, prefix); first == len(tracked) || !strings.HasPrefix(tracked[first], prefix) {
		return yield(ignored)
	}
	// What git tracks as a directory may have become a link, which must not be followed.
	if info, err := os.Lstat(ignored.Real); err != nil || info.Mode().Type() != fs.ModeDir {
		return yield(ignored)
	}
	dir, untracked := access.Path{Path: disk.Path{Absolute: ignored.Path, Real: ignored.Real}, IsDir: true}, false
	for e := range Tree(ctx, policy, dir, Options{NoIgnore: true}) {
		e.Rel = prefix + e.Rel
		if e.Scope.Rules == nil && e.Scope.Err == nil {
			e.Scope = ignored.Scope // without rules, this walk takes its own start for the root
		}
		if _, ok := slices.BinarySearch(tracked, e.Rel); !ok {
			untracked = true
		} else if !yield(e) {
			return false
		}
	}
	return !untracked || yield(ignored)
}
