package sniff

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff/internal/language"
)

const (
	// encodingLag is how many bits behind the leader an encoding may fall before we stop pricing it.
	encodingLag = 100
	// languageLag is the same for a language, against the best one in its encoding.
	languageLag = 30
	// maxRunLoss bounds what one word can prove. Files hold pasted names and drawings from other
	// codepages, which must not outweigh their prose.
	maxRunLoss = 40
	// loneBits is the most that a byte costs in a run of one or two. These are more often quoted than
	// written, so any character will do.
	loneBits = 13
	// loneBadBits is added if such a byte does not decode: a © from elsewhere is likelier than damage.
	loneBadBits = 8
	// cyrillicPairBits is what UTF-8 pays for a file whose only word is two Cyrillic letters.
	cyrillicPairBits = 13
	// typoBits is the price of a Cyrillic or Greek letter in place of the Latin one that it looks like.
	typoBits = 15
)

// rival is an encoding in the running, with the cost of the text so far in each of its languages.
// Costs count only the bits above each word's cheapest reading.
type rival struct {
	*encoding
	costs, latest []float32
	out           bool
	standIns      map[rune]rune // for pricing an EBCDIC page's brackets
}

func newRival(e *encoding) *rival {
	r := &rival{encoding: e, costs: make([]float32, len(e.usages)), latest: make([]float32, len(e.usages))}
	for i, u := range e.usages {
		r.costs[i] = u.rarity
	}
	return r
}

func (r *rival) cost() float32 { return slices.Min(r.costs) }

func (r *rival) charge(bits float32) {
	for i := range r.costs {
		r.costs[i] += bits
	}
}

// race prices the runs under every rival, and returns what they would cost as random bytes.
// A rival that drops out keeps its distance from the leader.
func race(rivals []*rival, runs [][]byte) (noise float32) {
	var (
		phrase language.Phrase
		text   []rune
		lead   float32
		lone   float32 // how many runs of one or two bytes so far
	)
	chargeForCyrillicPair(rivals, runs)
	running := slices.Clone(rivals)
	for _, run := range runs {
		random, weight := float32(9*min(len(run), maxRunBytes)+6), float32(1)
		ceiling := random + 12 // not every word is prose
		if len(run) <= 2 {
			lone++
			ceiling = loneBits * float32(len(run))
			random, weight = ceiling, 1/(lone*lone) // or a table of characters would pass for proof
		}
		cheapest := random
		for _, r := range running {
			text = appendRunes(text[:0], r.codec, run)
			if r.codec.EBCDIC() {
				evenSigns(text, r.standIns)
			}
			phrase.Set(text)
			cheapest = min(cheapest, r.price(&phrase))
			if language.SwapLookAlike(text) {
				phrase.Set(text)
				cheapest = min(cheapest, r.priceAsTypo(&phrase))
			}
			if len(run) == 1 && text[0] == codec.Invalid {
				r.charge(weight * loneBadBits)
			}
		}
		limit := min(ceiling-cheapest, maxRunLoss)
		noise += weight * min(random-cheapest, limit)
		lead = math.MaxFloat32
		for _, r := range running {
			for i, cost := range r.latest {
				r.costs[i] += weight * loss(cost-cheapest, limit)
			}
			lead = min(lead, r.cost())
		}
		running = slices.DeleteFunc(running, func(r *rival) bool {
			r.out = r.cost() > lead+encodingLag
			return r.out
		})
	}
	for _, r := range rivals {
		if r.out {
			r.costs = []float32{lead + encodingLag}
		}
	}
	return noise
}

// chargeForCyrillicPair handles a file with one word of two characters. UTF-8's Cyrillic letters are
// everyday characters in GBK (小写 is Сд, 谢谢 is лл), and letter pairs rate such fragments nearly as high
// as words. The real words of that length are common enough to win in spite of the charge.
func chargeForCyrillicPair(rivals []*rival, runs [][]byte) {
	if len(runs) != 1 || len(runs[0]) != 4 {
		return
	}
	first, _ := utf8.DecodeRune(runs[0])
	readsAsChinese := func(r *rival) bool {
		return strings.HasPrefix(r.codec.Name(), "gb") && r.codec.FirstInvalid(runs[0]) < 0
	}
	if !unicode.Is(unicode.Cyrillic, first) || utf8.RuneCount(runs[0]) != 2 || !slices.ContainsFunc(rivals, readsAsChinese) {
		return
	}
	for _, r := range rivals {
		if r.codec == codec.UTF8() {
			r.charge(cyrillicPairBits)
		}
	}
}

// loss flattens above limit, but keeps the order of bad readings.
func loss(bits, limit float32) float32 { return min(bits, limit+min(bits, 200)/25) }

// price returns a phrase's lowest cost among the languages that are still likely.
func (r *rival) price(phrase *language.Phrase) float32 {
	limit := r.cost() + languageLag
	for i, u := range r.usages {
		r.latest[i] = math.MaxFloat32
		if r.costs[i] <= limit {
			r.latest[i] = u.model.Cost(phrase)
		}
	}
	return slices.Min(r.latest)
}

// priceAsTypo lowers the latest prices to that of an English word typed with one wrong key.
func (r *rival) priceAsTypo(phrase *language.Phrase) float32 {
	cost := language.Models()["en"].Cost(phrase) + typoBits
	for i := range r.latest {
		r.latest[i] = min(r.latest[i], cost)
	}
	return cost
}

func appendRunes(text []rune, c *codec.Codec, run []byte) []rune {
	for at := 0; at < min(len(run), maxRunBytes); {
		r, size := c.DecodeRune(run[at:])
		if r == codec.Composite {
			r = 'ê' // each of them is Ê or ê with a tone mark
		}
		text = append(text, r)
		at += size
	}
	return text
}
