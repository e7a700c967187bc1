package journal

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A hunk is one difference between two versions of a file, after some bytes that they share.
type hunk struct {
	shared        int
	before, after []byte
}

// anchorBytes is how many equal bytes end a hunk.
const anchorBytes = 24

// compare finds the differences in linear time. They are seldom the smallest possible: it is
// enough that a small edit of a large file stays small.
func compare(before, after []byte) (hunks []hunk) {
	tail := codec.SharedSuffix(before, after)
	before, after = before[:len(before)-tail], after[:len(after)-tail]
	for {
		shared := codec.SharedPrefix(before, after)
		before, after = before[shared:], after[shared:]
		if len(before)+len(after) == 0 {
			return hunks
		}
		i, j := realign(before, after)
		hunks = append(hunks, hunk{shared, before[:i], after[:j]})
		before, after = before[i:], after[j:]
	}
}

// realign returns offsets from which a and b agree again, or else their ends. It takes anchors
// from b at doubling distances, and seeks each in a at between half and twice that distance.
func realign(a, b []byte) (i, j int) {
	for distance := 16; distance+anchorBytes <= len(b) && distance/2 < len(a); distance *= 2 {
		window := a[distance/2 : min(2*distance+anchorBytes, len(a))]
		if at := bytes.Index(window, b[distance:distance+anchorBytes]); at >= 0 {
			i, j = distance/2+at, distance
			overshoot := codec.SharedSuffix(a[:i], b[:j])
			return i - overshoot, j - overshoot
		}
	}
	return len(a), len(b)
}

// writeHunks leaves errors to w, which is buffered.
func writeHunks(w io.Writer, hunks []hunk) {
	var lengths []byte
	for _, h := range hunks {
		lengths = lengths[:0]
		for _, n := range []int{h.shared, len(h.before), len(h.after)} {
			lengths = binary.AppendUvarint(lengths, uint64(n))
		}
		for _, part := range [][]byte{lengths, h.before, h.after} {
			_, _ = w.Write(part)
		}
	}
}

// patch turns one side of a change into the other. It fails if the hunks do not fit the data.
func patch(data, hunks []byte, to Side) ([]byte, bool) {
	out := make([]byte, 0, len(data)+len(hunks))
	for d := (decoder{rest: hunks}); len(d.rest) > 0; {
		shared, beforeLength, afterLength := d.number(), d.number(), d.number()
		sides := [...][]byte{Before: d.take(beforeLength), After: d.take(afterLength)}
		if d.failed || shared > int64(len(data)) || !bytes.HasPrefix(data[shared:], sides[to.other()]) {
			return nil, false
		}
		out = append(append(out, data[:shared]...), sides[to]...)
		data = data[int(shared)+len(sides[to.other()]):]
	}
	return append(out, data...), true
}
