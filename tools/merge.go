package tools

import (
	"bufio"
	"context"
	"fmt"
	"os"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/merge"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// Merge is git's merge driver. base, ours and theirs are git's temporary files, and the result replaces ours.
// path is the file that they are versions of. If they cannot be merged at all, ours stays, and the note says why.
func (w *Workspace) Merge(ctx context.Context, base, ours, theirs, path string) (clean bool, note string, err error) {
	var sides [3][]byte
	for i, name := range []string{base, ours, theirs} {
		if sides[i], err = os.ReadFile(name); err != nil {
			return false, "", err
		}
	}
	var merged []byte
	target, err := w.files.Resolve(ctx, path, access.Reading)
	if err == nil {
		merged, clean, err = merge.Merge(ctx, path, target.Rule, sides[0], sides[1], sides[2])
	}
	if err != nil {
		const whereToLook = "It holds our side alone, with no markers; `git show :3:%[1]s` gives theirs."
		return false, fmt.Sprintf("%s was not merged: %v\n"+whereToLook, path, err), nil
	}
	return clean, "", disk.WriteOwn(ours, func(out *bufio.Writer) error {
		_, err := out.Write(merged)
		return err
	})
}
