package repair

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

// A mishap is one way in which programs damage a file: they read it in one encoding and write it in another.
type mishap struct {
	apply func(old string) string // from bytes to bytes
	// readAs and writtenAs are set if the text is still there, apart from characters that either lacks.
	readAs, writtenAs *codec.Codec
	respell           *strings.Replacer // takes back what the program's own table spelt differently
	// coarse is set if one mark stands for a run of any length, so that much text comes out as ? or ???.
	coarse bool
}

const replacement = "\ufffd"

var windows1252, latin1 = mustLookUp("windows-1252"), mustLookUp("iso-8859-1")

// iconv and Java map some Japanese codes as the JIS standards do, not as Windows does.
var (
	jisSymbols = []string{"～", "〜", "－", "−", "∥", "‖", "￠", "¢", "￡", "£", "￢", "¬"}
	jisTables  = [][]string{jisSymbols, append([]string{"―", "—"}, jisSymbols...), append([]string{`\`, "¥", "~", "‾"}, jisSymbols...)}
)

// mishaps lists what may have befallen a file in the encoding own, likeliest first. saved are legacy encodings that it may be in now.
func mishaps(own *codec.Codec, saved []*codec.Codec) []mishap {
	unicode, asOwn := codec.UTF8(), reader(own)
	list := []mishap{{apply: asOwn, readAs: own, writtenAs: unicode}}
	if own == mustLookUp("shift_jis") || own == mustLookUp("euc-jp") {
		for _, pairs := range jisTables {
			inverse := slices.Clone(pairs)
			slices.Reverse(inverse)
			list = append(list, mishap{apply: chain(asOwn, strings.NewReplacer(pairs...).Replace), readAs: own, writtenAs: unicode, respell: strings.NewReplacer(inverse...)})
		}
	}
	for _, c := range saved {
		list = append(list, mishap{apply: chain(asOwn, writer(c, "?")), readAs: own, writtenAs: c})
	}
	for _, c := range damage.ANSIPages() {
		list = append(list, mishap{apply: reader(c), readAs: c, writtenAs: unicode})
	}
	// Some programs lose the five bytes that Windows-1252 leaves unassigned.
	for _, mark := range []string{replacement, "?"} {
		lose := strings.NewReplacer("\u0081", mark, "\u008d", mark, "\u008f", mark, "\u0090", mark, "\u009d", mark)
		list = append(list, mishap{apply: chain(reader(windows1252), lose.Replace), readAs: windows1252, writtenAs: unicode})
	}
	return append(list, lossyMishaps(own)...)
}

// lossyMishaps leave marks in the place of the text.
func lossyMishaps(own *codec.Codec) (list []mishap) {
	ascii, asOwn := mustLookUp("ascii"), reader(own)
	add := func(coarse bool, steps ...func(string) string) {
		list = append(list, mishap{apply: chain(steps...), coarse: coarse})
	}
	for _, mark := range []string{"?", replacement} {
		add(false, asOwn, writer(ascii, mark))
		add(false, reader(latin1), writer(ascii, mark)) // one for each byte
	}
	add(false, asOwn, writer(windows1252, "?"))
	for _, reading := range []mishap{{apply: replaceBadSequences}, {apply: replaceBadBytes}, {apply: replaceBadRuns, coarse: true}} {
		asUTF8, coarse := reading.apply, reading.coarse
		add(coarse, asUTF8)
		add(coarse, asUTF8, strings.NewReplacer(replacement, "?").Replace)
		add(coarse, asUTF8, writer(ascii, "?"))
		add(coarse, asUTF8, writer(own, "?"))
		add(coarse, asUTF8, asOwn) // 锟斤拷 or ï¿½, saved once more
		add(coarse, asUTF8, asOwn, writer(own, "?"))
		add(coarse, asUTF8, reader(windows1252))
	}
	return list
}

func mustLookUp(label string) *codec.Codec {
	c, err := codec.Lookup(label)
	if err != nil {
		panic(err)
	}
	return c
}

func chain(steps ...func(string) string) func(string) string {
	return func(s string) string {
		for _, step := range steps {
			s = step(s)
		}
		return s
	}
}

// reader decodes as a careless program does, with U+FFFD for what is not c.
func reader(c *codec.Codec) func(string) string {
	return func(s string) string {
		if codec.IsASCII(s) {
			return s
		}
		var text []byte
		for data := []byte(s); ; {
			bad := c.FirstInvalid(data)
			if bad < 0 {
				return string(c.AppendDecoded(text, data))
			}
			_, size := c.DecodeRune(data[bad:])
			text, data = append(c.AppendDecoded(text, data[:bad]), replacement...), data[bad+size:]
		}
	}
}

// writer encodes as a careless program does, with a mark for what c lacks.
func writer(c *codec.Codec, mark string) func(string) string {
	return func(text string) string {
		if codec.IsASCII(text) {
			return text
		}
		var out []byte
		for _, r := range text {
			if r < utf8.RuneSelf {
				out = append(out, byte(r))
			} else if forms := c.Forms(r); forms != nil {
				out = append(out, forms[0]...)
			} else {
				out = append(out, mark...)
			}
		}
		return string(out)
	}
}

// replaceBadSequences reads UTF-8 as the Unicode Standard advises, and as Python, Node and .NET do:
// one U+FFFD for as much of a character as there is.
func replaceBadSequences(s string) string {
	var text []byte
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		for r == utf8.RuneError && size < len(s) && !utf8.FullRuneInString(s[:size+1]) {
			size++
		}
		text, s = utf8.AppendRune(text, r), s[size:]
	}
	return string(text)
}

func replaceBadBytes(s string) string { return string([]rune(s)) }

func replaceBadRuns(s string) string { return strings.ToValidUTF8(s, replacement) }

// losses counts the marks that stand for lost text, or may.
func losses(s string) int {
	return strings.Count(s, "?") + strings.Count(s, replacement) + strings.Count(s, "锟") + strings.Count(s, "ï¿½")
}
