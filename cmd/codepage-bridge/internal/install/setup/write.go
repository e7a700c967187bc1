package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A write replaces one file's content. Nil stands for no file.
type write struct {
	path     string
	old, new []byte
	mode     fs.FileMode // if the file is new
}

func (w write) changesNothing() bool {
	return (w.old == nil) == (w.new == nil) && bytes.Equal(w.old, w.new)
}

func (w write) reverse() write { return write{w.path, w.new, w.old, w.mode} }

func (w write) save() error {
	// Dotfile managers make links of settings files, and the link must stay.
	if target, err := filepath.EvalSymlinks(w.path); err == nil {
		w.path = target
	} else if _, err := os.Readlink(w.path); err == nil {
		return fmt.Errorf("%s is a link to a missing file. Repair or remove the link.", w.path)
	}
	now, err := os.ReadFile(w.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(now, w.old) {
		return fmt.Errorf("%s changed while setup was running. Close the client and run setup again.", w.path)
	}
	if info, err := os.Stat(w.path); err == nil {
		w.mode = info.Mode().Perm()
		if w.mode&0o200 == 0 {
			return fmt.Errorf("%s is read-only. Make it writable, or choose another --scope.", w.path)
		}
	}
	if w.new == nil {
		return os.Remove(w.path)
	}
	if err := disk.Install(w.path, w.new, w.mode); err != nil {
		return fmt.Errorf("%s could not be written: %w", w.path, err)
	}
	return nil
}

// clearLeftovers removes the temporary files of a run that was killed. One may
// be a copy of .claude.json, with the user's account in it.
func (p *Plan) clearLeftovers() {
	paths := slices.Concat([]string{p.recordFile.Name, p.program}, p.obsolete)
	for _, file := range p.files {
		paths = append(paths, file.Loaded().Name)
	}
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		disk.ClearInstall(path)
	}
}

func removeIfEmpty(dirs []string) {
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(dirs))) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // fails if it is in use
		}
	}
}
