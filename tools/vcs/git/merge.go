package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// MergeLines merges three texts as git does, with the conflict style that the current repository sets.
func MergeLines(ctx context.Context, base, ours, theirs []byte) (merged []byte, clean bool, err error) {
	paths, remove, err := disk.Scratch(ours, base, theirs)
	if err != nil {
		return nil, false, err
	}
	defer remove()
	args := append([]string{"merge-file", "--stdout", "-L", "ours", "-L", "base", "-L", "theirs"}, paths...)
	merged, err = git{}.command(ctx, args...).Output()
	exit, ran := errors.AsType[*exec.ExitError](err)
	const mostConflicts = 127 // it exits with their number
	switch {
	case err == nil || ran && exit.ExitCode() > 0 && exit.ExitCode() <= mostConflicts:
		return merged, err == nil, nil
	case ran:
		err = fmt.Errorf("git says: %s", exit.Stderr)
	}
	return nil, false, err
}
