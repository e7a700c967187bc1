package media

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Selection is a set of page or cell numbers, as ascending ranges that do not touch. An empty one selects all.
type Selection []span

type span struct{ first, last int }

// toTheEnd closes a range that was written without an end.
const toTheEnd = math.MaxInt32 - 1

// ParseSelection reads "3", "1-5", "1,4-6" or "7-". Order and repeats do not matter.
func ParseSelection(text string) (Selection, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var spans []span
	for item := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(item, "-")
		s := span{number(from), number(to)}
		if !isRange {
			s.last = s.first
		} else if strings.TrimSpace(to) == "" {
			s.last = toTheEnd
		}
		if s.first == 0 || s.last < s.first {
			return nil, fmt.Errorf(`%.40q is not valid in pages. Give numbers from 1 and ascending ranges, such as "3", "1-5" or "1,4-6".`,
				item)
		}
		spans = append(spans, s)
	}
	return merge(spans), nil
}

// number is 0 for anything but a positive whole number of sane size.
func number(text string) int {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 30)
	if err != nil {
		return 0
	}
	return int(n)
}

func merge(spans []span) Selection {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	var merged Selection
	for _, s := range spans {
		if n := len(merged); n > 0 && s.first <= merged[n-1].last+1 {
			merged[n-1].last = max(merged[n-1].last, s.last)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// SelectionOf selects the given numbers.
func SelectionOf(numbers []int) Selection {
	spans := make([]span, len(numbers))
	for i, n := range numbers {
		spans[i] = span{n, n}
	}
	return merge(spans)
}

// String is the form that ParseSelection reads.
func (s Selection) String() string {
	items := make([]string, len(s))
	for i, r := range s {
		switch r.last {
		case r.first:
			items[i] = strconv.Itoa(r.first)
		case toTheEnd:
			items[i] = fmt.Sprintf("%d-", r.first)
		default:
			items[i] = fmt.Sprintf("%d-%d", r.first, r.last)
		}
	}
	return strings.Join(items, ",")
}

// size counts what is asked for in a document of total units, whether or not it exists.
func (s Selection) size(total int) int {
	size := 0
	for _, r := range s {
		if r.last == toTheEnd {
			r.last = max(r.first, total)
		}
		size += r.last - r.first + 1
	}
	return size
}

// Numbers lists the selected units, "page" or "cell", of a document that has total of them.
// A range may run past the end, since a caller cannot know the total beforehand, but may not start there.
func (s Selection) Numbers(total int, unit string) ([]int, error) {
	if len(s) == 0 {
		s = Selection{{1, total}}
	} else if last := s[len(s)-1]; last.first > total {
		return nil, fmt.Errorf("It has no %s %d: the last is %d. Give pages within that.", unit, last.first, total)
	}
	var numbers []int
	for _, r := range s {
		for n := r.first; n <= min(r.last, total); n++ {
			numbers = append(numbers, n)
		}
	}
	return numbers, nil
}
