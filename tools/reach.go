package tools

import (
	"cmp"
	"context"
	"iter"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// Reach yields the decision for each file that a search with this path, glob
// and type would open, or the error of its broken rules. A glob or type that
// Grep would refuse narrows nothing, and a refused path reaches nothing.
func (w *Workspace) Reach(ctx context.Context, args GrepArgs) iter.Seq2[rules.Decision, error] {
	return func(yield func(rules.Decision, error) bool) {
		policy := w.files.Policy
		path, glob := walk.Rebase(policy.Start(), args.Path, args.Glob)
		t, err := policy.Locate(ctx, cmp.Or(path, "."), access.Reading)
		if err != nil {
			return
		}
		options := walk.Options{NoIgnore: args.NoIgnore}
		if filter, err := walk.NewFilter(listIfSet(glob), listIfSet(args.Type)); err == nil {
			options.Filter = filter
		}
		for entry := range walk.Tree(ctx, policy, t, options) {
			if !entry.Ignored && entry.Err == nil && !yield(entry.Scope.Decide(entry.Real)) {
				return
			}
		}
	}
}
