package disk

import (
	"io/fs"
	"os"
	"path/filepath"
)

// A commit is one call of Replace.
type commit struct {
	old  Snapshot
	data []byte
	// fault lets a test fail any step. It is nil otherwise.
	fault func(step string) error
}

// do runs one I/O step.
func (c *commit) do(step string, action func() error) error {
	if c.fault != nil {
		if err := c.fault(step); err != nil {
			return err
		}
	}
	return action()
}

// writeFile creates and syncs a working file, or leaves none. If given, finish runs before the sync.
func (c *commit) writeFile(path string, data []byte, perm fs.FileMode, finish func(*os.File) error) error {
	var f *os.File
	err := c.do("create", func() (err error) {
		f, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
		return err
	})
	if err != nil {
		return err
	}
	defer f.Close()
	err = c.writeAt(f, data, 0)
	if err == nil && finish != nil {
		err = finish(f)
	}
	if err == nil {
		err = c.do("sync", f.Sync)
	}
	if err == nil {
		err = c.do("close", f.Close)
	}
	if err != nil {
		f.Close() // Windows does not remove an open file
		c.remove(path)
	}
	return err
}

// writeAt writes a piece at a time, so that a test's fault can fall inside the content.
func (c *commit) writeAt(f *os.File, data []byte, offset int) error {
	const pieceBytes = 128 << 10
	for len(data) > 0 {
		piece := data[:min(len(data), pieceBytes)]
		err := c.do("write", func() error {
			_, err := f.WriteAt(piece, int64(offset))
			return err
		})
		if err != nil {
			return err
		}
		data, offset = data[len(piece):], offset+len(piece)
	}
	return nil
}

func (c *commit) removeLeftovers() {
	for _, suffix := range []string{tempSuffix, asideSuffix} {
		if path := sibling(c.old.Path, suffix); exists(path) {
			c.remove(path)
		}
	}
}

// remove cannot change the outcome of a write. What it fails to remove, the next write does.
func (c *commit) remove(path string) {
	_ = c.do("remove", func() error { return removeFile(path) })
}

// syncDirectory makes the name at path durable where the file system can. A failure is not
// reported: the change has happened, and an error would tell the caller that it has not.
func (c *commit) syncDirectory(path string) {
	_ = c.do("sync directory", func() error { return syncDirectory(filepath.Dir(path)) })
}
