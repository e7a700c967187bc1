package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/copies"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
)

// A Change is the one way to write files: all of them or none, through a kill too, and so that Undo
// can take that back. It checks that each file may be written, and keeps the caller's ledger in step.
// A dry run takes the same steps and writes nothing.
//
// It keeps no more than one file in memory; package journal holds the others.
type Change struct {
	// Progress, if set, hears how many files have been written.
	Progress func(files int)

	store   *Store
	label   string
	dryRun  bool
	draft   *journal.Draft
	carried ledger.Updates
	written written
	locks   map[string]func() // by disk.Key
	opened  *ledger.Entry     // of the file from Open
	broken  error             // why the draft lacks a file
}

// Begin starts a change for the tool or command that label names. The caller closes it.
func (s *Store) Begin(label string, dryRun bool) *Change { return s.BeginUndo(label, dryRun, nil) }

// BeginUndo starts a change that, once committed, takes the given ones out of the history.
func (s *Store) BeginUndo(label string, dryRun bool, ids []string) *Change {
	if s.call.id != "" {
		label = s.call.label
	}
	header := journal.Header{Label: label, Project: s.ProjectRoot(), Caller: s.Caller, Call: s.call.id, Undoes: ids}
	return &Change{
		store: s, label: label, dryRun: dryRun || s.Preview != nil,
		draft: s.Journal.Begin(header), locks: map[string]func(){},
	}
}

// A call is one use of a tool that makes several changes.
type call struct{ label, id string }

// AsOneCall returns a store whose changes are undone together.
func (s *Store) AsOneCall(label string) *Store {
	grouped := *s
	grouped.call = call{label, s.Journal.NewID()}
	return &grouped
}

// ProjectRoot returns the root of the project that the caller works in, or else its start directory.
func (s *Store) ProjectRoot() string { return s.Policy.Scope(s.Policy.Start()).Root }

// Open starts the change of one text file, which may be missing, and returns what the caller has
// seen of it. No other call or process of ours can touch either until Close. [Change.Save] ends it.
func (c *Change) Open(ctx context.Context, given string) (*File, *ledger.Entry, error) {
	t, err := c.store.ResolveFile(ctx, given, access.Writing)
	if err != nil {
		return nil, nil, err
	}
	c.opened = c.store.Ledger.Hold(disk.Key(t.Real))
	f, err := c.Load(ctx, t)
	if err != nil {
		return nil, nil, err
	}
	c.store.Ledger.Follow(c.opened, f.Fingerprint())
	return f, c.opened, f.CheckEditable()
}

// CheckEditable refuses a file that the tools which take text can neither change nor create.
func (f *File) CheckEditable() error {
	if !f.Exists && f.IsRulesFile() {
		return fmt.Errorf("%s cannot be created this way, since a rules file decides what is served. "+
			"Use SetRule, or ask the user to run `codepage-bridge init`.", f.Name)
	}
	return f.CheckText()
}

// Save commits the next version of the file from [Change.Open], of which the caller knows this much.
func (c *Change) Save(ctx context.Context, before, after *File, known ledger.Coverage) error {
	if err := before.Writable(); err != nil {
		return err
	}
	c.carried = append(c.carried, func() { c.opened.Set(after.Fingerprint(), known) })
	if err := c.stage(before, journal.Transition{After: after.snapshot}); err != nil {
		return err
	}
	return c.Commit(ctx)
}

// Load is [Store.Load] under the file's lock, which is held until Close. So
// parallel changes of one file take turns, and none finds it changed.
func (c *Change) Load(ctx context.Context, t Target) (*File, error) {
	if err := c.lock(ctx, t.Real); err != nil {
		return nil, err
	}
	return c.store.Load(t)
}

func (c *Change) lock(ctx context.Context, real string) error {
	if c.locks[disk.Key(real)] != nil {
		return nil
	}
	unlock, err := disk.Lock(ctx, real)
	if err == nil {
		c.locks[disk.Key(real)] = unlock
	}
	return err
}

func (c *Change) unlock() {
	for _, unlock := range c.locks {
		unlock()
	}
	clear(c.locks)
}

// Add stages a file's next version, from [Store.Revise]. What the caller has read of the file stays
// read, and the new lines count as read if it is shown them.
//
// Add, AddBytes and Remove refuse a file that may not be written. The change can go on without it.
func (c *Change) Add(before, after *File, shown bool) error {
	err := c.add(before, journal.Transition{After: after.snapshot}, c.store.Policy.CheckWrite)
	if err == nil && !c.dryRun && before.Kind == Text && after.Kind == Text {
		if !before.Exists && shown {
			c.carried.Know(c.store.Ledger, disk.Key(before.Real), after)
		} else {
			c.carried.Carry(c.store.Ledger, disk.Key(before.Real), before, after, shown)
		}
	}
	return err
}

