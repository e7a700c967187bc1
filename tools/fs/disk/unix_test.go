//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func stat(t *testing.T, path string) fs.FileInfo {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info
}

func TestSpecialFilesAreRefusedWithoutBlocking(t *testing.T) {
	fifo := filepath.Join(tempDir(t), "fifo")
	must(t, unix.Mkfifo(fifo, 0o666))
	for path, want := range map[string]string{fifo: "FIFO", "/dev/zero": "a device"} {
		_, err := Load(path, noLimit)
		wantError(t, err, path, want)
	}
	wantError(t, replaceOne(t.Context(), Snapshot{Path: fifo, Exists: true}, nil), "FIFO")
}

func TestModeAndAttributesAreKept(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o666, 0o751, 0o755 | fs.ModeSetuid} {
		path := put(t, tempDir(t), "f", "old")
		must(t, os.Chmod(path, mode))
		tagged := unix.Setxattr(path, "user.origin", []byte("cp936"), 0) == nil
		before := stat(t, path)
		write(t, path, "new")
		if after := stat(t, path); after.Mode() != mode || os.SameFile(before, after) {
			t.Errorf("mode %v became %v; written in place: %v", mode, after.Mode(), os.SameFile(before, after))
		}
		value := make([]byte, 5)
		if _, err := unix.Getxattr(path, "user.origin", value); tagged && string(value) != "cp936" {
			t.Errorf("the attribute became %q, %v", value, err)
		}
	}
}

func TestNewFileFollowsTheUmask(t *testing.T) {
	dir := tempDir(t)
	write(t, filepath.Join(dir, "ours"), "")
	if got, want := stat(t, filepath.Join(dir, "ours")).Mode(), stat(t, put(t, dir, "theirs", "")).Mode(); got != want {
		t.Errorf("got mode %v, want %v", got, want)
	}
}

func wantOwner(t *testing.T, path string, uid, gid uint32) {
	t.Helper()
	if got := stat(t, path).Sys().(*syscall.Stat_t); got.Uid != uid || got.Gid != gid {
		t.Errorf("the owner is %d:%d, want %d:%d", got.Uid, got.Gid, uid, gid)
	}
}

func TestRootKeepsTheOwner(t *testing.T) {
	path := put(t, tempDir(t), "f", "old")
	if os.Chown(path, 1234, 5678) != nil {
		t.Skip("needs root")
	}
	write(t, path, "new")
	wantOwner(t, path, 1234, 5678)
}

// asOrdinaryUser runs work as another user if the tests run as root, who may do anything.
func asOrdinaryUser(t *testing.T, dir string, work func()) {
	if os.Geteuid() == 0 {
		const nobody = 65534
		must(t, os.Chmod(filepath.Dir(dir), 0o755))
		if err := syscall.Seteuid(nobody); err != nil {
			t.Skipf("cannot act as another user: %v", err)
		}
		defer func() { must(t, syscall.Seteuid(0)) }()
		if !exists(dir) {
			t.Skip("only root can reach the temporary directory")
		}
	}
	work()
}

func TestWritableFileInUnwritableDirectory(t *testing.T) {
	dir := tempDir(t)
	path := put(t, dir, "f", "old text")
	must(t, errors.Join(os.Chmod(path, 0o666), os.Chmod(dir, 0o555)))
	defer func() { must(t, os.Chmod(dir, 0o755)) }()
	asOrdinaryUser(t, dir, func() {
		recoveryCopy := tear(t, path, "new", "new text")
		_, err := Load(path, noLimit)
		wantError(t, err, recoveryCopy)
		wantContent(t, recoveryCopy, "old text")
		must(t, os.WriteFile(path, []byte("old text"), 0))

		write(t, path, "new")
		wantContent(t, path, "new")
		if exists(recoveryCopy) {
			t.Errorf("%s stays", recoveryCopy)
		}
		wantError(t, replaceOne(t.Context(), load(t, path+"2"), nil), "permission")
	})
	wantTree(t, dir, "f")
}

func TestAnotherUsersFileStaysTheirs(t *testing.T) {
	dir := tempDir(t)
	open, closed := put(t, dir, "open", "old"), put(t, dir, "closed", "old")
	if errors.Join(os.Chown(open, 1234, 5678), os.Chown(closed, 1234, 5678)) != nil {
		t.Skip("needs root")
	}
	must(t, errors.Join(os.Chmod(open, 0o666), os.Chmod(closed, 0o644), os.Chmod(dir, 0o777)))
	asOrdinaryUser(t, dir, func() {
		write(t, open, "new")
		wantError(t, Writable(load(t, closed)), "permission")
		wantError(t, replaceOne(t.Context(), load(t, closed), nil), "permission")
	})
	wantOwner(t, open, 1234, 5678)
	wantContent(t, open, "new")
	wantContent(t, closed, "old")
	wantTree(t, dir, "closed", "open")
}

// Two users or containers have different private directories, so only the open file's lock is between them.
func TestWritersWithoutASharedPathLockLoseNothing(t *testing.T) {
	dir := tempDir(t)
	path := filepath.Join(dir, "f")
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for landed := 0; landed < 10; {
				if err := appendLine(path); err == nil {
					landed++
				} else if !errors.Is(err, ErrChanged) {
					t.Error(err)
					return
				}
			}
		})
	}
	writers.Wait()
	wantContent(t, path, strings.Repeat("line\n", 40))
	wantTree(t, dir, "f")
}

func TestLockFilesDoNotPileUp(t *testing.T) {
	path := filepath.Join(tempDir(t), "f")
	private, err := PrivateDirectory()
	must(t, err)
	lockFile := filepath.Join(private, digest(path)+lockSuffix)
	unlock, err := Lock(t.Context(), path)
	must(t, err)
	held := exists(lockFile)
	if unlock(); !held || exists(lockFile) {
		t.Errorf("the lock file exists while held: %v, afterwards: %v", held, exists(lockFile))
	}
}

func TestSweepSparesWhatIsInUse(t *testing.T) {
	dir := tempDir(t)
	kept := []string{"a" + recoverySuffix, "a.json", "held.lock"}
	dropped := []string{"b.json", "b" + tempSuffix, "dead.lock"}
	for _, name := range slices.Concat(kept, dropped) {
		path := put(t, dir, name, `{"Copy": "`+filepath.Join(dir, name[:1]+recoverySuffix)+`"}`)
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*time.Hour)))
	}
	put(t, dir, "young"+tempSuffix, "")
	unlock, err := tryLockFile(filepath.Join(dir, "held.lock"))
	must(t, err)
	defer unlock()
	removeStale(dir)
	wantTree(t, dir, append(kept, "young"+tempSuffix)...)
}
