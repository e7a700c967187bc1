// Package sniff guesses encodings. A guess never overrides the rule by which a tool reads or edits a file.
//
// Weigh decodes a file's non-ASCII words with every known encoding and prices each result, in bits,
// in the languages that the encoding is used for. The cheapest text is the likeliest. That Evidence
// becomes ranked Readings once it is combined with how common each encoding is, in general and
// among the file's neighbours (Votes). The other packages ask their questions here, so that each has one answer:
//
//   - [Best]: which encoding is this in?
//   - [Better]: is it in another than its rule says?
//   - [ReadsBetterAsUTF8]: is it UTF-8, or only valid as such by chance?
package sniff

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Candidate is an encoding that a file may be in.
type Candidate struct {
	Codec      *codec.Codec
	Confidence float64 // from 0 to 1, that it gives the text that the author wrote
	Sample     string  // one decoded line
}

// Is reports whether c gives this reading.
func (r Reading) Is(c *codec.Codec) bool { return slices.Contains(r.Codecs, c) }

// Sure reports a candidate that is beyond reasonable doubt.
func (c Candidate) Sure() bool { return c.Confidence >= 0.9 }

// Best returns the likeliest reading of data. Its Codec is nil if there is none worth naming, as for ASCII and binary data.
func Best(data []byte, neighbours Votes) Reading {
	const leastConfidence = 0.2
	readings := Weigh(data).Readings(neighbours)
	// EBCDIC is plain even where its page is not.
	if len(readings) == 0 || readings[0].Confidence < leastConfidence && !readings[0].Codec.EBCDIC() {
		return Reading{}
	}
	return readings[0]
}

// Ruled returns the votes of a rule. It is the user's word, so it weighs as much as a whole tree of neighbours.
func Ruled(c *codec.Codec) Votes { return Votes{c: 1000} }

// Better returns an encoding that data surely reads better in than in the one that its rule names.
func Better(data []byte, ruled *codec.Codec) (Candidate, bool) {
	if fluent(data, ruled) && ruled.FirstInvalid(data) < 0 {
		return Candidate{}, false
	}
	best := Best(data, Ruled(ruled))
	if !best.Sure() || best.Damaged || best.Is(ruled) {
		return Candidate{}, false
	}
	// A reading lists only the encodings that can be suggested, and the rule may name another.
	alike := best.Codec.ASCIICompatible() && ruled.ASCIICompatible() && newTextSorter(data).same(best.Codec, ruled)
	return best.Candidate, !alike
}

// Rank lists the encodings that decode data strictly, best first. Of several that give the same
// text it lists the most common. It is empty for ASCII and for binary data. When the likeliest
// encoding is ruled out by a few bad bytes, those that remain have a confidence near zero.
func Rank(data []byte) []Candidate {
	var ranked []Candidate
	for _, reading := range Weigh(data).Readings(nil) {
		if !reading.Damaged {
			ranked = append(ranked, reading.Candidate)
		}
	}
	return ranked
}

// ReadsBetterAsUTF8 reports whether data, which a rule puts in a legacy encoding, is valid UTF-8
// and more plausible as such. Validity alone is not enough: GBK 目录 is also UTF-8 Ŀ¼.
// Plain ASCII counts only under EBCDIC, which alone reads it otherwise.
func ReadsBetterAsUTF8(data []byte, ruled *codec.Codec) bool {
	if !ruled.Legacy() || !utf8.Valid(data) {
		return false
	}
	if codec.IsASCII(data) {
		return ruled.EBCDIC() && bytes.ContainsAny(data, " \n") // which are control characters there
	}
	if hasManyCharacters(data) || !ruled.ASCIICompatible() || ruled.FirstInvalid(data) >= 0 {
		return true
	}
	// The user chose the rule's encoding, so its rarity does not count against it.
	rivals := []*rival{newRival(encodingOf(codec.UTF8())), newRival(encodingOf(ruled))}
	race(rivals, distinctRuns(data))
	return rivals[0].cost()+utf8Margin < rivals[1].cost()
}

// utf8Margin is by how many bits UTF-8 must beat the encoding that a rule names.
const utf8Margin = 5

// hasManyCharacters reports whether valid UTF-8 has more different characters than legacy text forms by
// accident. That settles scripts and symbols which no model knows.
func hasManyCharacters(data []byte) bool {
	const enough = 16
	seen := make(map[rune]bool, enough)
	for at := codec.NextNonASCII(data, 0); at < len(data) && len(seen) < enough; {
		r, size := utf8.DecodeRune(data[at:])
		seen[r] = true
		at = codec.NextNonASCII(data, at+size)
	}
	return len(seen) == enough
}

// Costs prices a short text in each of the given ASCII-compatible encodings, in bits. The cheapest
// reading is the likeliest. It is for a caller who knows which encodings are in question, so how
// common each is does not count.
func Costs(data []byte, codecs []*codec.Codec) []float32 {
	rivals := make([]*rival, len(codecs))
	for i, c := range codecs {
		rivals[i] = newRival(encodingOf(c))
	}
	race(rivals, distinctRuns(data))
	costs := make([]float32, len(codecs))
	for i, r := range rivals {
		costs[i] = r.cost()
		if r.codec.FirstInvalid(data) >= 0 {
			costs[i] += damageBits
		}
	}
	return costs
}
