package suggest_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/suggest"
	"pgregory.net/rapid"
)

// File contents, as iconv encodes them.
const (
	ascii       = "x\r\n"
	asciiLF     = "x\n"
	inUTF8      = "// 初始化串口\r\n"
	utf8BOM     = "\xef\xbb\xbf" + inUTF8
	utf16       = "\xff\xfex\x00\r\x00\n\x00"
	bare16      = "i\x00n\x00t\x00 \x00x\x00\r\x00\n\x00"
	gbk         = "// \xb3\xf5\xca\xbc\xbb\xaf\xb4\xae\xbf\xda\r\n"                    // 初始化串口
	gbkLikeUTF8 = "// \xc4\xbf\xc2\xbc\r\n"                                            // 目录
	big5        = "// \xc5\xaa\xa8\xfa\xb3]\xa9w\xc0\xc9\r\n"                          // 讀取設定檔
	korean      = "// \xbc\xb3\xc1\xa4 \xc6\xc4\xc0\xcf \xc0\xd0\xb1\xe2\r\n"          // 설정 파일 읽기
	sjis        = "// \x90\xdd\x92\xe8\x82\xf0\x93\xc7\x82\xdd\x8d\x9e\x82\xde\r\n"    // 設定を読み込む
	russian     = "// \xf7\xf2\xe5\xed\xe8\xe5 \xed\xe0\xf1\xf2\xf0\xee\xe5\xea\r\n"   // чтение настроек
	russianDOS  = "// \x91\xa1\xae\xe0\xaa\xa0 \xaf\xe0\xae\xa5\xaa\xe2\xa0\r\n"       // Сборка проекта
	polish      = "// po\xb3\xb9czenie z baz\xb9, \x9fr\xf3d\xb3o b\xb3\xead\xf3w\r\n" // połączenie z bazą, źródło błędów
	polishShort = "// \xb3\xf3d\x9f\r\n"                                               // łódź
	french      = "// cr\xe9\xe9 \xe0 Besan\xe7on par Fran\xe7ois\r\n"                 // créé à Besançon par François
	eOrC        = "// \xe8\r\n"                                                        // è
	gbkCut      = gbk + "// \xb3\xf5\xca\r\n"
	lost        = "// \ufffd\ufffd\ufffd\r\n"
)

// A tree maps paths to contents. Names parted by | share their content.
type tree map[string]string

func (files tree) propose(t interface{ Fatal(...any) }) suggest.Proposal {
	contents := map[string]string{}
	for names, content := range files {
		for name := range strings.SplitSeq(names, "|") {
			contents[name] = content
		}
	}
	paths := slices.Sorted(maps.Keys(contents))
	hints := suggest.ReadHints(paths, func(rel string) ([]byte, error) { return []byte(contents[rel]), nil })
	var survey []*suggest.File
	for _, rel := range paths {
		if f := hints.Examine(rel, []byte(contents[rel])); f != nil {
			survey = append(survey, f)
		}
	}
	proposal, err := suggest.Rules(survey, hints)
	if err != nil {
		t.Fatal(err)
	}
	return proposal
}

