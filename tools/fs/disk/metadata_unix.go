//go:build unix

package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// copyMetadata gives to the owner, extended attributes and mode of from. The order matters: a change
// of owner clears set-ID bits and capabilities.
func copyMetadata(to, from *os.File, info fs.FileInfo) error {
	if hasHiddenACL(from) || hasHiddenACL(to) {
		return errors.ErrUnsupported
	}
	current, err := to.Stat()
	if err != nil {
		return err
	}
	if want, have := info.Sys().(*syscall.Stat_t), current.Sys().(*syscall.Stat_t); want.Uid != have.Uid || want.Gid != have.Gid {
		if err := to.Chown(int(want.Uid), int(want.Gid)); err != nil {
			return err
		}
	}
	if err := copyAttributes(int(to.Fd()), int(from.Fd())); err != nil {
		return err
	}
	// Some file systems have one mode for all files, and refuse the call.
	current, err = to.Stat()
	if err != nil || current.Mode() == info.Mode() {
		return err
	}
	return to.Chmod(info.Mode())
}

// copyAttributes covers Linux's ACLs and security labels too. It removes those that to has inherited.
func copyAttributes(to, from int) error {
	want, err := attributes(from)
	if err != nil {
		return err
	}
	have, err := attributes(to)
	if err != nil {
		return err
	}
	for name, value := range want {
		if inherited, found := have[name]; !found || !bytes.Equal(inherited, value) {
			err = errors.Join(err, unix.Fsetxattr(to, name, value, 0))
		}
	}
	for name := range have {
		if _, found := want[name]; !found {
			err = errors.Join(err, unix.Fremovexattr(to, name))
		}
	}
	return err
}

func attributes(fd int) (map[string][]byte, error) {
	names, err := withBuffer(func(buf []byte) (int, error) { return unix.Flistxattr(fd, buf) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	values := map[string][]byte{}
	for name := range strings.SplitSeq(string(names), "\x00") {
		switch name {
		case "", "security.ima", "security.evm", "com.apple.provenance": // the system's own account of this very file
			continue
		}
		if values[name], err = withBuffer(func(buf []byte) (int, error) { return unix.Fgetxattr(fd, name, buf) }); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// withBuffer makes a system call that reports the size it needs when given no buffer.
func withBuffer(call func(buf []byte) (int, error)) ([]byte, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buf := make([]byte, size)
	if size, err = call(buf); err != nil {
		return nil, err
	}
	return buf[:size], nil
}
