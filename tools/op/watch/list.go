package watch

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
)

// maxWatchedBytes leaves out the logs and dumps that would take a look's whole time.
const maxWatchedBytes = 16 << 20

// A changedFile is a file that differs from its record, or has none, or is gone.
type changedFile struct {
	rel      string
	identity uint64 // 0 if the file is gone, or too large
	before   record // empty if the file is new
}

// unread returns the record that puts off reading the file.
func (c changedFile) unread() record {
	if c.identity == 0 {
		return record{rel: c.rel, flags: gone}
	}
	r := c.before
	r.rel, r.identity, r.flags = c.rel, c.identity, r.flags&^unsettled|unread
	return r
}

func (w Watch) path(rel string) string { return filepath.Join(w.Root.Real, filepath.FromSlash(rel)) }

// scan covers the files that check would read. One that a link leads to comes under its own path.
func (w Watch) scan(options walk.Options) *project.Scan {
	options.NoLinks = true
	return w.Store.NewScan(project.ScanOptions{Options: options}, w.Root)
}

// list yields a record with only the path and identity of each file.
func (w Watch) list(ctx context.Context, m *memory) iter.Seq[record] {
	scan := w.scan(walk.Options{Tracked: func(string) []string { return m.TrackedThoughIgnored }})
	newWorker := func(context.Context) func(walk.Entry) record {
		var stamper walk.Stamper
		return func(e walk.Entry) record {
			if e.Ignored || e.Err != nil {
				return record{}
			}
			stamp, err := stamper.Stamp(e.Real)
			if err != nil || stamp.Size > maxWatchedBytes {
				return record{}
			}
			return record{rel: e.Rel, identity: stamp.Sum()}
		}
	}
	return func(yield func(record) bool) {
		for r := range walk.Each(ctx, scan.Entries(ctx), newWorker) {
			if r.rel != "" && !yield(r) {
				return
			}
		}
	}
}

// changes goes through the tree and the memory side by side. also may pick further records.
// If ctx is cancelled the rest seem to be gone, so check that afterwards.
func (w Watch) changes(ctx context.Context, m *memory, also func(record) bool) iter.Seq[changedFile] {
	return func(yield func(changedFile) bool) {
		for old, now := range m.beside(w.list(ctx, m)) {
			differs := old.identity != now.identity || old.has(unsettled) || also != nil && also(old)
			if differs && !yield(changedFile{cmp.Or(now.rel, old.rel), now.identity, old}) {
				return
			}
		}
	}
}

// trackedThoughIgnored lists the files that only git can name, so that a look need not run it.
func (w Watch) trackedThoughIgnored(ctx context.Context) (rels []string) {
	for e := range w.scan(walk.Options{}).Entries(ctx) {
		if e.ThoughIgnored && e.Err == nil {
			rels = append(rels, e.Rel)
		}
	}
	return rels
}

// unreadAfter returns the next batch of files that have never been read.
func (m *memory) unreadAfter(rel string) (batch []changedFile) {
	for r := range m.records() {
		if r.has(unread) && r.rel > rel && len(batch) < batchFiles {
			batch = append(batch, changedFile{r.rel, r.identity, r})
		}
	}
	return batch
}
