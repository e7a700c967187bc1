package journal

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A Rollback says what could not be taken back of a change. The zero value means that all was.
type Rollback struct {
	// Changed has the first of the files that someone else has changed, and that were left alone.
	Changed      []string
	ChangedCount int
	Damaged      bool   // the record is, so that some files may have kept the change
	Stuck        error  // why a file could not be restored
	StuckPath    string // that file
	Record       string // if set, the record that stays for another try
}

const mostListed = 10

// rollBack restores those of the record's first files that were written and still have the change.
func (r record) rollBack(ctx context.Context, files int, written func(Delta) bool) (result Rollback) {
	var batch disk.Batch
	for f, err := range r.Files() {
		files--
		if files < 0 {
			break
		}
		if err == nil && written(f) {
			err = f.moveTo(ctx, &batch, Before)
		} else if err == nil && f.checkUnwritten() != nil {
			err = f.changedError()
		}
		switch {
		case err == nil:
		case errors.Is(err, ErrDamaged):
			result.Damaged = true
		case errors.Is(err, disk.ErrChanged):
			result.ChangedCount++
			if result.ChangedCount <= mostListed {
				result.Changed = append(result.Changed, f.Path)
			}
		case result.Stuck == nil:
			result.Stuck, result.StuckPath = err, f.Path
		}
	}
	batch.Flush(ctx)
	r.removeDirectories(ctx, Before)
	return result
}

// A Recovery is what became of a change whose writer died.
type Recovery struct {
	Header
	Finished bool // every file had been written, so the change stands
	Rollback
}

// Recover ends every change whose writer died, and waits for those to several files of a project
// that are still being written. It returns the recoveries that concern that project, apart from
// those of a single file, which was never half changed. One that stays stuck is returned once.
func (j *Journal) Recover(ctx context.Context, project string) (recoveries []Recovery) {
	for _, path := range j.openRecords() {
		switch filepath.Ext(path) {
		case stagedSuffix:
			discardAbandoned(ctx, path)
		case writingSuffix, untoldSuffix:
			if recovery, ok := j.recoverRecord(ctx, path, project); ok {
				recoveries = append(recoveries, recovery)
			}
		}
	}
	return recoveries
}

// IsIdle reports, at the cost of reading a few empty directories, that there is nothing to recover.
func (j *Journal) IsIdle() bool { return len(j.openRecords()) == 0 }

// HasOpenRecords is a quicker test than [Journal.IsIdle]. It does not see the records that
// went to a spare directory because the history could not take them.
func (j *Journal) HasOpenRecords() bool {
	if j.dir == "" {
		return !j.IsIdle()
	}
	entries, _ := os.ReadDir(filepath.Join(j.dir, openDir))
	return len(entries) > 0
}

func (j *Journal) openRecords() (paths []string) {
	dirs := j.existingSpares()
	if j.dir != "" {
		dirs = append(dirs, j.dir)
	}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, openDir))
		for _, entry := range entries {
			paths = append(paths, filepath.Join(dir, openDir, entry.Name()))
		}
	}
	return paths
}

// Stuck returns a change to a project that [Journal.Recover] had to leave half made.
func (j *Journal) Stuck(project string) (Recovery, bool) {
	for _, stored := range j.leftOpen.Range {
		if r := stored.(Recovery); r.Stuck != nil && r.Concerns(project) {
			if _, err := os.Stat(r.Record); err == nil {
				return r, true
			}
		}
	}
	return Recovery{}, false
}

func discardAbandoned(ctx context.Context, path string) {
	// A record that was created this instant is not yet claimed.
	if info, err := os.Stat(path); err != nil || info.Size() == 0 && time.Since(info.ModTime()) < time.Minute {
		return
	}
	if file, err := disk.Claim(path); err == nil {
		discard(ctx, file)
	}
}

// Concerns reports whether a change was made in a project, in a part of it or above it.
func (h Header) Concerns(project string) bool {
	return disk.Within(project, h.Project) || disk.Within(h.Project, project)
}

