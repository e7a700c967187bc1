package search

import (
	"iter"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Groups returns the name of each group by its number, or "" if it has none. Group 0 is the whole match.
func (p *Pattern) Groups() []string {
	re, err := parse(p.source, Options{})
	if err != nil {
		return []string{""} // it has been parsed before
	}
	return re.CapNames()
}

// Submatches yields each match as the spans of its first groups in the text's [codec.Text.View].
// A group that took no part is empty. The slice is valid until the next match.
func (m *Matcher) Submatches(t Text, groups int) iter.Seq[[]codec.Span] {
	return func(yield func([]codec.Span) bool) {
		spans, at, previousEnd := make([]codec.Span, groups), viewCursor{last: endOfText}, -1
		for match := range m.allMatches(t) {
			if match.Empty() && match.Start == previousEnd {
				continue
			}
			previousEnd, at = match.End, at.advance(t, match.Start)
			clear(spans)
			bounds := []int{match.Start, match.End}
			if groups > 1 {
				bounds = m.nfa.groupBounds(t, match, m.nfa.sideOf(at.last), groups)
			}
			for i := 0; i < len(bounds); i += 2 {
				if start, end := bounds[i], bounds[i+1]; start >= 0 && end >= start {
					first := at.advance(t, start)
					spans[i/2] = codec.Span{Start: first.inView, End: first.advance(t, end).inView}
				}
			}
			if !yield(spans) {
				return
			}
		}
	}
}

func (m *Matcher) allMatches(t Text) iter.Seq[Span] {
	if m.nfa.multiline {
		return m.matchesAcrossLines(m.begin(t))
	}
	return func(yield func(Span) bool) {
		for line := range m.Lines(t, 0) {
			for match := range m.Spans(line) {
				if !yield(match) {
					return
				}
			}
		}
	}
}

// A viewCursor is one place in a Text and in its view.
type viewCursor struct {
	pos, inView int
	last        rune // the character before it
}

func (c viewCursor) advance(t Text, to int) viewCursor {
	for c.pos < to {
		if b := t.data[c.pos]; b < utf8.RuneSelf && b != '\r' {
			c = viewCursor{c.pos + 1, c.inView + 1, rune(b)}
		} else if r, size := t.char(c.pos); isBadByte(r) {
			c = viewCursor{c.pos + size, c.inView + len("⟦00⟧"), r}
		} else {
			c = viewCursor{c.pos + size, c.inView + utf8.RuneLen(r), r}
		}
	}
	return c
}

// A groupThread is a thread that knows where its groups start and end. Threads share bounds until one changes them.
type groupThread struct {
	pc     uint32
	bounds []int
}

// groupBounds runs the program over a known match again, to learn the start and end of each group, or -1.
// Only a replacement needs them, so the search itself does not pay for them.
func (n *nfa) groupBounds(t Text, match Span, before side, groups int) []int {
	unknown := slices.Repeat([]int{-1}, 2*groups)
	unknown[0], unknown[1] = match.Start, match.End
	threads, ready := []groupThread{{uint32(n.prog.Start), unknown}}, []groupThread(nil)
	for pos := match.Start; ; {
		r, size := t.char(pos)
		ready = ready[:0]
		n.round++
		for _, thread := range threads {
			ready = n.expand(ready, thread, pos, n.assertions(before, n.sideOf(r)))
		}
		threads = threads[:0]
		for _, thread := range ready {
			switch inst := &n.prog.Inst[thread.pc]; {
			case inst.Op == syntax.InstMatch && pos == match.End:
				return thread.bounds
			case inst.Op != syntax.InstMatch && pos < match.End && inst.MatchRune(r):
				threads = append(threads, groupThread{inst.Out, thread.bounds})
			}
		}
		if len(threads) == 0 {
			return unknown
		}
		pos, before = pos+size, n.sideOf(r)
	}
}

// expand appends, in order of preference, the threads that one becomes before it reads a character.
func (n *nfa) expand(ready []groupThread, t groupThread, pos int, holds syntax.EmptyOp) []groupThread {
	if n.visited[t.pc] == n.round {
		return ready
	}
	n.visited[t.pc] = n.round
	inst := &n.prog.Inst[t.pc]
	next := groupThread{inst.Out, t.bounds}
	switch inst.Op {
	case syntax.InstFail:
		return ready
	case syntax.InstAlt, syntax.InstAltMatch:
		ready, next.pc = n.expand(ready, next, pos, holds), inst.Arg
	case syntax.InstEmptyWidth:
		if syntax.EmptyOp(inst.Arg)&^holds != 0 {
			return ready
		}
	case syntax.InstCapture:
		if int(inst.Arg) < len(t.bounds) {
			next.bounds = slices.Clone(t.bounds)
			next.bounds[inst.Arg] = pos
		}
	case syntax.InstNop:
	default:
		return append(ready, t)
	}
	return n.expand(ready, next, pos, holds)
}
