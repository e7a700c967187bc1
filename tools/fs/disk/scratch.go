package disk

import (
	"os"
	"path/filepath"
	"strconv"
)

// Scratch puts each content in a private temporary file, for another program to read.
func Scratch(contents ...[]byte) (paths []string, remove func(), err error) {
	dir, err := os.MkdirTemp("", "codepage-bridge")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { _ = os.RemoveAll(dir) }
	for i, content := range contents {
		paths = append(paths, filepath.Join(dir, strconv.Itoa(i)))
		if err := os.WriteFile(paths[i], content, 0o600); err != nil {
			remove()
			return nil, nil, err
		}
	}
	return paths, remove, nil
}
