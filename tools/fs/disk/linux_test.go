//go:build linux

package disk

import (
	"encoding/hex"
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestACLIsKeptAndNoneIsGained(t *testing.T) {
	const access, inherited = "system.posix_acl_access", "system.posix_acl_default"
	// u::rw-,u:1234:rw-,g::r--,m::rw-,o::--- in the kernel's format.
	acl, _ := hex.DecodeString("02000000" + "01000600ffffffff" + "02000600d2040000" + "04000400ffffffff" + "10000600ffffffff" + "20000000ffffffff")
	dir := tempDir(t)
	with, without := put(t, dir, "with", "old"), put(t, dir, "without", "old")
	if err := unix.Setxattr(with, access, acl, 0); err != nil {
		t.Skipf("no ACLs here: %v", err)
	}
	write(t, with, "new")
	got := make([]byte, len(acl))
	if _, err := unix.Getxattr(with, access, got); string(got) != string(acl) {
		t.Errorf("the ACL became %x, %v", got, err)
	}

	must(t, unix.Setxattr(dir, inherited, acl, 0))
	write(t, without, "new")
	if _, err := unix.Getxattr(without, access, got); !errors.Is(err, unix.ENODATA) {
		t.Errorf("the file gained the directory's ACL: %v", err)
	}
}

func TestFileMountedOnItsOwn(t *testing.T) {
	dir := tempDir(t)
	source, path := put(t, tempDir(t), "source", "old"), put(t, dir, "f", "")
	if err := unix.Mount(source, path, "", unix.MS_BIND, ""); err != nil {
		t.Skipf("cannot mount: %v", err)
	}
	defer func() { must(t, unix.Unmount(path, 0)) }()
	write(t, path, "new")
	wantContent(t, source, "new")
	wantTree(t, dir, "f")
}

func TestReadOnlyFileSystem(t *testing.T) {
	dir := tempDir(t)
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "size=256k"); err != nil {
		t.Skipf("cannot mount: %v", err)
	}
	defer func() { must(t, unix.Unmount(dir, 0)) }()
	existing := put(t, dir, "f", "old")
	must(t, unix.Mount("", dir, "", unix.MS_REMOUNT|unix.MS_RDONLY, ""))
	for _, path := range []string{existing, dir + "/new/f"} {
		for _, err := range []error{Writable(load(t, path)), replaceOne(t.Context(), load(t, path), []byte("new"))} {
			if wantError(t, err, "file system is read-only"); err != nil && strings.Contains(err.Error(), "Retry") {
				t.Errorf("no retry can help: %v", err)
			}
		}
	}
}

func TestFullDisk(t *testing.T) {
	dir := tempDir(t)
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "size=256k"); err != nil {
		t.Skipf("cannot mount: %v", err)
	}
	defer func() { must(t, unix.Unmount(dir, 0)) }()
	old := string(make([]byte, 100<<10))
	path := put(t, dir, "f", old)
	refused := func(path string, size int) {
		wantError(t, replaceOne(t.Context(), load(t, path), make([]byte, size)), "no space left", "unchanged", "Free some space")
	}
	refused(path, 200<<10)
	refused(dir+"/new/dir/f", 200<<10)
	must(t, os.Link(path, dir+"/g"))
	refused(path, 200<<10) // room for the recovery copy, but not to grow
	put(t, dir, "filler", old)
	refused(path, 10) // no room for the recovery copy
	wantContent(t, path, old)
	wantTree(t, dir, "f", "filler", "g")
}
