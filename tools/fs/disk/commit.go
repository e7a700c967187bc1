package disk

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// A commit runs the I/O steps of one change to a file. Steps that need no content use an empty one.
type commit struct {
	old  Snapshot
	data []byte
	// fault lets a test fail any step. It is nil otherwise.
	fault func(step string) error
	batch *Batch // if set, it syncs the directories later
}

type faultKey struct{}

// WithFaults is for tests. Under the context that it returns, fault is asked before each I/O step
// of a write, and an error from it takes the step's place.
func WithFaults(ctx context.Context, fault func(step string) error) context.Context {
	return context.WithValue(ctx, faultKey{}, fault)
}

type announceKey struct{}

// Announcing returns a context under which a write calls announce as its last step before it changes
// the file. An error stops the write.
func Announcing(ctx context.Context, announce func() error) context.Context {
	return context.WithValue(ctx, announceKey{}, announce)
}

// proceed is asked at the point of no return.
func (c *commit) proceed(ctx context.Context) error {
	if announce, ok := ctx.Value(announceKey{}).(func() error); ok {
		if err := announce(); err != nil {
			return unwritable(c.old.Path, err)
		}
	}
	return ctx.Err()
}

// Step runs one I/O step of another package, so that [WithFaults] reaches it too.
func Step(ctx context.Context, step string, action func() error) error {
	return newCommit(ctx, Snapshot{}, nil, nil).do(step, action)
}

func newCommit(ctx context.Context, old Snapshot, data []byte, batch *Batch) *commit {
	fault, _ := ctx.Value(faultKey{}).(func(string) error)
	return &commit{old: old, data: data, fault: fault, batch: batch}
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

// writeFile creates and syncs a working file, or leaves none. If given, beforeSync runs once it is written.
func (c *commit) writeFile(path string, data []byte, perm fs.FileMode, beforeSync func(*os.File) error) error {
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
	if err == nil && beforeSync != nil {
		err = beforeSync(f)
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

// finish is the last step of a change to the name at path.
func (c *commit) finish(path string) {
	if c.batch == nil {
		c.syncDirectory(path)
	} else {
		c.batch.changed.Store(filepath.Dir(path), path)
	}
}
