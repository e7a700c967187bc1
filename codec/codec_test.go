package codec

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLabels(t *testing.T) {
	for name, labels := range map[string]string{
		"gbk":          "GBK cp936 gb2312 GB_2312-80 936 ms936",
		"shift_jis":    "Shift-JIS cp932 ms932 sjis windows-31j",
		"euc-kr":       "cp949 ks_c_5601-1987",
		"big5":         "cp950 BIG-5",
		"windows-1251": "cp1251 win1251 Windows_1251 x-cp1251",
		"windows-1252": "1252",
		"iso-8859-1":   "latin-1 latin1 ISO8859-1 l1",
		"iso-8859-11":  "iso885911",
		"ascii":        "us-ascii",
		"cp437":        "ibm437 437",
		"utf-8":        "UTF8 utf-8-sig utf8bom",
		"utf-16le":     "utf-16 unicode",
	} {
		for label := range strings.FieldsSeq(labels) {
			if got := mustLookup(t, label).Name(); got != name {
				t.Errorf("%s is %s, want %s", label, got, name)
			}
		}
	}
	for _, c := range All() {
		for _, label := range c.labels() {
			if other := mustLookup(t, label); other != c {
				t.Errorf("%s names both %s and %s", label, c.Name(), other.Name())
			}
		}
	}
	if !ImpliesBOM("UTF8BOM") || !ImpliesBOM("utf_8_sig") || ImpliesBOM("utf-8") {
		t.Error("only the BOM labels imply a BOM")
	}
}

func TestRefusedLabels(t *testing.T) {
	for label, want := range map[string]string{
		"iso-2022-jp": "stateful", "csISO2022KR": "stateful", "hz-gb-2312": "stateful",
		"cp037": "EBCDIC", "IBM1047": "EBCDIC", "ansi": "name the code page", "cp737": "no table",
		"gkb": `"gbk"`, "shift-jsi": `"shift_jis"`, "widnows-1251": `"windows-1251"`, "klingon": "valid names include",
	} {
		if _, err := Lookup(label); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v, want %s", label, err, want)
		}
	}
}

