package disk

import (
	"context"
	"os"
)

// Restore puts back the content that a [TornError] names, if the file holds nothing but what the
// interrupted write left. Given that content, intended returns what the write was to make of it, or
// false if it does not know. The caller holds the path's [Lock], and loads the file to see the outcome.
func Restore(ctx context.Context, torn *TornError, intended func(old []byte) ([]byte, bool)) {
	old, err := os.ReadFile(torn.Copy)
	if err != nil {
		return
	}
	next, known := intended(old)
	if !known {
		return
	}
	c := newCommit(ctx, Snapshot{}, nil, nil)
	if torn.Copy == sibling(torn.Path, asideSuffix) {
		_ = c.do("rename", func() error { return renameNew(ctx, torn.Copy, torn.Path) })
		return
	}
	f, info, err := openRegular(torn.Path, os.O_RDWR)
	if err != nil {
		return
	}
	defer closeLocked(f)
	if !tryLock(f, exclusive) {
		return
	}
	now, err := readAll(f, info.Size(), func([]byte) int64 { return int64(max(len(old), len(next))) })
	if err == nil && isMixture(now, old, next) {
		_ = c.rewrite(f, now, old) // the next load finds the file whole, and deletes the copy
	}
}

// isMixture reports whether each byte of now is the one that a or b has in its place.
func isMixture(now, a, b []byte) bool {
	for i, c := range now {
		if (i >= len(a) || c != a[i]) && (i >= len(b) || c != b[i]) {
			return false
		}
	}
	return len(now) >= min(len(a), len(b))
}
