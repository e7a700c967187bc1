package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"unicode"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// A textProfile is how much text beyond ASCII a reading has, and of what sort.
type textProfile struct {
	amount  float64 // different letters; capitals and box drawing count for less
	letters bool
	inWord  bool // some letter stands where one belongs
	drawing bool
}

// enoughText is the amount from which a file's text speaks for itself.
const enoughText = 3

// profile looks at the sample line and, as that may be the least telling, at each byte of the file.
func (f *File) profile(c *codec.Codec, line string) (p textProfile) {
	if c.EBCDIC() {
		return textProfile{amount: enoughText, letters: true} // all of it is beyond ASCII
	}
	sample := []rune(" " + line + " ")
	var seen []rune
	for i, r := range sample {
		if r > unicode.MaxASCII {
			seen = append(seen, r)
			p.inWord = p.inWord || fitsWord(sample[i-1], r, sample[i+1])
		}
	}
	if sniff.IsSingleByte(c) {
		seen = f.used.Decode(c)
	}
	slices.Sort(seen)
	for _, r := range slices.Compact(seen) {
		switch {
		case '─' <= r && r <= '▟':
			p.amount, p.drawing = p.amount+0.5, true
		case unicode.IsUpper(r): // which is what box corners are in the Windows pages
			p.amount, p.letters = p.amount+0.25, true
		case unicode.IsLetter(r):
			p.amount, p.letters = p.amount+1, true
		}
	}
	return p
}

func fitsWord(before, r, after rune) bool {
	if unicode.IsUpper(r) {
		return before <= unicode.MaxASCII && unicode.IsLetter(before) || unicode.IsLower(after)
	}
	isOtherLetter := func(next rune) bool { return next != r && unicode.IsLetter(next) }
	return unicode.IsLetter(r) && (isOtherLetter(before) || isOtherLetter(after))
}

// proves reports whether the file by itself shows that the tree uses c.
func (f *File) proves(c *codec.Codec) bool {
	return f.sureAlone() && !f.recognised && f.alone[0].Is(c) && f.profile(c, f.alone[0].Sample).amount >= enoughText
}

// backing is the proof that a tree has of each encoding.
type backing struct {
	files map[*codec.Codec]int
	twins map[*codec.Codec][]*codec.Codec // the encodings that read all those files the same
	main  *codec.Codec                    // the legacy encoding with the most
}

func newBacking(t tree, encodingOf func(*verdict) *codec.Codec) backing {
	b := backing{files: map[*codec.Codec]int{}, twins: map[*codec.Codec][]*codec.Codec{}}
	for _, proofs := range groupBy(t.where(func(f *verdict) bool { return f.proves(encodingOf(f)) }), encodingOf) {
		c := encodingOf(proofs[0])
		b.files[c] = len(proofs)
		b.twins[c] = slices.DeleteFunc(slices.Clone(proofs[0].alone[0].Codecs), func(other *codec.Codec) bool {
			return proofs.some(func(f *verdict) bool { return !f.alone[0].Is(other) })
		})
		if c.Legacy() && b.files[c] > b.files[b.main] {
			b.main = c
		}
	}
	return b
}

// doubt says why the file's rule may be wrong, or returns "".
func (f *verdict) doubt(b backing) string {
	c := f.rule.codec
	reading := f.readingIn(c)
	switch {
	case !f.accepts(c):
		return fmt.Sprintf("is %s, but another name differs from it only in letter case, which rules ignore", f.ownFormat().codec.Name())
	case f.isASCII() || f.bom != nil || f.obeysHint() || f.recognised:
		return ""
	case !reading.Sure():
		return cmp.Or(f.rival(c, negligible), "reads well in no encoding")
	case !c.Legacy() || f.stated() == c || f.stated() != nil && windowsExtension(f.stated()) == c:
		return ""
	}
	p := f.profile(c, reading.Sample)
	// Symbols that read as symbols in the tree's main encoding are as expected there.
	expected := !p.letters && c == b.main && f.alone[0].Is(c)
	switch {
	case p.amount < enoughText && !p.inWord && !expected:
		return withRival("this rests on a few symbols", f.rival(c, 0))
	case b.files[c] == 0 || b.files[c] == 1 && f.proves(c):
		return withRival("no other file is clearly in that encoding", f.rival(c, remote))
	case c.EBCDIC() && len(b.twins[c]) > 2: // each page has one twin that only adds the euro sign
		return "no file tells that page from other national ones"
	}
	for _, twin := range b.twins[c] {
		favoursTwin := func(r sniff.Reading) bool { return r.Is(twin) && r.Confidence > negligible }
		if !reading.Is(twin) && slices.ContainsFunc(f.alone, favoursTwin) {
			return "may be " + twin.Name() + ", which the other files do not rule out"
		}
	}
	return ""
}

// rival words the likeliest reading that is not c's, if it is likely enough.
func (f *verdict) rival(c *codec.Codec, confidence float64) string {
	for _, r := range f.readings {
		if r.Confidence <= confidence || r.Is(c) {
			continue
		}
		if r.Sample == f.readingIn(c).Sample {
			return "may be " + r.Codec.Name()
		}
		return fmt.Sprintf("may be %s: %s", r.Codec.Name(), r.Sample)
	}
	return ""
}

// withRival adds a rival, if there is one, to a doubt.
func withRival(doubt, rival string) string {
	if rival == "" {
		return doubt
	}
	return doubt + ", and it " + rival
}
