package decode

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// cut splits text at random places.
func cut(t *rapid.T, text string) (chunks []string) {
	for most := rapid.SampledFrom([]int{3, 40, 3 * maxLine}).Draw(t, "most"); text != ""; {
		size := min(len(text), rapid.IntRange(1, most+len(text)/16).Draw(t, "size"))
		chunks, text = append(chunks, text[:size]), text[size:]
	}
	return chunks
}

func joined(pieces ...*rapid.Generator[string]) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(pieces...), 1, 16), func(all []string) string { return strings.Join(all, "") })
}

func TestSplittingChangesNothing(t *testing.T) {
	options, fragments := Options{Dir: threeEncodings(t)}, []string{"\n", "\x00", "\n\x00", " ", "‘", strings.Repeat("x", maxLine-2), strings.Repeat("a\x00", maxWideLine/2-1)}
	for _, e := range examples() {
		fragments = append(append(fragments, e.input), strings.SplitAfter(e.input, "\n")...)
	}
	noise := rapid.Map(rapid.SliceOfN(rapid.Byte(), 1, 6), func(b []byte) string { return string(b) })
	rapid.Check(t, func(t *rapid.T) {
		input := joined(rapid.SampledFrom(fragments), rapid.SampledFrom(fragments), noise).Draw(t, "input")
		chunks := cut(t, input)
		whole := decodeChunks(newLineDecoder(options), flowing, input)
		if got := decodeChunks(newLineDecoder(options), flowing, chunks...); got != whole || !utf8.ValidString(got) {
			t.Fatalf("in pieces %.400q\nat once %.400q", got, whole)
		}
		named := rapid.SampledFrom(codec.All()).Draw(t, "encoding")
		if got, want := decodeChunks(&fixedDecoder{codec: named}, flowing, chunks...), decodeChunks(&fixedDecoder{codec: named}, flowing, input); got != want {
			t.Fatalf("as %s, in pieces %.400q\nat once %.400q", named.Name(), got, want)
		}
	})
}

func TestSoundUTF8IsUnchanged(t *testing.T) {
	options := Options{Dir: threeEncodings(t)}
	words := rapid.SampledFrom([]string{
		"\n", "\r\n", " ", "\x1b[31m", "main", "a.c:1: ", "+++ b/jp/a.c\n@@ -1 +1,9 @@\n", "+", "关闭连接", "目录", "接続を閉じる", "關閉", "연결", "😀", "✓ ", "─┐", "‘x’",
		" Привет ", " café ", " Größe ", " Ελληνικά ", " żółć ", " שלום ", "\ufffd",
	})
	rapid.Check(t, func(t *rapid.T) {
		input := joined(words).Draw(t, "input")
		if got := decodeChunks(newLineDecoder(options), flowing, cut(t, input)...); got != input {
			t.Fatalf("got %q", got)
		}
	})
}

// FuzzDecode checks any bytes: the output is UTF-8, does not depend on the reads, and leaves plain ASCII alone.
func FuzzDecode(f *testing.F) {
	options := Options{Dir: threeEncodings(f)}
	for i, e := range examples() {
		f.Add(e.input[:min(len(e.input), 999)], uint(i))
	}
	f.Fuzz(func(t *testing.T, input string, at uint) {
		at %= uint(len(input) + 1)
		whole := decodeChunks(newLineDecoder(options), flowing, input)
		if got := decodeChunks(newLineDecoder(options), flowing, input[:at], input[at:]); got != whole {
			t.Errorf("in pieces %q\nat once %q", got, whole)
		}
		for _, between := range []flow{flowing, trickling, paused} {
			got := decodeChunks(newLineDecoder(options), between, input[:at], input[at:])
			plain := isPlain([]byte(input)) && !strings.Contains(input, "\x00")
			if !utf8.ValidString(got) || plain && got != input {
				t.Errorf("with the input in state %d, got %q", between, got)
			}
		}
	})
}
