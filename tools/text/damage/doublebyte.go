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

// doubleBytePages has their tables from x/text, as building our own four would delay every search.
var doubleBytePages = []struct {
	*codec.Codec
	table encoding.Encoding
}{
	{mustLookUp("gbk"), simplifiedchinese.GBK}, {shiftJIS, japanese.ShiftJIS},
	{mustLookUp("big5"), traditionalchinese.Big5}, {mustLookUp("euc-kr"), korean.EUCKR},
}

// openings says how such text can start. Each character has a bit for each of doubleBytePages.
type openings struct {
	first  [1 << 16]uint8 // its code is two bytes of a Chinese, Japanese or Korean character in UTF-8
	second [1 << 16]uint8 // its code is the third byte, and the start of a letter or of another such character
}

var doubleByteOpenings = sync.OnceValue(func() *openings {
	o := &openings{}
	firstCodes := codesOf(search.ByteRange{0xE3, 0xED}, continuation)
	secondCodes := append(codesOf(continuation, search.ByteRange{'@', '~'}), codesOf(continuation, search.ByteRange{0xE2, 0xF0})...)
	for i, page := range doubleBytePages {
		text, _ := page.table.NewDecoder().Bytes(firstCodes) // which marks a bad code, and does not fail
		for _, char := range string(text) {
			if 0x4E00 <= char && char < 0xA000 {
				o.first[char] |= 1 << i
			}
		}
		text, _ = page.table.NewDecoder().Bytes(secondCodes)
		for _, char := range string(text) {
			if utf8.RuneSelf <= char && char < utf8.RuneError {
				o.second[char] |= 1 << i
			}
		}
	}
	return o
})

// codesOf returns each pair of bytes, on a line of its own.
func codesOf(leads, trails search.ByteRange) (codes []byte) {
	for lead := leads[0]; lead <= leads[1]; lead++ {
		for trail := trails[0]; trail <= trails[1]; trail++ {
			codes = append(codes, lead, trail, '\n')
		}
	}
	return codes
}

// pagesOpening returns the bits of the pages in which a text may be misread UTF-8, by its first two characters.
func pagesOpening(text []byte) uint8 {
	first, size := utf8.DecodeRune(text)
	if first < 0x4E00 || first >= 0xA000 {
		return 0
	}
	o := doubleByteOpenings()
	if o.first[first] == 0 {
		return 0
	}
	switch second, _ := utf8.DecodeRune(text[size:]); {
	case second == 0x80 || 0xE000 <= second && second < 0xF900: // Windows has these for codes that x/text lacks
		return o.first[first]
	case second < utf8.RuneError:
		return o.first[first] & o.second[second]
	}
	return 0
}

func startsDoubleByteMojibake(text []byte) bool {
	const mostLookedAt = 64
	if pagesOpening(text) == 0 {
		return false
	}
	_, size, _ := readBack(string(text[:min(mostLookedAt, len(text))]))
	return size > 0
}

// readBack takes back the misreading that a text starts with. It returns the size of that, or 0, and whether no byte was lost.
func readBack(text string) (meant string, size int, whole bool) {
	const leastCharacters = 2
	size = strings.IndexFunc(text, func(r rune) bool { return r < utf8.RuneSelf })
	if size < 0 {
		size = len(text)
	}
	possible := pagesOpening([]byte(text[:size]))
	for i, page := range doubleBytePages {
		if possible&(1<<i) == 0 {
			continue
		}
		raw, end := bytesRead(text[:size], page.Codec)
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
