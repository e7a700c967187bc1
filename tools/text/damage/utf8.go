package damage

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// holdsUTF8 reports whether a line in the legacy encoding c is UTF-8 instead, or has a word that is.
func holdsUTF8(line []byte, c *codec.Codec) bool {
	if utf8.Valid(line) {
		for start, end := range utf8Runs(line) {
			if breaksDrawing(line[start:end], c) || resemblesText(line, start, end, c) && sniff.ReadsBetterAsUTF8(line, c) {
				return true
			}
		}
	}
	return utf8Words(line, c) != nil
}

// utf8Words returns the spans of UTF-8 on a line that is otherwise in c. Two encodings seldom
// share a line, so this takes more evidence than a whole line does.
func utf8Words(line []byte, c *codec.Codec) (spans []codec.Span) {
	if readsAsLatin1(c) {
		return latinWords(line, c)
	}
	for start, end := range utf8Runs(line) {
		word := wordAround(line, start, end)
		legacy, _ := c.DecodeRune(line[start:])
		long := end-start >= 6 || !codec.IsMultibyte(c) && !isDrawing(legacy) && len(word) >= end-start+2
		if long && resemblesText(line, start, end, c) && sniff.ReadsBetterAsUTF8(word, c) {
			spans = append(spans, codec.Span{Start: start, End: end})
		}
	}
	return spans
}

// latinWords is utf8Words where UTF-8 shows as Ã© and the like, which can be told within a word too: informaçÃµes.
func latinWords(line []byte, c *codec.Codec) (spans []codec.Span) {
	for at := 0; at < len(line); {
		start := at
		for at < len(line) && line[at] >= utf8.RuneSelf {
			at++
		}
		if at-start > 1 && utf8.Valid(line[start:at]) {
			before, run := string(c.AppendDecoded(nil, line[max(start-16, 0):start])), string(c.AppendDecoded(nil, line[start:at]))
			text := before + run + string(c.AppendDecoded(nil, line[at:min(at+16, len(line))]))
			if _, ok := decodeRunTwice(text, len(before), len(before)+len(run)); ok && resemblesText(line, start, at, c) {
				spans = append(spans, codec.Span{Start: start, End: at})
			}
			continue
		}
		for i := start + 1; i+1 < at; i++ {
			if lowerCase := line[i-1] >= 0xE0; lowerCase && line[i] == 0xC3 && line[i+1]&0xE0 == 0xA0 {
				spans = append(spans, codec.Span{Start: i, End: i + 2})
			}
		}
		at = max(at, start+1)
	}
	return spans
}

func readsAsLatin1(c *codec.Codec) bool {
	r, _ := c.DecodeRune([]byte{0xC3})
	return r == 'Ã'
}

// resemblesText is the cheap half of the judgement on a run of valid UTF-8. One in six Chinese characters is
// a two-byte UTF-8 character as well, so in such encodings those count only where they spell a word.
func resemblesText(data []byte, start, end int, c *codec.Codec) bool {
	run := data[start:end]
	if bytes.ContainsFunc(run, func(r rune) bool { return !isCommon(r) }) {
		return false
	}
	characters := utf8.RuneCount(run)
	if len(run) == 3 && end < len(data) && data[end] >= '@' && codec.IsMultibyte(c) {
		return false // with the byte after it, it may be two characters of c
	}
	if len(run) == 3 && readsAsLatin1(c) && strings.Trim(decode(string(run[1:]), c), closingMarks) == "" {
		return false // a word's last letter, then punctuation: é…»
	}
	if len(run) > 2*characters || characters >= 4 {
		return true
	}
	first, _ := utf8.DecodeRune(run)
	word := wordAround(data, start, end)
	inSmallWord := start > 0 && isSmallLetter(data[start-1]) || end < len(data) && isSmallLetter(data[end])
	switch legacy, _ := c.DecodeRune(run); {
	case codec.IsMultibyte(c):
		return first < 0x180 && unicode.IsLetter(first) && len(word) >= len(run)+2 && inSmallWord
	case isDrawing(legacy): // ├┤Name is a diagram, and caf├⌐ is not
		return inSmallWord
	case 0x100 <= first && first < 0x180 && len(word) == 2: // no language has such a letter as a word
		return false
	}
	// Programs that clean up such text list its characters one by one.
	return characters > 1 || !standsBetween(data, start, end, "\"'`")
}

