package journal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A Side is a file's version before a change, or after it.
type Side int

// The sides.
const (
	Before Side = iota
	After
)

func (s Side) other() Side { return After - s }

// A Delta is one file's part in a change.
type Delta struct {
	Path        string // real
	Directories int    // how many of its parents exist only on the side where it does
	versions    [2]fingerprint
	mode        fs.FileMode // if it exists on one side only, its permissions there; 0 for the usual
	hunks       frame
	index       int // in its record
}

type fingerprint struct {
	exists bool
	size   int64
	hash   [sha256.Size]byte
}

func fingerprintOf(s disk.Snapshot) fingerprint {
	if !s.Exists {
		return fingerprint{}
	}
	return fingerprint{true, int64(len(s.Bytes)), s.Hash}
}

// changedError means that the file is not on the side of the change where it has to be.
func (f Delta) changedError() error {
	return fmt.Errorf("%s %w during this call. Look at it again, then retry.", f.Path, disk.ErrChanged)
}

// Exists reports whether there is a file on one side of the change.
func (f Delta) Exists(side Side) bool { return f.versions[side].exists }

// Load returns the file as it is now, or [disk.ErrChanged] if it is on neither side of the change.
func (f Delta) Load() (disk.Snapshot, Side, error) {
	now, err := disk.Load(f.Path, func([]byte) int64 { return f.largestSize() })
	_, tooLarge := errors.AsType[*disk.TooLargeError](err)
	if err != nil && !tooLarge && !errors.Is(err, disk.ErrChanged) && !errors.Is(err, disk.ErrDirectory) {
		return now, Before, err
	}
	for side, v := range f.versions {
		if err == nil && v == fingerprintOf(now) {
			return now, Side(side), nil
		}
	}
	return now, Before, f.changedError()
}

// checkUnwritten spares the other files from being written and restored. As each write has checks
// of its own, a plain look will do while it finds nothing wrong.
func (f Delta) checkUnwritten() error {
	if before := f.versions[Before]; before.exists && disk.HasHash(f.Path, before.size, before.hash) {
		return nil
	}
	_, at, err := f.Load()
	if err == nil && at != Before {
		return f.changedError()
	}
	return err
}

func (f Delta) largestSize() int64 { return max(f.versions[Before].size, f.versions[After].size) }

// Version works out one side of the change from the other. It writes nothing.
func (f Delta) Version(side Side, from disk.Snapshot) (disk.Snapshot, error) {
	if fingerprintOf(from) != f.versions[side.other()] {
		return disk.Snapshot{}, f.changedError()
	}
	if !f.Exists(side) {
		return disk.Snapshot{Path: f.Path}, nil
	}
	hunks := f.hunks.decode()
	data, fits := patch(from.Bytes, hunks.rest, side)
	if hunks.failed || !fits || sha256.Sum256(data) != f.versions[side].hash {
		return disk.Snapshot{}, fmt.Errorf("The record of the change to %s %w.", f.Path, ErrDamaged)
	}
	return disk.Snapshot{Path: f.Path, Exists: true, Bytes: data, Hash: f.versions[side].hash, Mode: f.mode}, nil
}

// otherVersion returns the side of the change that data is not.
func (f Delta) otherVersion(data []byte) ([]byte, bool) {
	from := disk.Snapshot{}.With(data)
	for _, side := range []Side{Before, After} {
		if other, err := f.Version(side, from); err == nil {
			return other.Bytes, true
		}
	}
	return nil, false
}

// moveTo puts the file on one side of the change. It may be there already, through a hard link.
func (f Delta) moveTo(ctx context.Context, batch *disk.Batch, side Side) error {
	unlock, err := disk.Lock(ctx, f.Path)
	if err != nil {
		return err
	}
	defer unlock()
	now, at, err := f.Load()
	if torn, ok := errors.AsType[*disk.TornError](err); ok && side == Before {
		disk.Restore(ctx, torn, f.otherVersion)
		now, at, err = f.Load()
	}
	if err != nil || at == side {
		return err
	}
	next, err := f.Version(side, now)
	if err != nil {
		return err
	}
	err = write(ctx, batch, now, next)
	if errors.Is(err, disk.ErrChanged) && now.Names > 1 {
		if _, at, again := f.Load(); again == nil && at == side {
			return nil
		}
	}
	return err
}

func write(ctx context.Context, batch *disk.Batch, now, next disk.Snapshot) error {
	if !next.Exists {
		return batch.Remove(ctx, now)
	}
	if !now.Exists {
		now.Mode = next.Mode
	}
	return batch.Replace(ctx, now, next.Bytes)
}

// removeDirectories deletes the empty directories of the files that do not exist on one side.
// One file's directory may hold another's, so this is a pass of its own, from the innermost out.
func (r record) removeDirectories(ctx context.Context, side Side) {
	childOf := map[string]string{}
	for f, err := range r.Files() {
		if err != nil || f.Exists(side) {
			continue
		}
		for path, n := f.Path, f.Directories; n > 0 && filepath.Dir(path) != path; path, n = filepath.Dir(path), n-1 {
			childOf[filepath.Dir(path)] = path
		}
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(childOf))) {
		disk.RemoveEmptyParents(ctx, childOf[dir], 1)
	}
}