// AddBytes stages new bytes for a file from [Store.Load]. The caller has to read it again before an edit.
func (c *Change) AddBytes(f *File, data []byte) error {
	return c.add(f, journal.Transition{After: f.snapshot.With(data)}, c.store.Policy.CheckWrite)
}

// AddSetting is AddBytes for a settings file in which only the names of encodings change. That cannot
// make it run code, so it may be a protected one, such as .vscode/settings.json.
func (c *Change) AddSetting(f *File, data []byte) error {
	return c.add(f, journal.Transition{After: f.snapshot.With(data)}, c.store.Policy.CheckSetting)
}

// Remove stages the deletion of a file, and of that many of its parents as far as they are then empty.
func (c *Change) Remove(f *File, parents int) error {
	err := c.add(f, journal.Transition{Directories: parents}, c.store.Policy.CheckWrite)
	if err == nil {
		c.carried.Forget(c.store.Ledger, disk.Key(f.Real))
	}
	return err
}

func (c *Change) add(f *File, next journal.Transition, checkAccess func(access.Path) error) error {
	next.Before = f.snapshot
	if next.IsEmpty() {
		return nil
	}
	if err := cmp.Or(checkAccess(f.Path), f.Writable()); err != nil {
		return err
	}
	return c.stage(f, next)
}

func (c *Change) stage(f *File, next journal.Transition) error {
	next.Before = f.snapshot
	if c.store.Preview != nil {
		c.store.Preview.add(f, next.After)
	}
	if !c.dryRun && c.broken == nil {
		c.broken = c.draft.Add(context.Background(), next)
		c.written.add(f.Real, next.After, c.draft.IsUndo())
	}
	return c.broken
}

// HardLinks returns how many names a file from [Store.Load] has.
func (f *File) HardLinks() int { return f.snapshot.Names }

// Commit writes the staged files, each only if it is still as it was loaded.
// If one fails or ctx is cancelled, it takes back the others. In a dry run it does nothing.
func (c *Change) Commit(ctx context.Context) error {
	if c.dryRun || c.broken != nil {
		return c.broken
	}
	if stuck, ok := c.store.Journal.Stuck(c.draft.Project()); ok {
		return fmt.Errorf("Nothing was written. %s", c.store.describeRecovery(stuck))
	}
	if err := c.write(ctx); err != nil {
		return err
	}
	c.written.keep(copies.Beside(c.store.Journal))
	c.unlock() // an Edit that waits for a lock holds the file's entry in the ledger
	c.carried.Record()
	return nil
}

func (c *Change) write(ctx context.Context) error {
	if real, ok := c.draft.Only(); ok {
		if err := c.lock(ctx, real); err != nil {
			return err
		}
		return c.draft.Commit(ctx)
	}
	c.unlock() // several files are locked one at a time, so no two changes wait for each other
	if c.Progress != nil {
		c.draft.Progress = c.Progress
	}
	err := c.draft.Commit(ctx)
	if failed, ok := errors.AsType[*journal.FailedError](err); ok && (failed.Stuck != nil || failed.Damaged) {
		return fmt.Errorf("%w\n%s stopped half way. %s", err, c.label, strings.Join(c.store.describeRollback(failed.Rollback), " "))
	}
	if err != nil {
		return fmt.Errorf("%w\n%s changed nothing: every file is as it was.", err, c.label)
	}
	return nil
}

// Write is AddBytes and Commit, for a change of one file.
func (c *Change) Write(ctx context.Context, f *File, data []byte) error {
	if err := c.AddBytes(f, data); err != nil {
		return err
	}
	return c.Commit(ctx)
}

// Notes returns what the caller should know about a commit that succeeded.
func (c *Change) Notes() []string {
	switch err := c.draft.NotKept(); {
	case err == nil:
		return nil
	case c.draft.IsUndo():
		return []string{fmt.Sprintf("The history could not be updated (%v), so it still lists this change.", err)}
	default:
		return []string{fmt.Sprintf("The history could not be written (%v), so Undo cannot take this change back.", err)}
	}
}

// Close drops what was not committed, and releases the locks.
func (c *Change) Close() {
	c.draft.Close(context.Background())
	c.unlock()
	if c.opened != nil {
		c.opened.Release()
	}
}