// breaksDrawing reports a Latin or Greek letter that shows in a DOS page as a junction and a letter: ├⌐, ╬ô.
func breaksDrawing(run []byte, c *codec.Codec) bool {
	if lead, _ := c.DecodeRune(run); lead != '┬' && lead != '├' && lead != '╬' && lead != '╧' {
		return false
	}
	next, _ := c.DecodeRune(run[1:])
	letter, _ := utf8.DecodeRune(run)
	return !isDrawing(next) && isCommon(letter)
}

// IsScraps reports UTF-8 in which most of the non-ASCII words belong to no language. That is what remains of double-byte text once
// a program has dropped the bytes that are not UTF-8.
func IsScraps(text string) bool {
	const enoughWords = 200
	words, odd := 0, 0
	for start, end := range runs(text) {
		words++
		if isOddWord(wordAround(text, start, end)) {
			odd++
		}
		if words == enoughWords {
			break
		}
	}
	return 2*odd > words
}

// alphabets are the main ones that UTF-8 spells in two bytes.
var alphabets = []*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Armenian, unicode.Hebrew, unicode.Arabic}

// isOddWord reports a word that mixes those alphabets, has an accent that fits no letter, or is short and has a rare character.
// Nor is a single letter of a foreign alphabet a word, unless it is a Greek symbol.
func isOddWord(word string) bool {
	const leastInRareLanguage = 4
	used, foreign, hasRare := map[int]bool{}, 0, false
	for _, r := range norm.NFC.String(word) {
		alphabet := slices.IndexFunc(alphabets, func(table *unicode.RangeTable) bool { return unicode.Is(table, r) })
		if alphabet >= 0 && !strings.ContainsRune("μΩΔπ", r) { // as in μs and kΩ
			used[alphabet] = true
		}
		if 0x300 <= r && r < 0x370 || len(word) == 2 && r >= 0x100 && !unicode.Is(unicode.Greek, r) {
			return true
		}
		if r >= utf8.RuneSelf {
			foreign, hasRare = foreign+1, hasRare || !isCommon(r)
		}
	}
	return len(used) > 1 || hasRare && foreign < leastInRareLanguage
}

func isSmallLetter(b byte) bool { return 'a' <= b && b <= 'z' }

func isDrawing(r rune) bool { return 0x2500 <= r && r < 0x25A0 }

// isCommon leaves out the blocks that text in a wrong encoding hits by chance, and people seldom write.
func isCommon(r rune) bool {
	switch {
	case r < 0x800:
		return 0xA0 <= r && r < 0x180 || r == 0x1A1 || r == 0x1B0 || 0x218 <= r && r <= 0x21B || 0x300 <= r && r <= 0x323 ||
			0x386 <= r && r < 0x3CF || 0x400 <= r && r < 0x460 || r == 0x490 || r == 0x491 || 0x5D0 <= r && r <= 0x5EA || 0x60C <= r && r <= 0x6CC
	case r < 0x2000:
		return 0xE01 <= r && r <= 0xE5B || 0x1EA0 <= r && r <= 0x1EF9
	}
	return r < 0x2C00 || 0x3000 <= r && r < 0x3400 || 0x4E00 <= r && r < 0xA000 || 0xAC00 <= r && r < 0xD7A4 ||
		0xFE00 <= r && r <= 0xFFFD || 0x1F000 <= r && r < 0x2B000
}
