//go:build !purego

package codec

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/cpu"
)

// This is Keiser and Lemire's way to validate UTF-8 without a branch for each character. Libraries
// have it too, but branch on each block of ASCII, which halves their speed on commented source.

// pairFaults are the pairs of bytes that UTF-8 rules out, each as the hex digits that can be the
// first byte's high half, its low half, and the second byte's high half.
var pairFaults = [8][3]string{
	{"CDEF", hexDigits, "01234567CDEF"}, // a character is cut short
	{"01234567", hexDigits, "89AB"},     // a continuation byte after ASCII
	{"C", "01", "89AB"},                 // two bytes where one would do
	{"E", "0", "89"},                    // three bytes where two would do
	{"E", "D", "AB"},                    // a surrogate
	{"F", "456789ABCDEF", "9AB"},        // past U+10FFFF
	{"F", "056789ABCDEF", "8"},          // the same, or four bytes where three would do
	{"89AB", hexDigits, "89AB"},         // two continuation bytes: right only as the third or fourth
}

// faultsByDigit has, for each of those three places and each digit, a bit for the faults that allow it.
var faultsByDigit = func() (tables [3][16]uint8) {
	for bit, places := range pairFaults {
		for place, digits := range places {
			for _, digit := range digits {
				tables[place][strings.IndexRune(hexDigits, digit)] |= 1 << bit
			}
		}
	}
	return tables
}()

// skipValidUTF8 returns an offset, at the start of a character, before which b is valid.
func skipValidUTF8(b []byte) int {
	const lookBack, blockBytes = utf8.UTFMax - 1, 32
	if !cpu.X86.HasAVX2 || len(b) < 2*blockBytes {
		return 0
	}
	// The first block needs bytes to look back at.
	var first [lookBack + blockBytes]byte
	copy(first[lookBack:], b)
	if validBlocks(&first[0], lookBack, lookBack, &faultsByDigit) == lookBack {
		return 0
	}
	end := validBlocks(&b[0], blockBytes, len(b)-blockBytes, &faultsByDigit) - 1
	for !utf8.RuneStart(b[end]) { // the last character may go on in the next block
		end--
	}
	return end
}

// validBlocks tests the blocks at pos, pos+32 and so on up to last, which is not below pos.
// It returns the first in which a fault shows, or else the offset after the blocks.
//
//go:noescape
func validBlocks(data *byte, pos, last int, tables *[3][16]uint8) int
