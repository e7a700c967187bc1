package disk

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// fileID is the same for all names of a file. The birth time tells it from a later file that reuses its inode.
func fileID(f *os.File) string {
	var stat unix.Stat_t
	var extra unix.Statx_t
	_ = unix.Fstat(int(f.Fd()), &stat)
	_ = unix.Statx(int(f.Fd()), "", unix.AT_EMPTY_PATH, unix.STATX_BTIME, &extra)
	return fmt.Sprintf("%x-%x-%x-%x", stat.Dev, stat.Ino, extra.Btime.Sec, extra.Btime.Nsec)
}

func renameExclusive(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// hasHiddenACL is false, because ACLs are extended attributes here.
func hasHiddenACL(*os.File) bool { return false }
