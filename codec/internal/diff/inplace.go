package diff

import "slices"

// Where items repeat, several alignments can be equally long. The one to take
// leaves items in place: between its pairs, as many items as possible replace
// one another, rather than being added here and removed there. If that ties too,
// as many pairs as possible keep their distance from the start.

// maxCells bounds the table that compares all equally long alignments.
const maxCells = 1 << 14

// inPlace returns the best alignment, between two places, among those that are
// about as long as path.
func (s *aligner) inPlace(path []pair, from, to pair) []pair {
	removed, added := to.a-from.a-len(path), to.b-from.b-len(path)
	if len(path) == 0 || removed == 0 || added == 0 {
		return path
	}
	if removed == added {
		if unmoved := s.unmoved(from, to); len(unmoved) >= len(path) {
			return unmoved
		}
	}
	// What the ends share is settled, and would only make the table larger.
	head, tail := 0, len(path)
	for head < tail && path[head] == from {
		head, from = head+1, pair{from.a + 1, from.b + 1}
	}
	for head < tail && path[tail-1] == (pair{to.a - 1, to.b - 1}) {
		tail, to = tail-1, path[tail-1]
	}
	if tail-head < len(path) {
		return slices.Concat(path[:head], s.inPlace(path[head:tail], from, to), path[tail:])
	}
	if (to.a-from.a)*(removed+added+1) <= maxCells {
		return s.bestInBand(from, to, removed, added)
	}
	half := len(path) / 2
	middle := path[half]
	after := pair{middle.a + 1, middle.b + 1}
	return slices.Concat(s.inPlace(path[:half], from, middle), []pair{middle}, s.inPlace(path[half+1:], after, to))
}

// unmoved aligns the equal items that face each other.
func (s *aligner) unmoved(from, to pair) (path []pair) {
	for p := from; p.a < to.a; p = (pair{p.a + 1, p.b + 1}) {
		if s.a[p.a] == s.b[p.b] {
			path = append(path, p)
		}
	}
	return path
}

// bestInBand tries every alignment that runs at most removed items ahead in a,
// and added items ahead in b.
func (s *aligner) bestInBand(from, to pair, removed, added int) (path []pair) {
	a, b, width := s.a[from.a:to.a], s.b[from.b:to.b], removed+added+1
	// Each criterion outweighs all that the next can add up to.
	replacementScore := len(a) + 1
	pairScore := replacementScore * (width + 1)
	scores := make([]int, (len(a)+1)*width)
	// score is the most that a[i:] and b[j:] can give.
	score := func(i, j int) int {
		if band := j - i + removed; band >= 0 && band < width {
			return scores[i*width+band]
		}
		return -1
	}
	facing := func(i, j int) int {
		switch {
		case a[i] != b[j]:
			return score(i+1, j+1) + replacementScore
		case i == j:
			return score(i+1, j+1) + pairScore + 1
		}
		return score(i+1, j+1) + pairScore
	}
	for i := len(a) - 1; i >= 0; i-- {
		for j := min(i+added, len(b)-1); j >= max(i-removed, 0); j-- {
			scores[i*width+j-i+removed] = max(facing(i, j), score(i+1, j), score(i, j+1))
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch score(i, j) {
		case facing(i, j):
			if a[i] == b[j] {
				path = append(path, pair{from.a + i, from.b + j})
			}
			i, j = i+1, j+1
		case score(i+1, j):
			i++
		default:
			j++
		}
	}
	return path
}
