package codec

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func openEscaped(t interface{ Fatal(...any) }, label string, e Escapes, data string) *Text {
	c, err := Lookup(label)
	if err != nil {
		t.Fatal(err)
	}
	text, err := Open([]byte(data), Format{Codec: c, KeepInvalid: true, Escapes: e})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEscapesShowAsCharacters(t *testing.T) {
	for _, test := range []struct {
		escapes           Escapes
		label, data, want string
	}{
		{JavaEscapes, "latin1", `a=\u8ba2\u5355 \u00E9` + "\xe9\r\n", "a=订单 éé\n"},
		{JavaEscapes, "latin1", `\u003d\u0085\u000a\\u8ba2\\\u8ba2\u8ba`, `\u003d\u0085\u000a\\u8ba2\\订\u8ba`},
		{JavaEscapes, "latin1", `\ud83d\ude00\ud83d \ude00\`, `😀\ud83d \ude00\`},
		{JavaEscapes, "sjis", "\x95\x5cu8ba2\x95\x5c\\u8ba2", "表u8ba2表订"},
		{JavaEscapes, "utf-16be", "\x00\\\x00u\x008\x00b\x00a\x002\x00\n", "订\n"},
		{JavaEscapes, "iso-2022-jp", "\x1b$BI=\x1b(B\\u8ba2a", "表订a"},
		{DelphiEscapes, "cp1251", "Caption = #1053#1072\r\n", "Caption = 'На'\n"},
		{DelphiEscapes, "cp1251", "'Geb'#252'hr' #228", "'Gebühr' 'ä'"},
		{DelphiEscapes, "cp1251", "#1053' 1'#13#10#39#1072#39", "'Н 1'#13#10#39'а'#39"},
		{DelphiEscapes, "cp1251", "'#1053' 'it'''#1053 #99999 #", "'#1053' 'it''Н' #99999 #"},
		{DelphiEscapes, "cp1251", "#55357#56832#55357", "'😀'#55357"},
		{DelphiEscapes, "cp1251", "'\xcd\n#1053", "'Н\n'Н'"},
	} {
		if got := openEscaped(t, test.label, test.escapes, test.data).View(); got != test.want {
			t.Errorf("%q: got %q, want %q", test.data, got, test.want)
		}
	}
}

func TestNewTextIsEscaped(t *testing.T) {
	for _, test := range []struct {
		escapes                      Escapes
		data, old, replacement, want string
	}{
		{JavaEscapes, "a=\\u8ba2\r\nb=\\u8BA2\r\n", "a=订", "a=订单😀\nc=é", "a=\\u8ba2\\u5355\\ud83d\\ude00\r\nc=\\u00e9\r\nb=\\u8BA2\r\n"},
		{JavaEscapes, "a=\\u8ba2\nb=\\u8BA2\n", "b=", "b=é", "a=\\u8ba2\nb=\\u00E9\\u8BA2\n"},
		{JavaEscapes, "# \xd6\xd0\na=1\n", "# 中\na=1", "# 中\na=한", "# \xd6\xd0\na=\\uD55C\n"},
		{JavaEscapes, "a=1", "1", `\u4e2d`, `a=\u4e2d`},
		{JavaEscapes, "a=\xff 1", "1", "中", "a=\xff \\u4E2D"},
		{JavaEscapes, "\na=1", "1", `C:\中`, "error: on line 2 a backslash"},
		{DelphiEscapes, "C = #1053#1072\r\n", "Н", "Д", "C = #1044#1072\r\n"},
		{DelphiEscapes, "C = #1053#1072\r\n", "На", "OK", "C = 'OK'\r\n"},
		{DelphiEscapes, "C = 'a'\r\n", "a", "Д а'#13#10'it''Д", "C = #1044' '#1072#13#10'it'''#1044\r\n"},
		{DelphiEscapes, "object a: T\r\n", "a", "中", "object \xd6\xd0: T\r\n"},
	} {
		text := openEscaped(t, "gbk", test.escapes, test.data)
		at := strings.Index(text.View(), test.old)
		result, _, err := text.Apply([]Change{{Span{at, at + len(test.old)}, test.replacement}}, "")
		if cause, refused := strings.CutPrefix(test.want, "error: "); refused || err != nil {
			if !refused || err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: got %v, want %q", test.data, err, test.want)
			}
		} else if got := string(result.Bytes()); got != test.want {
			t.Errorf("%q: got %q, want %q", test.data, got, test.want)
		}
	}
}

// Every character of the view has bytes of its own, and an edit gives the text that was meant.
func TestPropertyEscapedEdits(t *testing.T) {
	pieces := map[Escapes][]string{
		JavaEscapes:   {`\u8ba2`, `\u00E9`, `\ud83d\ude00`, `\u0020`, `\\`, "u8ba2", "\xd6\xd0", "a", "\n", "\r\n", strings.Repeat("x", 300)},
		DelphiEscapes: {"#1053", "#228", "#55357#56832", "#13", "'a'", "''", "'\xd6\xd0'", "'#1053'", " ", "\n", "\r\n"},
	}
	rapid.Check(t, func(t *rapid.T) {
		e := rapid.SampledFrom([]Escapes{JavaEscapes, DelphiEscapes}).Draw(t, "escapes")
		draw := func(name string) *Text {
			return openEscaped(t, "gbk", e, strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces[e])).Draw(t, name), ""))
		}
		text, other := draw("text"), draw("other")
		want := e.Show(text.Plain().View())
		for at, r := range want {
			inView := Span{at, at + len(string(r))}
			span, whole := text.Cursor().ByteSpan(inView)
			if !whole || text.ViewSpan(span) != inView || text.Decode(span) != string(r) {
				t.Fatalf("%q at %d of %q has the bytes %v", r, at, want, span)
			}
		}
		result, _, err := text.Apply(text.Diff(other), "")
		if err != nil || result.View() != other.View() {
			t.Fatalf("got %v, %v; want %q", result, err, other.View())
		}
		same, err := text.Rewrite(want, Style{KeepEndings: true})
		if err != nil || string(same.Bytes()) != string(text.Bytes()) {
			t.Fatalf("writing the same text gave %v, %v", same, err)
		}
	})
}
