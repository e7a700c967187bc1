package rules

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

const root = string(filepath.Separator) + "project"

func parse(text string) (*File, error) { return Parse(filepath.Join(root, FileName), []byte(text)) }

func mustParse(t testing.TB, text string) *File {
	t.Helper()
	f, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func decide(f *File, rel string) Decision { return f.Decide(filepath.Join(root, rel)) }

func summary(d Decision) string {
	s := fmt.Sprintf("%s line %d", d.Codec.Name(), d.Line)
	if d.EOL != "" {
		s += " " + d.EOL.Name()
	}
	s += []string{BOMUnset: "", BOMYes: " bom", BOMNo: " nobom"}[d.BOM]
	if d.KeepInvalid {
		s += " keep"
	}
	if d.Exact {
		s += " exact"
	}
	return s
}

func utf16LE(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func utf32BE(text string) string {
	var data []byte
	for _, r := range text {
		data = append(data, 0, byte(r>>16), byte(r>>8), byte(r))
	}
	return string(data)
}

// 上 and 不 have LF and CR as one of their bytes in UTF-16.
const sample = `# 上不 comment
*.{c,cpp,h}         gbk  eol=crlf
legacy/**/*.txt     windows-1251
"My Forms/*.pas"    cp1252          # quotes hold spaces
*.sql               utf-8  bom=yes

art/                big5   invalid=keep
!Source/generated/**
C#/上.cs            utf-8-sig
`

func TestSameDecisionsHoweverSaved(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sample) }
	for name, text := range map[string]string{
		"clean":             sample,
		"BOM":               "\xef\xbb\xbf" + sample,
		"two BOMs":          "\xef\xbb\xbf\xef\xbb\xbf" + sample,
		"UTF-16LE":          utf16LE("\uFEFF" + replace("\n", "\r\n")),
		"UTF-32BE":          utf32BE("\uFEFF" + sample),
		"CRLF":              replace("\n", "\r\n"),
		"CR":                replace("\n", "\r"),
		"no final newline":  strings.TrimSpace(sample),
		"Ctrl-Z":            sample + "\x1a",
		"tabs":              replace("  ", "\t"),
		"indented":          replace("\n", " \t\n  "),
		"codepage comments": replace("上不", "\x95\x5c\xc2\x85", "quotes", "\xd6\xd0\xa0"),
		"full-width spaces": replace(" ", "\u3000"),
		"no-break spaces":   replace(" ", "\u00a0"),
		"curly quotes":      replace(`"My`, "“My", `pas"`, "pas”"),
		"single quotes":     replace(`"`, "'"),
		"escaped space":     replace(`"My `, `My\ `, `pas"`, "pas"),
		"full-width marks":  replace("# ", "＃", "!", "！", "=", "＝", "gbk", "ｇｂｋ"),
		"backslashes":       replace("/", `\`, "art/ ", "art\\\t"),
		"upper case":        strings.ToUpper(sample),
	} {
		f, err := parse(text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if string(f.Bytes()) != text {
			t.Errorf("%s: the bytes changed", name)
		}
		for rel, want := range map[string]string{
			"src/MAIN.CPP":         "gbk line 2 CRLF",
			"legacy/a/b.txt":       "windows-1251 line 3",
			"My Forms/a.pas":       "windows-1252 line 4",
			"a.sql":                "utf-8 line 5 bom",
			"x/art/a.c":            "big5 line 7 keep",
			"Source/generated/a.c": "utf-8 line 8",
			"C#/上.cs":              "utf-8 line 9 bom exact",
			"README":               "utf-8 line 0",
			"art/" + FileName:      "utf-8 line 0 keep exact",
		} {
			if got := summary(decide(f, rel)); got != want {
				t.Errorf("%s: %s is %q, want %q", name, rel, got, want)
			}
		}
	}
}

func TestFaultyLines(t *testing.T) {
	for text, want := range map[string]string{
		"*.c shift-jiss":                      "shift_jis",
		"*.c gbk eol=nl":                      "EBCDIC",
		"*.c iso-2022-kr":                     "iso-2022-kr",
		"*.c":                                 "has no encoding",
		"gbk":                                 "* gbk",
		"gbk *.c":                             "*.c gbk",
		"*.c = gbk":                           "Remove the =",
		"*.c encoding=gbk":                    "Write gbk without",
		"*.c eol=crlf gbk":                    "must come before",
		"*.c Shift JIS":                       "Shift-JIS",
		"*.c *.h gbk":                         "in braces",
		"*.c;*.h gbk":                         "in braces",
		"*.c,*.h gbk":                         "in braces",
		"*.{c, h} gbk":                        "no spaces in the list",
		"My Forms/*.pas cp1252":               "in quotes",
		"資料\u30001.txt sjis":                  "full-width",
		`"My Forms/*.pas cp1252`:              "not closed",
		`src/"My Forms"/*.pas cp1252`:         "whole pattern in quotes",
		`art\ big5`:                           "art/ gbk",
		`C:\src\*.c gbk`:                      "absolute",
		"＊.c gbk":                             "U+FF0A",
		"*.{c，h} gbk":                         "Type , instead",
		"// sources":                          "starts with #",
		"!*.c gbk":                            "takes no encoding",
		"! *.c":                               "without a space",
		`"!a b"`:                              `!"a b"`,
		"*.c gbk big5":                        "one encoding",
		"*.c gbk eol=clrf":                    "mean eol=c",
		"*.c gbk crlf":                        "mean eol=crlf?",
		"*.c gbk eol=unix":                    "mean eol=lf?",
		"*.c utf-8 bom=true":                  "mean bom=yes?",
		"*.c gbk accept=backslash":            "The kinds are trail-backslash, ",
		"*.c gbk accept=reader, declaration":  "no spaces between them",
		"*.c gbk escapes=pascal":              "escapes=java, escapes=delphi",
		"*.c gbk escapes=java escapes=delphi": "contradicts",
		"*.c gbk keep":                        "mean invalid=keep?",
		"*.c gbk invalid=ignore":              "mean invalid=keep?",
		"*.c gbk eol = lf":                    "without spaces",
		"*.c gbk bom=yes":                     "has no BOM",
		"*.c gbk eol=lf eol=crlf":             "contradicts",
		"*.c utf-8-sig bom=no":                "contradicts",
		"\xd6\xd0/*.c gbk":                    "Save the file as UTF-8",
		"*.c\xa0gbk":                          "Save the file as UTF-8",
		utf16LE("*.c gbk"):                    "UTF-16 without a BOM",
		strings.Repeat("*a", 7) + " gbk":      "limit of 6",
	} {
		_, err := parse("# first\r\n" + text)
		if err == nil || !strings.Contains(err.Error(), FileName+" line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
	if _, err := parse("a\nb gbk\nc\n"); err == nil || !strings.Contains(err.Error(), "line 1") || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("both faulty lines should be named: %v", err)
	}
}

func TestLimits(t *testing.T) {
	mustParse(t, strings.Repeat("#", 1<<20))
	bomb := strings.Repeat("{0,1,2,3,4,5,6,7,8,9}", 3) + strings.Repeat("x", 900) + " gbk\n"
	for want, text := range map[string]string{"1 MiB": strings.Repeat("#", 1<<20+1), "braces expanded": strings.Repeat(bomb, 1000)} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestFormat(t *testing.T) {
	const missing = "(new file)"
	for _, c := range []struct{ rule, data, want string }{
		{"*.c gbk", "a", "gbk false"},
		{"*.c gbk", "\xff\xfea\x00", "utf-16le true"},
		{"*.c gbk bom=no", "\xef\xbb\xbfa", "utf-8 true"},
		{"a.c gbk", "\xef\xbb\xbfa", "utf-8 true"},
		{"a.c cp1252 bom=no", "\xff\xfea", "windows-1252 false"},
		{"a.c utf-8 bom=no", "\xef\xbb\xbfa", "utf-8 true"},
		{"*.c utf-8 bom=yes", "a", "utf-8 false"},
		{"*.c utf-8", missing, "utf-8 false"},
		{"*.c utf8bom", missing, "utf-8 true"},
		{"*.c utf-16be", missing, "utf-16be true"},
		{"*.c utf-16be bom=no", missing, "utf-16be false"},
	} {
		d := decide(mustParse(t, c.rule), "a.c")
		format := d.Format([]byte(c.data))
		if c.data == missing {
			format = d.NewFormat()
		}
		if got := fmt.Sprint(format.Codec.Name(), " ", format.BOM); got != c.want {
			t.Errorf("%s on %q: %s, want %s", c.rule, c.data, got, c.want)
		}
	}
}

func TestFindAndLoad(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	outer, inner := filepath.Join(dir, FileName), filepath.Join(dir, "sub", FileName)
	must(os.Mkdir(filepath.Dir(inner), 0o777))
	must(os.WriteFile(outer, []byte("* gbk\n"), 0o666))
	must(os.WriteFile(inner, []byte("\n/a.c   big5 # why\n"), 0o666))
	for from, want := range map[string]string{".": outer, "missing/deep": outer, "sub": inner, "sub/" + FileName + "/x": inner} {
		if got, err := Find(filepath.Join(dir, from)); got != want || err != nil {
			t.Errorf("from %s: %q, %v", from, got, err)
		}
	}
	f, err := Load(inner)
	must(err)
	if got := f.Decide(filepath.Join(dir, "sub", "a.c")).String(); got != `rule "/a.c big5" (.encoding-rules line 2)` {
		t.Error(got)
	}

	t.Run("FIFO", func(t *testing.T) {
		fifo := filepath.Join(t.TempDir(), FileName)
		if filepath.Separator != '/' || exec.Command("mkfifo", fifo).Run() != nil {
			t.Skip("cannot make a FIFO")
		}
		if _, err := Load(fifo); err == nil || !strings.Contains(err.Error(), "not a regular file") {
			t.Error(err)
		}
	})
	t.Run("link to a secret", func(t *testing.T) {
		secret, link := filepath.Join(dir, ".env"), filepath.Join(t.TempDir(), FileName)
		must(os.WriteFile(secret, []byte("KEY=hunter2\n"), 0o666))
		_ = os.Symlink(secret, link)
		if _, err := os.Readlink(link); err != nil {
			t.Skip("cannot make a link")
		}
		if _, err := Load(link); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Error(err)
		}
	})
}

func BenchmarkDecideFortyRules(b *testing.B) {
	text := "*.{c,cpp,h} gbk\n"
	for i := range 13 {
		text += fmt.Sprintf("*.x%d big5\nlib%[1]d/**/*.txt sjis\nsrc/util/file%[1]d.c utf-8\n", i)
	}
	f, path := mustParse(b, text), filepath.Join(root, "src", "Widgets", "list", "ListView.cpp")
	for b.Loop() {
		f.Decide(path)
	}
}
