package decode

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// The tests here settle the common lines without the sniffer, whose tables take as long to load as
// a short command takes to run.

// isSurelyUTF8 reports whether valid UTF-8 is of a kind that legacy text does not form by accident:
// it has many different characters, or only everyday ones of three bytes or more and accents within Latin words.
func isSurelyUTF8(text []byte) bool {
	var room [6]rune
	seen, allEveryday := room[:0], true
	for at, r := range string(text) {
		if r < utf8.RuneSelf || slices.Contains(seen, r) {
			continue
		}
		seen = append(seen, r)
		if len(seen) == len(room) {
			return true
		}
		isAccent := 'À' <= r && r < 'ÿ' && at > 1 && codec.IsLetter(text[at-1]) && codec.IsLetter(text[at-2])
		allEveryday = allEveryday && (isEveryday(r) || isAccent)
	}
	return allEveryday
}

// isEveryday covers punctuation, symbols, box drawing, spinners, East Asian scripts, the BOM and emoji.
func isEveryday(r rune) bool {
	return 0x2000 <= r && r < 0x2C00 || 0x3000 <= r && r < 0x3400 || 0x4E00 <= r && r < 0xA000 ||
		0xAC00 <= r && r < 0xD7A4 || 0xFE00 <= r && r <= 0xFFFD || 0x1F000 <= r && r < 0x1FB00
}

// isLatin1OrCyrillic reports UTF-8 that a one-byte codepage would show as the likes of Ã© and Рџ.
func isLatin1OrCyrillic(text []byte) bool {
	return !bytes.ContainsFunc(text, func(r rune) bool { return r > 0xFF && (r < 0x400 || r >= 0x480) && !isEveryday(r) })
}

// isMostlyUTF8 reports whether at least half of the non-ASCII bytes form characters of three bytes or more.
func isMostlyUTF8(text []byte) bool {
	balance := 0
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if size > 2 {
			balance += size
		} else if r >= utf8.RuneSelf && size == 1 {
			balance--
		}
		text = text[size:]
	}
	return balance >= 0
}

// isBinary reports control characters that no program prints as text.
func isBinary(text []byte) bool {
	return slices.ContainsFunc(text, func(b byte) bool { return 0 < b && b < '\a' || '\r' < b && b < 0x1A })
}

// Compilers put the UTF-8 quotes U+2018 to U+201E right around legacy text.
var quotePrefix = []byte{0xE2, 0x80}

const quoteSize = 3

func startsWithQuote(text []byte) bool {
	return len(text) >= quoteSize && text[0] == quotePrefix[0] && text[1] == quotePrefix[1] && 0x98 <= text[2] && text[2] <= 0x9E
}

func hasQuote(text []byte) bool { return startsWithQuote(text) || partLength(text, true) < len(text) }

// partLength returns the size of the first part of text that may have an encoding of its own:
// a quote; or what comes before one, which in a line that is not sound UTF-8 is cut into words.
func partLength(text []byte, sound bool) int {
	if startsWithQuote(text) {
		return quoteSize
	}
	end := 1
	for end < len(text) && (sound || separates(text[end]) == separates(text[0])) && !startsWithQuote(text[end:]) {
		end++
	}
	return end
}

// mayHoldUTF8 reports whether a line that is not UTF-8 as a whole needs a closer look before it is decoded with page.
// A word of one or two double-byte characters is often valid UTF-8 by chance, so that alone is no reason.
func mayHoldUTF8(text []byte, page *codec.Codec) bool {
	const shortWord = 4
	if !fits(page, text) || bytes.Contains(text, quotePrefix) {
		return true
	}
	for at := 0; at < len(text); at++ {
		if text[at] < utf8.RuneSelf {
			continue
		}
		start := lastWord(text[:at])
		for at < len(text) && !separates(text[at]) {
			at++
		}
		word := text[start:at]
		if utf8.Valid(word) && (len(word) > shortWord || !codec.IsMultibyte(page) || isSurelyUTF8(word)) {
			return true
		}
	}
	return false
}
