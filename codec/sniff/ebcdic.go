package sniff

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

var ebcdicEncodings = listed([]row{
	{"cp037", 0, western}, {"cp1047", 1, western}, {"cp500", 2, western}, {"cp273", 2, "de en+1"},
	{"cp277", 4, "da en+1"}, {"cp278", 4, "sv fi en+1"}, {"cp280", 3, "it en+1"}, {"cp284", 3, "es ca+3 en+1"},
	{"cp285", 3, "en"}, {"cp297", 3, "fr en+1"}, {"cp871", 8, "is en+1"},
	// The same pages with a euro sign.
	{"cp1140", 2, western}, {"cp1148", 4, western}, {"cp1141", 4, "de en+1"},
	{"cp1142", 6, "da en+1"}, {"cp1143", 6, "sv fi en+1"}, {"cp1144", 5, "it en+1"}, {"cp1145", 5, "es ca+3 en+1"},
	{"cp1146", 5, "en"}, {"cp1147", 5, "fr en+1"}, {"cp1149", 10, "is en+1"},
})

const (
	ebcdicSpace       = 0x40
	ebcdicSampleBytes = 64 << 10
	// ebcdicTrust discounts the prices, which were set for prose: the pages differ in the signs that code is full of.
	ebcdicTrust = 0.6
	// A sign is priced as one of these, in place of itself.
	usualSign, oddSign = '=', '¤'
)

func isEBCDICGap(b byte) bool {
	return b == ebcdicSpace || b == 0x15 || b == 0x25 || b == 0x05 || b == '\r'
}

// ebcdicText marks the bytes that are printable ASCII, or a gap, in code page 037.
var ebcdicText = sync.OnceValue(func() (isText [256]bool) {
	page := mustLookup("cp037")
	for b := range isText {
		r, _ := page.DecodeRune([]byte{byte(b)})
		isText[b] = ' ' <= r && r <= '~' || isEBCDICGap(byte(b))
	}
	return isText
})

// looksLikeEBCDIC asks for words and gaps by EBCDIC's bytes, and next to none of ASCII's spaces and
// line breaks, which are control characters there.
func looksLikeEBCDIC(data []byte) bool {
	head := data[:min(len(data), 2048)]
	if bytes.Count(head, []byte(" "))+bytes.Count(head, []byte("\n")) > len(head)/500 {
		return false
	}
	head = bytes.TrimRight(head, "\x00")
	isText, text, gaps, letters := ebcdicText(), 0, 0, 0
	for _, b := range head {
		switch {
		case isEBCDICGap(b):
			gaps++
		case isText[b] && b >= 0x80:
			letters++
		case isText[b]:
			text++
		}
	}
	// ASCII's own letters are mostly punctuation and accents in EBCDIC, whose letters lie above 0x80.
	return letters >= max(4, text/2) && 30*gaps >= len(head) && 100*(text+gaps+letters) >= 85*len(head) &&
		!utf8.Valid(head) && !mustLookup("cp037").IsBinary(data)
}

// weighEBCDIC prices the words in which the pages differ: those with a bracket, a bar or an umlaut.
func weighEBCDIC(data []byte) *Evidence {
	var rivals []*rival
	for _, e := range ebcdicEncodings() {
		r := newRival(e)
		r.standIns = bracketStandIns(e.codec, data)
		rivals = append(rivals, r)
	}
	var disputed []byte // the bytes of data that the pages read differently
	for b := range 256 {
		one := []byte{byte(b)}
		usual, _ := rivals[0].codec.DecodeRune(one)
		differs := func(r *rival) bool { own, _ := r.codec.DecodeRune(one); return own != usual }
		if slices.ContainsFunc(rivals, differs) && bytes.IndexByte(data, byte(b)) >= 0 {
			disputed = append(disputed, byte(b))
		}
	}
	race(rivals, wordsWith(disputed, data))
	e := &Evidence{noise: math.MaxFloat32, line: ebcdicSampleLine(data, disputed)}
	var texts []string
	for _, r := range rivals {
		texts = append(texts, string(r.codec.AppendDecoded(nil, disputed)))
		text := slices.Index(texts, texts[len(texts)-1])
		e.options = append(e.options, option{encoding: r.encoding, cost: ebcdicTrust * r.cost(), text: text})
	}
	return e
}

