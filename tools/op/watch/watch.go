// Package watch reports the damage that a shell command has done.
package watch

import (
	"context"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/check"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// A Watch finds the damage that a project's files have taken since it last looked. It stamps every
// file, reads only those whose stamp has changed, and reports the findings that they did not have before.
type Watch struct {
	Store   *project.Store
	Root    access.Path
	Session string        // whoever looks; each has a memory of its own
	Limit   time.Duration // for listing the files, and again for reading the changed ones
	// FromGit says that files may have been checked out, so that what the last commit has is old.
	FromGit bool
}

// News is what one look has found.
type News struct {
	Files    []DamagedFile
	Unread   int  // changed files that there was no time for; the next look reads them
	TooLarge bool // the files could not be listed in time. It is said once
}

// A DamagedFile has the new findings of one file.
type DamagedFile struct {
	Findings   []check.Finding
	MaybeOlder bool // nothing is known of the file as it was
}

// retryAfter is how long a tree that was too large is left alone. Its first listing may have met a cold cache.
const retryAfter = 10 * time.Minute

// Begin notes the files as they are, and reports nothing.
func (w Watch) Begin(ctx context.Context) error {
	_, err := w.look(ctx, true)
	return err
}

// Look reports what is new since Begin or the last Look.
func (w Watch) Look(ctx context.Context) (News, error) { return w.look(ctx, false) }

func (w Watch) look(ctx context.Context, begin bool) (news News, err error) {
	path, err := memoryPath(w.Root.Real, w.Session)
	if err != nil {
		return news, err
	}
	if unlock, err := disk.Lock(ctx, path); err == nil { // without it, two looks may report the same
		defer unlock()
	}
	m := loadMemory(path, begin)
	if time.Since(m.GaveUp) < retryAfter && (begin || m.SaidSo) {
		return news, m.saveIfDirty(path)
	}
	var list listing
	if time.Since(m.GaveUp) >= retryAfter {
		list = w.list(ctx, m, begin)
	}
	if ctx.Err() != nil {
		return news, ctx.Err()
	}
	if !list.complete {
		news.TooLarge = !begin && !m.SaidSo
		m.GaveUp, m.SaidSo, m.dirty = time.Now(), !begin, true
		return news, m.saveIfDirty(path)
	}
	if len(list.changed) > 0 || list.vanished != nil {
		news, m.dirty = w.readChanged(ctx, m, list, begin), true
	}
	return news, m.saveIfDirty(path)
}

// A listing is the outcome of the walk.
type listing struct {
	complete     bool
	changed      []stamped
	vanished     []uint64 // keys
	rulesChanged bool
}

type stamped struct {
	walk.Entry
	key   uint64 // 0 for a file that is gone or too large
	stamp walk.Stamp
}

func (w Watch) list(ctx context.Context, m *memory, begin bool) (list listing) {
	ctx, cancel := context.WithTimeout(ctx, w.Limit)
	defer cancel()
	if begin {
		m.TrackedThoughIgnored, m.dirty = w.trackedThoughIgnored(ctx), true
	}
	newWorker := func(context.Context) func(walk.Entry) stamped {
		var stamper walk.Stamper
		return func(e walk.Entry) stamped {
			stamp, err := stamper.Stamp(e.Real)
			if err != nil || stamp.Size > maxWatchedBytes {
				return stamped{}
			}
			return stamped{e, keyOf(e.Real), stamp}
		}
	}
	seen := make([]uint64, 0, len(m.Files))
	for file := range walk.Each(ctx, w.files(ctx, m.TrackedThoughIgnored), newWorker) {
		before, known := m.Files[file.key]
		if known {
			seen = append(seen, file.key)
		}
		if file.key != 0 && (before.Identity != file.stamp.Sum() || before.Unsettled || begin && before.Content == 0) {
			list.changed = append(list.changed, file)
			list.rulesChanged = list.rulesChanged || filepath.Base(file.Real) == rules.FileName && before.Identity != file.stamp.Sum()
		}
	}
	if list.complete = ctx.Err() == nil; len(seen) != len(m.Files) {
		missing := maps.Clone(m.Files)
		for _, key := range seen {
			delete(missing, key)
		}
		list.vanished = slices.Collect(maps.Keys(missing))
	}
	return list
}

// files yields the files that check would read. One that a link leads to comes under its own path.
func (w Watch) files(ctx context.Context, extra []string) iter.Seq[walk.Entry] {
	tops := []access.Path{w.Root}
	for _, real := range extra {
		if top, err := w.Store.Policy.Locate(ctx, real, access.Reading); err == nil && !top.IsDir {
			tops = append(tops, top)
		}
	}
	return func(yield func(walk.Entry) bool) {
		for _, top := range tops {
			for e := range walk.Tree(ctx, w.Store.Policy, top, walk.Options{}) {
				if !e.Ignored && e.Err == nil && e.Path == e.Real && !yield(e) {
					return
				}
			}
		}
	}
}

// trackedThoughIgnored lists the files that only git can name, so that a look need not run it.
func (w Watch) trackedThoughIgnored(ctx context.Context) (paths []string) {
	listed := map[string]bool{}
	for e := range walk.Tree(ctx, w.Store.Policy, w.Root, walk.Options{}) {
		listed[e.Real] = !e.Ignored
	}
	for e := range walk.Tracked(ctx, w.Store.Policy, walk.Options{}, w.Root) {
		if !e.Ignored && e.Err == nil && !listed[e.Real] {
			paths = append(paths, e.Real)
		}
	}
	return paths
}
