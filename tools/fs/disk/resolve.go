package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/share"
)

const (
	separator    = string(filepath.Separator)
	maxLinks     = 40      // as on Linux
	maxPathBytes = 1 << 17 // no system takes more
)

// A Link is a symbolic link or junction: its own real location, and the real path it finally leads to.
type Link struct{ At, Target string }

// A Path is a file's name as given and as it really is.
type Path struct {
	Absolute string // cleaned, links not followed
	Real     string // no links; on Windows each name as the disk stores it
	Links    []Link // every link crossed, those inside other links' targets included
}

// Resolve finds the real path of given, which is relative to the absolute directory base. The file
// need not exist. Names that could reach the network or a device are refused before any I/O, apart
// from those on the share that base is on.
func Resolve(base, given string) (Path, error) {
	if len(given) > maxPathBytes {
		return Path{}, fmt.Errorf("The path is %d bytes long, more than any file system takes. Give just the file's path.", len(given))
	}
	if err := checkSpelling(withoutShare(filepath.VolumeName(base), given)); err != nil {
		return Path{}, fmt.Errorf("The path %s is refused: %w", strings.ReplaceAll(given, "\x00", `\0`), err)
	}
	w := walk{absolute: filepath.Clean(anchor(base, given))}
	real, err := w.follow(w.absolute)
	if err != nil {
		return Path{}, err
	}
	return Path{Absolute: w.absolute, Real: real, Links: w.links}, nil
}

func checkSpelling(path string) error {
	switch {
	case strings.ContainsRune(path, 0):
		return errors.New("it holds a NUL character. Remove it.")
	case share.Holds(path):
		return errNetworkPath
	case runtime.GOOS == "windows":
		return checkWindowsSpelling(path)
	}
	return nil
}

// A walk follows a path one name at a time, so that a link's target is judged before it is touched.
type walk struct {
	absolute string
	links    []Link
}

// follow returns the real path of an absolute path. In a link's target, ".." is the real parent.
func (w *walk) follow(path string) (string, error) {
	path = unalias(path)
	volume := filepath.VolumeName(path)
	real := volume + separator
	names := strings.Split(filepath.ToSlash(path[len(volume):]), "/")
	for _, name := range names {
		var err error
		switch name {
		case "", ".":
		case "..":
			real = filepath.Dir(real)
		default:
			real, err = w.step(real, name)
		}
		if err != nil {
			return "", err
		}
	}
	return real, nil
}

func (w *walk) step(dir, name string) (string, error) {
	path := filepath.Join(dir, name)
	info, err := os.Lstat(path)
	if isMissing(err) {
		return path, checkDirectory(dir, w.absolute)
	}
	if err == nil {
		path, err = storedName(path)
	}
	if err != nil {
		return "", fmt.Errorf("Cannot reach %s (%w). %s", w.absolute, cause(err), nextStep(err))
	}
	target, isLink := linkTarget(path, info)
	if !isLink {
		return path, nil
	}
	return w.cross(path, target)
}

func (w *walk) cross(link, target string) (string, error) {
	if len(w.links) == maxLinks {
		return "", fmt.Errorf("%s leads into a loop of symbolic links at %s. Give the path of the real file.", w.absolute, link)
	}
	if err := checkSpelling(withoutShare(filepath.VolumeName(link), target)); err != nil {
		return "", fmt.Errorf("The link %s points to %s, which is refused: %w", link, target, err)
	}
	index := len(w.links)
	w.links = append(w.links, Link{At: link})
	real, err := w.follow(anchor(filepath.Dir(link), target))
	w.links[index].Target = real
	return real, err
}

// checkDirectory refuses a path that goes on below a file.
func checkDirectory(dir, path string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s cannot exist, because %s is a file, not a directory. Check the path.", path, dir)
	}
	return nil
}

// checkStillReal refuses a real path that has gained a link since it was resolved.
func checkStillReal(real string) error {
	for path := real; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil {
			if _, isLink := linkTarget(path, info); isLink {
				return changed(real, path+" is now a link")
			}
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isLinkMode(info fs.FileInfo) bool { return info.Mode()&fs.ModeSymlink != 0 }
