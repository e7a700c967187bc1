package search

import (
	"bytes"
	"math"
)

const (
	laneCount = 8 // needles sought at once: one bit of a byte each
	// uselessOdds is the chance of a hit per byte above which the prefilter is not even tried.
	uselessOdds = 0.25
	// negligibleOdds is the chance of a false hit per byte below which a rougher test saves more than it costs.
	negligibleOdds = 1e-4
)

// A prefilter finds the places where any of a few needles occurs.
type prefilter struct {
	// lanes[i][b] has a bit for each needle that allows byte b at offset i.
	lanes [needleBytes][256]uint8
	// probes are the offsets that are tested first, the most telling in front.
	probes [3]int
	// anchor is the one byte that all needles have at probes[0], or -1.
	anchor int
	// nibbles are the probes' lanes by the low and by the high half of a byte:
	// less exact, but small enough for a vector instruction to look up.
	nibbles [3][2][16]uint8
	// bits are, for each probe, a mask of the bits on which all its bytes agree, and their values.
	bits [3][2]uint8
	// The quicker tests that are telling enough: those bits alone, or the nibbles of two probes.
	bitsSuffice, twoSuffice bool
}

// newPrefilter returns nil if the needles are too common to be worth seeking.
func newPrefilter(needles []needle) *prefilter {
	needles = mergeIntoLanes(needles)
	s := &prefilter{anchor: -1}
	total := 0.0
	for lane, n := range needles {
		total += n.odds()
		for i := range s.lanes {
			for b := range 256 {
				if i >= len(n) || n[i].has(byte(b)) {
					s.lanes[i][b] |= 1 << lane
				}
			}
		}
	}
	if total > uselessOdds {
		return nil
	}
	s.chooseProbes(needles)
	for p, offset := range s.probes {
		for b, lanes := range s.lanes[offset] {
			s.nibbles[p][0][b&0xF] |= lanes
			s.nibbles[p][1][b>>4] |= lanes
		}
	}
	s.findSharedBits()
	return s
}

func (s *prefilter) findSharedBits() {
	odds := 1.0
	for p, offset := range s.probes {
		inAll, inAny := uint8(math.MaxUint8), uint8(0)
		for b, lanes := range s.lanes[offset] {
			if lanes != 0 {
				inAll, inAny = inAll&uint8(b), inAny|uint8(b)
			}
		}
		mask := inAll | ^inAny
		var passing byteSet
		for b := range 256 {
			if uint8(b)&mask == inAll {
				passing.add(byte(b))
			}
		}
		s.bits[p], odds = [2]uint8{mask, inAll}, odds*passing.odds()
	}
	s.bitsSuffice = odds < negligibleOdds
}

// mergeIntoLanes merges each needle that finds no free lane with the one to
// which it adds the fewest false hits.
func mergeIntoLanes(needles []needle) []needle {
	var lanes []needle
	for _, n := range needles {
		best, bestCost := -1, math.Inf(1)
		for i, lane := range lanes {
			if cost := lane.merge(n).odds() - lane.odds(); cost < bestCost {
				best, bestCost = i, cost
			}
		}
		if bestCost > 0 && len(lanes) < laneCount {
			lanes = append(lanes, n)
		} else {
			lanes[best] = lanes[best].merge(n)
		}
	}
	return lanes
}

// chooseProbes picks, one by one, the offset that leaves the fewest hits.
func (s *prefilter) chooseProbes(needles []needle) {
	passing := make([]float64, len(needles))
	for lane := range passing {
		passing[lane] = 1
	}
	oddsAt := func(lane, offset int) float64 {
		if offset >= len(needles[lane]) {
			return 1
		}
		return needles[lane][offset].odds()
	}
	var taken [needleBytes]bool
	for p := range s.probes {
		fewest := math.Inf(1)
		for offset := range needleBytes {
			hits := 0.0
			for lane := range needles {
				hits += passing[lane] * oddsAt(lane, offset)
			}
			if !taken[offset] && hits < fewest {
				s.probes[p], fewest = offset, hits
			}
		}
		taken[s.probes[p]] = true
		if p == 1 {
			s.twoSuffice = fewest < negligibleOdds
		}
		for lane := range needles {
			passing[lane] *= oddsAt(lane, s.probes[p])
		}
	}
	if first := s.lanes[s.probes[0]][:]; bytes.Count(first, []byte{0}) == len(first)-1 {
		s.anchor = len(bytes.TrimRight(first, "\x00")) - 1
	}
}

// findPortable is find without vector instructions.
func (s *prefilter) findPortable(data []byte, pos int) int {
	a, b, c := s.probes[0], s.probes[1], s.probes[2]
	la, lb, lc := &s.lanes[a], &s.lanes[b], &s.lanes[c]
	for end := len(data) - needleBytes; pos < end; pos++ {
		if s.anchor >= 0 {
			skip := bytes.IndexByte(data[pos+a:end+a], byte(s.anchor))
			if skip < 0 {
				pos = end
				break
			}
			pos += skip
		}
		if la[data[pos+a]]&lb[data[pos+b]]&lc[data[pos+c]] != 0 && s.startsAt(data, pos) {
			return pos
		}
	}
	for ; pos < len(data); pos++ {
		if s.startsAt(data, pos) {
			return pos
		}
	}
	return -1
}

// startsAt gives a needle that the end of data cuts short the benefit of the doubt.
func (s *prefilter) startsAt(data []byte, pos int) bool {
	alive := uint8(math.MaxUint8)
	for i, b := range data[pos:min(pos+needleBytes, len(data))] {
		alive &= s.lanes[i][b]
	}
	return alive != 0
}
