package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
func (f *File) profile(c *codec.Codec) (p textProfile) {
	if c.EBCDIC() {
		return textProfile{amount: enoughText, letters: true} // all of it is beyond ASCII
	}
	sample := []rune(" " + f.readingIn(c).Sample + " ")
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

// proof is how far the file shows that the tree uses c, from 0 to 1.
func (f *File) proof(c *codec.Codec) float64 {
	if f.bom != nil || f.recognised || !f.sureAlone || !slices.Contains(f.bestAlone, c) {
		return 0
	}
	switch p := f.profile(c); {
	case p.amount >= enoughText:
		return 1
	case p.inWord || p.drawing:
		return 0.34
	}
	return 0
}

// backing sums the proof for each encoding over a tree.
type backing struct {
	total map[*codec.Codec]float64
	twins map[*codec.Codec][]*codec.Codec // the encodings that read all those files the same
	main  *codec.Codec                    // the legacy encoding with the most
}

func newBacking(files []*File, encodingOf func(*File) *codec.Codec) backing {
	b := backing{total: map[*codec.Codec]float64{}, twins: map[*codec.Codec][]*codec.Codec{}}
	for _, f := range files {
		c := encodingOf(f)
		if c == nil || f.proof(c) == 0 {
			continue
		}
		if b.total[c] == 0 {
			b.twins[c] = slices.Clone(f.bestAlone)
		}
		b.total[c] += f.proof(c)
		b.twins[c] = slices.DeleteFunc(b.twins[c], func(twin *codec.Codec) bool { return !slices.Contains(f.bestAlone, twin) })
	}
	for _, c := range codec.All() {
		if c.Legacy() && b.total[c] > b.total[b.main] {
			b.main = c
		}
	}
	return b
}

// markStrays marks the files that do not count towards the broad rules: garbled ones, those with
// only a symbol such as ’ or ©, and those with a few letters in another encoding than the project's.
func markStrays(files []*File) {
	b := newBacking(filter(files, func(f *File) bool { return !f.vendored && !f.damaged }), (*File).firstChoice)
	for _, f := range files {
		if f.garbled || f.name() == "CMakeLists.txt" { // it says nothing of other .txt files
			f.stray = true
		} else if c := f.firstChoice(); c != nil && !f.isASCII() && (!f.recognised || sniff.IsSingleByte(c)) {
			p := f.profile(c)
			f.stray = !p.letters && !p.drawing && !f.statedAs(c) || p.amount < enoughText && b.total[b.main] >= 1 && b.total[c] < b.total[b.main] && c.Legacy()
		}
	}
}

// markBundled takes the scripts and styles in UTF-8 for vendored, if the site's pages are in a codepage. A browser
// reads the site's own in the page's encoding.
func markBundled(files []*File) {
	pages, assets := extensions(".htm .html .asp .php .tpl .jsp"), extensions(".js .css")
	scores := support(filter(files, func(f *File) bool { return !f.vendored && slices.Contains(pages, f.kind) }))
	if c := winner(scores); !c.Legacy() || scores[c] <= 1 {
		return
	}
	for _, f := range files {
		if slices.Contains(assets, f.kind) && !f.isASCII() && f.ownFormat().codec == codec.UTF8() {
			f.vendored, f.stray = true, f.stray || f.bom != nil
		}
	}
}

func isVendored(rel string) bool {
	for folder := range strings.SplitSeq(rel[:strings.LastIndexByte(rel, '/')+1], "/") {
		if len(folder) <= len("bower_components") && slices.Contains(vendorFolders, strings.Map(foldFolderName, folder)) {
			return true
		}
	}
	return false
}

var vendorFolders = strings.Fields("vendor vendors vendored thirdparty thirdparties thirdpart 3rdparty 3rdpart 3rd " +
	"external externals extern extlib extlibs deps nodemodules bowercomponents pods")

func foldFolderName(r rune) rune {
	if r == '-' || r == '_' || r == ' ' {
		return -1
	}
	return unicode.ToLower(r)
}

// statedAs reports whether the project or the file itself names c.
func (f *File) statedAs(c *codec.Codec) bool {
	return f.declared == c || f.hint != nil && f.hint.Codec == c
}

// doubt says why the file's rule may be wrong, or returns "".
func (f *File) doubt(b backing) string {
	const sure = 0.9
	c := f.ruled.codec
	switch {
	case !f.accepts(c):
		return fmt.Sprintf("is %s, but another name differs from it only in letter case, which rules ignore", f.wants[0].Name())
	case f.isASCII() || f.bom != nil || f.obeysHint() || f.recognised:
		return ""
	case f.readingIn(c).Confidence < sure:
		return cmp.Or(f.rival(c, 0.04), "reads well in no encoding")
	case !c.Legacy() || f.statedAs(c):
		return ""
	}
	p := f.profile(c)
	// Symbols that read as symbols in the tree's main encoding are as expected there.
	expected := !p.letters && c == b.main && slices.Contains(f.bestAlone, c)
	switch {
	case p.amount < enoughText && !p.inWord && !expected:
		return withRival("this rests on a few symbols", f.rival(c, 0))
	case b.total[c]-f.proof(c) < 1:
		return withRival("no other file is clearly in that encoding", f.rival(c, 0.001))
	}
	// EBCDIC pages differ in signs that code is full of. Each has one twin that only adds the euro sign.
	if c.EBCDIC() && len(b.twins[c]) > 2 {
		return "no file tells that page from other national ones"
	}
	for _, twin := range b.twins[c] {
		if slices.Contains(f.rivals, twin) && !slices.Contains(f.readingIn(c).Codecs, twin) {
			return "may be " + twin.Name() + ", which the other files do not rule out"
		}
	}
	return ""
}

// rival words the likeliest reading that is not c's, if it is likely enough.
func (f *File) rival(c *codec.Codec, confidence float64) string {
	for _, r := range f.readings {
		if r.Confidence <= confidence || slices.Contains(r.Codecs, c) {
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
