package search

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// SplitLines returns the numbers of the lines in which a match would start if their string did not go on in the next line.
func (m *Matcher) SplitLines(t Text, escapes codec.Escapes) (numbers []int) {
	joints := escapes.Joints(t.data)
	if joints == nil {
		return nil
	}
	joined, seams, done := Text{damaged: t.damaged}, make([]int, len(joints)), 0
	for i, joint := range joints {
		joined.data = append(joined.data, t.data[done:joint[0]]...)
		seams[i], done = joined.Len(), joint[1]
	}
	joined.data = append(joined.data, t.data[done:]...)
	breaks, counted := 0, 0
	for match := range m.allMatches(joined) {
		if next, _ := slices.BinarySearch(seams, match.Start+1); next < len(seams) && seams[next] < match.End {
			breaks, counted = breaks+joined.CountBreaks(Span{counted, match.Start}), match.Start
			numbers = append(numbers, 1+breaks+next)
		}
	}
	return slices.Compact(numbers)
}
