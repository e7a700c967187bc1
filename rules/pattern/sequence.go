package pattern

import (
	"slices"
	"strings"
)

// A sequence is a pattern without braces, as segments that start at the root.
// An unanchored pattern starts with **. None ends with it: a/** is a/**/*.
type sequence struct {
	segments []segment
	dirOnly  bool
	ends     endSet // which any matching path has
}

func newSequence(parts [][]token, anchored, dirOnly bool) (sequence, error) {
	q := sequence{dirOnly: dirOnly, segments: make([]segment, 0, len(parts)+1)}
	if !anchored {
		q.addAnyDepth()
	}
	for i, part := range parts {
		if len(part) > 1 && onlyStars(part) {
			q.addAnyDepth()
			if i < len(parts)-1 {
				continue
			}
		}
		s, err := newSegment(part)
		if err != nil {
			return sequence{}, err
		}
		q.segments = append(q.segments, s)
		q.ends |= endOf(s.suffix)
		if s.kind == literalName {
			q.ends |= endOf(s.prefix)
		}
	}
	return q, nil
}

func (q *sequence) addAnyDepth() {
	if n := len(q.segments); n == 0 || q.segments[n-1].kind != anyDepth {
		q.segments = append(q.segments, segment{kind: anyDepth})
	}
}

// matches reports whether the sequence matches the path itself.
func (q *sequence) matches(names []string, isDir bool) bool {
	if q.dirOnly && !isDir || len(names) == 0 {
		return false
	}
	last := len(q.segments) - 1
	return q.segments[last].matches(names[len(names)-1]) && matchNames(q.segments[:last], names[:len(names)-1], false)
}

// covers reports whether the sequence matches the path or a directory above it.
func (q *sequence) covers(names []string, isDir bool) bool {
	if q.dirOnly && !isDir && len(names) > 0 {
		names = names[:len(names)-1]
	}
	return matchNames(q.segments, names, true)
}

// matchNames matches segments against all the names or, if leading is set,
// against the first few. After a mismatch only the latest ** takes one more
// name: it can absorb whatever an earlier one could, so the time is bounded
// by segments × names.
func matchNames(segments []segment, names []string, leading bool) bool {
	s, n := 0, 0
	retrySegment, retryName := -1, 0
	for {
		switch {
		case s == len(segments) && (leading || n == len(names)):
			return true
		case s < len(segments) && segments[s].kind == anyDepth:
			s++
			retrySegment, retryName = s, n
		case n == len(names):
			return false
		case s < len(segments) && segments[s].matches(names[n]):
			s, n = s+1, n+1
		case retrySegment < 0:
			return false
		default:
			retryName++
			s, n = retrySegment, retryName
		}
	}
}

func (q *sequence) equal(other sequence) bool {
	return q.dirOnly == other.dirOnly && slices.EqualFunc(q.segments, other.segments, func(s, t segment) bool {
		return s.kind == t.kind && s.prefix == t.prefix && s.suffix == t.suffix &&
			(s.kind != general || s.glob.String() == t.glob.String())
	})
}

// fileSegments returns segments that match the files that q is meant for.
func (q *sequence) fileSegments() []segment {
	last := q.segments[len(q.segments)-1]
	hasExtension := strings.LastIndexByte(last.prefix, '.') > 0 || strings.Contains(last.suffix, ".")
	if hasExtension && !q.dirOnly {
		return q.segments
	}
	return append(slices.Clip(q.segments), segment{kind: anyDepth})
}

// overlap reports whether one path might match both a and b.
func overlap(a, b []segment) bool {
	// row[j] says that a[i:] overlaps b[j:]; below is the row of i+1.
	row, below := make([]bool, len(b)+1), make([]bool, len(b)+1)
	for i := len(a); i >= 0; i-- {
		row, below = below, row
		for j := len(b); j >= 0; j-- {
			inA, inB := i < len(a), j < len(b)
			switch {
			case inA && a[i].kind == anyDepth || inB && b[j].kind == anyDepth:
				row[j] = inA && below[j] || inB && row[j+1]
			case inA && inB:
				row[j] = below[j+1] && a[i].overlaps(&b[j])
			default:
				row[j] = !inA && !inB
			}
		}
	}
	return row[0]
}
