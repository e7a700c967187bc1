package search

import (
	"context"
	"iter"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	// stretchBytes is how much the DFA reads at a time when it has no prefilter.
	stretchBytes = 32 << 10
	// A candidate line costs about as much as the DFA needs for candidateCost
	// bytes, besides the line itself. The prefilter starts with some credit, earns
	// the bytes that it skips, and steps aside for a stretch when it runs out.
	candidateCost   = 32
	prefilterCredit = 64 * candidateCost
	// A DFA that fills its cache in fewer than thrashBytes is slower than the
	// NFA, which then takes over for nfaTurnBytes.
	thrashBytes  = 1 << 20
	nfaTurnBytes = 8 << 20
)

// Matcher finds a Pattern's matches. It keeps caches, so each goroutine needs
// its own. Once its context is cancelled, its results are incomplete.
type Matcher struct {
	nfa      *nfa
	dfa      *dfa
	anchored *dfa // nil once its cache has overflowed

	text          Text
	tables        *codecTables
	codec         *codec.Codec // whose tables those are
	credit        int
	prefilterFrom int // the prefilter stands aside before this offset
	dfaRead       int // bytes read since the DFA's cache was emptied
	nfaTurn       int // bytes left before the DFA gets another try
	overrun       int // bytes that the anchored DFA has read in vain
	lineSpans     []Span
}

// NewMatcher returns a Matcher that stops early once ctx is cancelled.
func (p *Pattern) NewMatcher(ctx context.Context) *Matcher {
	n := newNFA(ctx, p)
	return &Matcher{nfa: n, dfa: newDFA(n, false), anchored: newDFA(n, true)}
}

// Matches reports whether any line of t matches.
func (m *Matcher) Matches(t Text) bool {
	if m.nfa.multiline && !m.nfa.invert {
		// The DFA's verdict is enough, and saves following a long match to its end.
		if _, verdict := m.seekAcrossLines(m.begin(t)); verdict != abandoned {
			return verdict == matched
		}
	}
	for range m.Lines(t, 0) {
		return true
	}
	return false
}

// Count returns the number of lines that matches touch.
func (m *Matcher) Count(t Text) int {
	n := 0
	for range m.Lines(t, 0) {
		n++
	}
	return n
}

// begin turns to a new text and returns the offset to search from.
func (m *Matcher) begin(t Text) int {
	if m.tables == nil || m.codec != t.codec {
		m.tables, m.codec = m.nfa.tablesFor(t.codec), t.codec
	}
	m.text, m.credit, m.prefilterFrom, m.overrun = t, prefilterCredit, 0, 0
	if m.tables.wholeText != nil && m.tables.wholeText.find(t.data, 0) < 0 {
		return len(t.data)
	}
	return 0
}

// Lines yields each matching line, with its line break. maxSpans is how many of
// a line's matches, besides the first, the caller may want from [Matcher.Spans].
func (m *Matcher) Lines(t Text, maxSpans int) iter.Seq[Span] {
	if m.nfa.invert {
		return m.otherLines(t)
	}
	return m.matchingLines(t, maxSpans)
}

// otherLines yields the lines between those that match.
func (m *Matcher) otherLines(t Text) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		pos := 0
		yieldUpTo := func(end int) bool {
			for pos < end {
				line := Span{pos, t.NextLine(pos)}
				if !yield(line) {
					return false
				}
				pos = line.End
			}
			return true
		}
		for line := range m.matchingLines(t, 0) {
			if !yieldUpTo(line.Start) {
				return
			}
			pos = line.End
		}
		if m.nfa.ctx.Err() == nil {
			yieldUpTo(t.Len())
		}
	}
}

func (m *Matcher) matchingLines(t Text, maxSpans int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		pos := m.begin(t)
		if m.nfa.multiline {
			m.touchedLines(pos, maxSpans, yield)
			return
		}
		for pos < len(t.data) && m.nfa.ctx.Err() == nil {
			rest := m.candidate(pos)
			for !rest.Empty() && m.nfa.ctx.Err() == nil {
				line, found := m.firstLineIn(rest)
				if found && !yield(line) {
					return
				}
				rest.Start = line.End
			}
			pos = rest.End
		}
	}
}

// Spans yields the matches within the line that [Matcher.Lines] has just yielded, if it is not inverted.
func (m *Matcher) Spans(line Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		if !m.nfa.multiline {
			m.findAll(line.Start, yield)
			return
		}
		for _, s := range m.lineSpans {
			if !yield(s) {
				return
			}
		}
	}
}

