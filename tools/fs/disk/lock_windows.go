package disk

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sys/windows"
)

const shared, exclusive = 0, windows.LOCKFILE_EXCLUSIVE_LOCK

// lockedByte lies far past the end of any file, because Windows' locks block other programs' I/O.
func lockedByte() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: 1 << 30} }

// tryLock locks an open file. It also succeeds on a file system that has no locks.
func tryLock(f *os.File, kind uint32) bool {
	err := windows.LockFileEx(windows.Handle(f.Fd()), kind|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, lockedByte())
	return !errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

// closeLocked unlocks first, as Windows takes its time over the locks of a closed file.
func closeLocked(f *os.File) {
	_ = windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, lockedByte())
	f.Close()
}

// lockName holds a named mutex: it needs no file, and all users and sessions share it.
// A mutex belongs to a thread, so one goroutine keeps its thread until the unlock.
func lockName(ctx context.Context, name string) (func(), error) {
	acquired, release, released := make(chan error), make(chan struct{}), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(released)
		mutex, err := acquireMutex(ctx, `Global\codepage-bridge-`+name)
		acquired <- err
		if err == nil {
			<-release
			_ = windows.ReleaseMutex(mutex)
		}
		if mutex != 0 {
			_ = windows.CloseHandle(mutex)
		}
	}()
	if err := <-acquired; err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() { close(release); <-released }), nil
}

func acquireMutex(ctx context.Context, name string) (mutex windows.Handle, err error) {
	err = poll(ctx, writeTimeout, func() (done bool, err error) {
		if mutex == 0 {
			mutex, err = windows.CreateMutex(nil, false, windows.StringToUTF16Ptr(name))
		}
		if errors.Is(err, windows.ERROR_ACCESS_DENIED) {
			return false, nil // another user's, which vanishes when they are done
		}
		if mutex == 0 {
			return false, err
		}
		state, err := windows.WaitForSingleObject(mutex, 50)
		return state == windows.WAIT_OBJECT_0 || state == windows.WAIT_ABANDONED, err
	})
	return mutex, err
}

// lockDirectory has nothing to add to a lock that all users share.
func lockDirectory(context.Context, string) (release func()) { return func() {} }

// privateCandidates asks the system first, since two clients may give their servers different environments.
func privateCandidates() []string {
	var dirs []string
	if profile, err := windows.GetCurrentProcessToken().GetUserProfileDirectory(); err == nil {
		dirs = append(dirs, filepath.Join(profile, "AppData", "Local", "codepage-bridge", "recovery"))
	}
	return append(dirs, filepath.Join(os.TempDir(), "codepage-bridge-recovery"))
}

// isPrivate relies on the access control of the user's profile.
func isPrivate(dir string) bool { return exists(dir) }
