package sniff

import (
	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff/internal/language"
)

// fluent reports whether data, read in c, is such ordinary text in one of its usual languages that
// weighing other encodings is a waste. It takes a small part of the time of [Weigh].
//
// It prices the first words. Related one-byte pages differ in few bytes, so there it prices the first word with each byte too.
func fluent(data []byte, c *codec.Codec) bool {
	const (
		leastBytes, enoughBytes = 12, 48
		unusualLanguage         = 4  // in bits of rarity
		oddWordBits             = 12 // over its allowance
	)
	// In the wrong one of the Central European pages, Croatian can pass for Slovak.
	e := encodingOf(c)
	if !c.ASCIICompatible() || e.usages[0].model == language.Models()["pl"] {
		return false
	}
	var (
		phrase  language.Phrase
		text    []rune
		allowed float32
		used    ByteSet
	)
	r, size, oneByte := newRival(e), 0, true
	for at, looked := 0, 0; (size < enoughBytes || oneByte) && looked < maxRuns; looked++ {
		start, end := nextRun(data, at)
		at = end
		if start == end {
			break
		}
		run := data[start:min(end, start+enoughBytes)]
		with := used.union(HighBytes(run))
		if size >= enoughBytes && with == used {
			continue
		}
		text = appendRunes(text[:0], c, data[start:end])
		used, size, oneByte = with, size+len(run), oneByte && len(text) == min(end-start, maxRunBytes)
		phrase.Set(text)
		allowance := proseBits(text)
		if r.price(&phrase) > allowance+oddWordBits && oneByte {
			return false
		}
		for i, cost := range r.latest {
			r.costs[i] += cost
		}
		allowed += allowance
	}
	for i, u := range r.usages {
		if size >= leastBytes && u.rarity < unusualLanguage && r.costs[i] <= allowed {
			return true
		}
	}
	return false
}

// proseBits is a little more than a word of this length costs in prose. Misread, it costs half as much again.
func proseBits(word []rune) float32 {
	const letter, kana, wide = 4.4, 7, 10.5
	bits := float32(letter) // for its end
	for _, r := range word {
		switch {
		case r < 0x3000:
			bits += letter
		case r < 0x3400:
			bits += kana
		default:
			bits += wide
		}
	}
	return bits
}
