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
	args := append([]string{"--stdout", "-L", "ours", "-L", "base", "-L", "theirs"}, paths...)
	// Git's own merges use this algorithm, which merge-file has from 2.44 on.
	merged, err = git{}.command(ctx, append([]string{"merge-file", "--diff-algorithm=histogram"}, args...)...).Output()
	const badUsage = 129
	if exit, ran := errors.AsType[*exec.ExitError](err); ran && exit.ExitCode() == badUsage {
		merged, err = git{}.command(ctx, append([]string{"merge-file"}, args...)...).Output()
	}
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
