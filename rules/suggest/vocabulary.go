package suggest

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// Weighing a file in every encoding takes ten times as long as reading it. But a large tree repeats
// itself: most of its files use the characters that the others do. So a sample is weighed first, and
// each encoding's characters are counted. A file that is made of those that are usual in one encoding
// is then recognised without being weighed.

// A vocabulary counts, for each term, the sample's files in one encoding that have it.
type vocabulary struct {
	codec *codec.Codec
	files map[term]int
	total int
	runes map[rune]bool // of all the terms
}

// A term is a character beyond ASCII. One of a single byte says little, so its place in a word is part of it.
type term struct {
	r             rune
	before, after byte // the letter before it; and 'a' or 'A' for any that follows
}

type vocabularies struct {
	mutex sync.Mutex
	all   []*vocabulary // by name
}

// Learn is Examine for a file in a sample of a large tree, and makes Examine faster for the rest. It is
// safe for concurrent use, but every call must return before the first to Examine.
func (h *Hints) Learn(rel string, data []byte) *File {
	f := h.examine(rel, data, &vocabularies{})
	if f == nil || f.isASCII() || f.bom != nil {
		return f
	}
	// A doubtful word would teach its first reading to files whose neighbours know better.
	best := f.alone[0]
	if !best.Damaged && best.Codec.ASCIICompatible() && (f.sureAlone() || !f.profile(best.Codec, best.Sample).letters) {
		h.learned.add(best.Codec, data)
	}
	return f
}

func (vs *vocabularies) add(c *codec.Codec, data []byte) {
	terms := appendTerms(nil, c, data)
	vs.mutex.Lock()
	defer vs.mutex.Unlock()
	byName := func(v *vocabulary, name string) int { return strings.Compare(v.codec.Name(), name) }
	at, known := slices.BinarySearchFunc(vs.all, c.Name(), byName)
	if !known {
		vs.all = slices.Insert(vs.all, at, &vocabulary{codec: c, files: map[term]int{}, runes: map[rune]bool{}})
	}
	for _, t := range terms {
		vs.all[at].files[t]++
		vs.all[at].total++
		vs.all[at].runes[t.r] = true
	}
}

const maxTerms = 48

// appendTerms appends the first different terms of data.
func appendTerms(terms []term, c *codec.Codec, data []byte) []term {
	for at, looked := codec.NextNonASCII(data, 0), 0; at < len(data) && len(terms) < maxTerms && looked < 8*maxTerms; looked++ {
		r, size := c.DecodeRune(data[at:])
		t := term{r: r}
		if size == 1 && at > 0 && data[at-1] >= 'A' {
			t.before = data[at-1]
		}
		if size == 1 && at+1 < len(data) && 'a' <= data[at+1]|0x20 && data[at+1]|0x20 <= 'z' {
			t.after = 'A' | data[at+1]&0x20
		}
		if !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
		at = codec.NextNonASCII(data, at+size)
	}
	return terms
}

// knows reports whether data is far likelier to be made of the vocabulary than of random terms.
func (v *vocabulary) knows(data []byte) bool {
	const (
		possibleTerms = 6000
		unknownBits   = -6
		neededBits    = 10
	)
	var room [maxTerms]term
	terms := appendTerms(room[:0], v.codec, data)
	bits, unknown := 0.0, 0
	for _, t := range terms {
		if n := v.files[t]; n > 0 {
			bits += math.Log2(float64(n) * possibleTerms / float64(max(v.total, possibleTerms)))
		} else if inLatinWord := t.before < utf8.RuneSelf && (t.before != 0 || t.after == 'a'); inLatinWord && v.runes[t.r] {
			bits++ // a usual accent in a new word
		} else {
			bits, unknown = bits+unknownBits, unknown+1
		}
	}
	// For a word or two, being usual is enough, as it would be for the neighbours' votes.
	return (unknown == 0 && bits > 0 || bits >= neededBits && 5*unknown <= len(terms)) && v.codec.FirstInvalid(data) < 0
}

func (vs *vocabularies) has(c *codec.Codec) bool {
	return slices.ContainsFunc(vs.all, func(v *vocabulary) bool { return v.codec == c })
}

// recognise returns the reading of data if the vocabularies leave only one.
func (vs *vocabularies) recognise(data []byte, used sniff.ByteSet) (r sniff.Reading, ok bool) {
	if len(vs.all) == 0 || used == (sniff.ByteSet{}) {
		return r, false
	}
	isUTF8 := utf8.Valid(data)
	var others []*codec.Codec
	for _, v := range vs.all {
		switch {
		case isUTF8 == v.codec.Legacy():
		case !v.knows(data):
			others = append(others, v.codec)
		case r.Codec == nil:
			r.Codec, r.Codecs = v.codec, []*codec.Codec{v.codec}
		case used.ReadsAlike(r.Codec, v.codec):
			r.Codecs = append(r.Codecs, v.codec)
		default:
			return r, false
		}
	}
	if r.Codec == nil {
		return r, false
	}
	r.Codecs = append(r.Codecs, slices.DeleteFunc(others, func(c *codec.Codec) bool { return !used.ReadsAlike(r.Codec, c) })...)
	r.Confidence = 1
	return r, true
}
