//go:build unix

package disk

import (
	"io/fs"
	"os"
	"path/filepath"
)

// anchor makes path absolute without cleaning it.
func anchor(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return base + separator + path
}

func unalias(path string) string { return path }

func storedName(path string) (string, error) { return path, nil }

func linkTarget(path string, info fs.FileInfo) (target string, isLink bool) {
	if !isLinkMode(info) {
		return "", false
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path, true // it changed under us: look again
	}
	return target, true
}
