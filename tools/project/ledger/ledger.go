// Package ledger remembers which text of which version of a file the caller
// has been shown, so that no change touches text that it has not seen.
//
// A [Ledger] has one [Entry] per file. An entry holds the [Coverage] of one
// [Fingerprint]. Coverage is kept as spans of bytes rather than as line numbers, so
// a line that was cut stays partly unread.
package ledger

import (
	"errors"
	"io/fs"
	"os"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Fingerprint is a file's bytes together with how they were decoded.
type Fingerprint struct {
	Hash    [32]byte
	Codec   *codec.Codec
	BOM     bool
	Escapes codec.Escapes
}

// State says how a file relates to what the caller last saw of it.
type State int

// The states of a file.
const (
	Unread  State = iota
	Changed       // other bytes
	Recoded       // the same bytes, decoded differently
	Current
)

// Ledger holds the entries. The zero value is empty and ready to use.
type Ledger struct{ entries sync.Map }

// Entry is what is known of one file.
type Entry struct {
	held     sync.Mutex
	version  Fingerprint
	coverage Coverage
	damaged  int // lines, when the file was last shown
}

// Hold returns a file's entry once no other call holds it. A call holds it from
// before it loads the file, so that a slow read of an old version cannot undo
// the record of an edit.
func (l *Ledger) Hold(key string) *Entry {
	stored, _ := l.entries.LoadOrStore(key, &Entry{})
	entry := stored.(*Entry)
	entry.held.Lock()
	return entry
}

// Follow gives the held entry of an unread file what was read of the same bytes under a name that is gone: the file was moved.
func (l *Ledger) Follow(e *Entry, v Fingerprint) {
	if e.version != (Fingerprint{}) || v.Hash == [32]byte{} {
		return
	}
	for key, stored := range l.entries.Range {
		old := stored.(*Entry)
		if !old.held.TryLock() { // it is e, or a file that is still in use
			continue
		}
		if old.version.Hash == v.Hash {
			if _, err := os.Lstat(key.(string)); errors.Is(err, fs.ErrNotExist) {
				e.version, e.coverage, e.damaged = old.version, old.coverage, old.damaged
			}
		}
		old.Release()
	}
}

// Release ends a [Ledger.Hold].
func (e *Entry) Release() { e.held.Unlock() }

// Coverage returns what has been shown of a version: nothing, unless it is current.
func (e *Entry) Coverage(v Fingerprint) (Coverage, State) {
	switch {
	case e.version == v:
		return e.coverage, Current
	case e.version == Fingerprint{}:
		return Coverage{}, Unread
	case e.version.Hash == v.Hash:
		return Coverage{}, Recoded
	}
	return Coverage{}, Changed
}

// Show records that a span was shown with its line numbers.
func (e *Entry) Show(v Fingerprint, span codec.Span) {
	coverage, _ := e.Coverage(v)
	e.Set(v, Coverage{Seen: coverage.Seen.With(span), Numbered: coverage.Numbered.With(span)})
}

// ShowLater returns a function that does Show after the entry has been released. It does nothing
// if another call has recorded a newer version by then.
func (e *Entry) ShowLater(v Fingerprint, span codec.Span, damagedLines int) func() {
	before := e.version
	return func() {
		e.held.Lock()
		defer e.held.Unlock()
		if e.version == before || e.version == v {
			e.Show(v, span)
			e.damaged = damagedLines
		}
	}
}

// DamagedLines returns how many damaged lines the caller knows of, in whichever version it last read.
func (e *Entry) DamagedLines() int { return e.damaged }

// Set replaces the record.
func (e *Entry) Set(v Fingerprint, coverage Coverage) { e.version, e.coverage = v, coverage }

// Forget makes the file unread.
func (e *Entry) Forget() { e.Set(Fingerprint{}, Coverage{}) }
