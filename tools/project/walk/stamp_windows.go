package walk

import (
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// fileBasicInfo is FILE_BASIC_INFO.
type fileBasicInfo struct {
	created, accessed, written, changed windows.Filetime
	attributes, _                       uint32
}

// identify asks the file itself. The directory listing would be cheaper, but by
// Microsoft's pages on FindFirstFile and on hard links its copy of the size and
// times can lag, and is not updated by a write through another link. The handle
// has no right to the content, so it stands in no other program's way.
func identify(real string) (Identity, error) {
	handle, err := openShared(real, windows.FILE_READ_ATTRIBUTES, attributesOnly)
	if err != nil {
		return Identity{}, err
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // nothing was written
	var file windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &file); err != nil {
		return Identity{}, err
	}
	id := Identity{
		Size:     int64(file.FileSizeHigh)<<32 | int64(file.FileSizeLow),
		modified: file.LastWriteTime.Nanoseconds(),
		device:   uint64(file.VolumeSerialNumber),
		inode:    uint64(file.FileIndexHigh)<<32 | uint64(file.FileIndexLow),
	}
	var basic fileBasicInfo
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err == nil && basic.changed != (windows.Filetime{}) { // without it the stamp is never reliable
		id.changed = basic.changed.Nanoseconds()
	}
	return id, nil
}

// attributesOnly opens directories too, and neither follows a link nor fetches a cloud file.
const attributesOnly = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OPEN_REPARSE_POINT

// KeepsChangeTimes reports whether stamps can be reliable at a real path. A share
// answers from a cache, whatever it calls its file system, and FAT has no change time.
func KeepsChangeTimes(real string) bool {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(real) + `\`)
	if err != nil || strings.HasPrefix(real, `\\`) || windows.GetDriveType(root) == windows.DRIVE_REMOTE {
		return false
	}
	handle, err := openShared(real, windows.FILE_READ_ATTRIBUTES, attributesOnly)
	if err != nil {
		return false
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // nothing was written
	var name [windows.MAX_PATH + 1]uint16
	if windows.GetVolumeInformationByHandle(handle, nil, 0, nil, nil, nil, &name[0], uint32(len(name))) != nil {
		return false
	}
	system := windows.UTF16ToString(name[:])
	return system == "NTFS" || system == "ReFS"
}
