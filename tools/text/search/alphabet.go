package search

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// A class is a group of characters that a pattern cannot tell apart.
type class uint16

const (
	classUnread class = iota // of bytes that are no whole character; it has no transitions
	classEnd                 // the end of the text
)

// An alphabet divides all characters into classes, which keeps the DFA's
// tables narrow however large the pattern's sets are.
type alphabet struct {
	starts  []rune  // the first character of each interval, ascending
	classes []class // the class of each interval
	bmp     [1 << 16]class
	samples []rune  // one member of each class
	words   runeSet // what \b counts as part of a word; empty if the pattern has no \b
}

func newAlphabet(prog *syntax.Prog) *alphabet {
	a := &alphabet{starts: []rune{0}, samples: []rune{classUnread: 0, classEnd: endOfText}}
	if slices.ContainsFunc(prog.Inst, testsWordBoundary) {
		a.words = classRanges(unicodeClasses['w'])
	}
	sets := append(distinctSets(prog), runeSet{'\n', '\n'}, a.words)
	for _, set := range sets {
		for i := 0; i < len(set); i += 2 {
			a.starts = append(a.starts, set[i], min(set[i+1]+1, unicode.MaxRune))
		}
	}
	slices.Sort(a.starts)
	a.starts = slices.Compact(a.starts)

	// Intervals that belong to the same sets share a class.
	known := map[string]class{}
	membership := make([]byte, len(sets))
	for _, start := range a.starts {
		for i, set := range sets {
			membership[i] = 0
			if set.has(start) {
				membership[i] = 1
			}
		}
		c, ok := known[string(membership)]
		if !ok {
			c = class(len(a.samples))
			known[string(membership)] = c
			a.samples = append(a.samples, start)
		}
		a.classes = append(a.classes, c)
	}
	a.fillBMP()
	return a
}

func testsWordBoundary(inst syntax.Inst) bool {
	const aboutWords = syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary | noWordBefore | noWordAfter
	return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&aboutWords != 0
}

func distinctSets(prog *syntax.Prog) []runeSet {
	var sets []runeSet
	seen := map[*rune]bool{} // the copies that a repeat makes share their storage
	for _, inst := range prog.Inst {
		if len(inst.Rune) == 0 || seen[&inst.Rune[0]] {
			continue
		}
		seen[&inst.Rune[0]] = true
		set := runeSet(inst.Rune)
		if len(set) == 1 {
			set = literalSet(set[0], syntax.Flags(inst.Arg)&syntax.FoldCase != 0)
		}
		if !slices.ContainsFunc(sets, func(s runeSet) bool { return slices.Equal(s, set) }) {
			sets = append(sets, set)
		}
	}
	return sets
}

func (a *alphabet) fillBMP() {
	end := len(a.bmp)
	for i, start := range slices.Backward(a.starts) {
		for r := int(start); r < end; r++ {
			a.bmp[r] = a.classes[i]
		}
		end = min(end, int(start))
	}
}

func (a *alphabet) classOf(r rune) class {
	if uint32(r) < uint32(len(a.bmp)) {
		return a.bmp[r]
	}
	i, found := slices.BinarySearch(a.starts, r)
	if !found {
		i--
	}
	return a.classes[i]
}

// classAt returns the class of the character at offset i, and its length in bytes.
func (a *alphabet) classAt(t Text, i int) (c class, size int) {
	r, size := t.char(i)
	if r == endOfText {
		return classEnd, 0
	}
	return a.classOf(r), size
}
