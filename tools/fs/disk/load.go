package disk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	headBytes = 1024
	// writeTimeout is how long we wait for a write of ours to finish.
	writeTimeout = time.Minute
	// shortTimeout is how long a reader waits when nothing shows that the write is ours.
	shortTimeout = time.Second
)

// A Snapshot is a file's whole content at one moment, or its absence. Bytes must not be modified.
type Snapshot struct {
	Path   string
	Exists bool
	Bytes  []byte
	Hash   [32]byte    // SHA-256
	Mode   fs.FileMode // of a missing file, what it is to be created with, or 0 for the usual
	Names  int         // how many hard links lead to the file
}

// With returns the file with other content.
func (s Snapshot) With(data []byte) Snapshot { return s.WithWhile(data, func() {}) }

// WithWhile is With that also does other work. For a large file, another processor computes the hash meanwhile.
func (s Snapshot) WithWhile(data []byte, work func()) Snapshot {
	s.Exists, s.Bytes = true, data
	var hashing sync.WaitGroup
	if hash := func() { s.Hash = sha256.Sum256(data) }; len(data) >= LargeFileBytes {
		hashing.Go(hash)
	} else {
		hash()
	}
	work()
	hashing.Wait()
	return s
}

// Load reads the file at a real path. Given the file's first KiB, limit returns the most bytes that
// such a file may have. A missing file is no error.
func Load(real string, limit func(head []byte) int64) (Snapshot, error) {
	return LoadWhile(real, limit, func([]byte) {})
}

// LoadWhile is Load that hands the bytes to use, as the work of [Snapshot.WithWhile].
func LoadWhile(real string, limit func(head []byte) int64, use func(data []byte)) (Snapshot, error) {
	f, info, err := openWhole(real)
	if errors.Is(err, fs.ErrNotExist) {
		return Snapshot{Path: real}, nil
	}
	if err != nil {
		return Snapshot{}, err
	}
	data, err := readAll(f, info.Size(), limit)
	s := Snapshot{Path: real, Mode: info.Mode(), Names: linkCount(f, info)}
	closeLocked(f) // writers need not wait for use
	if err != nil {
		return Snapshot{}, err
	}
	return s.WithWhile(data, func() { use(data) }), nil
}

// LargeFileBytes is the size from which a file is hashed on another processor.
const LargeFileBytes = 1 << 20

// View lends the file at a real path to look, which reads what parts it wants. As
// with [Load], none of our writes is changing the file or has left it torn.
func View(real string, look func(file *io.SectionReader)) error {
	f, info, err := openWhole(real)
	if err != nil {
		return err
	}
	defer closeLocked(f)
	look(io.NewSectionReader(f, 0, info.Size()))
	return nil
}

// openWhole opens a file that none of our writes is changing or has left torn, and keeps writers
// out until it is closed.
func openWhole(real string) (*os.File, fs.FileInfo, error) {
	f, info, err := openRegular(real, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		if err := checkAbsent(real); err != nil {
			return nil, nil, err
		}
		f, info, err = openRegular(real, os.O_RDONLY) // it may have been away for a moment
	}
	if err != nil {
		return nil, nil, err
	}
	err = awaitWriter(f, info)
	if err == nil {
		err = checkRecovery(f)
	}
	if err == nil {
		info, err = f.Stat()
	}
	if err != nil {
		closeLocked(f)
		return nil, nil, err
	}
	return f, info, nil
}

// awaitWriter takes the readers' lock on f. Another program's lock is no reason to refuse a read.
func awaitWriter(f *os.File, info fs.FileInfo) error {
	start := time.Now()
	err := poll(context.Background(), writeTimeout, func() (bool, error) {
		if tryLock(f, shared) {
			return true, nil
		}
		return time.Since(start) > shortTimeout && linkCount(f, info) == 1 && !hasWorkingFiles(f), nil
	})
	if err != nil {
		return lockTimedOut(f.Name())
	}
	return nil
}

// openRegular opens a regular file without following a link or blocking.
func openRegular(real string, flag int) (*os.File, fs.FileInfo, error) {
	if err := checkStillReal(real); err != nil {
		return nil, nil, err
	}
	// Merely opening a device or FIFO has effects, so look first.
	if info, err := os.Lstat(real); err == nil {
		if err := checkRegular(real, info); err != nil {
			return nil, nil, err
		}
	}
	f, err := openFile(real, flag)
	switch {
	case isMissing(err):
		return nil, nil, fmt.Errorf("%s: %w", real, fs.ErrNotExist)
	case err != nil && flag == os.O_RDONLY:
		return nil, nil, unreadable(real, err)
	case err != nil:
		return nil, nil, unwritable(real, err)
	}
	info, err := f.Stat()
	if err != nil {
		err = unreadable(real, err)
	} else {
		err = cmp.Or(checkRegular(real, info), checkStillReal(real))
	}
	if err != nil {
		f.Close()
		return nil, nil, err
	}
	return f, info, nil
}

func checkRegular(path string, info fs.FileInfo) error {
	var kind string
	switch mode := info.Mode(); {
	case mode.IsDir():
		return fmt.Errorf("%s %w. Give the path of a file; Glob lists them.", path, ErrDirectory)
	case isLinkMode(info):
		return changed(path, "it is now a link")
	case mode&fs.ModeNamedPipe != 0:
		kind = "a named pipe (FIFO)"
	case mode&fs.ModeSocket != 0:
		kind = "a socket"
	case mode&fs.ModeDevice != 0:
		kind = "a device"
	default:
		return nil
	}
	return fmt.Errorf("%s is %s, not a regular file, and reading or writing it could block for ever. Give the path of a regular file.",
		path, kind)
}

// readAll allocates once, unless the file grows meanwhile.
func readAll(f *os.File, size int64, limit func(head []byte) int64) ([]byte, error) {
	data := make([]byte, headBytes)
	n, err := io.ReadFull(f, data)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	data = data[:n]
	most := limit(data)
	if err == nil && size <= most {
		// Unlike make, slices.Grow clears even fresh memory, and holds the garbage collector up meanwhile.
		data = append(make([]byte, 0, size+1), data...)
	}
	for err == nil && max(size, int64(len(data))) <= most {
		data = slices.Grow(data, 1)
		n, err = f.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, unreadable(f.Name(), err)
	}
	size = max(size, int64(len(data)))
	if size > most {
		return nil, &TooLargeError{Path: f.Name(), Size: size, Limit: most}
	}
	return slices.Clip(data), nil
}
