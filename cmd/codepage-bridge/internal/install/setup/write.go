package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const tempSuffix = ".tmp"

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
		if w.mode = info.Mode().Perm(); w.mode&0o200 == 0 {
			return fmt.Errorf("%s is read-only. Make it writable, or choose another --scope.", w.path)
		}
	}
	if w.new == nil {
		return os.Remove(w.path)
	}
	if err := w.replace(); err != nil {
		return fmt.Errorf("%s could not be written: %w", w.path, err)
	}
	return nil
}

func (w write) replace() error {
	if err := os.MkdirAll(filepath.Dir(w.path), 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(w.path), filepath.Base(w.path)+".*"+tempSuffix)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(w.new)
	if err := errors.Join(err, temp.Chmod(w.mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if runtime.GOOS == "windows" && filepath.Ext(w.path) == ".exe" {
		// A running program cannot be replaced there, but it can be renamed.
		if os.Rename(w.path, w.path+".old") == nil {
			defer os.Remove(w.path + ".old")
		}
	}
	return os.Rename(temp.Name(), w.path)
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
		leftover := regexp.MustCompile("^" + regexp.QuoteMeta(strings.ToValidUTF8(filepath.Base(path), "")) + `\.\d{4,10}\` + tempSuffix + "$")
		entries, _ := os.ReadDir(filepath.Dir(path)) // a missing folder holds none
		for _, entry := range entries {
			if entry.Type().IsRegular() && leftover.MatchString(entry.Name()) {
				_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name())) // the next run tries again
			}
		}
	}
}

// missingDirs lists the directories that saving a file would create.
func missingDirs(file string) (dirs []string) {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

func removeIfEmpty(dirs []string) {
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(dirs))) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // fails if it is in use
		}
	}
}
