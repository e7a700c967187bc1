package tools

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/merge"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// Merge is git's merge driver. base, ours and theirs are git's temporary files, and the result replaces ours.
// path is the file that they are versions of. If they cannot be merged at all, ours stays, and the note says why.
func (w *Workspace) Merge(ctx context.Context, base, ours, theirs, path string) (clean bool, note string, err error) {
	target, err := w.files.Resolve(ctx, path, access.Reading)
	if err != nil {
		return false, "", err
	}
	var sides [3][]byte
	for i, name := range []string{base, ours, theirs} {
		if sides[i], err = os.ReadFile(name); err != nil {
			return false, "", err
		}
	}
	merged, clean, err := merge.Merge(ctx, target.Rule, sides[0], sides[1], sides[2])
	if conflict, ok := errors.AsType[*merge.ConflictError](err); ok {
		return false, fmt.Sprintf("%s was not merged: %v. It holds our side alone, with no markers; `git show :3:%[1]s` gives theirs.",
			target.Name, conflict), nil
	}
	if err != nil {
		return false, "", err
	}
	return clean, "", disk.WriteOwn(ours, func(out *bufio.Writer) error {
		_, err := out.Write(merged)
		return err
	})
}
