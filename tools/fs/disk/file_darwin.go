package disk

import (
	"fmt"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fileID is the same for all names of a file. The birth time tells it from a later file that reuses its inode.
func fileID(f *os.File) string {
	var stat unix.Stat_t
	_ = unix.Fstat(int(f.Fd()), &stat)
	return fmt.Sprintf("%x-%x-%x-%x", stat.Dev, stat.Ino, stat.Btim.Sec, stat.Btim.Nsec)
}

func renameExclusive(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

// hasHiddenACL reports an ACL, which macOS does not list among the extended attributes.
func hasHiddenACL(f *os.File) bool {
	request := unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_EXTENDED_SECURITY}
	var reply struct {
		size, aclOffset, aclSize uint32
		acl                      [4096]byte
	}
	_, _, errno := syscall.Syscall6(syscall.SYS_FGETATTRLIST, f.Fd(),
		uintptr(unsafe.Pointer(&request)), uintptr(unsafe.Pointer(&reply)), unsafe.Sizeof(reply), 0, 0)
	return errno == 0 && reply.aclSize > 0
}
