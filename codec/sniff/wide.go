package sniff

import (
	"unicode"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff/internal/language"
)

const wideSampleBytes = 2048

// wideCodec recognises UTF-16 and UTF-32 without a BOM, or returns nil.
func wideCodec(data []byte) (best *codec.Codec) {
	const maxBitsPerCharacter = 13 // random 16-bit values cost about 20
	lowest := float32(maxBitsPerCharacter)
	for _, c := range codec.All() {
		if c.UnitSize() == 1 || len(data)%c.UnitSize() != 0 {
			continue
		}
		text := wideText(c, data)
		if len(text) < 2 || c.FirstInvalid(data) >= 0 || c.IsBinary(data) {
			continue
		}
		var phrase language.Phrase
		phrase.Set(text)
		for _, model := range language.Models() {
			if cost := model.Cost(&phrase) / float32(len(text)); cost < lowest {
				best, lowest = c, cost
			}
		}
	}
	return best
}

// wideText decodes the start of data, or returns nil if that is not text. Text has no control
// characters, and has spaces or line breaks unless it is all ASCII.
func wideText(c *codec.Codec, data []byte) (text []rune) {
	spaced, ascii := false, true
	for at := 0; at < min(len(data), wideSampleBytes/4); {
		r, size := c.DecodeRune(data[at:])
		if r < 0 || unicode.IsControl(r) && !unicode.IsSpace(r) && r != 0x1A && r != 0x1B {
			return nil
		}
		spaced = spaced || r == ' ' || r == '\n' || r == '\r' || r == '\t'
		ascii = ascii && r < 0x80
		text = append(text, r)
		at += size
	}
	if !spaced && !ascii {
		return nil
	}
	return text
}
