package search

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// maxCacheBytes bounds the states that one dfa keeps.
const maxCacheBytes = 8 << 20

// A state is the offset of a row in the DFA's table, or one of these.
type state int32

const (
	unknown   state = 0  // the transition has not been worked out yet
	matched   state = -1 // a match ended just before the character
	abandoned state = -2 // the cache is full, or the search was cancelled
)

// A dfa remembers the steps of an nfa, forgetting where its threads started.
type dfa struct {
	nfa      *nfa
	anchored bool    // see anchored.go
	width    int     // of a row: the number of classes
	table    []state // row + class: the next state
	keys     []string
	states   map[string]state // a key is the traits, then the threads' instructions
	key      []byte
	pcs      []uint32
	size     int
	capacity int

	starts [otherChar + 1]state // by the side before
}

func newDFA(n *nfa, anchored bool) *dfa {
	d := &dfa{nfa: n, anchored: anchored, width: len(n.alphabet.samples), states: map[string]state{}, capacity: maxCacheBytes}
	d.reset()
	return d
}

func (d *dfa) reset() {
	clear(d.states)
	d.table = append(d.table[:0], make([]state, d.width)...) // row 0 is "unknown"
	d.keys = append(d.keys[:0], "")
	d.size = 0
	var threads []thread
	if d.anchored {
		threads = []thread{{pc: uint32(d.nfa.prog.Start)}}
	}
	for before := range d.starts {
		d.starts[before] = d.intern(traits(before), threads)
	}
}

func (d *dfa) startAt(pos int) state { return d.starts[atLineStart(pos).before] }

// run reads t from offset i to the end of a line. It returns the state there,
// or matched or abandoned with the offset at which that happened.
func (d *dfa) run(t Text, p *codecTables, s state, i, end int) (state, int) {
	data, alphabet := t.data[:end], d.nfa.alphabet
	for s, i = followKnown(d.table, p, data, s, i); i < end; {
		r, size := t.char(i)
		s = d.next(s, alphabet.classOf(r))
		if s < 0 {
			return s, i
		}
		// A long code is usually followed by another.
		i += size
		if size < 3 || i == end || data[i] < utf8.RuneSelf {
			s, i = followKnown(d.table, p, data, s, i)
		}
	}
	if end == len(t.data) {
		if last := d.next(s, classEnd); last < 0 {
			return last, end - 1
		}
	}
	return s, end
}

// followKnown is the hot loop: it follows known transitions on characters of one or
// two bytes. Inlined, it would lose its registers.
//
//go:noinline
func followKnown(table []state, p *codecTables, data []byte, s state, i int) (state, int) {
	row := uint(s)
	for uint(i) < uint(len(data)) {
		c, size := p.single[data[i]], 1
		if c == classUnread {
			if i+1 >= len(data) {
				break
			}
			c, size = p.double[uint(data[i])<<8|uint(data[i+1])], 2
		}
		next := table[row+uint(c)]
		if next <= unknown {
			break
		}
		row, i = uint(uint32(next)), i+size
	}
	return state(row), i
}

func (d *dfa) next(s state, c class) state {
	if next := d.table[int(s)+int(c)]; next != unknown {
		return next
	}
	return d.learn(s, c)
}

func (d *dfa) learn(s state, c class) state {
	n := d.nfa
	if d.size > d.capacity || n.ctx.Err() != nil {
		return abandoned
	}
	key := d.keys[int(s)/d.width]
	before, r := traits(key[0]).before(), n.alphabet.samples[c]
	n.threads = n.threads[:0]
	for rest := key[1:]; rest != ""; rest = rest[4:] {
		n.threads = append(n.threads, thread{pc: binary.LittleEndian.Uint32([]byte(rest[:4]))})
	}
	if !d.anchored {
		n.spawn(cursor{before: before}, r)
	}
	next := matched
	if _, found := n.step(before, r); d.anchored {
		next = d.intern(traitsOf(n.sideOf(r), found, len(n.threads) == 0), n.threads)
	} else if !found {
		next = d.intern(traits(n.sideOf(r)), n.threads)
	}
	d.table[int(s)+int(c)] = next
	return next
}

func (d *dfa) intern(known traits, threads []thread) state {
	d.pcs = d.pcs[:0]
	for _, t := range threads {
		d.pcs = append(d.pcs, t.pc)
	}
	if !d.anchored { // where a match ends depends on the order of preference
		slices.Sort(d.pcs)
	}
	d.key = append(d.key[:0], byte(known))
	for _, pc := range slices.Compact(d.pcs) {
		d.key = binary.LittleEndian.AppendUint32(d.key, pc)
	}
	s, ok := d.states[string(d.key)]
	if !ok {
		const bookkeeping = 64
		key := string(d.key)
		s = state(len(d.table))
		d.states[key] = s
		d.keys = append(d.keys, key)
		d.table = append(d.table, make([]state, d.width)...)
		if d.anchored {
			d.table[int(s)+int(classUnread)] = state(known)
		}
		d.size += len(key) + 4*d.width + bookkeeping
	}
	return s
}
