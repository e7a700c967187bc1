package damage

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

func examineLegacy(data []byte, c *codec.Codec) (r Report) {
	someUTF8, suspect := false, false
	for start, end := range utf8Runs(data) {
		someUTF8 = true
		suspect = hasReplacement(data[start:end]) || breaksDrawing(data[start:end], c) || resemblesText(data, start, end, c)
		if suspect {
			break
		}
	}
	if someUTF8 && utf8.Valid(data) {
		// Misread text is too odd to read better in any encoding.
		if readsBetter := hasReplacement(data) || sniff.ReadsBetterAsUTF8(data, c); readsBetter || mayBeGarbled(data) {
			r = garbledIn(data, c)
			if readsBetter || r.Misread != nil {
				r.AllUTF8 = true
				return r
			}
		}
	}
	if !suspect && (!readsAsLatin1(c) || !hasUTF8WithinWord(data)) {
		return Report{}
	}

	// Lines that are not UTF-8 are looked at in their own encoding, where U+FFFD shows as 锟斤拷 or ï¿½.
	lines, texts := splitLines(data), []string{}
	var foreign []int
	var rest []byte
	for i, line := range lines {
		hasUTF8 := holdsUTF8(line, c)
		if hasUTF8 {
			foreign = append(foreign, i+1)
		} else if !hasReplacement(line) {
			rest = append(rest, line...)
		}
		texts = append(texts, textOf(line, c, hasUTF8))
	}
	r = garbledLines(texts, c)
	if foreign = slices.DeleteFunc(foreign, func(number int) bool { return hasReplacement(lines[number-1]) }); len(foreign) == 0 {
		return r
	}
	// If the rule is wrong for the other lines too, some of them are UTF-8 by chance.
	if actual := sniff.Best(rest, sniff.Ruled(c)).Codec; actual != nil && actual != c && actual.ASCIICompatible() {
		foreign = slices.DeleteFunc(foreign, func(number int) bool { return !holdsUTF8(lines[number-1], actual) })
	}
	r.addMixed(foreign)
	return r
}

// isAddedUTF8 judges a line that is new in a file in the encoding c. That it is new makes UTF-8 likelier, so
// this asks for less than [Examine] does.
func isAddedUTF8(line []byte, c *codec.Codec) bool {
	return sniff.ReadsBetterAsUTF8(line, c) && !isShortKana(string(c.AppendDecoded(nil, line)))
}

// isKnownOnlyAsUTF8 reports whether a new line has characters that its file had if it is read as UTF-8, and none of them if read in c.
func isKnownOnlyAsUTF8(line string, c *codec.Codec, had func() map[rune]bool) bool {
	isKnown := func(r rune) bool { return had()[r] }
	isUnknown := func(r rune) bool { return r >= utf8.RuneSelf && !had()[r] }
	hasLetter := strings.ContainsFunc(line, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) })
	return hasLetter && utf8.ValidString(line) && !strings.ContainsFunc(line, isUnknown) && !strings.ContainsFunc(decode(line, c), isKnown)
}

// alphabet returns the non-ASCII characters of a version.
func (v *Version) alphabet() map[rune]bool {
	alphabet := map[rune]bool{}
	for _, l := range v.lines {
		for _, char := range decode(l.body, heldAs(v.Format.Codec)) {
			alphabet[char] = char >= utf8.RuneSelf
		}
	}
	return alphabet
}

// isShortKana reports whether a line's non-ASCII text is only short words of half-width katakana.
// Many of those are UTF-8 by chance, as ﾃｷ is ÷.
func isShortKana(line string) bool {
	const longest = 4
	for start, end := range runs(line) {
		run := line[start:end]
		otherThanKana := strings.ContainsFunc(run, func(r rune) bool { return r < 'ｦ' || r > 'ﾟ' })
		if otherThanKana || utf8.RuneCountInString(run) > longest || wordAround(line, start, end) != run {
			return false
		}
	}
	return strings.ContainsFunc(line, func(r rune) bool { return 'ｦ' <= r && r <= 'ﾟ' })
}

// textOf decodes a line of a legacy file, but takes U+FFFD, and a line that holds UTF-8, as UTF-8.
func textOf(line []byte, c *codec.Codec, hasUTF8 bool) string {
	text := string(line)
	if !hasUTF8 && (!hasReplacement(line) || !utf8.Valid(line)) {
		var decoded []byte
		for size := 0; len(line) > 0; line = line[size:] {
			_, size = c.DecodeRune(line)
			if bytes.HasPrefix(line, []byte(replacement)) {
				decoded, size = append(decoded, replacement...), len(replacement)
			} else {
				decoded = c.AppendDecoded(decoded, line[:size])
			}
		}
		text = string(decoded)
	}
	// Chinese text names this damage by what it looks like, so there a pair can be meant.
	if pair := replacement + replacement; string(c.AppendDecoded(nil, []byte(pair))) == replacementsInGBK {
		return strings.ReplaceAll(text, pair, replacementsInGBK)
	}
	return text
}

func examineUTF8(data []byte, declared, malformed bool) Report {
	r := garbledIn(data, nil)
	if !malformed {
		return r
	}
	lines := splitLines(data)
	var foreign []int
	var legacy []byte
	for i, line := range lines {
		if !utf8.Valid(line) && !isCutShort(line) {
			foreign, legacy = append(foreign, i+1), append(legacy, line...)
		}
	}
	// A file without any UTF-8 is not mixed: it lacks a rule.
	c := sniff.Best(legacy, nil).Codec
	hasUTF8 := func(line []byte) bool { return holdsUTF8(line, c) }
	if c != nil && c.Legacy() && c.ASCIICompatible() && (declared || slices.ContainsFunc(lines, hasUTF8)) {
		r.addMixed(foreign)
	}
	return r
}

// isCutShort reports whether a line's bad bytes are only the start of a character, after whole ones.
func isCutShort(line []byte) bool {
	bad := codec.UTF8().FirstInvalid(line)
	end := bad
	for end < len(line) && line[end] >= utf8.RuneSelf {
		end++
	}
	return bad >= 3 && !codec.IsASCII(line[bad-3:bad-2]) && line[bad-1] >= utf8.RuneSelf &&
		!utf8.FullRune(line[bad:end]) && utf8.Valid(line[end:])
}

// examineISO2022 finds the UTF-8 lines of a file that has kanji in its own encoding too. That has only 7-bit bytes.
func examineISO2022(data []byte) (r Report) {
	for i, line := range splitLines(data) {
		if !codec.IsASCII(line) && utf8.Valid(line) {
			r.Lines = append(r.Lines, Line{i + 1, Mixed})
		}
	}
	return r
}
