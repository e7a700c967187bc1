package ledger

import (
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A Readable is one version of a file. Its text is asked for only if some of it has been shown.
type Readable interface {
	Fingerprint() Fingerprint
	Text() *codec.Text
}

// Updates are what a change to several files does to a ledger, worked out before it is made.
// Only the files that have been read take up room.
type Updates []func()

// Record applies the updates, once the change has been made.
func (u Updates) Record() {
	for _, update := range u {
		update()
	}
}

// add plans an update of one entry, which is held while it runs.
func (u *Updates) add(l *Ledger, key string, update func(*Entry)) {
	*u = append(*u, func() {
		entry := l.Hold(key)
		defer entry.Release()
		update(entry)
	})
}

// Carry keeps what the caller has read of a file through a change that it did not spell out. The
// new lines count as read only if they are shown.
func (u *Updates) Carry(l *Ledger, key string, before, after Readable, shown bool) {
	if _, known := l.entries.Load(key); !known {
		return
	}
	entry, from, to := l.Hold(key), before.Fingerprint(), after.Fingerprint()
	coverage, state := entry.Coverage(from)
	entry.Release()
	if state != Current {
		return
	}
	coverage = coverage.across(before.Text(), after.Text(), shown)
	u.add(l, key, func(entry *Entry) {
		if entry.version == from {
			entry.Set(to, coverage)
		}
	})
}

// Know records a new file, all of whose text the caller has seen.
func (u *Updates) Know(l *Ledger, key string, file Readable) {
	version, coverage := file.Fingerprint(), Complete(file.Text())
	u.add(l, key, func(entry *Entry) { entry.Set(version, coverage) })
}

// across works on the views, since lines that read the same may have other bytes now.
func (c Coverage) across(before, after *codec.Text, shown bool) Coverage {
	var splices []codec.Splice
	var added Spans
	shift := 0
	for _, change := range before.Diff(after) {
		old := before.View()[change.Start:change.End]
		span := codec.Span{Start: change.Start + shift, End: change.Start + shift + len(change.Text)}
		lines := strings.Count(change.Text, "\n") - strings.Count(old, "\n")
		splices = append(splices, codec.Splice{Old: change.Span, New: span, AddedLines: lines})
		added, shift = added.extend(span), span.End-change.End
	}
	c = c.convert(before.ViewSpan).After(splices)
	if !shown {
		c = Coverage{Seen: added.Missing(c.Seen...), Numbered: added.Missing(c.Numbered...)}
	}
	cursor := after.Cursor()
	return c.convert(func(inView codec.Span) codec.Span {
		inBytes, _ := cursor.ByteSpan(inView)
		return inBytes
	})
}

func (c Coverage) convert(convert func(codec.Span) codec.Span) Coverage {
	all := func(spans Spans) (converted Spans) {
		for _, span := range spans {
			converted = converted.extend(convert(span))
		}
		return converted
	}
	return Coverage{Seen: all(c.Seen), Numbered: all(c.Numbered)}
}

// Forget drops a file that is removed at the caller's wish, so that its absence is no surprise.
func (u *Updates) Forget(l *Ledger, key string) {
	if _, known := l.entries.Load(key); known {
		u.add(l, key, (*Entry).Forget)
	}
}
