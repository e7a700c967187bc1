package damage

import (
	"bytes"
	"cmp"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// latin1Bytes returns the bytes that show as text when they are read as Windows-1252 or ISO-8859-1.
func latin1Bytes(text string) (raw []byte, ok bool) {
	for _, r := range text {
		b, ok := latin1Byte(r)
		if !ok {
			return nil, false
		}
		raw = append(raw, b)
	}
	return raw, true
}

func latin1Byte(r rune) (byte, bool) {
	if r < 0x100 {
		return byte(r), true
	}
	if r > '™' {
		return 0, false
	}
	return charmap.Windows1252.EncodeRune(r)
}

// misreadLines picks, from some lines of UTF-8, those that are legacy text read as Latin-1, such as ÖÐÎÄ
// for 中文, and returns their true encoding. Such a reading befalls a whole file, so they are judged together.
func misreadLines(lines []string, among []int, ruled *codec.Codec) (misread []int, actual *codec.Codec) {
	var pooled []byte
	withWords := 0
	for _, i := range among {
		if raw, ok := latin1Bytes(lines[i]); ok {
			misread, pooled = append(misread, i), append(pooled, raw...)
			if hasLongRun(lines[i]) {
				withWords++
			}
		}
	}
	if 2*len(misread) <= len(among) {
		return nil, nil
	}
	// A few letters that the rule's encoding has were more likely typed: Ä is no misread ─.
	asLatin1, _ := charmap.Windows1252.NewDecoder().Bytes(pooled)
	if ruled != nil && withWords == 0 && !codec.IsMultibyte(ruled) {
		if _, err := ruled.Encode(string(asLatin1)); err == nil {
			return nil, nil
		}
	}
	// Without a rule to agree with, one line may be a table of letters.
	votes, least := sniff.Votes{ruled: 1}, 0.9
	if ruled == nil {
		if votes, least = nil, 0.99; withWords < 2 || isLetterTable(pooled) {
			return nil, nil
		}
	}
	best := sniff.Best(pooled, votes)
	if best.Confidence < least || ruled != nil && !best.Is(ruled) {
		return nil, nil
	}
	actual = cmp.Or(ruled, best.Codec)
	text := actual.AppendDecoded(nil, pooled)
	if !actual.Legacy() || bytes.Equal(text, asLatin1) || ruled == nil && !hasOtherScript(text) {
		return nil, nil
	}
	return misread, actual
}

// isLetterTable reports whether Latin-1 text lists accented letters, as code that strips accents does.
// There most letters follow one with a nearby code, which in words about a quarter do.
func isLetterTable(latin1 []byte) bool {
	const firstLetter, nearby = 0xC0, 4
	pairs, near := 0, 0
	for i := 1; i < len(latin1); i++ {
		if a, b := latin1[i-1], latin1[i]; a >= utf8.RuneSelf && b >= utf8.RuneSelf {
			pairs++
			a, b = a|0x20, b|0x20
			if min(latin1[i-1], latin1[i]) >= firstLetter && max(a, b)-min(a, b) <= nearby {
				near++
			}
		}
	}
	return 5*near > 3*pairs
}

// hasOtherScript reports letters beyond the Latin ones. Among Latin pages, only a rule can tell a misreading from another language.
func hasOtherScript(text []byte) bool {
	return bytes.ContainsFunc(text, func(r rune) bool { return 0x370 <= r && r < 0x1E00 || r >= 0x3000 })
}

func hasLongRun(line string) bool {
	for start, end := range runs(line) {
		if utf8.RuneCountInString(line[start:end]) >= 4 {
			return true
		}
	}
	return false
}
