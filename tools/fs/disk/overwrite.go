package disk

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// overwrite writes in place, behind a recovery copy. recovery.go explains what a crash leaves.
func (c *commit) overwrite(ctx context.Context) error {
	f, err := c.openLocked(ctx)
	if err != nil {
		return err
	}
	defer closeLocked(f)
	r, err := c.saveRecovery(f)
	if err != nil {
		return unwritable(c.old.Path, err)
	}
	if err := c.recheck(ctx, f); err != nil {
		c.dropRecovery(r)
		return err
	}
	err = c.rewrite(f, c.old.Bytes, c.data)
	if err != nil {
		err = c.rollBack(f, r, err)
	} else {
		c.dropRecovery(r)
	}
	if c.old.Mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		_ = f.Chmod(c.old.Mode) // writing clears these bits, and only the owner may set them again
	}
	return err
}

// rewrite turns the content of f from one version into the other.
func (c *commit) rewrite(f *os.File, from, to []byte) error {
	overlap := min(len(from), len(to))
	start := codec.SharedPrefix(from, to)
	// The file grows first, so that a full disk shows before any old byte is gone.
	if err := c.writeAt(f, to[overlap:], overlap); err != nil {
		return err
	}
	if err := c.writeAt(f, to[start:overlap], start); err != nil {
		return err
	}
	if err := c.do("truncate", func() error { return f.Truncate(int64(len(to))) }); err != nil {
		return err
	}
	return c.do("sync", f.Sync)
}

// rollBack restores the old content after failure, and returns the error for the caller.
func (c *commit) rollBack(f *os.File, r recovery, failure error) error {
	_ = c.do("truncate", func() error { return f.Truncate(int64(len(c.old.Bytes))) }) // frees space
	if c.rewrite(f, c.data, c.old.Bytes) == nil {
		c.dropRecovery(r)
		return unwritable(c.old.Path, failure)
	}
	if c.checkContent(f) == nil {
		return unwritable(c.old.Path, failure) // but perhaps not durably so: the copy stays until checkRecovery can sync
	}
	return fmt.Errorf("%w (The write failed with: %w.)", &TornError{Path: c.old.Path, Copy: r.Copy}, cause(failure))
}

// saveRecovery makes the recovery copy and then its record, both durable.
func (c *commit) saveRecovery(f *os.File) (recovery, error) {
	private, err := PrivateDirectory()
	if err != nil {
		return recovery{}, err
	}
	stem := filepath.Join(private, fileID(f))
	r := recovery{Copy: sibling(c.old.Path, recoverySuffix), New: fmt.Sprintf("%x", sha256.Sum256(c.data)), record: stem + recordSuffix}
	err = c.saveWhole(r.Copy, sibling(c.old.Path, tempSuffix), c.old.Bytes)
	if forbidsRename(err) {
		r.Copy = stem + recoverySuffix
		err = c.saveWhole(r.Copy, stem+tempSuffix, c.old.Bytes)
	}
	if err != nil {
		return recovery{}, err
	}
	record, err := json.Marshal(r)
	if err == nil {
		err = c.saveWhole(r.record, stem+tempSuffix, record)
	}
	if err != nil {
		c.remove(r.Copy)
	}
	return r, err
}

// saveWhole gives path its name only once it is complete.
func (c *commit) saveWhole(path, temp string, data []byte) error {
	if exists(temp) {
		c.remove(temp)
	}
	if err := c.writeFile(temp, data, 0o600, nil); err != nil {
		return err
	}
	if err := c.do("rename", func() error { return renameOver(temp, path) }); err != nil {
		c.remove(temp)
		return err
	}
	c.syncDirectory(path)
	return nil
}

// dropRecovery keeps the record for as long as the copy, which cannot be judged without it.
func (c *commit) dropRecovery(r recovery) {
	c.remove(r.Copy)
	if !exists(r.Copy) {
		c.syncDirectory(r.Copy)
		c.remove(r.record)
	}
}
