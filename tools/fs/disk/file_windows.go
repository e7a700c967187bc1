package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// busyTimeout is how long an editor, indexer or virus scanner may hold a file.
const busyTimeout = 3 * time.Second

func isAny(err error, codes ...error) bool {
	return slices.ContainsFunc(codes, func(code error) bool { return errors.Is(err, code) })
}

func isMissing(err error) bool { return isAny(err, fs.ErrNotExist, windows.ERROR_DIRECTORY) }
func isFull(err error) bool {
	return isAny(err, windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED)
}
func isReadOnlyDisk(err error) bool { return isAny(err, windows.ERROR_WRITE_PROTECT) }
func isBusy(err error) bool {
	return isAny(err, windows.ERROR_SHARING_VIOLATION, windows.ERROR_LOCK_VIOLATION, windows.ERROR_USER_MAPPED_FILE,
		windows.ERROR_UNABLE_TO_REMOVE_REPLACED)
}
func isBadName(err error) bool {
	return isAny(err, windows.ERROR_INVALID_NAME, windows.ERROR_FILENAME_EXCED_RANGE)
}

// forbidsRename reports whether err says that we may not change the directory.
func forbidsRename(err error) bool { return errors.Is(err, fs.ErrPermission) }

// isTransient also covers "access denied", which is how a rename or delete reports an open file.
func isTransient(err error) bool {
	return isBusy(err) || isAny(err, windows.ERROR_ACCESS_DENIED, windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT)
}

// retry repeats action for a while, as long as its error is transient.
func retry(ctx context.Context, transient func(error) bool, action func() error) (err error) {
	_ = poll(ctx, busyTimeout, func() (bool, error) {
		err = action()
		return !transient(err), nil
	})
	return err
}

// openFile differs from os.OpenFile in letting others rename and delete the file meanwhile.
func openFile(path string, flag int) (*os.File, error) {
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	access := uint32(windows.GENERIC_READ)
	if flag == os.O_RDWR {
		access |= windows.GENERIC_WRITE
	}
	var handle windows.Handle
	err := retry(context.Background(), isBusy, func() (err error) {
		handle, err = windows.CreateFile(extended(path), access, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// mayWrite judges only files: a directory's ACL is known by trying.
func mayWrite(path string) error {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return err
	}
	f, err := openFile(path, os.O_RDWR)
	if err != nil {
		return err
	}
	return f.Close()
}

func handleInfo(f *os.File) (info windows.ByHandleFileInformation) {
	_ = windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info)
	return info
}

func linkCount(f *os.File, _ fs.FileInfo) int { return max(int(handleInfo(f).NumberOfLinks), 1) }

// fileID is the same for all names of a file. NTFS does not reuse an index.
func fileID(f *os.File) string {
	info := handleInfo(f)
	return fmt.Sprintf("%x-%x-%x", info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow)
}

// copyMetadata sees to what ReplaceFileW does not promise to keep: the owner and the plain attributes.
func copyMetadata(to, from *os.File, _ fs.FileInfo) error {
	if owner(to) != owner(from) {
		return errors.ErrUnsupported
	}
	const kept = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_ATTRIBUTE_SYSTEM | windows.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
	return windows.SetFileAttributes(extended(to.Name()), handleInfo(from).FileAttributes&kept|windows.FILE_ATTRIBUTE_ARCHIVE)
}

// owner is empty on a file system without owners.
func owner(f *os.File) string {
	descriptor, err := windows.GetSecurityInfo(windows.Handle(f.Fd()), windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil || descriptor == nil {
		return ""
	}
	return descriptor.String()
}

// rename uses ReplaceFileW, which keeps the ACL, creation time, short name and alternate streams.
// That call moves the old file aside first, and can stop half way.
func (c *commit) rename(ctx context.Context, temp string, f *os.File) error {
	path, aside := f.Name(), sibling(f.Name(), asideSuffix)
	closeLocked(f)
	var refusal error
	attempts := 0
	err := retry(ctx, isTransient, func() error {
		// Whoever held the file may have been saving it.
		attempts++
		if attempts > 1 {
			refusal = c.reopenAndRecheck(ctx)
			if refusal != nil {
				return nil
			}
		}
		return c.do("rename", func() error { return replaceFile(path, temp, aside) })
	})
	if err != nil && exists(aside) && !exists(path) && renameNew(context.Background(), aside, path) != nil {
		return &TornError{Path: path, Copy: aside}
	}
	c.remove(aside)
	switch {
	case refusal != nil:
		return refusal
	case err != nil && !exists(path):
		return changed(path, "it was deleted")
	case isTransient(err):
		return errCannotRename // a reader that forbids renaming may still allow writing
	case lacksReplaceFile(err):
		return errCannotRename
	case err != nil:
		return unwritable(path, err)
	}
	return nil
}

// lacksReplaceFile knows the answers of file systems without that call, such as shared folders of virtual machines.
func lacksReplaceFile(err error) bool {
	return isAny(err, errors.ErrUnsupported, windows.ERROR_INVALID_PARAMETER, windows.ERROR_INVALID_FUNCTION)
}

func (c *commit) reopenAndRecheck(ctx context.Context) error {
	f, err := c.openLocked(ctx)
	if err != nil {
		return err
	}
	defer closeLocked(f)
	return c.recheck(ctx, f)
}

func replaceFile(path, replacement, backup string) error {
	done, _, err := windows.NewLazySystemDLL("kernel32.dll").NewProc("ReplaceFileW").Call(
		uintptr(unsafe.Pointer(extended(path))), uintptr(unsafe.Pointer(extended(replacement))),
		uintptr(unsafe.Pointer(extended(backup))), 0, 0, 0)
	if done == 0 {
		return err
	}
	return nil
}

func move(ctx context.Context, from, to string, flags uint32) error {
	return retry(ctx, isTransient, func() error {
		return windows.MoveFileEx(extended(from), extended(to), flags|windows.MOVEFILE_WRITE_THROUGH)
	})
}

func renameOver(from, to string) error {
	return move(context.Background(), from, to, windows.MOVEFILE_REPLACE_EXISTING)
}

// renameNew fails if to exists.
func renameNew(ctx context.Context, from, to string) error { return move(ctx, from, to, 0) }

func removeFile(path string) error {
	return retry(context.Background(), isBusy, func() error { return os.Remove(path) })
}

func removeDirectory(path string) error { return windows.RemoveDirectory(extended(path)) }

// syncReadOnly opens the file again, since flushing needs write access.
func syncReadOnly(f *os.File) error {
	writable, err := openFile(f.Name(), os.O_RDWR)
	if err != nil {
		return err
	}
	defer writable.Close()
	return writable.Sync()
}

// syncDirectory is not needed: NTFS journals its names.
func syncDirectory(string) error { return nil }