// bracketStandIns says how to price a page's brackets, by whether they pair up. The national pages have letters
// where the others have brackets, and letters seldom do.
func bracketStandIns(page *codec.Codec, data []byte) map[rune]rune {
	standIns := map[rune]rune{}
	for _, brackets := range []string{"{}", "[]"} {
		codes, _ := page.Encode(brackets) // which every page holds
		opening, closing := bytes.Count(data, codes[:1]), bytes.Count(data, codes[1:])
		inOrder := bytes.IndexByte(data, codes[0]) < bytes.IndexByte(data, codes[1])
		standIn := oddSign
		if inOrder && 4*min(opening, closing) >= 3*max(opening, closing) {
			standIn = usualSign
		}
		standIns[rune(brackets[0])], standIns[rune(brackets[1])] = standIn, standIn
	}
	return standIns
}

// wordsWith returns, for each of the given bytes, the first few different words that hold it.
func wordsWith(wanted, data []byte) (words [][]byte) {
	const wordsPerByte, mostLooks = 4, 100
	for _, b := range wanted {
		for at, found, looks := 0, 0, 0; found < wordsPerByte && looks < mostLooks; looks++ {
			next := bytes.IndexByte(data[at:], b)
			if next < 0 {
				break
			}
			start, end := at+next, at+next
			for at += next; start > max(at-maxContext, 0) && !isEBCDICGap(data[start-1]); {
				start--
			}
			for end < min(at+maxContext, len(data)) && !isEBCDICGap(data[end]) {
				end++
			}
			at = end
			if !slices.ContainsFunc(words, func(w []byte) bool { return bytes.Equal(w, data[start:end]) }) {
				words, found = append(words, data[start:end]), found+1
			}
		}
	}
	return words
}

// evenSigns corrects the prices of the signs that EBCDIC pages trade among themselves. In code, ¬= and || are
// as usual as !=, while a lone ! is not, nor a $ at the end of a word in lower case.
func evenSigns(word []rune, standIns map[rune]rune) {
	before := ' '
	for i, r := range word {
		after := ' '
		if i+1 < len(word) {
			after = word[i+1]
		}
		touchesLetter := unicode.IsLetter(before) || unicode.IsLetter(after) || after == '('
		switch {
		case unicode.IsLower(before) && unicode.IsLower(after) && strings.ContainsRune("{}]!", r):
			word[i] = oddSign
		case unicode.IsLower(before) && strings.ContainsRune("#$`~", r):
			word[i] = oddSign
		case standIns[r] != 0:
			word[i] = standIns[r]
		case after == '=' && strings.ContainsRune("¬^!|", r), r == '|' && !touchesLetter:
			word[i] = usualSign
		case r == '!' && !touchesLetter:
			word[i] = '^'
		case r == '€':
			word[i] = '©' // far more usual than the ¤ of the page without it
		}
		before = r
	}
}

// ebcdicSampleLine returns the line that best shows the page: the first with the most of the disputed bytes, or else
// with a few words. A file of fixed records is one long line.
func ebcdicSampleLine(data, disputed []byte) (best []byte) {
	most := -1
	for rest := data[:min(len(data), ebcdicSampleBytes)]; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(b byte) bool { return b == 0x15 || b == 0x25 })
		if end < 0 {
			end = len(rest)
		}
		line := rest[:min(end, maxLineBytes)]
		rest = rest[min(end+1, len(rest)):]
		score := min(HighBytes(line).count(), 6)
		for _, b := range disputed {
			score += 8 * min(bytes.Count(line, []byte{b}), 1)
		}
		if score > most {
			best, most = line, score
		}
	}
	return bytes.Clone(best)
}
