package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// The private directory holds what must not lie in the user's project: lock files, the records of
// writes in place, and those of changes that no history keeps. It is empty between writes.

const lockSuffix = ".lock"

// Lock waits until no other call, in this process or another, holds the lock of a real path.
// The system releases the lock of a process that dies.
func Lock(ctx context.Context, real string) (unlock func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	unlock, err = lockName(ctx, digest(real))
	switch {
	case err == nil || ctx.Err() != nil:
		return unlock, err
	case errors.Is(err, errTimedOut):
		return nil, lockTimedOut(real)
	}
	return nil, fmt.Errorf("Cannot lock %s (%w). The file is unchanged. %s", real, err, nextStep(err))
}

// Stale files come from a process that was killed, and another one follows it.
var removeStaleOnce sync.Once

// PrivateDirectory returns the first candidate that we can use.
func PrivateDirectory() (string, error) {
	candidates := privateCandidates()
	for _, dir := range candidates {
		if os.MkdirAll(dir, 0o700) == nil && isPrivate(dir) && mayWrite(dir) == nil {
			removeStaleOnce.Do(func() { removeStale(dir) })
			return filepath.EvalSymlinks(dir)
		}
	}
	return "", fmt.Errorf("no directory for locks and recovery records among %s: %w", strings.Join(candidates, ", "), os.ErrPermission)
}

// ExistingPrivateDirectories lists those that any process of this user may have chosen.
func ExistingPrivateDirectories() []string {
	var dirs []string
	for _, dir := range privateCandidates() {
		if isPrivate(dir) {
			if real, err := filepath.EvalSymlinks(dir); err == nil {
				dirs = append(dirs, real)
			}
		}
	}
	return dirs
}

// removeStale removes what killed processes left long ago, but never a recovery copy or its record.
func removeStale(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < time.Hour {
			continue
		}
		switch path := filepath.Join(dir, entry.Name()); filepath.Ext(path) {
		case lockSuffix:
			if unlock, err := tryLockFile(path); err == nil && unlock != nil {
				unlock()
			}
		case recordSuffix:
			if _, needed := readRecord(path); !needed {
				_ = os.Remove(path)
			}
		case tempSuffix:
			_ = os.Remove(path)
		}
	}
}

// tryLockFile returns a nil unlock if the lock is taken. The holder deletes the file before it lets
// go, so a lock counts only on a file that still has its name.
func tryLockFile(path string) (unlock func(), err error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if !tryLock(f, exclusive) || !isStillNamed(f) {
		closeLocked(f)
		return nil, nil
	}
	return func() {
		_ = os.Remove(path)
		closeLocked(f)
	}, nil
}
