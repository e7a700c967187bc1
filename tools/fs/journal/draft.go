package journal

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A Draft is a change that is being collected. Nothing happens to a user's file before [Draft.Commit].
type Draft struct {
	// Progress, if set, hears how many files have been written.
	Progress func(files int)

	journal *Journal
	header  Header
	files   int
	only    *Transition // the one file so far, which is committed straight from memory
	spool   *spool
	notKept error
}

// A Transition is a file as it was loaded, and as it is to be.
type Transition struct {
	Before, After disk.Snapshot
	// Directories is how many parents to remove with the file, if they are then empty.
	Directories int
}

// IsEmpty reports whether the file stays as it is.
func (c Transition) IsEmpty() bool { return fingerprintOf(c.Before) == fingerprintOf(c.After) }

// Begin starts a change, which the caller has to close.
func (j *Journal) Begin(header Header) *Draft {
	header.Time = time.Now()
	return &Draft{journal: j, header: header, Progress: func(int) {}}
}

// Add puts a file in the change, unless it stays the same. From the second on, files wait on disk.
func (d *Draft) Add(ctx context.Context, c Transition) error {
	if c.IsEmpty() {
		return nil
	}
	if !c.Before.Exists {
		c.Directories = len(disk.MissingDirectories(c.Before.Path))
	}
	d.files++
	if d.files == 1 {
		d.only = &c
		return nil
	}
	if first := d.only; first != nil {
		d.only, d.header.several = nil, true
		if err := d.store(ctx, *first); err != nil {
			return err
		}
	}
	return d.store(ctx, c)
}

func (d *Draft) store(ctx context.Context, c Transition) error {
	if d.spool == nil {
		d.spool = d.journal.newSpool(ctx)
		if err := d.spool.append(ctx, d.header.writeTo); err != nil {
			return err
		}
	}
	f := Delta{Path: c.Before.Path, Directories: c.Directories, versions: [2]fingerprint{fingerprintOf(c.Before), fingerprintOf(c.After)}}
	if !c.Before.Exists {
		f.mode = c.After.Mode.Perm()
	} else if !c.After.Exists {
		f.mode = c.Before.Mode.Perm()
	}
	hunks := compare(c.Before.Bytes, c.After.Bytes)
	return d.spool.append(ctx, func(w io.Writer) { f.writeTo(w, hunks) })
}

// Project returns the project that the change is made in.
func (d *Draft) Project() string { return d.header.Project }

// IsUndo reports whether the change takes others back.
func (d *Draft) IsUndo() bool { return len(d.header.Undoes) > 0 }

// Only returns the path of the change's file if it has just one. The caller of [Draft.Commit] then
// holds its [disk.Lock]. With several files it holds none, as they are locked one at a time.
func (d *Draft) Only() (real string, ok bool) {
	if d.only == nil {
		return "", false
	}
	return d.only.Before.Path, true
}

// Commit changes every file or none. After a failure that came once writing had begun, and with
// several files, the error is a [*FailedError].
func (d *Draft) Commit(ctx context.Context) error {
	switch {
	case d.files == 0:
		d.finish(ctx)
		return nil
	case d.only != nil:
		return d.commitOne(ctx, *d.only)
	}
	return d.commitSeveral(ctx)
}

// commitOne syncs no record: one file is replaced whole or not at all without it.
func (d *Draft) commitOne(ctx context.Context, c Transition) error {
	if d.journal.dir != "" {
		err := d.store(ctx, c)
		if err == nil {
			err = d.spool.append(ctx, writeEnd)
		}
		if err != nil || d.spool.markWriting(ctx, 1) != nil {
			d.spool.discard(ctx)
		}
	}
	var batch disk.Batch
	if err := write(ctx, &batch, c.Before, c.After); err != nil {
		return err
	}
	batch.Flush(ctx)
	if !c.After.Exists {
		disk.RemoveEmptyParents(ctx, c.Before.Path, c.Directories)
	}
	d.finish(ctx)
	return nil
}

func (d *Draft) commitSeveral(ctx context.Context) error {
	unlock, err := d.header.lockProject(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := d.spool.append(ctx, writeEnd); err != nil {
		return err
	}
	r, err := d.record()
	if err == nil {
		_, err = r.each(ctx, Delta.checkUnwritten, func(int) {})
	}
	if err == nil {
		err = d.spool.markWriting(ctx, d.files)
	}
	if err == nil {
		r, err = d.record() // which may have moved
	}
	if err != nil {
		return err
	}
	var batch disk.Batch
	tried, err := r.each(ctx, func(f Delta) error { return d.writeFile(ctx, &batch, f) }, func(files int) {
		if files > serialFiles && files < d.files {
			d.spool.syncMarks()
		}
		batch.Flush(ctx)
		d.Progress(files)
	})
	if err != nil {
		return d.takeBack(context.WithoutCancel(ctx), r, tried, err)
	}
	r.removeDirectories(ctx, After)
	d.finish(ctx)
	return nil
}

func (d *Draft) writeFile(ctx context.Context, batch *disk.Batch, f Delta) error {
	marked := false
	mark := func() error {
		marked = true
		return d.spool.markWritten(f)
	}
	if err := f.moveTo(disk.Announcing(ctx, mark), batch, After); err != nil || marked {
		return err
	}
	return mark() // it has changed through another hard link
}

// lockProject makes changes to several files take turns, so that none takes back what another wrote.
func (h Header) lockProject(ctx context.Context) (unlock func(), err error) {
	return disk.Lock(ctx, filepath.Join(h.Project, "*"))
}

func (d *Draft) record() (record, error) {
	r, err := readRecord(d.spool.source(), d.spool.size)
	if err != nil {
		return r, fmt.Errorf("The record of this change %w. Nothing was written. Ask the user to check the disk.", err)
	}
	return r, nil
}

// FailedError is a commit of several files that stopped half way, and was taken back.
type FailedError struct {
	Cause error
	Rollback
}

func (e *FailedError) Error() string { return e.Cause.Error() }
func (e *FailedError) Unwrap() error { return e.Cause }

func (d *Draft) takeBack(ctx context.Context, r record, tried int, cause error) error {
	failure := &FailedError{cause, r.rollBack(ctx, tried, func(Delta) bool { return true })}
	if file := d.spool.file; failure.Stuck != nil && file != nil {
		failure.Record, d.spool.file = file.Path, nil // for recovery to try again
		file.Release()
	}
	return failure
}

func (d *Draft) finish(ctx context.Context) {
	s := cmp.Or(d.spool, &spool{})
	d.notKept, s.file = d.journal.finish(ctx, d.header, s.file, s.place == inHistory), nil
	if d.notKept == nil && !d.IsUndo() {
		d.notKept = s.failure
	}
}

// NotKept says why the history does not show a committed change, although one is kept.
func (d *Draft) NotKept() error { return d.notKept }

// Close drops what was not committed.
func (d *Draft) Close(ctx context.Context) {
	if d.spool != nil {
		d.spool.discard(ctx)
	}
}
