package walk

import (
	"io"
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// openShared shares the file in every way, since os.Open would make an edit
// that replaces it fail. The \\?\ prefix allows a long path, and keeps a file
// that is named like a device from being taken for one.
func openShared(path string, access, flags uint32) (windows.Handle, error) {
	if !strings.HasPrefix(path, `\\`) {
		path = `\\?\` + path
	}
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0, err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	return windows.CreateFile(name, access, shareAll, nil, windows.OPEN_EXISTING, flags, 0)
}

func openRegular(path string) (f io.ReadCloser, size int64, err error) {
	handle, err := openShared(path, windows.GENERIC_READ, windows.FILE_ATTRIBUTE_NORMAL)
	if err != nil {
		return nil, 0, unreadable(err)
	}
	file := os.NewFile(uintptr(handle), path)
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return nil, 0, unreadable(err)
	}
	return file, info.Size(), nil
}
