package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// An Entry is a stored change, open for reading.
type Entry struct {
	record
	ID   string
	Path string // of its record
	file *os.File
}

// OpenCall returns all changes of the call that made an entry, newest first. The caller closes them.
func (j *Journal) OpenCall(one *Entry) (entries []*Entry, err error) {
	ids := []string{one.ID}
	if one.Call != "" {
		ids = nil
		for entry, err := range j.History() {
			if err == nil && entry.ID < one.Call {
				break
			}
			if err == nil && entry.Call == one.Call {
				ids = append(ids, entry.ID)
			}
		}
	}
	for _, id := range ids {
		entry, err := openEntry(j.donePath(id))
		if err != nil {
			return entries, err
		}
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return nil, fs.ErrNotExist
	}
	return entries, nil
}

func openEntry(path string) (*Entry, error) {
	file, err := disk.Peek(path)
	if err != nil {
		return nil, err
	}
	entry := &Entry{ID: filepath.Base(path), Path: path, file: file}
	info, err := file.Stat()
	if err == nil {
		entry.record, err = readRecord(file, info.Size())
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return entry, nil
}

// Close ends the use of the entry and of its files.
func (e *Entry) Close() { e.file.Close() }

// History yields the finished changes, newest first, and an error for each record that cannot be
// read. An entry is open only until the next one.
func (j *Journal) History() iter.Seq2[*Entry, error] {
	return func(yield func(*Entry, error) bool) {
		records, err := os.ReadDir(j.donePath(""))
		if j.dir == "" || errors.Is(err, fs.ErrNotExist) || err != nil && !yield(nil, err) {
			return
		}
		for _, record := range slices.Backward(records) {
			entry, err := openEntry(j.donePath(record.Name()))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				err = fmt.Errorf("%s: %w", j.donePath(record.Name()), err)
			}
			more := yield(entry, err)
			if entry != nil {
				entry.Close()
			}
			if !more {
				return
			}
		}
	}
}

// finish ends the open record, if there is one, of a change that stands. An undo leaves the
// history together with the changes that it took back.
func (j *Journal) finish(ctx context.Context, h Header, file *disk.Claimed, mayKeep bool) (err error) {
	for _, id := range h.Undoes {
		if j.dir != "" {
			err = errors.Join(err, disk.Step(ctx, "remove record", func() error { return os.RemoveAll(j.donePath(id)) }))
		}
	}
	if file == nil {
		return err
	}
	if len(h.Undoes) > 0 && err != nil {
		file.Release() // for recovery to try again
		return err
	}
	if len(h.Undoes) == 0 && mayKeep {
		err = j.keep(ctx, h, file)
		if err == nil {
			file.Release()
			return nil
		}
	}
	discard(ctx, file)
	return err
}

func (j *Journal) keep(ctx context.Context, h Header, file *disk.Claimed) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > j.bounds.Bytes {
		return fmt.Errorf("the change is larger than the %d MiB that the history may take", j.bounds.Bytes>>20)
	}
	err = disk.Step(ctx, "rename record", func() error {
		if err := os.MkdirAll(j.donePath(""), 0o700); err != nil {
			return err
		}
		return file.Rename(j.donePath(strings.TrimSuffix(filepath.Base(file.Path), writingSuffix)), h.several)
	})
	if err == nil && j.isPruneDue(info.Size()) {
		j.prune()
	}
	return err
}

// isPruneDue is true of a process's first change, and then after each fiftieth of a bound, as
// pruning looks at every record.
func (j *Journal) isPruneDue(added int64) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.untilPrune -= max(added, j.bounds.Bytes/int64(j.bounds.Changes))
	if j.untilPrune > 0 {
		return false
	}
	j.untilPrune = j.bounds.Bytes / 50
	return true
}

func (j *Journal) prune() {
	records, _ := os.ReadDir(j.donePath(""))
	room := j.bounds
	for _, record := range slices.Backward(records) {
		info, err := record.Info()
		if err != nil {
			continue
		}
		room.Bytes, room.Changes = room.Bytes-info.Size(), room.Changes-1
		if room.Bytes < 0 || room.Changes < 0 || time.Since(info.ModTime()) > room.Age {
			_ = os.Remove(j.donePath(record.Name()))
		}
	}
}
