package claude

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

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
