package repair

import "slices"

// An alignment pairs the lines of two versions only where their order leaves one choice. A diff would not
// do: of two lines that were damaged to the same `// ??`, it pairs whichever comes first.
//
// Keys that occur once on each side are anchors, as in Heckel's diff. Between two anchors that are
// neighbours on both sides, the same is done again. If no anchor is left there, the lines with one key pair
// off in order, provided that there are as many on each side.
type alignment struct {
	old, now []string // the keys
	pair     []int    // for each line now, the old one, or -1
	gap      []span   // for each line now, the old lines among which it stands
	taken    []bool   // for each old line
}

type span struct{ start, end int }

func align(old, now []string) *alignment {
	a := &alignment{old: old, now: now, pair: slices.Repeat([]int{-1}, len(now)), gap: make([]span, len(now)), taken: make([]bool, len(old))}
	a.within(span{0, len(old)}, span{0, len(now)}, 0)
	return a
}

func (a *alignment) join(old, now int) { a.pair[now], a.taken[old] = old, true }

func (a *alignment) within(old, now span, depth int) {
	const maxDepth = 12 // which keeps the work linear
	for j := now.start; j < now.end; j++ {
		a.gap[j] = old
	}
	if old.start == old.end || now.start == now.end || depth > maxDepth {
		return
	}
	inOld, inNow := positions(a.old, old), positions(a.now, now)
	var anchors []int
	for j := now.start; j < now.end; j++ {
		if key := a.now[j]; len(inOld[key]) == 1 && len(inNow[key]) == 1 {
			a.join(inOld[key][0], j)
			anchors = append(anchors, j)
		}
	}
	if anchors == nil {
		for key, lines := range inNow {
			for n := 0; len(lines) == len(inOld[key]) && n < len(lines); n++ {
				a.join(inOld[key][n], lines[n])
			}
		}
		return
	}
	type stretch struct{ afterFirst, beforeSecond, now span } // between two anchors that are no neighbours in the old version
	var moved []stretch
	nextOld, nextNow := old.start, now.start // the lines after the last anchor
	for _, j := range append(anchors, now.end) {
		i := old.end
		if j < now.end {
			i = a.pair[j]
		}
		after, before, between := a.freeFrom(nextOld, old), a.freeUpTo(i, old), span{nextNow, j}
		if after == before {
			a.within(after, between, depth+1)
		} else {
			moved = append(moved, stretch{after, before, between})
		}
		nextOld, nextNow = i+1, j+1
	}
	for _, m := range moved {
		a.extend(m.afterFirst, m.beforeSecond, m.now)
		for j := m.now.start; j < m.now.end; j++ {
			a.gap[j] = old
		}
	}
}

// extend handles lines between two anchors that have been moved apart or together. They may be those
// that followed the first anchor, or those that preceded the second.
func (a *alignment) extend(after, before, now span) {
	forward, backward := 0, 0
	for forward < min(after.end-after.start, now.end-now.start) && a.old[after.start+forward] == a.now[now.start+forward] {
		forward++
	}
	for backward < min(before.end-before.start, now.end-now.start) && a.old[before.end-1-backward] == a.now[now.end-1-backward] {
		backward++
	}
	for j := now.start; j < now.end; j++ {
		i, follows, precedes := after.start+j-now.start, j < now.start+forward, j >= now.end-backward
		if precedes {
			i = before.end - (now.end - j)
		}
		if follows != precedes && !a.taken[i] {
			a.join(i, j)
		}
	}
}

// freeFrom returns the old lines from start to the next one that is paired.
func (a *alignment) freeFrom(start int, limit span) span {
	end := start
	for end < limit.end && !a.taken[end] {
		end++
	}
	return span{start, end}
}

func (a *alignment) freeUpTo(end int, limit span) span {
	start := end
	for start > limit.start && !a.taken[start-1] {
		start--
	}
	return span{start, end}
}

func positions(keys []string, s span) map[string][]int {
	at := make(map[string][]int, s.end-s.start)
	for i := s.start; i < s.end; i++ {
		at[keys[i]] = append(at[keys[i]], i)
	}
	return at
}
