package damage

import (
	"bytes"
	"iter"
	"sync"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

const (
	replacement = "\ufffd"
	// replacementsInGBK is two U+FFFD in UTF-8, read as GBK.
	replacementsInGBK = "锟斤拷"
)

// utf8Runs yields each run of non-ASCII bytes, with ASCII or an end of data on both sides, that is valid UTF-8.
// Of other runs it yields each U+FFFD.
func utf8Runs(data []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		signs := utf8Signs()
		for at := 0; at < len(data); {
			start, size := at, 0
			for size != 1 && at < len(data) && data[at] >= utf8.RuneSelf {
				_, size = utf8.DecodeRune(data[at:])
				at += size
			}
			if size > 1 && !yield(start, at) {
				return
			}
			if size == 1 {
				at = start
			}
			for at = signs.Index(data, at); at >= 0 && data[at] >= utf8.RuneSelf; at = signs.Index(data, at+1) {
				if at+len(replacement) <= len(data) && !yield(at, at+len(replacement)) {
					return
				}
			}
			at++
			if at == 0 {
				return
			}
		}
	}
}

var (
	anyASCII, leadByte, continuation = search.ByteRange{0, 0x7F}, search.ByteRange{0xC2, 0xF4}, search.ByteRange{0x80, 0xBF}

	// utf8Signs finds UTF-8 after ASCII, and U+FFFD anywhere.
	utf8Signs = finder([]search.ByteRange{anyASCII, leadByte, continuation}, literal(replacement))
	// withinWordSigns finds a small letter in UTF-8 after one in Latin-1.
	withinWordSigns = finder([]search.ByteRange{{0xE0, 0xFF}, {0xC3, 0xC3}, {0xA0, 0xBF}})
	// garbledSigns finds lost text, a letter from Â to ÿ with more that is not ASCII after it (that is how Latin-1 shows a lead byte),
	// and the start of a run of ideographs.
	garbledSigns = finder(literal(replacement), literal(replacementsInGBK[:6]),
		[]search.ByteRange{{0xC3, 0xC3}, continuation, {0xC2, 0xE2}}, []search.ByteRange{anyASCII, {0xE4, 0xE9}, continuation})
	// wideSigns finds, in UTF-16 and UTF-32 of either byte order, a character that garbled text starts with.
	wideSigns = finder(literal("\xfd\xff"), literal("\xff\xfd"), literal("\x1f\x95"), literal("\x95\x1f"),
		[]search.ByteRange{{0xC2, 0xEF}, {0, 0}, {0x80, 0xFF}, {0, 0x21}}, []search.ByteRange{{0, 0}, {0xC2, 0xEF}, {0, 0x21}, {0x80, 0xFF}})
)

func finder(sequences ...[]search.ByteRange) func() search.Finder {
	return sync.OnceValue(func() search.Finder { return search.NewFinder(sequences...) })
}

func literal(s string) (sequence []search.ByteRange) {
	for _, b := range []byte(s) {
		sequence = append(sequence, search.ByteRange{b, b})
	}
	return sequence
}

// mayBeGarbled is true of all UTF-8 that is, and of little else.
func mayBeGarbled(text []byte) bool {
	signs := garbledSigns()
	for at := signs.Index(text, 0); at >= 0 && at+3 <= len(text); at = signs.Index(text, at+1) {
		switch {
		case text[at] < utf8.RuneSelf:
			if startsDoubleByteMojibake(text[at+1:]) {
				return true
			}
		case text[at] != 0xC3 || continuesInLatin1(text[at+2:]):
			return true
		}
	}
	return startsDoubleByteMojibake(text)
}

// continuesInLatin1 reports whether text starts as Latin-1 shows a continuation byte, or with two more non-ASCII letters.
func continuesInLatin1(text []byte) bool {
	next, size := utf8.DecodeRune(text)
	b, ok := latin1Byte(next)
	return ok && (b < 0xC0 || size < len(text) && text[size] >= utf8.RuneSelf)
}

func mayBeGarbledWide(data []byte, c *codec.Codec) bool {
	for at := wideSigns().Index(data, 0); at >= 0; at = wideSigns().Index(data, at+1) {
		if r, _ := c.DecodeRune(data[at-at%c.UnitSize():]); r == utf8.RuneError || r == '锟' || 'Â' <= r && r <= 'ï' {
			return true
		}
	}
	return false
}

func hasUTF8WithinWord(data []byte) bool {
	at := withinWordSigns().Index(data, 0)
	return at >= 0 && at+3 <= len(data)
}

func hasReplacement(data []byte) bool { return bytes.Contains(data, []byte(replacement)) }

// wordAround widens a run over the ASCII letters that touch it.
func wordAround[T ~string | ~[]byte](data T, start, end int) T {
	const reach = 16
	for limit := max(start-reach, 0); start > limit && codec.IsLetter(data[start-1]); {
		start--
	}
	for limit := min(end+reach, len(data)); end < limit && codec.IsLetter(data[end]); {
		end++
	}
	return data[start:end]
}
