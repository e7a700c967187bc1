package agent

import (
	"os"
	"path/filepath"
	"strings"
)

// Absolute returns a clean path, from base unless it is absolute already.
func Absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// Within reports whether an absolute path is dir or lies below it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// RealDir names a directory as a client started there would: absolute, and
// with links followed, though a mapped drive keeps its letter.
func RealDir(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if real, failure := filepath.EvalSymlinks(dir); failure == nil && !strings.HasPrefix(real, `\\`) {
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

// Reachable is false for a path on another share than the start directory's, as a look at it would contact its host.
func Reachable(start, path string) bool {
	return !strings.HasPrefix(path, `\\`) || strings.EqualFold(filepath.VolumeName(path), filepath.VolumeName(start))
}

// RealPath follows the links in a path, which need not exist, as far as they are [Reachable].
func RealPath(start, path string) string {
	if !Reachable(start, path) || filepath.Dir(path) == path {
		return path
	}
	if real, err := filepath.EvalSymlinks(path); err == nil && Reachable(start, real) {
		return real
	}
	return filepath.Join(RealPath(start, filepath.Dir(path)), filepath.Base(path))
}