func TestBadBytes(t *testing.T) {
	for _, test := range []struct{ label, data, view, message string }{
		{"gbk", "a\n\xd6\xd0\xd6\n", "a\n中⟦D6⟧\n", "invalid gbk at line 2, column 2 (bytes D6)"},
		{"shift_jis", "\x85\x5c", `⟦85⟧\`, "column 1 (bytes 85)"},
		{"shift_jis", "\x85\x90\x95\x5c", "⟦85⟧⟦90⟧表", "(bytes 85 90)"},
		{"gb18030", "\x81\x30\x81", "⟦81⟧0⟦81⟧", "(bytes 81)"},
		{"utf-8", "\uFFFD\xed\xa0\x80", "\uFFFD⟦ED⟧⟦A0⟧⟦80⟧", "column 2 (bytes ED)"},
		{"utf-16le", "\x00\xd8a\x00b", "⟦00⟧⟦D8⟧a⟦62⟧", "(bytes 00 D8)"},
		{"ascii", "a\rb\r\xe9", "a\nb\n⟦E9⟧", "line 3, column 1"},
		{"windows-1253", "\xaa", "⟦AA⟧", "(bytes AA)"},
	} {
		format := Format{Codec: mustLookup(t, test.label)}
		if _, err := Open([]byte(test.data), format); !strings.Contains(fmt.Sprint(err), test.message) {
			t.Errorf("%s %q: %v, want %s", test.label, test.data, err, test.message)
		}
		if got := openKeeping(t, test.label, test.data).View(); got != test.view {
			t.Errorf("%s %q shows as %q, want %q", test.label, test.data, got, test.view)
		}
	}
}

func TestUnmappableCharacters(t *testing.T) {
	for _, test := range []struct{ label, text, want string }{
		{"shift_jis", "〜\n—〜😀", `shift_jis cannot hold "〜" (U+301C, line 1, try "～"), "—" (U+2014, line 2, try "-"), "😀" (U+1F600, line 2)`},
		{"latin1", "€", `(U+20AC, line 1, try "EUR")`},
		{"windows-1251", "é", `try "e"`},
		{"windows-1252", "e\u0301", "U+0301"},
		{"windows-1258", "ế", "try \"ê\u0301\""},
	} {
		if _, err := mustLookup(t, test.label).Encode(test.text); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s %q: %v, want %s", test.label, test.text, err, test.want)
		}
	}
}

func TestBinaryAndBOM(t *testing.T) {
	for data, want := range map[string]bool{
		"a\x1ab": false, "a\r\n\x00\x00": false, "a\r\n\x00\r\x00\x1a": false, "a\x00b": true, "\x00\x00": true,
		"\xff\xfea\x00b\x00": false, "\xff\xfea\x00\x00\x00b\x00": true, "\xff\xfe\x00\x00a\x00\x00\x00": false, "\xfe\xff\x4e\x00\x00a": false,
	} {
		c := DetectBOM([]byte(data))
		if c == nil {
			c = UTF8()
		}
		if got := c.IsBinary([]byte(data)); got != want {
			t.Errorf("%q as %s: binary is %v", data, c.Name(), got)
		}
	}
}

func openKeeping(t testing.TB, label, data string) *Text {
	t.Helper()
	text, err := Open([]byte(data), Format{Codec: mustLookup(t, label), BOM: true, KeepInvalid: true})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestLines(t *testing.T) {
	for _, test := range []struct {
		label, data, view string
		lines             int
		endings           string
	}{
		{"gbk", "", "", 0, "no line breaks"},
		{"gbk", "a\r\nb\nc", "a\nb\nc", 3, "mixed (1 CRLF, 1 LF)"},
		{"gbk", "a\rb\r", "a\nb\n", 2, "CR"},
		{"gbk", "a\rb\r\r\n\x1a", "a\rb\r\n\x1a", 2, "CRLF"},
		{"utf-8", "\xef\xbb\xbf", "", 0, "no line breaks"},
		{"utf-16le", "\xff\xfe\x0a\x4e\x00\x0a\r\x00\n\x00", "上\u0a00\n", 1, "CRLF"},
	} {
		text := openKeeping(t, test.label, test.data)
		if text.View() != test.view || text.Lines() != test.lines || text.Endings().String() != test.endings {
			t.Errorf("%q: %q, %d lines, %s", test.data, text.View(), text.Lines(), text.Endings())
		}
	}
}

// FuzzText checks that every way of looking at some bytes tells the same story.
func FuzzText(f *testing.F) {
	for i := range All() {
		f.Add(uint8(i), []byte(strings.Repeat("a\r\n\xd6\xd0\x81\x30\x81\x30\x8f\xab\xb1\x88\x62\n\x00\r", 1+i%5*60)))
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		c := codecs[int(which)%len(codecs)]
		text := openKeeping(t, c.Name(), string(data))
		view, inView := text.View(), 0
		if !utf8.ValidString(view) || text.Malformed() != nil && indexMarker(view) < 0 {
			t.Fatalf("view %q", view)
		}
		number := 0
		for line := range strings.Lines(view) {
			number++
			span, wantView := text.LineSpan(number, number), Span{inView, inView + len(line)}
			back, ok := text.Cursor().ByteSpan(wantView)
			if text.Decode(span) != line || text.ViewSpan(span) != wantView || !ok || back != span || text.LineAt(span.End-1) != number {
				t.Fatalf("line %d of %q is at %v, and reads %q", number, view, span, text.Decode(span))
			}
			if part := text.Skip(span, 1); part.Start < part.End && text.WholeLines(part) != span {
				t.Fatalf("part of line %d of %q widens to other lines", number, view)
			}
			inView += len(line)
		}
		if number != text.Lines() {
			t.Fatalf("%d lines in %q", text.Lines(), view)
		}
		if text.Malformed() == nil {
			decoded := c.AppendDecoded(nil, data)
			if encoded, err := c.Encode(string(decoded)); err != nil || string(c.AppendDecoded(nil, encoded)) != string(decoded) {
				t.Fatalf("%q does not survive encoding: %v", decoded, err)
			}
		}
	})
}
