package search

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

const (
	maxPhrases     = 64
	maxPhraseChars = 32
)

// A letter is one position of a phrase.
type letter struct {
	set  runeSet
	odds float64 // that a given character of a file is in the set
}

type phrase []letter

// phrases are alternatives. The empty phrase occurs everywhere.
type phrases []phrase

func anything() phrases { return phrases{nil} }

// An outline says what is known of the matches of an expression: each starts
// with one of prefix, ends with one of suffix and contains one of inner. If
// whole is set, prefix and suffix are the same, and each match is one of them.
type outline struct {
	prefix, suffix, inner phrases
	whole                 bool
}

func exactly(p phrases) outline { return outline{p, p, p, true} }
func unknownOutline() outline   { return outline{anything(), anything(), anything(), false} }

// requiredPhrases returns the rarest phrases of which every match has one on
// its first line, and those of which it has one anywhere.
func requiredPhrases(re *syntax.Regexp, multiline bool) (onFirstLine, anywhere phrases) {
	o := outliner{multiline, map[*syntax.Regexp]outline{}}
	all := o.of(re)
	if !multiline {
		return all.inner, anything()
	}
	head := exactly(anything())
	for _, sub := range re.Sub {
		if re.Op != syntax.OpConcat || contains(sub, seesBeyondLine) {
			break
		}
		head = head.then(o.of(sub))
	}
	return rarer(all.prefix, head.inner), all.inner
}

type outliner struct {
	multiline bool
	known     map[*syntax.Regexp]outline // a repeat refers to its operand many times
}

func (o outliner) of(re *syntax.Regexp) outline {
	if _, ok := o.known[re]; !ok {
		o.known[re] = o.derive(re)
	}
	return o.known[re]
}

func (o outliner) derive(re *syntax.Regexp) outline {
	result := exactly(anything())
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			result = result.then(o.ofSet(literalSet(r, re.Flags&syntax.FoldCase != 0)))
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			result = result.then(o.of(sub))
		}
	case syntax.OpAlternate:
		result = exactly(nil)
		for _, sub := range re.Sub {
			result = result.or(o.of(sub))
		}
	case syntax.OpCharClass:
		return o.ofSet(re.Rune)
	case syntax.OpCapture:
		return o.of(re.Sub[0])
	case syntax.OpQuest:
		return result.or(o.of(re.Sub[0]))
	case syntax.OpPlus:
		result = o.of(re.Sub[0])
		result.whole = false
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
	default:
		return unknownOutline()
	}
	return result
}

func (o outliner) ofSet(set runeSet) outline {
	if o.multiline && set.has('\n') {
		return unknownOutline() // one byte or two
	}
	odds := min(float64(set.beyondASCII())*0.001, 0.1)
	for b := range byte(utf8.RuneSelf) {
		if set.has(rune(b)) {
			odds += byteOdds(b)
		}
	}
	return exactly(phrases{{{set, min(odds, 1)}}})
}

// then outlines a match of a followed by a match of b.
func (a outline) then(b outline) outline {
	result := outline{prefix: a.prefix, suffix: b.suffix, inner: rarer(a.inner, b.inner)}
	if len(a.suffix)*len(b.prefix) > maxPhrases {
		return result
	}
	var heads, tails phrases
	result.whole = a.whole && b.whole
	for _, left := range a.suffix {
		for _, right := range b.prefix {
			joined := slices.Concat(left, right)
			excess := max(0, len(joined)-maxPhraseChars)
			heads, tails = append(heads, joined[:len(joined)-excess]), append(tails, joined[excess:])
			result.whole = result.whole && excess == 0
		}
	}
	if a.whole {
		result.prefix = heads
	}
	if b.whole {
		result.suffix = tails
	}
	result.inner = rarer(result.inner, rarer(heads, tails))
	return result
}

// or outlines a match of either.
func (a outline) or(b outline) outline {
	union := func(x, y phrases) phrases {
		if len(x)+len(y) > maxPhrases {
			return anything()
		}
		return slices.Concat(x, y)
	}
	whole := a.whole && b.whole && len(a.prefix)+len(b.prefix) <= maxPhrases
	return outline{union(a.prefix, b.prefix), union(a.suffix, b.suffix), union(a.inner, b.inner), whole}
}

// rarer prefers b, the later and usually longer, unless a is rarer.
func rarer(a, b phrases) phrases {
	if a.odds() < b.odds() {
		return a
	}
	return b
}

func (ps phrases) odds() float64 {
	// Words are far likelier than their letters suggest. The floor makes a few
	// long phrases win over many longer ones.
	const floor = 1e-9
	sum := 0.0
	for _, p := range ps {
		product := 1.0
		for _, l := range p {
			product *= l.odds
		}
		sum += max(product, floor)
	}
	return sum
}