// ruleLines leaves out comments, and the rules for scripts that every legacy tree gets.
func ruleLines(text string) string {
	text = strings.ReplaceAll(text, "c,h,cpp,hpp,cc,cxx}", "c,h}") // the C family's companions
	var lines []string
	for section := range strings.SplitSeq(text, "\n\n") {
		for line := range strings.Lines(section) {
			rule, _, _ := strings.Cut(line, "#")
			if words := strings.Fields(rule); len(words) > 0 && !strings.HasPrefix(section, "# Scripts") {
				lines = append(lines, strings.Join(words, " "))
			}
		}
	}
	return strings.Join(lines, "; ")
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		name  string
		files tree
		want  string
	}{
		{"nothing", tree{}, ""},
		{"UTF-8 needs no rule", tree{"a.c": "// é è à\n", "b.h|README.md": asciiLF}, ""},
		{"ASCII follows the project, modern formats do not",
			tree{"a.c": gbk, "b.h|notes.txt": ascii, "README.md|x.json|.gitignore": asciiLF},
			"*.{c,h,txt,cpp,hpp,cc,cxx} gbk eol=crlf"},
		{"unless their bytes say so", tree{"a.c|a.md|b.md": gbk, "c.md": ascii}, "*.{md,c,h} gbk eol=crlf"},
		{"names in any case, and with spaces",
			tree{"My Forms/A.PAS|b.pas": russian, "p.dpr|make.BAT": ascii},
			"*.{pas,dpr,dfm,inc} windows-1251 eol=crlf"},
		{"only a batch file has text", tree{"a.pas": ascii, "make.bat": russianDOS},
			"*.{pas,dpr,dfm,inc} windows-1251 eol=crlf; *.{bat,cmd} cp866 eol=crlf"},
		{"a folder of UTF-8",
			tree{"a.c|b.c|src/c.c": big5, "third party/z/a.c|third party/z/b.h": inUTF8},
			`*.{c,h} big5 eol=crlf; "third party/z/" utf-8 eol=crlf`},
		{"a stray file gets an exact rule", tree{"a.c|b.c": korean, "lib/x.c": french, "lib/y.c": ascii},
			"*.{c,h} euc-kr eol=crlf; lib/x.c windows-1252 eol=crlf"},
		{"one name all over the tree",
			tree{"a/x.h|b/x.h|c/y.h": sjis, "a/gen.h|b/gen.h": inUTF8},
			"*.h shift_jis eol=crlf; gen.h utf-8 eol=crlf"},
		{"BOMs need no exception, but shape new files",
			tree{"a.cpp|b.cpp": gbk, "c.cpp|a.sql|b.sql": utf8BOM, "a.rc": utf16},
			"*.{cpp,c,h,hpp,cc,cxx} gbk eol=crlf; *.sql utf-8 bom=yes eol=crlf; *.rc utf-16le eol=crlf"},
		{"UTF-16 without a BOM", tree{"a.txt": bare16, "b.txt": asciiLF}, "*.txt utf-8 eol=crlf; /a.txt utf-16le bom=no eol=crlf"},
		{"GBK that is valid UTF-8", tree{"a.c": gbk, "b.c": gbkLikeUTF8}, "*.{c,h} gbk eol=crlf"},
		{"neighbours settle a short word", tree{"a.bas|b.bas": polish, "c.bas": polishShort, "d.bas": eOrC}, "*.bas windows-1250 eol=crlf"},
		{"a vendored © is no damage", tree{"a.c|b.c|c.c|d.c|e.c|f.c|g.c|h.c": gbk, "x.c": "// \xa9 1999\r\n"}, "*.{c,h} gbk eol=crlf; /x.c windows-1252 eol=crlf"},
		{"damage", tree{"a.c": gbk, "b.c": gbkCut}, "*.{c,h} gbk eol=crlf; /b.c gbk eol=crlf invalid=keep"},
		{"binary files are left out", tree{"a.obj": "\x00\x01\xff\x00\x02"}, ""},
		{"data without a NUL", tree{"b.dat": "\x01\x02\x03\x04\x05\xe9"}, "/b.dat utf-8 invalid=keep"},

		{"editorconfig, itself in a codepage", tree{".editorconfig": "# \x90\xdd\x92\xe8\n[*.{c,h}]\ncharset = cp932\n", "a.c": ascii},
			"*.{c,h} shift_jis eol=crlf; /.editorconfig shift_jis eol=lf"},
		{"a hint that the bytes contradict", tree{".editorconfig": "[*]\ncharset=utf-8\n", "a.c": gbk, "b.c": ascii}, "*.{c,h} gbk eol=crlf"},
		{"gitattributes", tree{".gitattributes": "# note\n*.pas text encoding=big5\n", "a.pas": ascii}, "*.{pas,dpr,dfm,inc} big5 eol=crlf"},
		{"VS Code, saved with a BOM and comments",
			tree{".vscode/settings.json": "\xef\xbb\xbf{\n// x\n\"files.encoding\": \"windows1250\", \"[bat]\": {\"files.encoding\": \"cp437\"},}", "a.c": eOrC, "a.bat": ascii},
			"*.{bat,cmd} cp437 eol=crlf; *.{c,h} windows-1250 eol=crlf"},
		{"EncodingMCP's choices, but not its guesses",
			tree{"a.c|b.c|d.c": ascii, "src/m.c": eOrC, ".windsurf-encoding.json": `{"overrides": {"**/*.c": "gbk"},
				"files": {"src\\m.c": {"encoding": "windows-1250", "manual": true}, "b.c": {"encoding": "big5"}}}`},
			"*.{c,h} gbk eol=crlf; src/m.c windows-1250 eol=crlf"},
		{"EncodingMCP's absolute paths",
			tree{"m.c|b.c|d.c": gbk, "src/m.c": eOrC, ".windsurf-encoding.json": `{"files": {"C:\\work\\src\\M.c": {"encoding": "windows-1250", "manual": true}}}`},
			"*.{c,h} gbk eol=crlf; src/m.c windows-1250 eol=crlf"},
		{"headers follow their folder's codepage", tree{"a.c|b.c|cn/c.c": gbk, "tw/a.c|tw/b.c": big5, "tw/a.h|tw/README.md": ascii},
			"*.{c,h} gbk eol=crlf; tw/*.{c,h} big5 eol=crlf"},
		{"a hint for one folder stays there",
			tree{".editorconfig": "[old/**]\ncharset=cp1251\n", "tw/.editorconfig": "[*.{c,h}]\ncharset=big5\n", "old/a.c|old/b.c|new/a.c|tw/a.c": asciiLF},
			"old/** windows-1251 eol=lf; tw/**/*.{c,h} big5 eol=lf"},
		{"an explicit choice for files to come",
			tree{".windsurf-encoding.json": `{"overrides": {"*.pas": "cp1251", "a\n* big5 #": "gbk"}}`}, "*.pas windows-1251"},
		{"ASCII files follow their declarations",
			tree{"a.java|b.java|a.jsp|b.jsp": korean, "u.jsp": `<%@ page pageEncoding="UTF-8" %>`, "q.xml": `<?xml version="1.0" encoding="EUC-KR"?>`,
				"pom.xml|web.xml": `<?xml version="1.0"?>`, "i.html": "<html><meta charset=utf-8>\n", "t.py": "#!/bin/python\n#coding=cp949\n"},
			"*.{jsp,java,js,css} euc-kr eol=crlf; /q.xml euc-kr; /t.py euc-kr eol=lf; /u.jsp utf-8"},
		{"even if another file lies", tree{"a.htm": "<meta charset=utf-8>" + gbk, "b.htm": "<meta charset=utf-8>"}, "*.htm gbk eol=crlf; /b.htm utf-8"},
		{"an unknown kind in a small tree", tree{"a.lua": gbk, "b.lua|x.zig": ascii}, "*.lua gbk eol=crlf"},
		{"a kind in UTF-16 without a BOM", tree{"a.sql|db/b.sql": bare16}, "*.sql utf-16le bom=no eol=crlf"},
		{"GBK that is a Cyrillic scrap in UTF-8", tree{"a.c": gbk, "b.c": "// \xd0\xa1\xd0\xb4\r\n", "c.c": "// \xd0\xbb\xd0\xbb\r\n"}, "*.{c,h} gbk eol=crlf"},
		{"a file's own declaration", tree{"a.xml": "<?xml version=\"1.0\" encoding=\"windows-1250\"?>" + eOrC}, "/a.xml windows-1250 eol=crlf"},
	} {
		if got := ruleLines(c.files.propose(t).Text); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestNotesOnHints(t *testing.T) {
	notes := strings.Join(tree{
		".editorconfig":         "[*.c]\ncharset=utf-8\n[*.h]\ncharset=gkb\n",
		".vscode/settings.json": "{",
		"a.c":                   gbk,
	}.propose(t).Notes, "\n")
	for _, want := range []string{"settings.json gave no hints", `Ignored the hint for "*.h"`, "otherwise in 1 of 1 files, such as a.c"} {
		if !strings.Contains(notes, want) {
			t.Errorf("no %q in:\n%s", want, notes)
		}
	}
}

func TestNamesThatDifferOnlyInCaseAreReported(t *testing.T) {
	findings := tree{"A.c": gbk, "a.c": inUTF8}.propose(t).Findings
	if !slices.ContainsFunc(findings, func(f suggest.Finding) bool { return strings.Contains(f.Doubt, "letter case") }) {
		t.Errorf("no doubt in %+v", findings)
	}
}

func TestScatteredExceptionsStayWithinFortyLines(t *testing.T) {
	files := tree{}
	for i := range 100 {
		files[fmt.Sprintf("m%d/a.c|m%[1]d/b.c", i)] = gbk
		files[fmt.Sprintf("m%d/new%[1]d.c", i)] = inUTF8
	}
	if p := files.propose(t); p.Rules > 40 {
		t.Errorf("%d rules:\n%s", p.Rules, p.Text)
	}
}

// Whatever the layout and however odd the names, every file with plain evidence gets its encoding.
func TestEveryFileIsDecidedRight(t *testing.T) {
	encodings := map[string]string{ascii: "", inUTF8: "utf-8", gbk: "gbk", gbkCut: "gbk", russian: "windows-1251", bare16: "utf-16le",
		utf8BOM: "", jis: "iso-2022-jp", ebcdic: "cp037", lost: "utf-8"}
	folder := rapid.SampledFrom([]string{"", "a/", "a/b/", "My Forms/", "!x/", "#y/", "[1]/", "{a,b}/", "源码/", "old.c/", `q"/`, "'z/", " s/", "！/"})
	name := rapid.SampledFrom([]string{"a.c", "b.C", "c.c", "d.h", "e,f.h", "README", "!g", "*.c", "h.{x}", "i.md", ".j", "k.", "#l.c", "m n.c ", "new\nline.c"})
	rapid.Check(t, func(t *rapid.T) {
		files := tree{}
		for range rapid.IntRange(1, 40).Draw(t, "files") {
			files[folder.Draw(t, "folder")+name.Draw(t, "name")] = rapid.SampledFrom(slices.Sorted(maps.Keys(encodings))).Draw(t, "content")
		}
		text := files.propose(t).Text
		parsed, err := rules.Parse(rules.FileName, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		for rel, content := range files {
			d := parsed.Decide(filepath.FromSlash(rel))
			if want := encodings[content]; want != "" && d.Codec.Name() != want || content == ascii && (d.Codec.UnitSize() > 1 || d.Codec.EBCDIC()) || d.KeepInvalid != (content == gbkCut) {
				t.Fatalf("%q holds %q, but has %s, in:\n%s", rel, content, d, text)
			}
		}
	})
}
