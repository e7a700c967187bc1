package disk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A file is replaced like this:
//
//  1. Open it and lock the open file. Unlike the caller's lock on the path, this one also holds
//     against the file's other names, other users and other containers.
//  2. Write the new content to a temporary file beside it, give that the file's owner, mode and
//     extended attributes, and sync it.
//  3. Compare the file with what the caller loaded.
//  4. Rename the temporary file over it, and sync the directory.
//
// Where a rename would split a hard link, lose metadata or be forbidden, overwrite takes over.

// fileLockTimeout is how long a writer waits for the lock on the open file, which any program can take.
const fileLockTimeout = 10 * time.Second

var errCannotRename = errors.New("a rename cannot replace this file")

// Writable returns those refusals of [Batch.Replace] that can be known without writing.
func Writable(old Snapshot) error {
	path := old.Path
	if old.Exists {
		if err := checkNotReadOnly(path, old.Mode); err != nil {
			return err
		}
	} else if missing := MissingDirectories(path); len(missing) > 0 {
		path = filepath.Dir(missing[0])
	} else {
		path = filepath.Dir(path)
	}
	if err := mayWrite(path); err != nil {
		return unwritable(old.Path, err)
	}
	return nil
}

// checkNotReadOnly goes by the mode, which the system would let root and a rename ignore.
func checkNotReadOnly(path string, mode fs.FileMode) error {
	if mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only, so it was not changed. If it should change, ask the user to make it writable or to check it "+
			"out of version control.", path)
	}
	return nil
}

func checkStillWritable(path string) error {
	if info, err := os.Lstat(path); err == nil {
		return checkNotReadOnly(path, info.Mode())
	}
	return nil
}

func (c *commit) run(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !c.old.Exists {
		return c.create(ctx)
	}
	f, err := c.openLocked(ctx)
	if err != nil {
		return err
	}
	err = c.swap(ctx, f)
	closeLocked(f)
	if errors.Is(err, errCannotRename) {
		return c.overwrite(ctx)
	}
	return err
}

// openLocked opens the file and takes the writer's lock on it.
func (c *commit) openLocked(ctx context.Context) (*os.File, error) {
	path := c.old.Path
	if err := checkStillWritable(path); err != nil {
		return nil, err
	}
	f, _, err := openRegular(path, os.O_RDWR)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, changed(path, "it was deleted")
	}
	if err != nil {
		return nil, err
	}
	err = poll(ctx, fileLockTimeout, func() (bool, error) { return tryLock(f, exclusive), nil })
	if errors.Is(err, errTimedOut) {
		err = lockTimedOut(path)
	}
	if err == nil {
		err = checkStillNamed(f) // else the working files' names belong to the writer of its successor
	}
	if err == nil {
		err = checkRecovery(f)
	}
	if err != nil {
		closeLocked(f)
		return nil, err
	}
	return f, nil
}

func (c *commit) swap(ctx context.Context, f *os.File) error {
	path, temp := c.old.Path, sibling(c.old.Path, tempSuffix)
	c.removeLeftovers()
	info, err := f.Stat()
	if err != nil {
		return unwritable(path, err)
	}
	if linkCount(f, info) > 1 {
		return errCannotRename
	}
	err = c.writeFile(temp, c.data, 0o600, func(t *os.File) error {
		if c.do("copy metadata", func() error { return copyMetadata(t, f, info) }) != nil {
			return errCannotRename
		}
		return nil
	})
	if errors.Is(err, errCannotRename) || forbidsRename(err) {
		return errCannotRename
	}
	if err != nil {
		return unwritable(path, err)
	}
	err = c.recheck(ctx, f)
	if err == nil {
		err = c.rename(ctx, temp, f)
	}
	if err != nil {
		c.remove(temp)
		return err
	}
	c.finish(path)
	return nil
}

// recheck is the last look before the point of no return.
func (c *commit) recheck(ctx context.Context, f *os.File) error {
	if err := c.checkContent(f); err != nil {
		return err
	}
	if err := cmp.Or(checkStillReal(f.Name()), checkStillNamed(f), checkStillWritable(f.Name())); err != nil {
		return err
	}
	return c.proceed(ctx)
}

// checkContent compares the bytes themselves, which is both stricter and faster than hashing them again.
func (c *commit) checkContent(f *os.File) error {
	var same bool
	err := c.do("compare", func() (err error) {
		same, err = hasContent(f, c.old.Bytes)
		return err
	})
	if err != nil {
		return unwritable(c.old.Path, err)
	}
	if !same {
		return changed(c.old.Path, "another program wrote to it")
	}
	return nil
}

// isStillNamed reports whether the path that f was opened by still leads to it.
func isStillNamed(f *os.File) bool {
	opened, err := f.Stat()
	if err != nil {
		return false
	}
	named, err := os.Lstat(f.Name())
	return err == nil && os.SameFile(opened, named)
}

func checkStillNamed(f *os.File) error {
	if !isStillNamed(f) {
		return changed(f.Name(), "another program replaced or deleted it")
	}
	return nil
}

// hasContent reports whether the content of f is want.
func hasContent(f *os.File, want []byte) (bool, error) {
	buf := make([]byte, min(len(want)+1, 128<<10))
	for offset := 0; ; {
		n, err := f.ReadAt(buf, int64(offset))
		if err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		if !bytes.HasPrefix(want[offset:], buf[:n]) {
			return false, nil
		}
		offset += n
		if err != nil {
			return offset == len(want), nil
		}
	}
}