func (m *Matcher) prefiltering(pos int) bool {
	return m.tables.prefilter != nil && pos >= m.prefilterFrom
}

// candidate returns the next whole lines, from pos on, that may match.
func (m *Matcher) candidate(pos int) Span {
	t := m.text
	if !m.prefiltering(pos) {
		return Span{pos, t.NextLine(min(pos+stretchBytes, len(t.data)))}
	}
	hit := m.tables.prefilter.find(t.data, pos)
	if hit < 0 {
		return Span{len(t.data), len(t.data)}
	}
	line := Span{t.LineStart(hit), t.NextLine(hit)}
	m.credit = min(m.credit+line.Start-pos-candidateCost, prefilterCredit)
	if m.credit < 0 {
		m.credit, m.prefilterFrom = prefilterCredit/4, line.End+stretchBytes
	}
	return line
}

// firstLineIn returns the first matching line among some whole lines, or else
// a span that ends where the search should go on.
func (m *Matcher) firstLineIn(lines Span) (line Span, found bool) {
	t := m.text
	s, at := m.runDFA(m.dfa.startAt(lines.Start), lines)
	if s > 0 {
		return lines, false
	}
	line = Span{t.LineStart(at), t.NextLine(at)}
	if s == abandoned {
		m.nfaTurn -= line.End - line.Start
		_, none := m.nfa.findAll(t, atLineStart(line.Start), func(Span) bool { return false })
		return line, !none
	}
	return line, true
}

// runDFA is dfa.run, unless it is the NFA's turn.
func (m *Matcher) runDFA(s state, lines Span) (state, int) {
	if m.nfaTurn > 0 {
		return abandoned, lines.Start
	}
	s, at := m.dfa.run(m.text, m.tables, s, lines.Start, lines.End)
	m.dfaRead += at - lines.Start
	if s == abandoned {
		if m.dfaRead < thrashBytes {
			m.nfaTurn = nfaTurnBytes
		}
		m.dfaRead = 0
		m.dfa.reset()
	}
	return s, at
}

// seekAcrossLines runs the DFA until it has a verdict: matched, abandoned, or
// unknown at the end of the text. No match starts before the line at from.
func (m *Matcher) seekAcrossLines(pos int) (from int, verdict state) {
	for s := m.dfa.starts[lineEdge]; pos < len(m.text.data) && m.nfa.ctx.Err() == nil; {
		if s == m.dfa.starts[lineEdge] {
			if m.prefiltering(pos) {
				pos = m.candidate(pos).Start
				if pos == len(m.text.data) {
					break
				}
			}
			from, s = pos, m.dfa.startAt(pos)
		}
		s, pos = m.runDFA(s, Span{pos, m.text.NextLine(pos)})
		if s < 0 {
			return from, s
		}
	}
	return from, unknown
}

// matchesAcrossLines yields every match of a pattern that can span lines.
func (m *Matcher) matchesAcrossLines(pos int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for more := true; more; {
			from, verdict := m.seekAcrossLines(pos)
			if verdict == unknown {
				return
			}
			if verdict == matched {
				pos, more = m.findAll(from, yield)
			} else {
				pos, more = m.nfa.findAll(m.text, atLineStart(from), yield)
			}
			m.nfaTurn = max(0, m.nfaTurn-max(0, pos-from))
		}
	}
}

// touchedLines yields each line that a match touches, once m.lineSpans holds
// the wanted parts of the matches on that line.
func (m *Matcher) touchedLines(pos, maxSpans int, yield func(Span) bool) {
	t := m.text
	var line Span
	for match := range m.matchesAcrossLines(pos) {
		for at := min(match.Start, len(t.data)-1); ; at = line.End {
			if at >= line.End {
				if !line.Empty() && !yield(line) {
					return
				}
				line, m.lineSpans = Span{t.LineStart(at), t.NextLine(at)}, m.lineSpans[:0]
			}
			part := Span{max(match.Start, line.Start), min(match.End, t.WithoutBreak(line).End)}
			if len(m.lineSpans) == 0 || !part.Empty() && len(m.lineSpans) <= maxSpans {
				m.lineSpans = append(m.lineSpans, part)
			}
			if match.End <= line.End {
				break
			}
		}
	}
	if !line.Empty() {
		yield(line)
	}
}
