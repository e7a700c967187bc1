// Package sniff guesses encodings. A guess never overrides the rule by which a tool reads or edits a file.
//
// Weigh decodes a file's non-ASCII words with every known encoding and prices each result, in bits,
// in the languages that the encoding is used for. The cheapest text is the likeliest. That Evidence
// becomes ranked Readings once it is combined with how common each encoding is, in general and
// among the file's neighbours (Votes). Rank and ReadsBetterAsUTF8 are the short ways to ask.
package sniff

import (
	"bytes"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Candidate is an encoding that a file may be in.
type Candidate struct {
	Codec      *codec.Codec
	Confidence float64 // from 0 to 1, that it gives the text that the author wrote
	Sample     string  // one decoded line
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
	if nextHigh(data, 0) == len(data) {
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
	for at := nextHigh(data, 0); at < len(data) && len(seen) < enough; {
		r, size := utf8.DecodeRune(data[at:])
		seen[r] = true
		at = nextHigh(data, at+size)
	}
	return len(seen) == enough
}
