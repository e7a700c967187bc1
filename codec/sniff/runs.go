package sniff

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	maxContext   = 12      // ASCII bytes kept on each side of a non-ASCII one
	maxRunBytes  = 96      // priced in one run
	sampleBytes  = 512     // priced in one file
	maxRuns      = 1 << 14 // looked at in one file
	maxLineBytes = 160     // of a sample line
)

// nextRun finds the next word that has non-ASCII bytes. It starts and ends on a character boundary
// in every encoding, since an ASCII trail byte always follows a non-ASCII one.
func nextRun(data []byte, from int) (start, end int) {
	high := codec.NextNonASCII(data, from)
	if high == len(data) {
		return high, high
	}
	for start = high; start > from && high-start < maxContext && codec.IsLetter(data[start-1]); {
		start--
	}
	for end = high; end < len(data); end++ {
		if data[end] >= 0x80 {
			high = end
		} else if mayTrail := end == high+1 && canTrail(data[end]); !mayTrail && (!codec.IsLetter(data[end]) || end-high > maxContext) {
			break
		}
	}
	return start, end
}

func canTrail(b byte) bool { return b >= '@' || '0' <= b && b <= '9' }

// distinctRuns returns the words to price. A repeated word is no new evidence. Once there are enough,
// only those with a new byte are added, as related codepages differ in just a few.
func distinctRuns(data []byte) (runs [][]byte) {
	seen := map[string]bool{}
	var used ByteSet
	for at, size, looked := 0, 0, 0; size < 2*sampleBytes && looked < maxRuns; looked++ {
		start, end := nextRun(data, at)
		if start == end {
			break
		}
		at = end
		priced := data[start:min(end, start+maxRunBytes)]
		with := used.union(HighBytes(priced))
		if with != used || size < sampleBytes && !seen[string(priced)] {
			seen[string(priced)], used = true, with
			runs = append(runs, data[start:end])
			size += len(priced)
		}
	}
	return runs
}

// isSlight reports whether a file's words have at most three different non-ASCII bytes, and at most
// one inside a word. What stands alone or at a word's edge may be any page's symbol.
func isSlight(runs [][]byte) bool {
	inside := 0
	var used ByteSet
	for _, run := range runs {
		first, last := bytes.IndexFunc(run, isLetterRune), bytes.LastIndexFunc(run, isLetterRune)
		if first >= 0 {
			inside += HighBytes(run[first : last+1]).count()
		}
		used = used.union(HighBytes(run))
		if used.count() > 3 || inside > 1 {
			return false
		}
	}
	return slices.ContainsFunc(runs, func(run []byte) bool { return !utf8.Valid(run) })
}

func isLetterRune(r rune) bool { return r < utf8.RuneSelf && codec.IsLetter(byte(r)) }

// sampleLine picks, among the first lines with non-ASCII bytes, the one with the most different ones.
func sampleLine(data []byte) (best []byte) {
	most := 0
	for at, looked := 0, 0; looked < 20; looked++ {
		start, end := nextRun(data, at)
		if start == end {
			break
		}
		// A long line is shown from its first non-ASCII word.
		if lineStart := at + bytes.LastIndexAny(data[at:start], "\r\n") + 1; start-lineStart < maxLineBytes/3 {
			start = lineStart
		}
		at = len(data)
		if stop := bytes.IndexAny(data[end:], "\r\n"); stop >= 0 {
			at = end + stop
		}
		line := data[start:min(at, start+maxLineBytes)]
		if n := HighBytes(line).count(); n > most {
			best, most = line, n
		}
	}
	return bytes.Clone(best)
}
