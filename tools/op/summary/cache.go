// Package summary remembers a little about each file of a tree, so that a later
// search need not read it.
//
// Its roles: a [Cache] holds the summaries, in memory and up to a limit; a [Pass]
// is one search's use of it. A search only looks summaries up and notes those that
// it lacks. They are made while no search is running, so they slow none down.
//
// A summary is handed out only if the file's stamp and rule are those it was made
// under, and it is made only under a reliable stamp: see [walk.Stamp].
package summary

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
)

const (
	// MaxFileBytes is the largest file that gets a summary.
	MaxFileBytes = 16 << 20
	// recordBytes is about what a record takes besides its path and its value.
	recordBytes = 200
	// A full cache drops the summaries that none of the last idlePasses has asked
	// for. To drop the oldest would be to drop, in a tree that is too large, always
	// just the one that is needed next.
	idlePasses = 16
	// searchPause is how long the making of summaries stands aside before it looks whether a search has ended.
	searchPause = 10 * time.Millisecond
)

// A Summarizer reads a file and returns its summary and the bytes which that takes.
// It is told only the real path, and the rule's encoding and options.
type Summarizer[V any] func(walk.Entry, rules.Decision) (value V, size int, ok bool)

// A Cache is safe for concurrent use. A nil one remembers nothing.
type Cache[V any] struct {
	// Now stands in for the clock in tests.
	Now func() time.Time

	limit         int
	newSummarizer func() Summarizer[V]
	passes        atomic.Int64 // that have begun
	running       atomic.Int64 // those of them that have not ended
	building      sync.WaitGroup

	mu      sync.RWMutex
	records map[string]*record[V] // by real path
	used    int
	busy    bool
	queued  []request // for when the build in progress ends
}

type record[V any] struct {
	value    V
	identity walk.Identity
	rule     effect
	size     int
	lastPass atomic.Int64
}

// A request is kept small, since a first search makes one for every file.
type request struct {
	real string
	rule effect
}

// New returns a cache of at most limit bytes, or nil if that is not positive.
// Each goroutine that makes summaries gets its own Summarizer.
func New[V any](limit int, newSummarizer func() Summarizer[V]) *Cache[V] {
	if limit <= 0 {
		return nil
	}
	return &Cache[V]{Now: time.Now, limit: limit, newSummarizer: newSummarizer, records: map[string]*record[V]{}}
}

// Wait returns when no summaries are being made. No Pass may end meanwhile.
func (c *Cache[V]) Wait() { c.building.Wait() }

// An effect is a rule without the account of where it came from, so that a new line
// in the rules file voids only the summaries of the files that it decides.
type effect struct {
	codec              *codec.Codec
	bom                rules.BOMOption
	keepInvalid, exact bool
}

func effectOf(rule rules.Decision) effect {
	return effect{rule.Codec, rule.BOM, rule.KeepInvalid, rule.Exact}
}

func (e effect) decision() rules.Decision {
	return rules.Decision{Codec: e.codec, BOM: e.bom, KeepInvalid: e.keepInvalid, Exact: e.exact}
}

func (c *Cache[V]) get(real string, rule effect) *record[V] {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if r := c.records[real]; r != nil && r.rule == rule {
		return r
	}
	return nil
}

// put replaces a file's record with r, or with none if r is nil or does not fit.
func (c *Cache[V]) put(real string, r *record[V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.records[real]; old != nil {
		c.used -= old.size
		delete(c.records, real)
	}
	if r != nil && c.used+r.size <= c.limit {
		c.used += r.size
		c.records[real] = r
	}
}

// makeRoom reports whether it is worth reading another file.
func (c *Cache[V]) makeRoom() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	hasRoom := func() bool { return c.limit-c.used > c.limit/64 }
	if !hasRoom() {
		maps.DeleteFunc(c.records, func(_ string, r *record[V]) bool {
			idle := c.passes.Load()-r.lastPass.Load() >= idlePasses
			if idle {
				c.used -= r.size
			}
			return idle
		})
	}
	return hasRoom()
}

// submit has the requests built in the background, one list at a time.
func (c *Cache[V]) submit(requests []request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.queued = requests; c.busy {
		return
	}
	c.busy = true
	c.building.Go(func() {
		time.Sleep(searchPause) // the answer goes out first
		for requests := c.next(); requests != nil; requests = c.next() {
			c.build(requests)
		}
	})
}

func (c *Cache[V]) next() (requests []request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	requests, c.queued = c.queued, nil
	c.busy = requests != nil
	return requests
}

func (c *Cache[V]) build(requests []request) {
	// A fault here must not end the server. The file stays without a summary, so
	// the next search reads it, and reports the fault if it meets it too.
	defer func() { _ = recover() }()
	if !c.makeRoom() {
		return
	}
	for range walk.Each(context.Background(), slices.Values(requests), c.newBuilder) {
		if !c.makeRoom() {
			return
		}
	}
}

func (c *Cache[V]) newBuilder(context.Context) func(request) struct{} {
	stamper, summarize := walk.Stamper{Now: c.Now()}, c.newSummarizer()
	return func(q request) (done struct{}) {
		for c.running.Load() > 0 {
			time.Sleep(searchPause)
		}
		real := q.real
		// The stamp comes first: a change while we read then voids the summary.
		stamp, err := stamper.Stamp(real)
		if err != nil || !stamp.Reliable || stamp.Size > MaxFileBytes {
			return done
		}
		if r := c.get(real, q.rule); r != nil && r.identity == stamp.Identity {
			return done
		}
		if value, size, ok := summarize(walk.Entry{Path: real, Real: real}, q.rule.decision()); ok {
			r := &record[V]{value: value, identity: stamp.Identity, rule: q.rule, size: size + len(real) + recordBytes}
			r.lastPass.Store(c.passes.Load())
			c.put(real, r)
		}
		return done
	}
}
