package search

// An anchored DFA follows only the threads that started at one position, in
// their order of preference, and reads on after a match for a better one. Tried
// at each position in turn, it tells where matches start and end.

// maxOverrun is how many bytes the anchored DFA may read in vain for each byte
// of progress. Past that the NFA is faster, and it stays linear.
const maxOverrun = 16

// traits are the side before a state, and these flags. An anchored DFA keeps
// them in the column of classUnread.
type traits state

const (
	matchEnded traits = 4 << iota // just before the character that led here
	noThreads
)

func traitsOf(before side, ended, stuck bool) traits {
	t := traits(before)
	if ended {
		t |= matchEnded
	}
	if stuck {
		t |= noThreads
	}
	return t
}

func (t traits) before() side { return side(t & (matchEnded - 1)) }

// An attempt is the outcome of matching at one position.
type attempt struct {
	end   int    // of the match, or -1
	next  cursor // after the match, or after one character if that is further
	reach int    // how far the text was read
}

// matchAt fails if the cache is full.
func (d *dfa) matchAt(t Text, p *codecTables, at cursor) (a attempt, ok bool) {
	a.end = -1
	s, before := d.starts[at.before], at.before
	for i := at.pos; ; {
		c, size := classUnread, 1
		if i < len(t.data) {
			c = p.single[t.data[i]]
		}
		if c == classUnread {
			c, size = d.nfa.alphabet.classAt(t, i)
		}
		next := d.table[int(s)+int(c)]
		if next == unknown {
			next = d.learn(s, c)
			if next == abandoned {
				return a, false
			}
		}
		known := traits(d.table[next])
		if known&matchEnded != 0 {
			a.end, a.next = i, cursor{i, before}
		}
		if i == at.pos {
			a.next = cursor{i + size, known.before()}
		}
		if known&noThreads != 0 {
			a.reach = i + size
			return a, true
		}
		s, before, i = next, known.before(), i+size
	}
}

// findAll is nfa.findAll from the start of a line where the DFA has announced a
// match. It goes on at least until it has that one.
func (m *Matcher) findAll(pos int, yield func(Span) bool) (next int, more bool) {
	at, found := atLineStart(pos), false
	for m.anchored != nil && m.overrun <= maxOverrun*at.pos {
		a, ok := m.anchored.matchAt(m.text, m.tables, at)
		if !ok {
			m.anchored = nil
			break
		}
		if a.end >= 0 {
			found = true
			if !yield(Span{at.pos, a.end}) {
				return 0, false
			}
		}
		m.overrun += a.reach - a.next.pos
		at = a.next
		if at.before <= lineEdge && (found || at.pos == len(m.text.data)) {
			return at.pos, true
		}
	}
	return m.nfa.findAll(m.text, at, yield)
}
