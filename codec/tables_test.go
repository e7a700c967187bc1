package codec

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func mustLookup(t testing.TB, label string) *Codec {
	t.Helper()
	c, err := Lookup(label)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// possibleCodes yields what may be one character, in the order of a listing.
func possibleCodes(c *Codec) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		each := func(prefix string, first, last code, suffix string) {
			for value := first; value <= last; value++ {
				yield(append(value.appendTo([]byte(prefix)), suffix...))
			}
		}
		yield([]byte{0})
		each("", 1, 0xFF, "")
		if c.Stateful() {
			each("\x1b(I", 0x21, 0x7E, "\x1b(B")
			each("\x1b(J", 0x21, 0x7E, "\x1b(B")
			each("\x1b$@", 0x2121, 0x7E7E, "\x1b(B")
			each("\x1b$B", 0x2121, 0x7E7E, "\x1b(B")
		} else if c.tones() != nil {
			each("", 0x100, 0xFFFF, "")
		} else if c.table().double != nil {
			each("", 0x8000, 0xFFFF, "")
			each("\x8f", 0xA1A1, 0xFEFE, "")
		}
	}
}

// testdata/digests.py makes the digests from glibc's iconv and Python's codecs,
// and describes the listing.
func TestTablesMatchTheirReferences(t *testing.T) {
	digests, err := os.ReadFile("testdata/digests.txt")
	if err != nil {
		t.Fatal(err)
	}
	unchecked := slices.DeleteFunc(All(), func(c *Codec) bool { return !c.Legacy() })
	for line := range strings.Lines(string(digests)) {
		label, want, _ := strings.Cut(strings.TrimSpace(line), " ")
		c, listing := mustLookup(t, label), sha256.New()
		for sequence := range possibleCodes(c) {
			text := c.AppendDecoded(nil, sequence)
			if utf8.RuneCount(text) != 1 { // a marker is four
				continue
			}
			fmt.Fprintf(listing, "%X\t%04X", sequence, bytes.Runes(text)[0])
			if written, _ := c.Encode(string(text)); !bytes.Equal(written, sequence) {
				fmt.Fprint(listing, "\tdecode-only")
			}
			fmt.Fprintln(listing)
		}
		if got := fmt.Sprintf("%.8x", listing.Sum(nil)); got != want {
			t.Errorf("%s: digest %s, want %s", label, got, want)
		}
		unchecked = slices.DeleteFunc(unchecked, func(other *Codec) bool { return other == c })
	}
	for _, c := range unchecked {
		if !slices.Contains([]string{"gb18030", "euc-jp", "big5-hkscs", "koi8-u"}, c.Name()) {
			t.Errorf("%s has no digest, and TestKnownBytes does not cover it", c.Name())
		}
	}
}

// The bytes are from iconv, for the encodings that have no digest.
func TestKnownBytes(t *testing.T) {
	for _, test := range []struct{ label, text, bytes string }{
		{"gb18030", "中€ǹ", "\xd6\xd0\xa2\xe3\xa8\xbf"},
		{"gb18030", "\u0080ß\uFFFD😀\U0010FFFF", "\x81\x30\x81\x30\x81\x30\x89\x38\x84\x31\xa4\x37\x94\x39\xfc\x36\xe3\x32\x9a\x35"},
		{"gb18030", "\uE000\uE4C6", "\xaa\xa1\xa1\x40"},
		{"euc-jp", "日本ｱé", "\xc6\xfc\xcb\xdc\x8e\xb1\x8f\xab\xb1"},
		{"big5-hkscs", "包嘅Ê\u0304Ê𠄌", "\xa5\x5d\x9d\xef\x88\x62\x88\x66\x88\x45"},
		{"koi8-u", "Їжа", "\xb7\xd6\xc1"},
		{"utf-16le", "a😀", "a\x00\x3d\xd8\x00\xde"},
		{"utf-16be", "a😀", "\x00a\xd8\x3d\xde\x00"},
		{"utf-32le", "a😀", "a\x00\x00\x00\x00\xf6\x01\x00"},
		{"utf-32be", "a\uFFFD", "\x00\x00\x00a\x00\x00\xff\xfd"},
	} {
		c := mustLookup(t, test.label)
		if got, err := c.Encode(test.text); string(got) != test.bytes {
			t.Errorf("%s: %q encodes as % X (%v), want % X", test.label, test.text, got, err, test.bytes)
		}
		if got := c.AppendDecoded(nil, []byte(test.bytes)); string(got) != test.text || c.FirstInvalid([]byte(test.bytes)) >= 0 {
			t.Errorf("%s: % X decodes as %q, want %q", test.label, test.bytes, got, test.text)
		}
	}
}

func TestEveryFormDecodesToItsCharacter(t *testing.T) {
	for _, label := range []string{"gbk", "gb18030", "big5", "big5-hkscs", "shift_jis", "euc-jp", "eucjp-ms", "euc-kr", "cp273", "utf-16be"} {
		c := mustLookup(t, label)
		for r := range rune(0x30000) {
			forms := c.Forms(r)
			if len(forms) == 0 && label == "gb18030" && utf8.ValidRune(r) {
				t.Errorf("gb18030 cannot hold %U", r)
			}
			for _, form := range forms {
				if got, size := c.DecodeRune(form); got != r || size != len(form) {
					t.Errorf("%s: % X is a form of %U but decodes as %U", label, form, r, got)
				}
			}
		}
	}
	want := [][]byte{{0x81, 0xe6}, {0x87, 0x9a}, {0xfa, 0x5b}}
	if got := mustLookup(t, "sjis").Forms('∵'); !slices.EqualFunc(got, want, bytes.Equal) {
		t.Errorf("forms of ∵: % X, want % X", got, want)
	}
}
