package disk

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Key gives all spellings of one real path the same string, for maps. In a case-sensitive
// directory on Windows or macOS two files can share one; [Names] tells those apart.
func Key(real string) string {
	switch runtime.GOOS {
	case "windows":
		return strings.ToUpper(real)
	case "darwin":
		return strings.ToUpper(norm.NFC.String(real))
	}
	return real
}

// Names knows the real paths that it has been given. The zero value is ready.
type Names struct {
	byKey   map[string]string
	clashes []string // other files with the key of one of those
}

func (n *Names) find(real string) (first string, found bool) {
	first, found = n.byKey[Key(real)]
	if !found || first == real || !areDistinct(first, real) {
		return first, found
	}
	return real, slices.Contains(n.clashes, real)
}

// Has reports whether it was given any spelling of this path.
func (n *Names) Has(real string) bool {
	_, found := n.find(real)
	return found
}

// Add returns the first spelling that it was given of this path, and whether the path is new.
func (n *Names) Add(real string) (first string, isNew bool) {
	first, found := n.find(real)
	switch {
	case found:
		return first, false
	case first != "":
		n.clashes = append(n.clashes, real)
	case n.byKey == nil:
		n.byKey = map[string]string{Key(real): real}
	default:
		n.byKey[Key(real)] = real
	}
	return real, true
}

// areDistinct asks the file system about two spellings. If neither exists, it cannot tell.
func areDistinct(a, b string) bool {
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	return (errA == nil) != (errB == nil) || errA == nil && !os.SameFile(infoA, infoB)
}

// Within reports whether path is dir or lies below it. Both are absolute; no path lies within "".
func Within(dir, path string) bool {
	dir = strings.TrimSuffix(Key(filepath.Clean(dir)), separator)
	rest, found := strings.CutPrefix(Key(filepath.Clean(path)), dir)
	return found && (rest == "" || rest[0] == filepath.Separator)
}
