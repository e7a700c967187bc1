package search

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// maxQueryParts bounds the pieces of a pattern that its query is drawn from.
const maxQueryParts = 500

// A query is a condition on n-grams that every text with a match meets: it has
// all of hashes, a hidden character if that is set, and meets one query of each list in choices.
type query struct {
	hidden  bool
	hashes  []uint32
	choices [][]query
}

// MayMatch reports false only if the text that g was made from has no match.
func (p *Pattern) MayMatch(g Ngrams) bool { return p.query().metBy(g) }

func (q *query) metBy(g Ngrams) bool {
	if q.hidden && !g.hasHidden {
		return false
	}
	for _, hash := range q.hashes {
		if !g.has(hash) {
			return false
		}
	}
	for _, choice := range q.choices {
		if !slices.ContainsFunc(choice, func(q query) bool { return q.metBy(g) }) {
			return false
		}
	}
	return true
}

// require adds the condition that one of the alternatives is met.
func (q *query) require(alternatives []query) {
	if !slices.ContainsFunc(alternatives, func(q query) bool { return !q.hidden && len(q.hashes)+len(q.choices) == 0 }) {
		q.choices = append(q.choices, alternatives)
	}
}

func newQuery(re *syntax.Regexp) *query {
	b := queryBuilder{outliner{multiline: true, known: map[*syntax.Regexp]outline{}}, maxQueryParts}
	return new(b.of(re))
}

type queryBuilder struct {
	outliner outliner
	room     int
}

func (b *queryBuilder) of(re *syntax.Regexp) (q query) {
	if b.room--; b.room < 0 {
		return q
	}
	var alternatives []query
	switch re.Op {
	case syntax.OpLiteral:
		letters := make(phrase, len(re.Rune))
		for i, r := range re.Rune {
			letters[i].set = runeSet{r, r}
		}
		return letters.query()
	case syntax.OpCharClass:
		return phrase{{set: re.Rune}}.query()
	case syntax.OpCapture, syntax.OpPlus:
		return b.of(re.Sub[0])
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			alternatives = append(alternatives, b.of(sub))
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			part := b.of(sub)
			q = query{q.hidden || part.hidden, append(q.hashes, part.hashes...), append(q.choices, part.choices...)}
		}
		// The phrases also hold what runs from one part into the next.
		for _, p := range b.outliner.of(re).inner {
			alternatives = append(alternatives, p.query())
		}
	default:
		return q
	}
	q.require(alternatives)
	return q
}

// query asks for the n-grams of each run of letters that leave no choice but case.
func (p phrase) query() (q query) {
	var w window
	filled := 0
	for _, l := range p {
		q.hidden = q.hidden || l.set.all(isHidden)
		r, single := l.set.folded()
		if !single || r == '\n' {
			filled = 0
			continue
		}
		w, filled = w.push(r), filled+keySize(r)
		if filled >= longNgram {
			q.hashes = append(q.hashes, w.long())
		}
		if filled >= shortNgram {
			q.hashes = append(q.hashes, w.short())
		}
		if filled >= shortNgram && r >= utf8.RuneSelf {
			q.hashes = append(q.hashes, w.shortAgain())
		}
	}
	return q
}

// folded returns the one character that all members fold to, if there is one.
func (s runeSet) folded() (r rune, single bool) {
	if len(s) == 0 {
		return 0, false
	}
	r = fold(foldedBMP(), s[0])
	return r, s.all(func(member rune) bool { return fold(foldedBMP(), member) == r })
}

func (s runeSet) all(is func(rune) bool) bool {
	for i := 0; i < len(s); i += 2 {
		for member := s[i]; member <= s[i+1]; member++ {
			if !is(member) {
				return false
			}
		}
	}
	return true
}
