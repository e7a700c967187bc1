// Package share tells which paths must be left alone. On Windows a mere look at \\host\share contacts that host,
// and offers it the user's credentials. So the only share that is used is the one that the user works on.
package share

import (
	"os"
	"path/filepath"
	"strings"
)

// Holds reports whether a path lies on a share, or names a device.
func Holds(path string) bool {
	return strings.HasPrefix(path, `\\`) || len(filepath.VolumeName(path)) > len("C:")
}

// Reachable is false for a path on another share than start's.
func Reachable(start, path string) bool {
	return !Holds(path) || Holds(start) && strings.EqualFold(filepath.VolumeName(path), filepath.VolumeName(start))
}

// LinkedFrom reports whether a path is a link to a share.
func LinkedFrom(path string) bool {
	target, _ := os.Readlink(path)
	return Holds(target)
}
