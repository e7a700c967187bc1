//go:build unix

package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR)
}
func isFull(err error) bool         { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }
func isReadOnlyDisk(err error) bool { return errors.Is(err, unix.EROFS) }
func isBusy(err error) bool         { return errors.Is(err, unix.ETXTBSY) }
func isBadName(err error) bool      { return errors.Is(err, unix.ENAMETOOLONG) }

// forbidsRename reports whether err says that we may not change the directory, or that the file is
// mounted on its own, as in a container.
func forbidsRename(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.EROFS) || errors.Is(err, unix.EBUSY) || isBadName(err)
}

func openFile(path string, flag int) (*os.File, error) {
	return os.OpenFile(path, flag|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
}

func mayWrite(path string) error {
	return unix.Faccessat(unix.AT_FDCWD, path, unix.W_OK, unix.AT_EACCESS)
}

func linkCount(_ *os.File, info fs.FileInfo) int {
	return max(int(info.Sys().(*syscall.Stat_t).Nlink), 1)
}

func (c *commit) rename(_ context.Context, temp string, f *os.File) error {
	err := c.do("rename", func() error { return os.Rename(temp, f.Name()) })
	if forbidsRename(err) {
		return errCannotRename
	}
	if err != nil {
		return unwritable(f.Name(), err)
	}
	return nil
}

func renameOver(from, to string) error { return os.Rename(from, to) }

// renameNew fails if to exists.
func renameNew(_ context.Context, from, to string) error {
	err := renameExclusive(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// Not every file system has that call, and some have no hard links either.
	if os.Link(from, to) == nil {
		_ = os.Remove(from)
		return nil
	}
	if exists(to) {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

func removeFile(path string) error { return os.Remove(path) }

func removeDirectory(path string) error { return unix.Rmdir(path) }

func syncReadOnly(f *os.File) error { return f.Sync() }

func syncDirectory(dir string) error {
	f, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Sync()
}
