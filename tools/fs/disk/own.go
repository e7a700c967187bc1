package disk

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
)

// WriteOwn replaces one of the bridge's own files, which only its user may read. Other processes see it wholly old
// or wholly new. It is not synced, so whoever reads it must cope with what a power cut leaves.
func WriteOwn(path string, content func(*bufio.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new")
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	err = cmp.Or(content(w), w.Flush(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
