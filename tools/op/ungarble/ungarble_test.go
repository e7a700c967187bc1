package ungarble

import (
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Windows-1251. In UTF-8's eyes each letter of these is one U+FFFD.
const yes, ok, hello = "\xc4\xe0", "\xce\xea", "\xcf\xf0\xe8\xe2\xe5\xf2"

func TestOutput(t *testing.T) {
	raw := "a = '" + yes + "';\r\none\r\ntwo\r\n  a = '" + ok + "';\r\nthree\r\nfour\r\n// " + hello + "\r\n"
	file := NewOriginal([]byte(raw), "a = 'Да';\r\none\r\ntwo\r\n  a = 'Ок';\r\nthree\r\nfour\r\n// Привет\r\n", nil)
	open := func(path string) *Original {
		return map[string]*Original{`C:\my src\a-1-b.pas`: file, "a.pas": file}[path]
	}
	for name, c := range map[string]struct{ output, want string }{
		"one answer":            {"x\n\t// ??????\r\n", "x\n\t// Привет\r\n"},
		"two answers":           {"a = '??';", ""},
		"too few neighbours":    {"a = '??';\none", ""},
		"told by neighbours":    {"a = '??';\none\ntwo\n  a = '??';\nthree", "a = 'Да';\none\ntwo\n  a = 'Ок';\nthree"},
		"numbered":              {"1: a = '??';\n2: one\n3: two", "1: a = 'Да';\n2: one\n3: two"},
		"a path and a number":   {"a.pas:4:  a = '??';\n> a.pas:1:a = '??';", "a.pas:4:  a = 'Ок';\n> a.pas:1:a = 'Да';"},
		"a path on Windows":     {`C:\my src\a-1-b.pas:7:// ??????`, `C:\my src\a-1-b.pas:7:// Привет`},
		"a path alone":          {"a.pas:// ??????", "a.pas:// Привет"},
		"another line's number": {"a.pas:2:a = '??';", ""},
		"another file":          {"b.pas:7:// ??????", ""},
		"only the end matches":  {"error // ??????", ""},
	} {
		output := strings.ReplaceAll(c.output, "?", "\ufffd")
		if c.want == "" {
			c.want = output
		}
		if got := (Lookup{Named: []*Original{file}, Open: open}).Output(output); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWrappedLines(t *testing.T) {
	code := strings.Repeat("x", 72)
	file := NewOriginal([]byte(code+" "+yes+"\n"+ok+"\n"), code+" Да\nОк\n", nil)
	lookup := Lookup{Named: []*Original{file}, Open: func(string) *Original { return file }, Wraps: true}
	if got, want := lookup.Output("a.pas:1:"+code+"\r\n\ufffd\ufffd\r\nend"), "a.pas:1:"+code+" Да\r\nend"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGarblingWithoutAMark(t *testing.T) {
	gbk := NewOriginal([]byte("// \xc4\xbf\xc2\xbc\n"), "// 目录\n", nil)
	sound := NewOriginal([]byte("// Ŀ¼\n"), "// Ŀ¼\n", nil)
	if got := (Lookup{Named: []*Original{gbk}}).Output("// Ŀ¼"); got != "// 目录" {
		t.Errorf("got %q", got)
	}
	if got := (Lookup{Named: []*Original{gbk, sound}}).Output("// Ŀ¼"); got != "// Ŀ¼" {
		t.Errorf("a line that is sound in one of the files became %q", got)
	}
}

func TestGarblingByTheConsolesPage(t *testing.T) {
	console, err := codec.Lookup("cp866")
	if err != nil {
		t.Fatal(err)
	}
	file := NewOriginal([]byte(hello), "Привет", []*codec.Codec{console})
	if got := (Lookup{Named: []*Original{file}}).Output("╧ЁштхЄ"); got != "Привет" {
		t.Errorf("got %q", got)
	}
}
