//go:build !purego

package search

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

const blockBytes = 32

// find returns the first offset from pos on at which a needle may start, or -1.
func (s *prefilter) find(data []byte, pos int) int {
	for last := len(data) - blockBytes - needleBytes; cpu.X86.HasAVX2 && pos <= last; pos += blockBytes {
		var hits uint32
		if s.bitsSuffice {
			pos, hits = probeBits(&data[0], pos, last, &s.probes, &s.bits)
		} else {
			pos, hits = probeNibbles(&data[0], pos, last, &s.probes, &s.nibbles, s.twoSuffice)
		}
		if hits == 0 {
			break
		}
		for ; hits != 0; hits &= hits - 1 {
			if at := pos + bits.TrailingZeros32(hits); s.startsAt(data, at) {
				return at
			}
		}
	}
	return s.findPortable(data, pos)
}

// probeNibbles tests the blocks at pos, pos+32 and so on up to last, which is not
// below pos. It returns the first in which any offset passes all three probes,
// with a bit for each that does; or else the offset after the blocks, and 0.
// With twoFirst, the third probe is tried only where the others pass.
//
//go:noescape
func probeNibbles(data *byte, pos, last int, probes *[3]int, nibbles *[3][2][16]uint8, twoFirst bool) (block int, hits uint32)

// probeBits is probeNibbles with the rougher test.
//
//go:noescape
func probeBits(data *byte, pos, last int, probes *[3]int, bits *[3][2]uint8) (block int, hits uint32)
