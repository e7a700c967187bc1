package codec

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"
	"unicode/utf8"
)

// referenceDigests holds the start of the SHA-256 of each table's listing, as
// made by another implementation. A listing has a line for each valid code,
// shorter codes first: its bytes, a tab and its code point in hex, and a tab
// and "decode-only" if other bytes are written for that character.
var referenceDigests = map[string]string{
	// From MultiByteToWideChar and WideCharToMultiByte under Wine 8.
	"cp437":  "edf79f30921a0158",
	"cp850":  "809d2b05ed172e47",
	"cp852":  "20beca4ec4992865",
	"cp866":  "4aab6a3a5b6f748a",
	"cp874":  "9de1cabfe1e2398b",
	"cp932":  "a900415e4947ee2b",
	"cp936":  "c89ad401204552ee",
	"cp949":  "1f54b9a1eae49766",
	"cp950":  "9d0fb7466a1f0f2a",
	"cp1250": "ff274848095d3cb2",
	"cp1251": "53fbf606f5704db9",
	"cp1252": "592619447cc851b1",
	"cp1253": "44ceda93d0b7d905",
	"cp1254": "7c730be83ddcd16e",
	"cp1255": "0ee4f467f628adfd",
	"cp1256": "cb91deb293441287",
	"cp1257": "24c54725ff2b7ae7",
	"cp1258": "a60b3f9355f6ff63",

	// From Python 3.11's codecs.
	"ascii":          "87ca5e19b6ecd507",
	"iso-8859-1":     "de5ba275c8241cb5",
	"iso-8859-2":     "6d2befa6ca54d5e8",
	"iso-8859-3":     "f8d91c78fbaa7f1d",
	"iso-8859-4":     "9eb7c0f89ee0e60f",
	"iso-8859-5":     "9781b8ac29b03570",
	"iso-8859-6":     "36addb2e09a2af6c",
	"iso-8859-7":     "7facf8b5cf0339eb",
	"iso-8859-8":     "bf477b8956ffb1d4",
	"iso-8859-9":     "5e062415a21833ce",
	"iso-8859-10":    "5e949c61af59b86f",
	"iso-8859-11":    "91306997b093577d",
	"iso-8859-13":    "39f40a6e91278a54",
	"iso-8859-14":    "a331b585957566f3",
	"iso-8859-15":    "f6d47d9a00d6909e",
	"iso-8859-16":    "8b5c994fa1c33ec9",
	"koi8-r":         "c016f57c934ddffc",
	"cp855":          "f6811175728e9bcc",
	"cp858":          "11678b8da8e83b19",
	"cp860":          "e467db541d68d85a",
	"cp862":          "e71c6f58a438dc53",
	"cp863":          "4779e0d609dea789",
	"cp865":          "5d8610472183cf3b",
	"macintosh":      "b0e8325cc34a54b8",
	"x-mac-cyrillic": "150fc6c222d7d15c",
}

func mustLookup(t testing.TB, label string) *Codec {
	t.Helper()
	c, err := Lookup(label)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTablesMatchTheirReferences(t *testing.T) {
	for label, want := range referenceDigests {
		c, listing := mustLookup(t, label), sha256.New()
		for value := range 1 << 16 {
			sequence := []byte{byte(value >> 8), byte(value)}
			if value < 1<<8 {
				sequence = sequence[1:]
			}
			r, size := c.DecodeRune(sequence)
			if r == Invalid || size != len(sequence) {
				continue
			}
			fmt.Fprintf(listing, "%X\t%04X", sequence, r)
			if written, _ := c.Encode(string(r)); !bytes.Equal(written, sequence) {
				fmt.Fprint(listing, "\tdecode-only")
			}
			fmt.Fprintln(listing)
		}
		if got := fmt.Sprintf("%.8x", listing.Sum(nil)); got != want {
			t.Errorf("%s: digest %s, want %s", label, got, want)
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
	for _, label := range []string{"gbk", "gb18030", "big5", "big5-hkscs", "shift_jis", "euc-jp", "euc-kr", "utf-16be"} {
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
