package disk

import (
	"bufio"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// These writes are for files outside the history. Other processes see each wholly old or wholly new.

// WriteOwn replaces one of the bridge's own files, which only its user may read.
// It is not synced, so whoever reads it must cope with what a power cut leaves.
func WriteOwn(path string, content func(*bufio.Writer) error) error {
	return writeByRename(path, 0o700, func(file *os.File) error {
		w := bufio.NewWriter(file)
		return cmp.Or(content(w), w.Flush())
	})
}

// Install replaces an agent's settings or a program, which may be running.
func Install(path string, data []byte, mode fs.FileMode) error {
	return writeByRename(path, 0o755, func(file *os.File) error {
		_, err := file.Write(data)
		return cmp.Or(err, file.Chmod(mode), file.Sync())
	})
}

func writeByRename(path string, dirMode fs.FileMode, fill func(*os.File) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := cmp.Or(fill(file), file.Close()); err != nil {
		return err
	}
	// A running program cannot be replaced on Windows, but it can be renamed.
	if runtime.GOOS == "windows" && filepath.Ext(path) == ".exe" && os.Rename(path, path+".old") == nil {
		defer os.Remove(path + ".old")
	}
	return renameOver(file.Name(), path) // which waits for a reader or virus scanner
}

// ClearInstall removes the temporary files of an [Install] that was killed.
func ClearInstall(path string) {
	leftover := regexp.MustCompile("^" + regexp.QuoteMeta(strings.ToValidUTF8(filepath.Base(path), "")) + `\.\d{4,10}\.tmp$`)
	entries, _ := os.ReadDir(filepath.Dir(path)) // a missing folder holds none
	for _, entry := range entries {
		if entry.Type().IsRegular() && leftover.MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name())) // the next run tries again
		}
	}
}
