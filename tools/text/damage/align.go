package damage

import (
	"slices"
	"sort"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Lines are paired only where their order leaves one choice. A diff would not do: of two lines that were damaged
// to the same `// ??`, it takes whichever comes first.
//
// Keys that occur once on each side are anchors, as in patience diff, and the same is done again between anchors.
// Where none is left, all the ways to pair the lines in order are scored by how alike the pairs are. A line is sure
// if every best way gives it the same old text. What is then left over may have been moved, and gets another round.

// A pair is the old line that a line of now stands for.
type pair struct {
	old    int // or -1
	unsure bool
}

type aligner struct {
	old, now []string // the keys
	origin   []string // of each old line; lines with one origin are as good as each other
	pairs    []pair
	taken    []bool
}

func align(old, now, origin []string) []pair {
	a := &aligner{old, now, origin, slices.Repeat([]pair{{old: -1}}, len(now)), make([]bool, len(old))}
	a.within(a.free())
	const rounds = 3
	for range rounds {
		if old, now := a.free(); a.anchors(old, now, wholeOf) != nil {
			a.within(old, now)
		}
	}
	return a.pairs
}

func (a *aligner) free() (old, now []int) {
	for i, taken := range a.taken {
		if !taken {
			old = append(old, i)
		}
	}
	for j, p := range a.pairs {
		if p.old < 0 {
			now = append(now, j)
		}
	}
	return old, now
}

// mostScored bounds the pairs of lines that are scored in one stretch.
const mostScored = 100_000

func (a *aligner) within(old, now []int) {
	if len(old) == 0 || len(now) == 0 {
		return
	}
	anchors := a.anchors(old, now, wholeOf)
	if anchors == nil && len(old)*len(now) > mostScored {
		anchors = a.anchors(old, now, wordsOf)
	}
	if anchors == nil {
		a.score(old, now)
		return
	}
	from := anchor{}
	for _, to := range anchors {
		a.within(old[from.old:to.old], now[from.now:to.now])
		a.pairs[now[to.now]].old, a.taken[old[to.old]] = old[to.old], true
		from = anchor{to.old + 1, to.now + 1}
	}
	a.within(old[from.old:], now[from.now:])
}

// An anchor is a position in each of two lists of lines.
type anchor struct{ old, now int }

func wholeOf(line string) []string { return []string{line} }

// wordsOf gives the words and numbers of a line, which find it again if every line was edited.
func wordsOf(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return r < 0x80 && !codec.IsLetter(byte(r)) && (r < '0' || r > '9') })
}

// anchors returns the longest list, in order on both sides, of lines that have a feature which no other has.
func (a *aligner) anchors(old, now []int, features func(string) []string) []anchor {
	const several = -1
	places := func(keys []string, lines []int) map[string]int {
		at := make(map[string]int, len(lines))
		for place, i := range lines {
			for _, feature := range features(keys[i]) {
				if other, seen := at[feature]; seen && other != place {
					at[feature] = several
				} else {
					at[feature] = place
				}
			}
		}
		return at
	}
	inOld, inNow := places(a.old, old), places(a.now, now)
	var found []anchor
	for place, j := range now {
		for _, feature := range features(a.now[j]) {
			if at, ok := inOld[feature]; ok && at != several && inNow[feature] != several {
				found = append(found, anchor{at, place})
				break
			}
		}
	}
	return longestRising(found)
}

