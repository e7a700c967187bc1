//go:build unix

package walk

import "golang.org/x/sys/unix"

func identify(real string) (Identity, error) {
	var info unix.Stat_t
	_, err := uninterrupted(func() (int, error) { return 0, unix.Lstat(real, &info) })
	//nolint:unconvert,nolintlint // Dev has another type on macOS
	return Identity{info.Size, info.Mtim.Nano(), info.Ctim.Nano(), uint64(info.Dev), info.Ino}, err
}
