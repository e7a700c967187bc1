// Package watch reports the damage that a shell command has done, and keeps the copies from which it can be repaired.
//
//   - A memory (memory.go) has a record of each file as the conversation last saw it.
//   - list.go stamps the tree, and finds the files that differ from their records.
//   - A reader (read.go) compares each of those with the version of its record, and keep.go brings its copies up to date.
//
// No step holds more than the changed files' records, or more than one file's text for each processor.
package watch

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/cache"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/copies"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/check"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

// A Watch is one conversation's view of one project.
type Watch struct {
	Store        *project.Store
	Root         access.Path
	Conversation cache.Conversation
	Limit        time.Duration // for listing the files, and again for reading the changed ones
}

// A Command is what is known of the command that has run.
type Command int

// The kinds of command.
const (
	Any       Command = iota
	ChecksOut         // some files may come from version control, so the damage that they have there is old
	Restores          // all that it wrote is what version control had put aside
)

// News is what one look has found.
type News struct {
	Files  []DamagedFile
	Notes  []string // each is given once
	Unread int      // changed files that there was no time for; the next look reads them
	// Behind is set if some files have never been read. [Watch.CatchUp] does that.
	Behind bool
}

// A DamagedFile has the new findings of one file.
type DamagedFile struct {
	Findings   []check.Finding
	MaybeOlder bool // nothing is known of the file as it was
}

const (
	// retryAfter is how long a tree that was too large is left alone. Its first listing may have met a cold cache.
	retryAfter = 10 * time.Minute
	// longestCommand is how far back a look goes that has no memory.
	longestCommand = 10 * time.Minute
	// patience is how many times the limit version control may take.
	patience = 5
	// batchFiles are read between two updates of the memory.
	batchFiles = 2000
)

// Begin notes the files as they are, and reports no damage. It reads them for a moment, and leaves the rest to [Watch.CatchUp].
func (w Watch) Begin(ctx context.Context) (news News, err error) {
	listed, resumed := false, false
	err = w.withMemory(ctx, func(m *memory) (err error) {
		resumed = !m.Looked.IsZero()
		if latest := cache.Latest(w.Root.Real); !resumed && latest != "" {
			m.takeOver(latest) // so that not every file has to be read again
		}
		listed, err = w.start(ctx, m)
		return err
	})
	if err != nil || !listed {
		return news, err
	}
	store := copies.Beside(w.Store.Journal)
	_ = store.Prune() // which has made no copy yet, and so cannot fail
	if !resumed {
		_, _ = store.NewCommand(w.Root.Real) // if this fails so do the copies, and that is told
	}
	moment, cancel := context.WithTimeout(ctx, w.Limit/10)
	defer cancel()
	return w.catchUp(ctx, moment)
}

// start records every file that is new or changed as unread.
func (w Watch) start(ctx context.Context, m *memory) (listed bool, err error) {
	if time.Since(m.GaveUp) < retryAfter {
		return false, m.save(ctx, sorted(nil))
	}
	listing, cancel := w.timeToList(ctx)
	defer cancel()
	m.TrackedThoughIgnored, m.Looked = w.trackedThoughIgnored(listing), time.Now()
	store := copies.Beside(w.Store.Journal)
	lacksCopy := func(r record) bool { return r.has(needsCopy) && !store.Off() && !store.Has(w.path(r.rel), copies.Seen) }
	err = m.save(listing, func(yield func(record) bool) {
		for c := range w.changes(listing, m, lacksCopy) {
			if !yield(c.unread()) {
				return
			}
		}
	})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return false, m.giveUp(ctx)
	}
	return err == nil, err
}

// timeToList starts the clock once version control has said what it ignores. That can take longer than the
// listing, but the answer is cached only if it is waited for.
func (w Watch) timeToList(ctx context.Context) (context.Context, context.CancelFunc) {
	if c, found := checkout.Find(w.Root.Real); found && c.Ignores != nil {
		asking, cancel := context.WithTimeout(ctx, patience*w.Limit)
		defer cancel()
		c.Ignores(asking, c.Top)
	}
	return context.WithTimeout(ctx, w.Limit)
}

// CatchUp reads the files that have never been read. Looks may go on meanwhile.
func (w Watch) CatchUp(ctx context.Context) error {
	_, err := w.catchUp(ctx, ctx)
	return err
}

func (w Watch) catchUp(ctx, reading context.Context) (news News, err error) {
	r := w.newReader(reading, Any, time.Time{})
	defer r.past.Close()
	r.quiet = true
	for after := ""; err == nil; {
		var batch []changedFile
		err = w.withMemory(ctx, func(m *memory) error {
			batch = m.unreadAfter(after)
			return nil
		})
		news.Behind = len(batch) > 0
		if !news.Behind || reading.Err() != nil {
			break
		}
		after = batch[len(batch)-1].rel
		r.records = nil
		if rest := r.readAll(reading, batch); len(rest) > 0 {
			after = ""
		}
		err = w.withMemory(ctx, func(m *memory) error {
			m.Troubles = append(m.Troubles, r.takeTroubles()...)
			return m.save(ctx, stillUnread(m, r.records))
		})
	}
	return news, err
}

// stillUnread yields those records whose files no look has dealt with meanwhile, and that have not changed since they were listed.
func stillUnread(m *memory, records []record) iter.Seq[record] {
	var kept []record
	for stored, r := range m.beside(sorted(records)) {
		if stored.identity == r.identity && stored.has(unread) {
			kept = append(kept, r)
		}
	}
	return slices.Values(kept)
}

// Look reports what is new since Begin or the last Look.
func (w Watch) Look(ctx context.Context, command Command) (news News, err error) {
	err = w.withMemory(ctx, func(m *memory) (err error) {
		news, err = w.look(ctx, m, command)
		return err
	})
	news.Notes = slices.DeleteFunc(news.Notes, func(note string) bool { return !w.Conversation.Add(w.Root.Real + cause(note)) })
	return news, err
}

func (w Watch) look(ctx context.Context, m *memory, command Command) (news News, err error) {
	tooLarge := News{Notes: []string{fmt.Sprintf("The project is too large to check for damage after each command "+
		"(listing it takes over %v). If a command changes a file, run `codepage-bridge check FILE` yourself.", w.Limit)}}
	if time.Since(m.GaveUp) < retryAfter {
		return tooLarge, nil
	}
	listing, cancel := w.timeToList(ctx)
	defer cancel()
	began := time.Now()
	changes := slices.Collect(w.changes(listing, m, nil))
	if ctx.Err() != nil {
		return news, ctx.Err()
	}
	if listing.Err() != nil {
		return tooLarge, m.giveUp(ctx)
	}
	if len(changes) == 0 && m.Troubles == nil && !m.Looked.IsZero() {
		return news, nil
	}
	if m.Unfinished { // or it might never be, if version control is slow to start
		w.Limit *= patience
	}
	news, records := w.readChanges(ctx, changes, command, m)
	news.Notes, m.Troubles = append(m.Troubles, news.Notes...), nil
	m.Unfinished = news.Unread > 0
	if !m.Unfinished {
		m.Looked = began
	}
	return news, m.save(ctx, sorted(records))
}

// withMemory holds the memory's lock, without which two looks might report the same.
func (w Watch) withMemory(ctx context.Context, use func(*memory) error) error {
	path, err := w.Conversation.File(w.Root.Real)
	if err != nil {
		return err
	}
	if unlock, err := disk.Lock(ctx, path); err == nil {
		defer unlock()
	}
	return use(openMemory(path))
}
