package watch

import (
	"context"
	"iter"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
)

// maxWatchedBytes leaves out the logs and dumps that would take a look's whole time.
const maxWatchedBytes = 16 << 20

// A changedFile is a file that differs from its record, or has none, or is gone.
type changedFile struct {
	rel    string
	entry  walk.Entry // empty if the file is gone, or too large
	stamp  walk.Stamp
	before record // empty if the file is new
}

func (c changedFile) isGone() bool { return c.entry.Real == "" }

// unread returns the record that puts off reading the file.
func (c changedFile) unread() record {
	if c.isGone() {
		return record{rel: c.rel, flags: gone}
	}
	r := c.before
	r.rel, r.identity, r.flags = c.rel, c.stamp.Sum(), r.flags&^unsettled|unread
	return r
}

func (w Watch) path(rel string) string { return filepath.Join(w.Root.Real, filepath.FromSlash(rel)) }

// changes goes through the tree and the memory side by side. also may pick further records. It ends early if ctx is cancelled.
func (w Watch) changes(ctx context.Context, m *memory, also func(record) bool) iter.Seq[changedFile] {
	newWorker := func(context.Context) func(walk.Entry) changedFile {
		var stamper walk.Stamper
		return func(e walk.Entry) changedFile {
			stamp, err := stamper.Stamp(e.Real)
			if err != nil || stamp.Size > maxWatchedBytes {
				return changedFile{}
			}
			return changedFile{rel: e.Rel, entry: e, stamp: stamp}
		}
	}
	return func(yield func(changedFile) bool) {
		next, stop := iter.Pull(m.records())
		defer stop()
		old, more := next()
		for c := range walk.Each(ctx, w.files(ctx, m.TrackedThoughIgnored), newWorker) {
			for ; more && old.rel <= c.rel; old, more = next() {
				if old.rel == c.rel {
					c.before = old
				} else if !yield(changedFile{rel: old.rel, before: old}) {
					return
				}
			}
			differs := c.before.identity != c.stamp.Sum() || c.before.has(unsettled) || also != nil && also(c.before)
			if c.rel != "" && differs && !yield(c) {
				return
			}
		}
		for more && ctx.Err() == nil && yield(changedFile{rel: old.rel, before: old}) {
			old, more = next()
		}
	}
}

// files yields the files that check would read, in order. One that a link leads to comes under its own path.
func (w Watch) files(ctx context.Context, extra []string) iter.Seq[walk.Entry] {
	return func(yield func(walk.Entry) bool) {
		yieldExtra := func(upTo func(rel string) bool) bool {
			for ; len(extra) > 0 && upTo(extra[0]); extra = extra[1:] {
				path, err := w.Store.Policy.Locate(ctx, w.path(extra[0]), access.Reading)
				if err == nil && !path.IsDir && path.Real == w.path(extra[0]) && !yield(w.entry(extra[0], walk.Entry{})) {
					return false
				}
			}
			return true
		}
		for e := range walk.Tree(ctx, w.Store.Policy, w.Root, walk.Options{}) {
			if e.Ignored || e.Err != nil || e.Path != e.Real {
				continue
			}
			if !yieldExtra(func(rel string) bool { return rel < e.Rel }) || !yield(e) {
				return
			}
			if len(extra) > 0 && extra[0] == e.Rel { // it is no longer ignored
				extra = extra[1:]
			}
		}
		yieldExtra(func(string) bool { return true })
	}
}

// entry is what a walk would give for a file. It takes the rules of a neighbour in the same folder.
func (w Watch) entry(rel string, neighbour walk.Entry) walk.Entry {
	path, scope := w.path(rel), neighbour.Scope
	if filepath.Dir(path) != filepath.Dir(neighbour.Real) {
		scope = w.Store.Policy.Scope(filepath.Dir(path))
	}
	return walk.Entry{Path: path, Real: path, Rel: rel, Scope: scope}
}

// trackedThoughIgnored lists the files that only git can name, so that a look need not run it.
func (w Watch) trackedThoughIgnored(ctx context.Context) (rels []string) {
	for f := range w.Store.NewScan(project.ScanOptions{Options: walk.Options{NoLinks: true}}, w.Root).Files(ctx) {
		if f.Entry.ThoughIgnored && f.Entry.Err == nil {
			rels = append(rels, f.Entry.Rel)
		}
	}
	return rels
}

// unreadAfter returns the next batch of files that have never been read. Their entries are made when they are.
func (w Watch) unreadAfter(m *memory, rel string) (batch []changedFile) {
	for r := range m.records() {
		if r.has(unread) && r.rel > rel && len(batch) < batchFiles {
			batch = append(batch, changedFile{rel: r.rel, before: r})
		}
	}
	return batch
}