func (j *Journal) recoverRecord(ctx context.Context, path, project string) (_ Recovery, tell bool) {
	entry, err := openEntry(path)
	if err == nil {
		defer entry.Close()
	} else if !errors.Is(err, ErrDamaged) {
		return Recovery{}, false // finished meanwhile, or for another version to end
	}
	isAway := err == nil && entry.several && !entry.follow(project)
	ours := err != nil || entry.several && entry.concerns(project)
	_, triedBefore := j.leftOpen.Load(path)
	isUntold := filepath.Ext(path) == untoldSuffix
	if isAway || !ours && (triedBefore || isUntold) { // it waits for a caller in its own project
		if time.Since(entry.Time) > j.bounds.Age {
			discardAbandoned(ctx, path)
		}
		return Recovery{}, false
	}
	file, claimErr := disk.Claim(path)
	if ours && errors.Is(claimErr, disk.ErrClaimed) {
		file, claimErr = disk.AwaitClaim(ctx, path)
	}
	if claimErr != nil {
		return Recovery{}, false
	}
	ctx = context.WithoutCancel(ctx)
	if err != nil {
		discard(ctx, file)
		return Recovery{Rollback: Rollback{Damaged: true}}, true
	}
	if isUntold {
		defer discard(ctx, file)
		return Recovery{Header: entry.Header, Rollback: entry.rollBack(ctx, math.MaxInt, func(Delta) bool { return false })}, true
	}
	if entry.several {
		if unlock, err := entry.lockProject(ctx); err == nil { // without it, the hashes still protect each file
			defer unlock()
		}
	}
	recovery := Recovery{Header: entry.Header, Finished: entry.inspect(ctx)}
	if recovery.Finished {
		entry.removeDirectories(ctx, After)
		_ = j.finish(ctx, entry.Header, file, filepath.Dir(filepath.Dir(path)) == j.dir)
		return recovery, ours
	}
	if entry.several {
		recovery.Rollback = entry.rollBack(ctx, math.MaxInt, entry.written())
	} else {
		entry.removeDirectories(ctx, Before)
	}
	switch {
	case recovery.Stuck != nil:
		recovery.Record = path
		j.leftOpen.Store(path, recovery)
		file.Release()
		return recovery, ours && !triedBefore
	case entry.several && !ours:
		_ = file.Rename(strings.TrimSuffix(path, writingSuffix)+untoldSuffix, false) // or the next call recovers it again
		file.Release()
	default:
		discard(ctx, file)
	}
	return recovery, ours
}

// concerns is [Header.Concerns], and also true of the project that holds the files of a change made from elsewhere.
func (r record) concerns(project string) bool {
	for f, err := range r.Files() {
		return r.Concerns(project) || err == nil && disk.Within(project, f.Path)
	}
	return r.Concerns(project)
}

// follow reports whether the record's project can be found. If its directory is gone and the caller's
// project has a file that the record wrote, the directory was moved there, and the record follows it.
func (r *record) follow(project string) bool {
	if _, err := os.Stat(r.Project); err == nil {
		return true
	}
	moved, written, tries := *r, r.written(), mostListed
	moved.movedFrom, moved.Project = r.Project, project
	for f, err := range moved.Files() {
		tries--
		if err != nil || tries < 0 {
			break
		}
		if after := f.versions[After]; written(f) && after.exists && disk.HasHash(f.Path, after.size, after.hash) {
			if disk.Within(project, f.Path) {
				*r = moved
			}
			return true
		}
	}
	return false
}

// inspect clears what a killed write left beside the record's files, and reports whether they all have the change.
func (r record) inspect(ctx context.Context) (finished bool) {
	finished = true
	for f, err := range r.Files() {
		if err != nil {
			return false
		}
		unlock, err := disk.Lock(ctx, f.Path)
		_, at, loadErr := f.Load()
		finished = finished && cmp.Or(err, loadErr) == nil && at == After
		if err != nil {
			continue
		}
		if loadErr == nil || errors.Is(loadErr, disk.ErrChanged) {
			disk.RemoveLeftovers(ctx, f.Path)
		}
		unlock()
	}
	return finished
}
