package git

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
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

// Tracks reports whether git tracks a file.
func Tracks(file string) bool {
	dir, name := filepath.Split(file)
	_, err := git{dir: dir}.run(context.Background(), "--literal-pathspecs", "ls-files", "--error-unmatch", "--", name)
	return err == nil
}

// WouldAdd reports whether dir is in a repository that does not ignore a file, which need not exist.
func WouldAdd(dir, file string) bool {
	const notIgnored = 1
	err := git{dir: dir}.command(context.Background(), "check-ignore", "--quiet", "--", file).Run()
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == notIgnored
}

// Endings returns, for the tracked files below dir or just these of them, the line ending of a checkout
// that no personal setting such as core.autocrlf has touched. Files that git does not take for text
// with one kind of ending are left out, and so is everything without git or a repository.
func Endings(ctx context.Context, dir string, only ...string) map[string]codec.Ending {
	out, _ := git{dir: dir}.run(ctx, append([]string{"--literal-pathspecs", "ls-files", "-z", "--eol", "--"}, only...)...)
	endings := map[string]codec.Ending{}
	// A record is "i/lf w/crlf attr/text eol=crlf", a tab, and the path.
	for _, record := range splitNUL(out) {
		info, path, _ := strings.Cut(record, "\t")
		storedLF := strings.HasPrefix(info, "i/lf ")
		if strings.HasPrefix(info, "i/crlf ") || storedLF && strings.Contains(info, "eol=crlf") {
			endings[path] = codec.CRLF
		} else if storedLF {
			endings[path] = codec.LF
		}
	}
	return endings
}
