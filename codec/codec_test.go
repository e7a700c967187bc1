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
		"shift_jis":    "Shift-JIS cp932 ms932 sjis windows-31j cp943 IBM-943",
		"euc-jp":       "cp20932 cp51932",
		"eucjp-ms":     "EUC-JP-MS eucJP-win",
		"iso-2022-jp":  "ISO2022JP csISO2022JP",
		"cp037":        "IBM037 ibm-37 037",
		"cp1047":       "IBM-1047",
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
		"iso-2022-jp-2": "stateful", "csISO2022KR": "stateful", "hz-gb-2312": "stateful",
		"cp875": "EBCDIC", "ebcdic": "cp037, cp273", "ansi": "name the code page", "cp864": "no table",
		"gkb": `"gbk"`, "shift-jsi": `"shift_jis"`, "widnows-1251": `"windows-1251"`, "klingon": "valid names include",
	} {
		if _, err := Lookup(label); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v, want %s", label, err, want)
		}
	}
}

// Any page decodes another's text without an error, so a wrong suggestion does harm.
func TestNoOtherLanguageIsSuggested(t *testing.T) {
	for label := range strings.FieldsSeq(`cp853 cp856 cp868 cp942 cp948 cp954 cp964 cp1006 cp1124 cp1129 cp1259 cp1381 windows-1270
		euc-tw euc-jis-2004 shift_jisx0213 koi8-t koi8-c viscii armscii-8 iso-8859-12 latin-11 mac-greek x-mac-ce mac-thai
		x-mac-romanian mac-croatian x-mac-korean x-mac-arabic x-mac-hebrew big5-2003 gb12345 hp-roman8 cp-ar js gb iso-8859-9e`) {
		if _, err := Lookup(label); err == nil || strings.Contains(err.Error(), "nearest") {
			t.Errorf("%s: %v", label, err)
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
		{"iso-2022-jp", "a\x1b$BF|\x2d\x21K\\\x1b(B", "a日⟦2D⟧⟦21⟧本", "column 3 (bytes 2D 21)"},
		{"iso-2022-jp", "\x1b$BF\x1b(B\n\xa4", "⟦46⟧\n⟦A4⟧", "column 1 (bytes 46)"},
		{"iso-2022-jp", "\x1b[0m\x1b$)C\x0e", "\x1b[0m⟦1B⟧$)C⟦0E⟧", "column 5 (bytes 1B)"},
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
		{"windows-1256", "\u06cc", "try \"\u064a\""},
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
		{"cp037", "\x81\x15\x82\x15\x0a\x25", "a\nb\n\u008e\n", 3, "mixed (1 LF, 2 NL)"},
		{"cp1047", "\x81\x0d\x25\x82", "a\nb", 2, "CRLF"},
		{"iso-2022-jp", "\x1b$BF|\r\nK\\\x1b(J\r\n\\\r\n\x1b(B", "日\n本\n¥\n", 3, "CRLF"},
		{"iso-2022-jp", "\x1b(B", "", 0, "no line breaks"},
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
	f.Fuzz(func(t *testing.T, which uint8, data []byte) { checkViews(t, codecs[int(which)%len(codecs)], data) })
}

func checkViews(t *testing.T, c *Codec, data []byte) {
	text := openKeeping(t, c.Name(), string(data))
	view, inView := openKeeping(t, c.Name(), string(data)).View(), 0
	if !utf8.ValidString(view) || text.Malformed() != nil && indexMarker(view) < 0 || text.ViewLen() != len(view) {
		t.Fatalf("view %q", view)
	}
	number := 0
	for line := range strings.Lines(view) {
		number++
		span, wantView := text.LineSpan(number, number), Span{inView, inView + len(line)}
		back, ok := text.Cursor().ByteSpan(wantView)
		if text.Decode(span) != line || text.ViewPart(wantView) != line || text.ViewSpan(span) != wantView || !ok || back != span || text.LineAt(span.End-1) != number {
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
	// ESC and "(" are text only while an escape sequence parts them.
	if decoded := c.AppendDecoded(nil, data); text.Malformed() == nil && (!c.Stateful() || !strings.Contains(view, "\x1b")) {
		if encoded, err := c.Encode(string(decoded)); err != nil || string(c.AppendDecoded(nil, encoded)) != string(decoded) {
			t.Fatalf("%q does not survive encoding: %v", decoded, err)
		}
	}
}

func TestFindCrossesItsWindows(t *testing.T) {
	text := openKeeping(t, "gbk", strings.Repeat("\xd6\xd0\xd6\xd0\xd6\xd0a\r\n", 20_000))
	view := strings.Repeat("中中中a\n", 20_000)
	for _, wanted := range []string{"中中", "a\n中", view[:77_000], "b"} {
		found, done := 0, 0
		for span := range text.Find(wanted) {
			if want := done + strings.Index(view[done:], wanted); span != (Span{want, want + len(wanted)}) {
				t.Fatalf("%.20q: found at %v, want %d", wanted, span, want)
			}
			found, done = found+1, span.End
		}
		if want := strings.Count(view, wanted); found != want {
			t.Errorf("%.20q: found %d, want %d", wanted, found, want)
		}
	}
}
