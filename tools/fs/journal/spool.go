package journal

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A place is where an open record lies. When one fails, the record moves to the next, so that a
// full or missing history never stops a change.
type place int

const (
	inHistory place = iota
	inSpare         // good for recovery, but not kept
	inMemory        // good for taking back a failed commit, but not a killed one
)

// A spool is a record that is being written.
type spool struct {
	journal *Journal
	place   place
	file    *disk.Claimed // nil in memory
	memory  bytes.Buffer
	size    int64 // without the marks
	marks   int
	buffer  *bufio.Writer
	failure error // why it left the history
}

func (j *Journal) newSpool(ctx context.Context) *spool {
	s := &spool{journal: j, place: inHistory - 1, buffer: bufio.NewWriterSize(nil, 32<<10)}
	if j.dir == "" {
		s.place = inHistory
	}
	_ = s.moveOn(ctx) // there is nothing to copy yet
	return s
}

func (s *spool) source() io.ReaderAt {
	if s.file == nil {
		return bytes.NewReader(s.memory.Bytes())
	}
	return s.file
}

// moveOn copies the record to the next place that takes it. It fails only if the record cannot be read.
func (s *spool) moveOn(ctx context.Context) (err error) {
	var next *disk.Claimed
	for s.place++; s.place < inMemory; s.place++ {
		next, err = s.copyToFile(ctx)
		if err == nil {
			break
		}
		s.fail(err)
	}
	if next == nil {
		_, err = s.memory.ReadFrom(io.NewSectionReader(s.source(), 0, s.size))
	}
	s.discard(ctx)
	s.file = next
	return err
}

func (s *spool) fail(err error) {
	if s.failure == nil && s.journal.dir != "" {
		s.failure = err
	}
}

func (s *spool) copyToFile(ctx context.Context) (file *disk.Claimed, err error) {
	dir := s.journal.dir
	if s.place == inSpare {
		if dir, err = s.journal.newSpare(); err != nil {
			return nil, err
		}
	}
	err = disk.Step(ctx, "create record", func() (err error) {
		file, err = disk.ClaimNew(filepath.Join(dir, openDir, s.journal.NewID()+stagedSuffix))
		if err == nil {
			_, err = io.Copy(file, io.NewSectionReader(s.source(), 0, s.size))
		}
		return err
	})
	if err != nil && file != nil {
		discard(ctx, file)
		file = nil
	}
	return file, err
}

// try runs a step on the record's file, in one place after another until it succeeds.
func (s *spool) try(ctx context.Context, step func() error) error {
	for s.file != nil {
		err := step()
		if err == nil {
			return nil
		}
		s.fail(err)
		if err := s.moveOn(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *spool) append(ctx context.Context, content func(io.Writer)) error {
	var added int64
	err := s.try(ctx, func() error {
		return disk.Step(ctx, "write record", func() error {
			end := io.NewOffsetWriter(s.file, s.size)
			s.buffer.Reset(end)
			content(s.buffer)
			err := s.buffer.Flush()
			added, _ = end.Seek(0, io.SeekCurrent)
			return err
		})
	})
	if s.file == nil {
		content(&s.memory)
		added = int64(s.memory.Len()) - s.size
	}
	s.size += added
	return err
}

// markWriting is the point from which recovery looks at the user's files.
func (s *spool) markWriting(ctx context.Context, files int) error {
	durably := files > 1
	return s.try(ctx, func() error {
		if durably {
			if err := disk.Step(ctx, "sync record", s.file.Sync); err != nil {
				return err
			}
			s.addMarks(files)
		}
		// A new ID, so that the history is in the order in which files were written.
		path := filepath.Join(filepath.Dir(s.file.Path), s.journal.NewID()+writingSuffix)
		return disk.Step(ctx, "rename record", func() error { return s.file.Rename(path, durably) })
	})
}

func (s *spool) discard(ctx context.Context) {
	if s.file != nil {
		discard(ctx, s.file)
		s.file = nil
	}
}

// discard deletes an open record. If that fails, recovery finds nothing to do and tries again.
func discard(ctx context.Context, file *disk.Claimed) {
	_ = disk.Step(ctx, "remove record", func() error { return os.Remove(file.Path) })
	file.Release()
}
