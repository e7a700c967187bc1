package disk

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// A Batch changes files and syncs each of their directories once, at [Batch.Flush].
// It is safe for concurrent use, and its zero value is ready.
type Batch struct {
	changed sync.Map // from a directory to one of its names that changed
}

// Replace makes data the content of the file that old was loaded from, creating it and its
// directories if it did not exist. The caller holds the path's [Lock]. After an error the file is
// as it was, unless the error is a [TornError].
func (b *Batch) Replace(ctx context.Context, old Snapshot, data []byte) error {
	return newCommit(ctx, old, data, b).run(ctx)
}

// Remove deletes the file that old was loaded from, unless it has changed. The caller holds the path's [Lock].
func (b *Batch) Remove(ctx context.Context, old Snapshot) error {
	c := newCommit(ctx, old, nil, b)
	f, err := c.openLocked(ctx)
	if err != nil {
		return err
	}
	defer closeLocked(f)
	c.removeLeftovers()
	if err := c.recheck(ctx, f); err != nil {
		return err
	}
	if err := c.do("delete", func() error { return removeFile(old.Path) }); err != nil {
		return unwritable(old.Path, err)
	}
	c.finish(old.Path)
	return nil
}

// Flush makes the batch's changes so far durable.
func (b *Batch) Flush(ctx context.Context) {
	c := newCommit(ctx, Snapshot{}, nil, nil)
	for dir, path := range b.changed.Range {
		c.syncDirectory(path.(string))
		b.changed.Delete(dir)
	}
}

// RemoveLeftovers deletes the working files that a killed write left beside a file. The caller
// holds the path's [Lock], and has loaded the file, which shows that it is whole.
func RemoveLeftovers(ctx context.Context, real string) {
	newCommit(ctx, Snapshot{Path: real}, nil, nil).removeLeftovers()
}

// RemoveEmptyParents deletes up to n directories above a real path, innermost first, as far as they are empty.
func RemoveEmptyParents(ctx context.Context, real string, n int) {
	c := newCommit(ctx, Snapshot{}, nil, nil)
	for dir := filepath.Dir(real); n > 0 && checkStillReal(dir) == nil; dir, n = filepath.Dir(dir), n-1 {
		_ = c.do("remove directory", func() error { return removeDirectory(dir) })
	}
}

// HasHash reports whether a file has this size and SHA-256. It takes no lock, and so proves nothing to a writer.
func HasHash(real string, size int64, hash [32]byte) bool {
	info, err := os.Lstat(real)
	return err == nil && info.Size() == size && hashOfPath(real) == fmt.Sprintf("%x", hash)
}
