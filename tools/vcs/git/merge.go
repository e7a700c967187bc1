package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// MergeLines merges three texts as git does, with the conflict style that the current repository sets.
func MergeLines(ctx context.Context, base, ours, theirs []byte) (merged []byte, clean bool, err error) {
	paths, remove, err := disk.Scratch(ours, base, theirs)
	if err != nil {
		return nil, false, err
	}
	defer remove()
	const mostConflicts, badUsage = 127, 129 // it exits with the number of conflicts
	args := append([]string{"--stdout", "-L", "ours", "-L", "base", "-L", "theirs"}, paths...)
	// Git's own merges use this algorithm, which merge-file has from 2.44 on.
	cmd := git{}.command(ctx, append([]string{"merge-file", "--diff-algorithm=histogram"}, args...)...)
	merged, err = cmd.Output()
	if cmd.ProcessState.ExitCode() == badUsage {
		merged, err = git{}.command(ctx, append([]string{"merge-file"}, args...)...).Output()
	}
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || ran && exit.ExitCode() > 0 && exit.ExitCode() <= mostConflicts:
		return merged, err == nil, nil
	case ran:
		err = fmt.Errorf("git says: %s", strings.TrimSpace(string(exit.Stderr)))
	}
	return nil, false, err
}

// StoresAsUTF8 reports whether a path in the current checkout has a working-tree-encoding. Git then keeps
// and merges the file in UTF-8, whatever the work tree has.
func StoresAsUTF8(ctx context.Context, path string) bool {
	out, _ := git{}.run(ctx, "check-attr", "-z", "working-tree-encoding", "--", path) // outside a checkout there is none
	fields := splitNUL(out)
	return len(fields) == 3 && fields[2] != "unspecified" && fields[2] != "unset"
}

// Incoming returns the commit that `git merge` or `git pull` is bringing in while it runs a driver, and where that
// branched off. Both are "" at any other time, as in a rebase.
func Incoming(ctx context.Context) (base, theirs string) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if commit, ok := strings.CutPrefix(name, "GITHEAD_"); ok {
			if base, err := (git{}).run(ctx, "merge-base", "--end-of-options", "HEAD", commit); err == nil {
				return strings.TrimSpace(base), commit
			}
		}
	}
	return "", ""
}

// FileAt returns what a commit of the current checkout has at a path, which starts at the top.
func FileAt(ctx context.Context, commit, path string) ([]byte, error) {
	return vcs.Output(git{}.command(ctx, "cat-file", "blob", commit+":"+filepath.ToSlash(path)))
}
