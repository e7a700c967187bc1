package sniff

import (
	"bytes"
	"encoding/binary"
)

const (
	maxContext     = 12      // ASCII bytes kept on each side of a non-ASCII one
	maxRunBytes    = 96      // priced in one run
	maxSampleBytes = 1536    // priced in one file
	maxRuns        = 1 << 14 // looked at in one file
	maxLineBytes   = 160     // of a sample line
)

// nextHigh returns the offset of the first non-ASCII byte at or after from, or len(data).
func nextHigh(data []byte, from int) int {
	for from+8 <= len(data) && binary.LittleEndian.Uint64(data[from:])&0x8080808080808080 == 0 {
		from += 8
	}
	for from < len(data) && data[from] < 0x80 {
		from++
	}
	return from
}

// nextRun finds the next word that has non-ASCII bytes. It starts and ends on a character boundary
// in every encoding, since no trail byte is below 0x30 or follows two ASCII bytes.
func nextRun(data []byte, from int) (start, end int) {
	high := nextHigh(data, from)
	if high == len(data) {
		return high, high
	}
	for start = high; start > from && high-start < maxContext && isLetter(data[start-1]); {
		start--
	}
	for end = high; end < len(data); end++ {
		if data[end] >= 0x80 {
			high = end
		} else if mayTrail := end == high+1 && data[end] >= 0x30; !mayTrail && (!isLetter(data[end]) || end-high > maxContext) {
			break
		}
	}
	return start, end
}

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

// distinctRuns returns the words to price. A repeated word is no new evidence.
func distinctRuns(data []byte) (runs [][]byte) {
	seen := map[string]bool{}
	for at, size, looked := 0, 0, 0; size < maxSampleBytes && looked < maxRuns; looked++ {
		start, end := nextRun(data, at)
		if start == end {
			break
		}
		if key := data[start:min(end, start+maxRunBytes)]; !seen[string(key)] {
			seen[string(key)] = true
			runs = append(runs, data[start:end])
			size += len(key)
		}
		at = end
	}
	return runs
}

// sampleLine picks, among the first lines with non-ASCII bytes, the one with the most different ones.
func sampleLine(data []byte) (best []byte) {
	most := 0
	for at, looked := 0, 0; looked < 40; looked++ {
		start, end := nextRun(data, at)
		if start == end {
			break
		}
		// Going back over ASCII only, the line still starts on a character boundary.
		from := max(at, start-maxLineBytes/4)
		start = from + bytes.LastIndexAny(data[from:start], "\r\n") + 1
		line := data[start:min(len(data), start+maxLineBytes)]
		if stop := bytes.IndexAny(line, "\r\n"); stop >= 0 {
			line = line[:stop]
		}
		if n := highBytes(line).count(); n > most {
			best, most = line, n
		}
		for at = end; at < start+len(line) && data[at] != '\n'; {
			_, at = nextRun(data[:start+len(line)], at)
		}
	}
	return bytes.Clone(best)
}
