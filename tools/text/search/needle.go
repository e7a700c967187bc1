package search

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	needleBytes = 8
	// maxSpelled is the size above which a set's codes are not looked up one by
	// one. \d is below it, \w and \p{Han} are above.
	maxSpelled = 1024
)

type byteSet [4]uint64

func (s *byteSet) add(b byte)     { s[b/64] |= 1 << (b % 64) }
func (s byteSet) has(b byte) bool { return s[b/64]>>(b%64)&1 != 0 }

func (s byteSet) union(t byteSet) byteSet {
	return byteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s byteSet) odds() float64 {
	sum := 0.0
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			sum += byteOdds(byte(i*64 + bits.TrailingZeros64(word)))
		}
	}
	return min(sum, 1)
}

// byteOdds guesses how often a byte occurs in source code. A wrong guess costs
// time, never a match.
func byteOdds(b byte) float64 { return byteOddsTable()[b] }

var byteOddsTable = sync.OnceValue(func() *[256]float64 {
	const byFrequency = " etrnisa\n\ro\tlcd_up)(mf,;h*gE.TS=/CRI0A-bLNPDOxv1yMw>\"k{}FU2B:G[]H&'W+<V#3!\\K84zY6X5q%|j79Z?Q@J$~^`"
	// Lead bytes of kana, Cyrillic and Han in Shift-JIS, EUC-JP and UTF-8.
	const commonLeads = "\x81\x82\x83\xA4\xA5\xD0\xD1\xE3\xE4\xE5\xE6\xE7\xE8\xE9"
	var table [256]float64
	for b := range table {
		switch rank := strings.IndexByte(byFrequency, byte(b)); {
		case rank >= 0:
			table[b] = 0.05 * math.Pow(0.945, float64(rank))
		case strings.IndexByte(commonLeads, byte(b)) >= 0:
			table[b] = 0.005
		case b >= utf8.RuneSelf:
			table[b] = 0.0007
		}
	}
	return &table
})

// A needle is a sequence of byte sets.
type needle []byteSet

func (n needle) odds() float64 {
	product := 1.0
	for _, set := range n {
		product *= set.odds()
	}
	return product
}

// merge returns a needle that occurs wherever either does.
func (n needle) merge(other needle) needle {
	merged := make(needle, min(len(n), len(other)))
	for i := range merged {
		merged[i] = n[i].union(other[i])
	}
	return merged
}

// A spelling covers all the codes of a set of characters. The usual codes have
// one length, so a needle can go on after them; it ends with any odd one. Either
// is nil if there are no such codes.
type spelling struct{ usual, odd needle }

// A speller turns phrases into needles for one codec.
type speller struct {
	codec     *codec.Codec
	neutral   bool
	single    [256]rune // the character that each byte is by itself, or codec.Invalid
	multibyte bool
	known     map[*rune]spelling
}

func newSpeller(c *codec.Codec) *speller {
	s := &speller{codec: c, neutral: c == nil, known: map[*rune]spelling{}}
	if s.neutral {
		s.codec = codec.UTF8()
	}
	for b := range s.single {
		s.single[b], _ = s.codec.DecodeRune([]byte{byte(b)})
	}
	s.multibyte = codec.IsMultibyte(s.codec)
	return s
}

// needles returns needles of which one occurs wherever one of the phrases does.
func (s *speller) needles(required phrases) []needle {
	var all []needle
	for _, p := range required {
		best, bestOdds := []needle{{}}, 1.0
		for start := range p {
			candidates, odds := s.spellFrom(p[start:]), 0.0
			for _, n := range candidates {
				odds += n.odds()
			}
			if odds < bestOdds {
				best, bestOdds = candidates, odds
			}
		}
		all = append(all, best...)
	}
	return all
}

// spellFrom returns the needles for the start of a phrase: none, if the codec
// cannot hold it.
func (s *speller) spellFrom(p phrase) []needle {
	var needles []needle
	var stem needle
	extend := func(tail needle) needle {
		return slices.Concat(stem, tail)[:min(len(stem)+len(tail), needleBytes)]
	}
	for _, l := range p {
		codes := s.spell(l.set)
		if codes.odd != nil {
			needles = append(needles, extend(codes.odd))
		}
		if codes.usual == nil {
			return needles
		}
		stem = extend(codes.usual)
		if len(stem) == needleBytes {
			break
		}
	}
	return append(needles, stem)
}

func (s *speller) spell(set runeSet) spelling {
	if len(set) == 0 {
		return spelling{}
	}
	if known, ok := s.known[&set[0]]; ok {
		return known
	}
	var result spelling
	for b, r := range s.single {
		if r >= 0 && set.has(r) {
			result.add([]byte{byte(b)})
		}
	}
	switch {
	case !s.multibyte:
	case set.beyondASCII() > maxSpelled:
		result.odd = needle{{0, 0, math.MaxUint64, math.MaxUint64}}
	default:
		for i := 0; i < len(set); i += 2 {
			for r := set[i]; r <= set[i+1]; r++ {
				for _, code := range s.codes(r) {
					result.add(code)
				}
			}
		}
	}
	s.known[&set[0]] = result
	return result
}

func (s *speller) codes(r rune) [][]byte {
	if s.neutral && isBadByte(r) {
		return [][]byte{neutralBadByte(byte(r))}
	}
	return s.codec.Forms(r)
}

// add takes the length of the first code as the usual one.
func (sp *spelling) add(code []byte) {
	n := make(needle, len(code))
	for i, b := range code {
		n[i].add(b)
	}
	switch {
	case sp.usual == nil:
		sp.usual = n
	case len(n) == len(sp.usual):
		sp.usual = sp.usual.merge(n)
	case sp.odd == nil:
		sp.odd = n
	default:
		sp.odd = sp.odd.merge(n)
	}
}
