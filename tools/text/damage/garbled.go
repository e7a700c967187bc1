package damage

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// garbledIn examines UTF-8 text. ruled is the legacy encoding that it should be in, or nil.
func garbledIn(text []byte, ruled *codec.Codec) Report {
	if ruled == nil && !mayBeGarbled(text) {
		return Report{}
	}
	var lines []string
	for _, line := range splitLines(text) {
		lines = append(lines, string(line))
	}
	return garbledLines(lines, ruled)
}

func garbledLines(lines []string, ruled *codec.Codec) (r Report) {
	var garbled, lostLetters, sound []int
	for i, line := range lines {
		switch {
		case codec.IsASCII(line) || !utf8.ValidString(line):
		case hasLostText(line, ruled != nil) || isEncodedTwice(line) || hasDoubleByteMojibake(line):
			garbled = append(garbled, i)
		case hasLostLetter(line):
			lostLetters = append(lostLetters, i)
		default:
			sound = append(sound, i)
		}
	}
	// A word with one U+FFFD may be a test's input. A few of them, and no letter that has survived, are not.
	if len(garbled) > 0 || len(lostLetters) > len(sound) && countIn(lines, lostLetters, replacement) > 1 {
		garbled = append(garbled, lostLetters...)
	}
	if misread, c := misreadLines(lines, sound, ruled); c != nil {
		garbled, sound, r.Misread = append(garbled, misread...), nil, c
	}
	if len(garbled) == 0 || len(garbled) <= len(sound) && slices.ContainsFunc(lines, namesMojibake) {
		return Report{}
	}
	slices.Sort(garbled)
	for _, i := range garbled {
		const nearby = 3
		if !slices.ContainsFunc(lines[max(i-nearby, 0):min(i+nearby+1, len(lines))], namesMojibake) {
			r.Lines = append(r.Lines, Line{i + 1, Garbled})
		}
	}
	return r
}

func countIn(lines []string, chosen []int, text string) (count int) {
	for _, i := range chosen {
		count += strings.Count(lines[i], text)
	}
	return count
}

// mojibakeWords are what text about the subject calls it.
var mojibakeWords = []string{
	"mojibake", "garbled", "u+fffd", `\ufffd`, "0xfffd", "replacement char",
	"double-encod", "double encod", "doubly encod", "encoded twice", "twice-encod",
	"乱码", "亂碼", "替换字符", "文字化け", "置換文字", "깨짐", "깨진", "кракозябр", "крякозябр", "zeichensalat",
}

func namesMojibake(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc(mojibakeWords, func(word string) bool { return strings.Contains(line, word) })
}

// runs yields the spans of a line's non-ASCII text, apart from those that stand alone between backticks.
func runs(line string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for end := 0; end < len(line); end++ {
			start := end
			for end < len(line) && line[end] >= utf8.RuneSelf {
				end++
			}
			if end > start && !standsBetween(line, start, end, "`") && !yield(start, end) {
				return
			}
		}
	}
}

func standsBetween[T ~string | ~[]byte](line T, start, end int, quotes string) bool {
	return start > 0 && end < len(line) && line[start-1] == line[end] && strings.IndexByte(quotes, line[end]) >= 0
}

var withoutLosses = strings.NewReplacer(replacement, "", "ï¿½", "", replacementsInGBK, "")

