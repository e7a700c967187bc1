package git

import (
	"context"
	"slices"
)

// Tracked lists the files below dir that git tracks, sorted, as relative paths
// with forward slashes. It is empty without git or a repository.
func Tracked(ctx context.Context, dir string) []string {
	out, err := git{dir: dir}.run(ctx, "ls-files", "-z", "--recurse-submodules")
	if err != nil {
		return nil
	}
	paths := splitNUL(out)
	slices.Sort(paths)
	return paths
}
