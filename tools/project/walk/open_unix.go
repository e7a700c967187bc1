//go:build unix

package walk

import (
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// A descriptor is an open file without os.File's poller and cleanup, which
// cost more than reading a small file does.
type descriptor int

// openRegular neither blocks on a pipe nor follows a link that has replaced
// the file since the walk saw it.
func openRegular(path string) (f io.ReadCloser, size int64, err error) {
	fd, err := uninterrupted(func() (int, error) {
		return unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	})
	if err != nil {
		return nil, 0, unreadable(err)
	}
	var info unix.Stat_t
	if _, err = uninterrupted(func() (int, error) { return 0, unix.Fstat(fd, &info) }); err != nil {
		err = unreadable(err)
	} else if info.Mode&unix.S_IFMT != unix.S_IFREG {
		err = errNotRegular
	}
	if err != nil {
		_ = unix.Close(fd)
		return nil, 0, err
	}
	return descriptor(fd), info.Size, nil
}

func (fd descriptor) Read(b []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return unix.Read(int(fd), b) })
	return max(n, 0), err
}

func (fd descriptor) Close() error { return unix.Close(int(fd)) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
