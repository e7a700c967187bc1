package disk

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
)

// A write keeps its working files beside the file, under fixed names, so that the next write finds
// a killed one's without listing the directory.
const (
	tempSuffix     = ".codepage-bridge-tmp"      // content on its way to the disk
	recoverySuffix = ".codepage-bridge-recovery" // the old content, during a write in place
	asideSuffix    = ".codepage-bridge-old"      // the old file, between the two renames that Windows makes

	maxNameBytes = 255
)

// sibling names one of a file's working files. A name too long for that is cut, and kept unique by a hash.
func sibling(path, suffix string) string {
	dir, name := filepath.Split(path)
	if 1+len(name)+len(recoverySuffix) > maxNameBytes {
		name = strings.ToValidUTF8(name[:100], "") + "~" + digest(name)
	}
	return dir + "." + name + suffix
}

// digest is a short name for a path, the same for all its spellings.
func digest(path string) string {
	sum := sha256.Sum256([]byte(Key(path)))
	return fmt.Sprintf("%x", sum[:16])
}

// Leftover reports whether a directory entry is one of our temporary files or recovery copies, and
// of which name. For a name over 229 bytes, of is only its shortened form.
func Leftover(name string) (of string, recovery, ok bool) {
	if !strings.HasPrefix(name, ".") {
		return "", false, false
	}
	for _, suffix := range [...]string{tempSuffix, recoverySuffix, asideSuffix} {
		if of, found := strings.CutSuffix(name[1:], suffix); found && of != "" {
			return of, suffix == recoverySuffix, true
		}
	}
	return "", false, false
}
