package agent

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/share"
)

// Absolute returns a clean path, from base unless it is absolute already.
func Absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// InHome fills in the ~ that starts a path in an agent's settings or instructions.
func InHome(home, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		return filepath.Join(home, rest)
	}
	return path
}

// Upwards lists a directory and those above it.
func Upwards(dir string) []string {
	if dir == filepath.Dir(dir) {
		return []string{dir}
	}
	return append([]string{dir}, Upwards(filepath.Dir(dir))...)
}

// RealDir names a directory as a client started there would: absolute, and
// with links followed, though a mapped drive keeps its letter.
func RealDir(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if real, failure := filepath.EvalSymlinks(dir); failure == nil && !share.Holds(real) {
		dir = real
	}
	return dir, err
}

// SameFile reports whether two paths lead to one existing file.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// IsRegular reports whether a path leads to a regular file.
func IsRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Exists reports whether a path leads to anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// RealPath follows the links in a path, which need not exist, as far as they are [share.Reachable].
func RealPath(start, path string) string {
	if !share.Reachable(start, path) || filepath.Dir(path) == path {
		return path
	}
	if real, err := filepath.EvalSymlinks(path); err == nil && share.Reachable(start, real) {
		return real
	}
	return filepath.Join(RealPath(start, filepath.Dir(path)), filepath.Base(path))
}
