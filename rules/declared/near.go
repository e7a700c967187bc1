package declared

import (
	"io/fs"
	"path"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// buildFolder is the name of one that may hold the build of the sources beside it.
var buildFolder = lazy.Regexp(`(?i)^(?:build|cmake|gradle|mk|make|conf(?:ig)?|win(?:32|dows)?|(?:ms)?v[cs]\d*|proj(?:ects?)?|.*parent)$`)

// SettingsNear reads only the settings files that are likely to speak of rel: those in the folders that hold it, and in
// the build folders that those have.
func SettingsNear(root fs.FS, rel string) *Settings {
	paths := []string{rel}
	for dir := range Folders(rel) {
		entries, _ := fs.ReadDir(root, path.Clean(dir)) // a new file's folder may be missing
		for _, e := range entries {
			switch name := dir + e.Name(); {
			case e.Type().IsRegular() && name != rel:
				paths = append(paths, name)
			case e.IsDir() && !strings.HasPrefix(rel, name+"/") && buildFolder().MatchString(e.Name()):
				paths = append(paths, filesBelow(root, name)...)
			}
		}
	}
	return ReadSettings(paths, func(name string) ([]byte, error) { return ReadSmall(root, name), nil })
}

// filesBelow returns all or none, as a part could not tell whether the folder has sources of its own. A large one is a build's output.
func filesBelow(root fs.FS, dir string) (paths []string) {
	room := 200
	err := fs.WalkDir(root, dir, func(name string, e fs.DirEntry, err error) error {
		room--
		if err != nil || room < 0 {
			return fs.ErrInvalid
		}
		if e.Type().IsRegular() {
			paths = append(paths, name)
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return paths
}

// ReadSmall returns nil for what cannot be a settings file.
func ReadSmall(root fs.FS, name string) []byte {
	const maxBytes = 16 << 20
	if info, err := fs.Stat(root, name); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil
	}
	data, _ := fs.ReadFile(root, name)
	return data
}
