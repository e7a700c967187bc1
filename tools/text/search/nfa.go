package search

import (
	"context"
	"regexp/syntax"
	"slices"
)

// A side is what anchors and \b need to know about the character on one side
// of a position.
type side uint8

const (
	textEdge side = iota
	lineEdge
	wordChar
	otherChar
)

// A thread is a match in progress.
type thread struct {
	pc    uint32
	start int
}

// hasFailed is the start of a thread that is known to lead to no match.
const hasFailed = -1

// A cursor is a position in a text.
type cursor struct {
	pos    int
	before side
}

func atLineStart(pos int) cursor {
	if pos == 0 {
		return cursor{0, textEdge}
	}
	return cursor{pos, lineEdge}
}

// An nfa runs all threads of a program in step, in order of preference.
type nfa struct {
	*Pattern
	ctx          context.Context
	visited      []uint64 // by instruction: the last round that reached it
	round        uint64
	stack        []uint32
	threads, out []thread
	failed       []thread // as they stand at offset failedAt
	failedAt     int
	opens        []bool // by class: whether a match may start before such a character
}

func newNFA(ctx context.Context, p *Pattern) *nfa {
	return &nfa{Pattern: p, ctx: ctx, visited: make([]uint64, len(p.prog.Inst))}
}

func (n *nfa) sideOf(r rune) side {
	switch {
	case r == endOfText:
		return textEdge
	case r == '\n':
		return lineEdge
	case n.alphabet.words.has(r):
		return wordChar
	}
	return otherChar
}

// assertions returns those that hold between two characters. Unless matches
// may span lines, each line is a text of its own.
func (n *nfa) assertions(before, after side) syntax.EmptyOp {
	holds := syntax.EmptyNoWordBoundary
	if (before == wordChar) != (after == wordChar) {
		holds = syntax.EmptyWordBoundary
	}
	if before != wordChar {
		holds |= noWordBefore
	}
	if after != wordChar {
		holds |= noWordAfter
	}
	if before <= lineEdge {
		holds |= syntax.EmptyBeginLine
		if before == textEdge || !n.multiline {
			holds |= syntax.EmptyBeginText
		}
	}
	if after <= lineEdge {
		holds |= syntax.EmptyEndLine
		if after == textEdge || !n.multiline {
			holds |= syntax.EmptyEndText
		}
	}
	return holds
}

// spawn adds a thread that starts at a cursor, before r. There is no line
// after the last line break, so nothing starts there.
func (n *nfa) spawn(at cursor, r rune) {
	if r != endOfText || at.before > lineEdge {
		n.threads = append(n.threads, thread{uint32(n.prog.Start), at.pos})
	}
}

// step moves the threads over r. If one completes a match just before r, step
// returns where that match started and drops the less preferred threads.
func (n *nfa) step(before side, r rune) (start int, matched bool) {
	holds := n.assertions(before, n.sideOf(r))
	if r == '\n' && !n.multiline {
		r = endOfText
	}
	n.round++
	n.out = n.out[:0]
	for _, t := range n.threads {
		if n.follow(t, holds, r) {
			start, matched = t.start, true
			break
		}
	}
	n.threads, n.out = n.out, n.threads
	return start, matched
}

// follow takes one thread through every branch, depth first, as far as the
// instructions that read a character.
func (n *nfa) follow(t thread, holds syntax.EmptyOp, r rune) (matched bool) {
	n.stack = append(n.stack[:0], t.pc)
	for len(n.stack) > 0 {
		pc := n.stack[len(n.stack)-1]
		n.stack = n.stack[:len(n.stack)-1]
		if n.visited[pc] == n.round {
			continue
		}
		n.visited[pc] = n.round
		switch inst := &n.prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return true
		case syntax.InstAlt, syntax.InstAltMatch:
			n.stack = append(n.stack, inst.Arg, inst.Out)
		case syntax.InstNop, syntax.InstCapture:
			n.stack = append(n.stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				n.stack = append(n.stack, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if r != endOfText && inst.MatchRune(r) {
				n.out = append(n.out, thread{inst.Out, t.start})
			}
		}
	}
	return false
}

// skipIdle moves a cursor over the characters of its line that start no match.
func (n *nfa) skipIdle(t Text, at cursor) cursor {
	for c := len(n.opens); c < len(n.alphabet.samples); c++ {
		const anyAssertion = ^syntax.EmptyOp(0)
		n.round++
		n.out = n.out[:0]
		empty := n.follow(thread{pc: uint32(n.prog.Start)}, anyAssertion, n.alphabet.samples[c])
		n.opens = append(n.opens, empty || len(n.out) > 0)
	}
	for pos, previous := at.pos, endOfText; ; {
		r, size := t.char(pos)
		if r == '\n' || r == endOfText || n.opens[n.alphabet.classOf(r)] {
			if pos == at.pos {
				return at
			}
			return cursor{pos, n.sideOf(previous)}
		}
		pos, previous = pos+size, r
	}
}

// find returns the first match from a cursor on, and the cursor at its end.
// It gives up at the first start of a line where no thread is left, and returns
// the cursor there.
func (n *nfa) find(t Text, at cursor) (match Span, next cursor, found bool) {
	n.threads = n.threads[:0]
	n.admitFailed(at.pos)
	for {
		if len(n.threads)+len(n.failed) == 0 {
			at = n.skipIdle(t, at)
		}
		r, size := t.char(at.pos)
		if !found {
			n.spawn(at, r)
		}
		start, matched := n.step(at.before, r)
		if !found {
			n.admitFailed(at.pos + size)
		}
		if matched {
			match, next, found = Span{start, at.pos}, at, true
			n.noteFailed(at.pos + size)
		}
		at = cursor{at.pos + size, n.sideOf(r)}
		if found && (len(n.threads) == 0 || n.threads[len(n.threads)-1].start == hasFailed) {
			return match, next, true
		}
		if len(n.threads) == 0 && at.before <= lineEdge {
			return Span{}, at, false
		}
		if n.round%1024 == 0 && n.ctx.Err() != nil {
			n.failed = n.failed[:0]
			return Span{}, cursor{len(t.data), textEdge}, false
		}
	}
}

// noteFailed keeps the threads that outlive a match. If that match stands, they
// have all failed. The next search runs them ahead of its own, which drops any
// thread that takes the same path. So a.*z|b looks for its z once, not at every b.
func (n *nfa) noteFailed(pos int) {
	n.failed, n.failedAt = n.failed[:0], pos
	for _, t := range n.threads {
		n.failed = append(n.failed, thread{t.pc, hasFailed})
	}
}

func (n *nfa) admitFailed(pos int) {
	if len(n.failed) > 0 && pos == n.failedAt {
		n.threads, n.failed = slices.Insert(n.threads, 0, n.failed...), n.failed[:0]
	}
}

// findAll yields the matches from a cursor on, until it is at the start of a
// later line with no thread left. It returns that offset, or false if yield
// stopped it.
func (n *nfa) findAll(t Text, at cursor, yield func(Span) bool) (next int, more bool) {
	for n.failed = n.failed[:0]; ; {
		match, end, found := n.find(t, at)
		if found && !yield(match) {
			return 0, false
		}
		at = end
		if found && match.Empty() {
			r, size := t.char(at.pos)
			at = cursor{at.pos + size, n.sideOf(r)}
		}
		if at.before <= lineEdge && len(n.failed) == 0 {
			return at.pos, true
		}
	}
}