func longestRising(all []anchor) (rising []anchor) {
	var ends []int // for each length, the anchor that ends the lowest such list
	before := make([]int, len(all))
	for i, next := range all {
		length := sort.Search(len(ends), func(n int) bool { return all[ends[n]].old >= next.old })
		if length > 0 {
			before[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	if len(ends) == 0 {
		return nil
	}
	for i := ends[len(ends)-1]; len(rising) < len(ends); i = before[i] {
		rising = append(rising, all[i])
	}
	slices.Reverse(rising)
	return rising
}

// A band is a table over two lists of lines, kept only near its diagonal.
type band struct {
	cells      []int32
	low, width int // of now's position less old's
}

const outside = -1 << 30

func (b band) index(i, j int) (_ int, ok bool) {
	return i*b.width + j - i - b.low, j-i >= b.low && j-i < b.low+b.width
}

func (b band) at(i, j int) int32 {
	if at, ok := b.index(i, j); ok && i >= 0 && j >= 0 && at < len(b.cells) {
		return b.cells[at]
	}
	return outside
}

// score pairs the lines of a stretch without anchors. One that is too large, and has lost or gained many lines, stays unpaired.
func (a *aligner) score(old, now []int) {
	const leastSlack, mostCells = 1, 20 * mostScored
	n, m := len(old), len(now)
	slack := max(leastSlack, min(n, m, mostScored/n/2))
	low, high := min(0, m-n)-slack, max(0, m-n)+slack
	if n*min(m, high-low) > mostCells || n*(high-low) > 10*mostCells {
		return
	}
	table := func() band { return band{slices.Repeat([]int32{outside}, (n+1)*(high-low+1)), low, high - low + 1} }
	alike, before, after := table(), table(), table() // before and after hold the best sums on each side of a position
	for i := 0; i <= n; i++ {
		for j := max(0, i+low); j <= min(m, i+high); j++ {
			at, _ := before.index(i, j)
			before.cells[at] = max(0, before.at(i-1, j), before.at(i, j-1), before.at(i-1, j-1)+alike.at(i-1, j-1))
			if i < n && j < m {
				alike.cells[at] = likeness(a.old[old[i]], a.now[now[j]])
			}
		}
	}
	for i := n; i >= 0; i-- {
		for j := min(m, i+high); j >= max(0, i+low); j-- {
			at, _ := after.index(i, j)
			after.cells[at] = max(0, after.at(i+1, j), after.at(i, j+1), after.at(i+1, j+1)+alike.at(i, j))
		}
	}
	best := after.at(0, 0)
	for j := range m {
		p, mayBeNew := &a.pairs[now[j]], false
		for i := max(0, j-high); i <= min(n, j-low+1); i++ {
			mayBeNew = mayBeNew || before.at(i, j) >= 0 && before.at(i, j)+after.at(i, j+1) == best
			if alike.at(i, j) >= byPosition && before.at(i, j)+alike.at(i, j)+after.at(i+1, j+1) == best {
				p.unsure = p.unsure || p.old >= 0 && a.origin[p.old] != a.origin[old[i]]
				a.taken[old[i]] = true
				if p.old < 0 || a.old[p.old] == a.origin[p.old] { // of several, one that has been damaged
					p.old = old[i]
				}
			}
		}
		p.unsure = p.old >= 0 && (p.unsure || mayBeNew)
	}
}

// byPosition is the likeness of lines that have too little in common to tell.
const byPosition = 1

// likeness is highest for equal lines. An edit keeps most of the old line, whatever it adds.
func likeness(old, now string) int32 {
	const equal, byOld, byNow = 1000, 600, 300
	if old == now {
		return equal
	}
	shared := 0
	for _, b := range sharedBlocks(old, now) {
		shared += b.size
	}
	if 4*shared < len(old) || shared == 0 {
		return byPosition
	}
	return int32(byOld*shared/len(old) + byNow*shared/len(now))
}

// A block is a stretch that two lines share.
type block struct{ old, now, size int }

// sharedBlocks takes the longest stretch that two lines share, and does the same on each side of it.
func sharedBlocks(old, now string) []block {
	return appendBlocks(nil, old, now, block{})
}

func appendBlocks(blocks []block, old, now string, origin block) []block {
	b := longestBlock(old, now)
	if b.size == 0 {
		return blocks
	}
	blocks = appendBlocks(blocks, old[:b.old], now[:b.now], origin)
	blocks = append(blocks, block{origin.old + b.old, origin.now + b.now, b.size})
	oldEnd, nowEnd := b.old+b.size, b.now+b.size
	return appendBlocks(blocks, old[oldEnd:], now[nowEnd:], block{old: origin.old + oldEnd, now: origin.now + nowEnd})
}

// longestBlock prefers a block at either end. Within a line it takes none so short that it would be chance.
func longestBlock(old, now string) (best block) {
	const leastInside, mostCompared = 3, 1 << 20
	best.size = codec.SharedPrefix(old, now)
	if size := codec.SharedSuffix(old, now); size > best.size {
		best = block{len(old) - size, len(now) - size, size}
	}
	if len(old)*len(now) > mostCompared {
		return best
	}
	// Only a block that is longer than the best is of interest, so each start is one search for that many bytes.
	for start := 0; ; {
		size := max(best.size+1, min(leastInside, len(old)))
		if size > len(old)-start {
			return best
		}
		at := strings.Index(now, old[start:start+size])
		if at < 0 {
			start++
			continue
		}
		best = block{start, at, codec.SharedPrefix(old[start:], now[at:])}
	}
}
