package summary

import (
	"sync"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
)

// A Pass is one search's use of a Cache. It is safe for concurrent use, and a nil
// one finds nothing.
type Pass[V any] struct {
	cache  *Cache[V]
	number int64

	mu      sync.Mutex
	lacking []request
	room    int // what is left of the cache's limit, if all that is lacking gets a summary
}

// Begin starts a search below a real directory. It returns nil if summaries
// cannot be trusted there.
func (c *Cache[V]) Begin(dir string) *Pass[V] {
	if c == nil || !walk.KeepsChangeTimes(dir) {
		return nil
	}
	c.running.Add(1)
	return &Pass[V]{cache: c, number: c.passes.Add(1), room: c.limit}
}

// Lookup returns the summary of a file as it is now, if there is one that
// suffices. Each goroutine needs its own stamper.
func (p *Pass[V]) Lookup(stamper *walk.Stamper, e walk.Entry, rule rules.Decision, suffices func(V) bool) (value V, ok bool) {
	if p == nil || e.MaybeTorn {
		return value, false
	}
	effect := effectOf(rule)
	if r := p.cache.get(e.Real, effect); r != nil {
		if r.lastPass.Store(p.number); !suffices(r.value) {
			return value, false // the file is read in any case, so spare the stamp
		}
		if stamp, err := stamper.Stamp(e.Real); err == nil && stamp.Identity == r.identity {
			return r.value, true
		}
		p.cache.put(e.Real, nil)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// The list takes memory too, so a huge tree is taken in over several searches.
	if p.room -= 4 * recordBytes; p.room >= 0 {
		p.lacking = append(p.lacking, request{e.Real, effect})
	}
	return value, false
}

// End starts making the summaries that were lacking, and returns at once.
func (p *Pass[V]) End() {
	if p == nil {
		return
	}
	if p.cache.running.Add(-1); len(p.lacking) > 0 {
		p.cache.submit(p.lacking)
	}
}
