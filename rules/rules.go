// Package rules finds and parses .encoding-rules files and decides from them
// how a path is encoded.
//
//   - [Find] and [Load] give the nearest [File], whose directory is the root.
//   - [File.Decide] gives a path's [Decision].
//   - [File.Set] and [File.Remove] change one [Rule] and keep every other byte.
//
// Nothing here looks at a file's content to guess its encoding.
package rules

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/share"
)

// FileName is the name of a rules file.
const FileName = ".encoding-rules"

const maxFileBytes = 1 << 20

// Find returns the nearest rules file at or above dir, or "" if there is
// none. The directory need not exist. In a git worktree without rules of its
// own, it returns the place that the main checkout's would have there, which
// [Load] accepts.
func Find(dir string) (path string, err error) {
	start := filepath.Clean(dir)
	for dir = start; ; dir = filepath.Dir(dir) {
		path = filepath.Join(dir, FileName)
		_, err := os.Lstat(path)
		if err == nil {
			return path, nil
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return "", fmt.Errorf("Cannot look for %s in %s: %w. Check the directory's name and permissions.",
				FileName, dir, withoutPath(err))
		}
		path, _ = inherited(dir, start)
		if path != "" {
			return path, nil
		}
		if filepath.Dir(dir) == dir {
			return "", nil
		}
	}
}

// Load reads and parses the rules file at path.
func Load(path string) (*File, error) {
	f, err := load(source(path))
	if err == nil {
		f.root = filepath.Dir(path)
	}
	return f, err
}

func load(path string) (*File, error) {
	target, _ := os.Readlink(path)
	if share.Holds(target) {
		return nil, fmt.Errorf("%s is a link to the network or device path %s, which is not followed. "+
			"Replace the link with a copy of the rules.", path, target)
	}
	data, err := read(path, maxFileBytes+1) // one more than Parse accepts
	if err != nil {
		return nil, fmt.Errorf("Cannot read the rules file %s: %w. Make it a readable text file, or remove it.", path, withoutPath(err))
	}
	f, err := Parse(path, data)
	if err != nil && target != "" {
		// Parse errors quote their lines, and a link may lead to a secret.
		return nil, fmt.Errorf("%s is a link to %s, which does not parse as rules. "+
			"Replace the link with a copy to see the faulty lines.", path, target)
	}
	return f, err
}

// read returns the start of a regular file.
func read(path string, most int64) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a FIFO would block
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, cmp.Or(err, errors.New("it is not a regular file"))
	}
	return io.ReadAll(io.LimitReader(file, most))
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
