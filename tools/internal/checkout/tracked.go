package checkout

import (
	"context"
	"strings"
)

// TrackedThoughIgnored lists the files below dir that git tracks although an
// ignore pattern matches them. It is empty without git or a repository.
func TrackedThoughIgnored(ctx context.Context, dir string) []string {
	out, err := git{dir: dir}.run(ctx, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
	if err != nil {
		return nil
	}
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
