package damage

import (
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

// UTF-8 that is read in a double-byte page becomes rare ideographs: 用户 is 鐢ㄦ埛 in GBK. Such text gives itself away, since
// its bytes in that page are valid UTF-8 for everyday characters.

// doubleBytePages lists, for each character, the pages in which its code is the start of a Chinese, Japanese or Korean
// character in UTF-8. It comes from x/text, as building our own four tables would delay every search.
var doubleBytePages = sync.OnceValue(func() map[rune][]*codec.Codec {
	tables := map[string]encoding.Encoding{
		"gbk": simplifiedchinese.GBK, "shift_jis": japanese.ShiftJIS, "big5": traditionalchinese.Big5, "euc-kr": korean.EUCKR,
	}
	pages := map[rune][]*codec.Codec{}
	for _, label := range []string{"gbk", "shift_jis", "big5", "euc-kr"} {
		var codes []byte
		for lead := byte(0xE3); lead <= 0xED; lead++ {
			for trail := byte(0x80); trail < 0xC0; trail++ {
				codes = append(codes, lead, trail, '\n')
			}
		}
		text, _ := tables[label].NewDecoder().Bytes(codes) // which marks a bad code, and does not fail
		page := mustLookUp(label)
		for _, char := range string(text) {
			if 0x4E00 <= char && char < 0xA000 {
				pages[char] = append(pages[char], page)
			}
		}
	}
	return pages
})

// ideographAfterASCII finds the start of a run of ideographs.
var ideographAfterASCII = finder([]search.ByteRange{anyASCII, {0xE4, 0xE9}, continuation})

// mayHoldDoubleByteMojibake looks at the first character of each run, and at the rest only if that is one of the few that can start it.
func mayHoldDoubleByteMojibake(text []byte) bool {
	const mostLookedAt = 64
	for at := 0; at < len(text); {
		if char, _ := utf8.DecodeRune(text[at:]); char >= 0x4E00 && doubleBytePages()[char] != nil {
			if _, size, _ := readBack(string(text[at:min(at+mostLookedAt, len(text))])); size > 0 {
				return true
			}
		}
		at = ideographAfterASCII().Index(text, at+1) + 1
		if at == 0 {
			break
		}
	}
	return false
}

// readBack takes back the misreading that a text starts with. It returns the size of that, or 0, and whether no byte was lost.
func readBack(text string) (meant string, size int, whole bool) {
	const leastCharacters = 2
	size = strings.IndexFunc(text, func(r rune) bool { return r < utf8.RuneSelf })
	if size < 0 {
		size = len(text)
	}
	for _, page := range doubleBytePages()[firstRune(text)] {
		raw, end := bytesRead(text[:size], page)
		valid := raw
		if bad := codec.UTF8().FirstInvalid([]byte(raw)); bad >= 0 {
			valid = raw[:bad]
		}
		// It may stop short only where a pair broke, which leaves a mark or loses the last byte.
		stops := len(valid) < len(raw) || end < size
		broke := !utf8.FullRuneInString(raw[len(valid):]) || utf8.RuneCountInString(valid) > leastCharacters+1
		odd := strings.ContainsFunc(valid, func(r rune) bool { return !isCommon(r) || r >= utf8.RuneSelf && r < 0x2000 })
		if countHigh(valid) >= 3*leastCharacters && !odd && (!stops || broke) {
			return valid, size, !stops
		}
	}
	return "", 0, false
}

func hasDoubleByteMojibake(line string) bool {
	for start := range runs(line) {
		if _, size, _ := readBack(line[start:]); size > 0 {
			return true
		}
	}
	return false
}

// ungarble takes back each misreading of UTF-8 that a line shows by itself. It is whole unless one of them has lost bytes.
func ungarble(line string) (_ string, whole bool) {
	var out strings.Builder
	done, whole := 0, true
	for start := range runs(line) {
		if meant, size, complete := readBack(line[start:]); size > 0 {
			out.WriteString(line[done:start] + meant)
			done, whole = start+size, whole && complete
		}
	}
	return decodeTwice(out.String() + line[done:]), whole
}
