//go:build unix

package disk

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

const shared, exclusive = unix.LOCK_SH, unix.LOCK_EX

// tryLock locks an open file. It also succeeds on a file system that has no locks.
func tryLock(f *os.File, kind int) bool {
	err := unix.Flock(int(f.Fd()), kind|unix.LOCK_NB)
	return !errors.Is(err, unix.EWOULDBLOCK) && !errors.Is(err, unix.EINTR)
}

func closeLocked(f *os.File) { f.Close() }

func lockName(ctx context.Context, name string) (func(), error) {
	dir, err := PrivateDirectory()
	if err != nil {
		return nil, err
	}
	var unlock func()
	err = poll(ctx, writeTimeout, func() (done bool, err error) {
		unlock, err = tryLockFile(filepath.Join(dir, name+lockSuffix))
		return unlock != nil, err
	})
	if err != nil {
		return nil, err
	}
	return sync.OnceFunc(unlock), nil
}

// lockDirectory stands in for the lock on the open file while there is no file yet: it keeps other
// users and containers, who do not share our lock on the path, off the temporary file.
func lockDirectory(ctx context.Context, dir string) (release func()) {
	f, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return func() {}
	}
	_ = poll(ctx, shortTimeout, func() (bool, error) { return tryLock(f, exclusive), nil })
	return func() { f.Close() }
}

// privateCandidates starts with fixed paths, since two clients may give their servers different
// environments, and with /var/tmp, which outlives a power cut.
func privateCandidates() []string {
	name := "codepage-bridge-" + strconv.Itoa(os.Geteuid())
	dirs := []string{"/var/tmp/" + name, "/tmp/" + name}
	if temp := filepath.Join(os.TempDir(), name); temp != dirs[0] && temp != dirs[1] {
		dirs = append(dirs, temp)
	}
	return dirs
}

// isPrivate guards against a directory that another user has put in our place.
func isPrivate(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && info.Mode()&0o022 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
