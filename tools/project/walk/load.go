package walk

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// headBytes is how much of a large file is read before it is judged binary.
const headBytes = 256 << 10

var (
	// ErrBinary is Load's answer for a file that is not text.
	ErrBinary = errors.New("it is binary")
	// ErrTooLarge ends Load's answer for a file over the limit.
	ErrTooLarge = errors.New("CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB raises that")
)

// A Loader reads files into one buffer. Unlike disk.Load it neither hashes nor
// locks: a search grants no right to change what it saw.
type Loader struct {
	Limit int64 // the size of the largest text file
	buf   []byte
}

// Load returns the file's bytes, which are valid until the next call. It fails
// with ErrBinary if isBinary says so of them or of their start, with
// ErrTooLarge, or with a clause that says why the file is unreadable.
func (l *Loader) Load(e Entry, isBinary func([]byte) bool) (data []byte, err error) {
	if e.MaybeTorn {
		data, err = l.loadCarefully(e.Real)
	} else {
		data, err = l.load(e.Real, isBinary)
	}
	if err == nil && isBinary(data) {
		return nil, ErrBinary
	}
	return data, err
}

func (l *Loader) tooLarge() error {
	return fmt.Errorf("it is over the limit of %d MiB; %w", l.Limit>>20, ErrTooLarge)
}

func (l *Loader) loadCarefully(real string) ([]byte, error) {
	file, err := disk.Load(real, func([]byte) int64 { return l.Limit })
	if _, over := errors.AsType[*disk.TooLargeError](err); over {
		err = l.tooLarge()
	} else if err == nil && !file.Exists {
		err = errors.New("it has just been removed")
	}
	return file.Bytes, err
}

func (l *Loader) load(real string, isBinary func([]byte) bool) ([]byte, error) {
	f, size, err := openRegular(real)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	l.buf = l.buf[:0]
	if size > headBytes {
		if err := l.fill(f, headBytes); err != nil {
			return nil, err
		}
		if isBinary(l.buf) {
			return nil, ErrBinary
		}
	}
	if size > l.Limit {
		return nil, l.tooLarge()
	}
	err = l.fill(f, int(size))
	return l.buf, err
}

// fill reads until the buffer holds size bytes or the file ends. Trusting the
// size saves a system call a file.
func (l *Loader) fill(f io.Reader, size int) error {
	l.buf = slices.Grow(l.buf, max(size, headBytes)-len(l.buf))
	for len(l.buf) < size {
		n, err := f.Read(l.buf[len(l.buf):size])
		if err != nil && !errors.Is(err, io.EOF) {
			return unreadable(err)
		}
		if n == 0 {
			break
		}
		l.buf = l.buf[:len(l.buf)+n]
	}
	return nil
}