// hasLostText looks for U+FFFD in a row, and for what they become when they are misread in turn.
// No legacy file holds even one on purpose, except as a specimen.
func hasLostText(line string, legacy bool) bool {
	if !strings.Contains(line, replacement) && !strings.Contains(line, "锟") && !strings.Contains(line, "ï¿½") {
		return false
	}
	for start, end := range runs(line) {
		run := line[start:end]
		lost := strings.Count(run, replacement) + strings.Count(run, "ï¿½") + 2*strings.Count(run, replacementsInGBK)
		// Other characters survive by chance, but seldom outnumber the lost ones.
		others := withoutLosses.Replace(run)
		specimen := standsBetween(line, start, end, `"'`) && (run == replacement || run == replacementsInGBK || run == "ï¿½")
		switch {
		case lost == 0 || specimen || utf8.RuneCountInString(others) > 2*lost:
		case strings.Contains(run, replacementsInGBK):
			if lost > 2 || len(others) < 3 || strings.Contains(others, "锟") {
				return true
			}
		case lost > 1 || legacy || strings.Contains(run, "ï¿½"):
			return true
		}
	}
	// Shift-JIS and Big5 leave the ASCII halves of their characters between the losses.
	return strings.Count(line, replacement) > 2 && alternates(line)
}

func alternates(line string) bool {
	parts := strings.Split(line, replacement)
	for i := 2; i < len(parts)-1; i++ {
		if isTrail := func(part string) bool { return len(part) == 1 && part[0] >= '@' }; isTrail(parts[i-1]) && isTrail(parts[i]) {
			return true
		}
	}
	return false
}

// hasLostLetter looks for a single U+FFFD in a word.
func hasLostLetter(line string) bool {
	for start, end := range runs(line) {
		if line[start:end] == replacement && len(wordAround(line, start, end)) >= len(replacement)+3 {
			return true
		}
	}
	return false
}

// isEncodedTwice looks for UTF-8 that was read as Latin-1. A line that has the right text too compares the two.
func isEncodedTwice(line string) bool {
	for start, end := range runs(line) {
		text, ok := decodeRunTwice(line, start, end)
		if !ok || hasWord(line, strings.Replace(wordAround(line, start, end), line[start:end], text, 1)) {
			continue
		}
		if utf8.RuneCountInString(text) > 1 || !standsBetween(line, start, end, `"'`) {
			return true
		}
	}
	return false
}

func hasWord(line, word string) bool {
	const longestCompared = 1000
	endsWord := func(r rune) bool { return r < utf8.RuneSelf && !codec.IsLetter(byte(r)) }
	return len(line) < longestCompared && slices.Contains(strings.FieldsFunc(line, endsWord), word)
}

// decodeTwice takes back the reading of UTF-8 as Latin-1, however often it was done, and leaves other text alone.
func decodeTwice(line string) string {
	var out strings.Builder
	done := 0
	for start, end := range runs(line) {
		if text, ok := decodeRunTwice(line, start, end); ok {
			out.WriteString(line[done:start] + text)
			done = end
		}
	}
	if done == 0 {
		return line
	}
	return decodeTwice(out.String() + line[done:])
}

func decodeRunTwice(line string, start, end int) (text string, ok bool) {
	raw, ok := latin1Bytes(line[start:end])
	text = string(raw)
	if !ok || !utf8.Valid(raw) || strings.ContainsFunc(text, func(r rune) bool { return !isCommon(r) && r > 0x9F }) {
		return "", false
	}
	first, size := utf8.DecodeRuneInString(text)
	if size < len(text) {
		return text, true
	}
	// One character can be chance: a word's last letter, then punctuation, as in IRMÃ” or café »
	last, _ := utf8.DecodeLastRuneInString(line[:end])
	endsWord := start > 0 && codec.IsLetter(line[start-1]) && (end == len(line) || !codec.IsLetter(line[end]))
	switch {
	case first >= 0x2C00 && first != '\ufeff':
		return text, !endsWord && !strings.Contains(line[start:end], "\u00a0")
	case 0x180 <= first && first < 0x1EA0:
		return text, len(wordAround(line, start, end)) == end-start && last != '\u00a0'
	}
	afterCapital := endsWord && unicode.IsUpper(rune(line[start-1]))
	return text, size > 2 || !afterCapital || !strings.ContainsRune(closingMarks, last)
}

// closingMarks may follow a word, and are continuation bytes of UTF-8 in Windows-1252.
const closingMarks = "”“’‘»«›…–—™®\u00a0"
