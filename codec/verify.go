package codec

import (
	"bytes"
	"fmt"
	"sort"
)

// verify checks that result decodes to the view with the changes made. It may
// not where new bytes join a stray lead byte or a lone CR.
func (t *Text) verify(result *Text, changes []Change, splices []Splice) error {
	v := verifier{viewReader: result.readerAt(landmark{result.start, 0}), earlier: t, splices: splices, marks: result.newLandmarks()}
	if v.matches(changes) {
		result.setLandmarks(append(v.marks, v.at))
		return nil
	}
	at, _ := result.Cursor().ByteSpan(Span{v.matched, v.matched})
	line := result.LineAt(at.Start)
	switch {
	case t.Malformed() != nil:
		return fmt.Errorf("the new bytes on line %d would join a bad byte and read as other text; "+
			"remove its marker in the same change, or leave a space next to it", line)
	case t.format.Codec.tones() != nil && v.expected >= 'A':
		return fmt.Errorf("a tone mark on line %d would join the letter before it; replace both by the letter with its tone", line)
	case t.format.Codec.stateful && v.expected == escape:
		return fmt.Errorf("ESC on line %d and the text after it would read as a switch of character set; "+
			"write it as the language's escape, such as \\033", line)
	}
	return fmt.Errorf("a lone carriage return on line %d would change how the file divides into lines; "+
		"leave it out of the new text, or remove it in the same change", line)
}

// A verifier decodes a spliced text and compares it with what was intended.
// Equal bytes, entered at a character boundary in the same character set, give
// equal text, so it passes over long stretches that are as in the earlier text.
type verifier struct {
	*viewReader
	earlier *Text
	splices []Splice

	marks    []landmark // of the spliced text
	pending  []byte     // decoded and not yet compared
	matched  int        // how much of the view is as intended
	expected byte       // what should have come next, after a mismatch
}

func (v *verifier) matches(changes []Change) bool {
	done := 0
	for _, change := range changes {
		if !v.keeps(Span{done, change.Start}) || !v.follows(change.Text, len(v.text.data)) {
			return false
		}
		done = change.End
	}
	return v.keeps(Span{done, v.earlier.ViewLen()}) && len(v.pending) == 0 && v.at.inBytes == len(v.text.data)
}

// follows reports whether want comes next. It decodes past the offset pause
// only if it has to.
func (v *verifier) follows(want string, pause int) bool {
	for want != "" {
		if len(v.pending) == 0 && v.at.inBytes < len(v.text.data) {
			if v.at.inBytes >= pause {
				pause = len(v.text.data)
			}
			v.marks = append(v.marks, v.at)
			v.pending = v.next(pause)
		}
		n := min(len(want), len(v.pending))
		if n == 0 || string(v.pending[:n]) != want[:n] {
			shared := SharedPrefix(string(v.pending), want)
			v.matched, v.expected = v.matched+shared, want[shared]
			return false
		}
		v.matched, v.pending, want = v.matched+n, v.pending[n:], want[n:]
	}
	return true
}

// keeps reports whether a span of the earlier view comes next.
func (v *verifier) keeps(kept Span) bool {
	const margin = (markerSize + 1) * landmarkGap // more than one piece can take up in a view
	if kept.End-kept.Start > 3*margin {
		marks := v.earlier.landmarks()
		marks = marks[sort.Search(len(marks), func(i int) bool { return marks[i].inView >= kept.Start+margin }):]
		marks = marks[:sort.Search(len(marks), func(i int) bool { return marks[i].inView+margin > kept.End })]
		if len(marks) > 0 {
			shift := v.shiftAt(marks[0].inBytes)
			if !v.follows(v.earlier.ViewPart(Span{kept.Start, marks[0].inView}), min(marks[0].inBytes+shift, len(v.text.data))) {
				return false
			}
			kept.Start = v.passOver(marks, shift).inView
		}
	}
	return v.follows(v.earlier.ViewPart(kept), len(v.text.data))
}

// shiftAt returns how far the splices moved a byte that they kept.
func (v *verifier) shiftAt(offset int) int {
	before := sort.Search(len(v.splices), func(i int) bool { return v.splices[i].Old.End > offset })
	if before == 0 {
		return v.text.start - v.earlier.start
	}
	return v.splices[before-1].New.End - v.splices[before-1].Old.End
}

// passOver goes from the first of some earlier landmarks to the last, if their
// bytes really come next. It returns the one at which it then stands.
func (v *verifier) passOver(marks []landmark, shift int) landmark {
	const lookahead = 4 // how far past its end decoding a character can look
	first, last, t := marks[0], marks[len(marks)-1], v.text
	stretch := v.earlier.data[first.inBytes:min(last.inBytes+lookahead, len(v.earlier.data))]
	inStep := len(v.pending) == 0 && v.at.inBytes == first.inBytes+shift && v.set == v.earlier.setAt(first.inBytes)
	if !inStep || t.newline != v.earlier.newline || !bytes.HasPrefix(t.data[v.at.inBytes:], stretch) {
		return first
	}
	viewShift := v.at.inView - first.inView
	for _, mark := range marks[:len(marks)-1] {
		v.marks = append(v.marks, landmark{mark.inBytes + shift, mark.inView + viewShift})
	}
	v.at, v.set = landmark{last.inBytes + shift, last.inView + viewShift}, v.earlier.setAt(last.inBytes)
	v.matched = v.at.inView
	return last
}
