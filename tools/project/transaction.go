package project

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
)

// A Transaction changes files: all of them or none, through a kill too, and so that Undo can take
// that back. It keeps no more than one file in memory; package journal holds the others.
type Transaction struct {
	// Progress, if set, hears how many files have been written.
	Progress func(files int)

	store *Store
	label string
	draft *journal.Draft
	locks map[string]func() // by disk.Key
}

// Begin starts a transaction for the tool or command that label names. The caller closes it.
func (s *Store) Begin(label string) *Transaction { return s.BeginUndo(label, nil) }

// BeginUndo starts a transaction that, once committed, takes the given changes out of the history.
func (s *Store) BeginUndo(label string, ids []string) *Transaction {
	if s.call.id != "" {
		label = s.call.label
	}
	header := journal.Header{Label: label, Project: s.ProjectRoot(), Caller: s.Caller, Call: s.call.id, Undoes: ids}
	return &Transaction{store: s, label: label, draft: s.Journal.Begin(header), locks: map[string]func(){}}
}

// A call is one use of a tool that makes several transactions.
type call struct{ label, id string }

// AsOneCall returns a store whose transactions are undone together.
func (s *Store) AsOneCall(label string) *Store {
	grouped := *s
	grouped.call = call{label, s.Journal.NewID()}
	return &grouped
}

// ProjectRoot returns the root of the project that the caller works in, or else its start directory.
func (s *Store) ProjectRoot() string { return s.Policy.Scope(s.Policy.Start()).Root }

// Load is [Store.Load] under the file's lock, which is held until Close. So
// parallel changes of one file take turns, and none finds it changed.
func (tx *Transaction) Load(ctx context.Context, t Target) (*File, error) {
	if err := tx.lock(ctx, t.Real); err != nil {
		return nil, err
	}
	return tx.store.Load(t)
}

func (tx *Transaction) lock(ctx context.Context, real string) error {
	if tx.locks[disk.Key(real)] != nil {
		return nil
	}
	unlock, err := disk.Lock(ctx, real)
	if err == nil {
		tx.locks[disk.Key(real)] = unlock
	}
	return err
}

func (tx *Transaction) unlock() {
	for _, unlock := range tx.locks {
		unlock()
	}
	clear(tx.locks)
}

// Add stages new bytes for a file from Load or [Store.Load].
func (tx *Transaction) Add(f *File, data []byte) error {
	return tx.AddChange(journal.Change{Before: f.snapshot, After: disk.Snapshot{Exists: true, Bytes: data, Hash: sha256.Sum256(data)}})
}

// AddRevision is Add for the result of [Store.Revise], which has been hashed already.
func (tx *Transaction) AddRevision(f, after *File) error {
	return tx.AddChange(journal.Change{Before: f.snapshot, After: after.snapshot})
}

// AddChange is Add for a change from the history, which may remove the file.
func (tx *Transaction) AddChange(c journal.Change) error {
	return tx.draft.Add(context.Background(), c)
}

// FromSnapshot returns the file that the target is on one side of a change from the history.
func (t Target) FromSnapshot(snapshot disk.Snapshot) *File {
	f := t.Classify(snapshot.Bytes)
	f.Exists, f.snapshot = snapshot.Exists, snapshot
	return f
}

// HardLinks returns how many names a file from [Store.Load] has.
func (f *File) HardLinks() int { return f.snapshot.Names }

// Commit writes the staged files, each only if it is still as it was loaded.
// If one fails or ctx is cancelled, it takes back the others.
func (tx *Transaction) Commit(ctx context.Context) error {
	if stuck, ok := tx.store.Journal.Stuck(tx.draft.Project()); ok {
		return fmt.Errorf("Nothing was written. %s", tx.store.describeRecovery(stuck))
	}
	if real, ok := tx.draft.Only(); ok {
		if err := tx.lock(ctx, real); err != nil {
			return err
		}
		return tx.draft.Commit(ctx)
	}
	tx.unlock() // several files are locked one at a time, so no two transactions wait for each other
	if tx.Progress != nil {
		tx.draft.Progress = tx.Progress
	}
	err := tx.draft.Commit(ctx)
	if failed, ok := errors.AsType[*journal.FailedError](err); ok && (failed.Stuck != nil || failed.Damaged) {
		return fmt.Errorf("%w\n%s stopped half way. %s", err, tx.label, strings.Join(tx.store.describeRollback(failed.Rollback), " "))
	}
	if err != nil {
		return fmt.Errorf("%w\n%s changed nothing: every file is as it was.", err, tx.label)
	}
	return nil
}

// Write is Add and Commit, for a change of one file.
func (tx *Transaction) Write(ctx context.Context, f *File, data []byte) error {
	if err := tx.Add(f, data); err != nil {
		return err
	}
	return tx.Commit(ctx)
}

// Notes returns what the caller should know about a commit that succeeded.
func (tx *Transaction) Notes() []string {
	switch err := tx.draft.NotKept(); {
	case err == nil:
		return nil
	case tx.draft.IsUndo():
		return []string{fmt.Sprintf("The history could not be updated (%v), so it still lists this change.", err)}
	default:
		return []string{fmt.Sprintf("The history could not be written (%v), so Undo cannot take this change back.", err)}
	}
}

// Close drops what was not committed, and releases the locks.
func (tx *Transaction) Close() {
	tx.draft.Close(context.Background())
	tx.unlock()
}
