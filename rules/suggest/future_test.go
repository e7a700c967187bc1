package suggest_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/rules"
)

const (
	apostrophe = "// it\x92 s \x93so\x94\r\n"                                                               // Windows-1252 punctuation
	turkish    = "g\xfcnl\xfck \xe7al\xfd\xfema ba\xfear\xfdl\xfd de\xf0il\r\n"                             // günlük çalışma başarılı değil
	thai       = "// \xb5\xc3\xc7\xa8\xca\xcd\xba\xa2\xe9\xcd\xc1\xd9\xc5\r\n"                              // ตรวจสอบข้อมูล
	lithuanian = "S\xe0skait\xf8 fakt\xfbr\xf8 i\xf0ra\xf0ymas ir \xe1mon\xebs\n"                           // Sąskaitų faktūrų išrašymas ir įmonės
	eucJP      = "// \xc0\xdf\xc4\xea\xa4\xf2\xc6\xc9\xa4\xdf\xb9\xfe\xa4\xe0\n"                            // 設定を読み込む
	jis        = "\x1b$B@_Dj$rFI$_9~$`\x1b(B\n"                                                             // the same in ISO-2022-JP
	ebcdic     = "@@@@@@@\xd4\xd6\xe5\xc5@\xc1@\xe3\xd6@\xc2K\x15@@@@@@@\xe2\xe3\xd6\xd7@\xd9\xe4\xd5K\x15" // MOVE A TO B. STOP RUN.
)

// many is n names, parted as a tree takes them. The pattern has a %d.
func many(n int, pattern string) string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf(pattern, i)
	}
	return strings.Join(names, "|")
}

// Each case says what the rules give some paths, which need not exist: the encoding, then any of BOM and the line ending.
func TestWhatPathsGet(t *testing.T) {
	pom := func(body string) string { return `<?xml version="1.0" encoding="GBK"?><project>` + body + "</project>" }
	for _, c := range []struct {
		name  string
		files tree
		want  map[string]string
	}{
		{"scripts that the tree lacks", tree{"a.c|b.c": sjis},
			map[string]string{"run.cmd": "shift_jis CRLF", "run.ps1": "utf-8 BOM", "x.py": "utf-8"}},
		{"the console's page is not the tree's", tree{"a.c|b.c": eucJP, "old.bat": asciiLF}, map[string]string{"a.bat": "shift_jis CRLF", "x.c": "euc-jp LF"}},
		{"nor is it an editor's default", tree{"a.pas|a.bat": ascii, ".vscode/settings.json": `{"files.encoding": "cp1251"}`},
			map[string]string{"a.pas": "windows-1251", "a.bat": "cp866 CRLF"}},
		{"scripts in a folder with a codepage", tree{"a.c|b.c|x/c.c": gbk, "tw/a.c|tw/b.c|tw/README": big5, "tool.py": ascii},
			map[string]string{"tw/new.c": "big5", "tw/x.py": "utf-8", "tw/x.ps1": "utf-8 BOM"}},
		{"scripts with text have their say", tree{"a.c|a.ps1|b.ps1": sjis}, map[string]string{"c.ps1": "shift_jis"}},
		{"most have a BOM", tree{many(30, "src/u%d.cpp"): utf8BOM, many(3, "src/g%d.cpp"): gbk},
			map[string]string{"src/new.cpp": "utf-8 BOM", "src/new.h": "utf-8 BOM", "src/g0.cpp": "gbk"}},
		{"one installer script with a BOM", tree{"a.c|b.c": sjis, "a.iss": utf8BOM}, map[string]string{"new.iss": "utf-8 BOM"}},
		{"most in one folder have a BOM", tree{many(20, "m%d/a.cpp"): gbk, many(5, "new/u%d.cpp"): utf8BOM, "new/g.cpp": gbk, many(40, "new/a%d.cpp"): ascii},
			map[string]string{"m1/b.cpp": "gbk", "new/b.cpp": "utf-8 BOM", "new/a1.cpp": "utf-8 BOM", "new/g.cpp": "gbk"}},
		{"a narrow majority of one folder", tree{many(20, "m%d/a.c"): gbk, many(3, "x/u%d.c"): inUTF8, many(2, "x/g%d.c"): gbk, many(30, "x/a%d.c"): ascii},
			map[string]string{"x/new.c": "utf-8", "x/g0.c": "gbk"}},
		{"headers follow their sources' BOM", tree{"a.cpp|b.cpp": utf8BOM, "a.h|a.ps1|b.ps1": ascii}, map[string]string{"a.h": "utf-8 BOM", "a.ps1": "utf-8 BOM"}},
		{"a folder outvotes the tree", tree{many(5, "fr/%d.c"): french, many(4, "pl/%d.c"): polish, "pl/x.c|fr/x.c": eOrC},
			map[string]string{"pl/x.c": "windows-1250", "fr/x.c": "windows-1252"}},
		{"kanji that read better as Chinese", tree{many(30, "%d.txt"): eucJP, "names.txt": "\xce\xfb\xb9\xf6\n\xbf\xbc\xca\xa5\n"}, // 煉獄, 深淵
			map[string]string{"names.txt": "euc-jp"}},
		{"a folder of names without extensions", tree{"a.md": inUTF8, many(30, "art/a%d"): big5, "art/x.html": inUTF8},
			map[string]string{"art/new": "big5", "art/x.html": "utf-8"}},
		{"a BOM by accident", tree{many(20, "a%d.php"): ascii, "b.php|c.php": utf8BOM}, map[string]string{"new.php": "utf-8"}},
		{"vendored code", tree{"a.cpp|b.cpp": gbk, "main.c": ascii, many(9, "3rd_Party/z%d/a.c"): french, "3rd_Party/z0/b.c": ascii},
			map[string]string{"main.c": "gbk", "3rd_Party/z0/a.c": "windows-1252", "3rd_Party/z0/b.c": "windows-1252"}},
		{"stray punctuation", tree{"a.cpp|b.cpp": gbk, "main.c": ascii, many(30, "zlib/a%d.c"): apostrophe},
			map[string]string{"main.c": "gbk", "zlib/a0.c": "windows-1252"}},
		{"stray punctuation beside the project's own files", tree{many(5, "src/g%d.c"): gbk, many(5, "src/u%d.c"): inUTF8, "main.c": ascii,
			many(10, "v%d.c"): apostrophe}, map[string]string{"main.c": "gbk", "src/new.c": "gbk", "v0.c": "windows-1252"}},
		{"a name with an accent in many folders", tree{"a.c|b.c": gbk, "main.c": ascii, many(10, "lib/l%d/a.c"): "// Ren\xe9e\r\n"},
			map[string]string{"main.c": "gbk", "lib/l0/a.c": "windows-1252"}},
		{"scripts that a site bundles", tree{"a.php|b.php": thai, many(120, "js/editor/p%d/a.js"): utf8BOM, many(9, "js/chart/p%d/a.js"): inUTF8},
			map[string]string{"js/own.js": "windows-874", "own.css": "windows-874", "js/chart/p0/a.js": "utf-8"}},
		{"the first C++ file", tree{"a.c|b.c": gbk}, map[string]string{"a.cpp": "gbk", "a.cc": "gbk"}},
		{"a few files in UTF-16", tree{"a.mq5|b.mq5|c.mq5": utf16, many(60, "%d.md"): asciiLF}, map[string]string{"new.mq5": "utf-16le BOM CRLF"}},
		{"a declaration against a guess that reads the same", tree{"a.htm": "<meta charset=iso-8859-13>" + lithuanian, "b.php|c.php": lithuanian},
			map[string]string{"a.htm": "iso-8859-13", "b.php": "iso-8859-13", "new.php": "iso-8859-13"}},
		{"unless a file tells them apart", tree{"a.htm": "<meta charset=iso-8859-13>" + lithuanian, "b.htm": lithuanian, "c.htm": lithuanian + "\x84a\x93"},
			map[string]string{"a.htm": "iso-8859-13", "b.htm": "windows-1257", "c.htm": "windows-1257"}},
		{"one stray in an ASCII tree", tree{many(9, "a%d.c"): ascii, "b.c": apostrophe}, map[string]string{"a0.c": "utf-8", "b.c": "windows-1252"}},
		{"strays all over it", tree{"a.c": ascii, many(9, "m%d/b.c"): apostrophe}, map[string]string{"a.c": "windows-1252"}},
		{"an ISO label for a Windows page", tree{"a.asp|b.asp": turkish, "c.htm": "<meta charset=iso-8859-9>" + turkish, "d.htm": "<meta charset=iso-8859-9>",
			"e.jsp": `<%@ page pageEncoding="iso-8859-9" %>` + turkish},
			map[string]string{"c.htm": "windows-1254", "d.htm": "windows-1254", "e.jsp": "windows-1254"}},
		{"ISO-2022-JP", tree{"a.c|b.c": eucJP, "doc/a.txt|doc/b.txt": jis}, map[string]string{"doc/a.txt": "iso-2022-jp", "c.c": "euc-jp"}},
		{"EBCDIC", tree{"a.cbl|b.cbl|c.cbl": ebcdic, "plain.cbl|build.c|notes.txt|x.jcl": asciiLF},
			map[string]string{"a.cbl": "cp037 NL", "new.cbl": "cp037 NL", "plain.cbl": "utf-8", "x.jcl": "utf-8", "build.c": "utf-8"}},
		{"one EBCDIC file of its kind", tree{"a.c|b.c": gbk, "host/a.cpy|host/dump.txt": ebcdic},
			map[string]string{"host/a.cpy": "cp037 NL", "new.cpy": "cp037 NL", "host/dump.txt": "cp037", "new.txt": "gbk"}},

		{"Maven", tree{"src/A.java": ascii, "pom.xml": pom("<properties><project.build.sourceEncoding> GBK </project.build.sourceEncoding></properties>")},
			map[string]string{"src/B.java": "gbk"}},
		{"Maven's compiler plugin, without sources yet", tree{"pom.xml": pom("<properties><e>MS949</e></properties><build><plugins>" +
			"<plugin><artifactId>maven-compiler-plugin</artifactId><configuration><encoding>${e}</encoding></configuration></plugin>" +
			"<plugin><artifactId>maven-javadoc-plugin</artifactId><configuration><encoding>UTF-8</encoding></configuration></plugin></plugins></build>")},
			map[string]string{"A.java": "euc-kr"}},
		{"one file against the build", tree{"A.java": ascii, "B.java": inUTF8, "build.xml": `<javac srcdir="." encoding="GBK"/>`},
			map[string]string{"A.java": "gbk", "B.java": "utf-8"}},
		{"Gradle, in one module", tree{"app/A.java|lib/A.java": ascii,
			"app/build.gradle": "// options.encoding = 'Big5'\njavadoc { options.encoding = 'UTF-8' }\ntasks.withType(JavaCompile) { options.encoding = \"Windows-31J\" }"},
			map[string]string{"app/A.java": "shift_jis", "lib/A.java": "utf-8"}},
		{"Eclipse", tree{"src/A.java|my dir/B.java|src/C.java|a.json": ascii,
			".settings/org.eclipse.core.resources.prefs": "encoding//my\\ dir=Big5\r\nencoding//src/C.java=UTF-8\r\nencoding/<project>=GBK\r\n"},
			map[string]string{"src/A.java": "gbk", "my dir/B.java": "big5", "src/C.java": "utf-8", "a.json": "utf-8",
				".settings/org.eclipse.core.resources.prefs": "utf-8"}},
		{"Eclipse's settings for single files", tree{"src/A.java|src/B.java|lib/C.java": french, "src/D.java": ascii,
			".settings/org.eclipse.core.resources.prefs": "encoding//src/A.java=Cp1252\nencoding//src/B.java=Cp1252\n" +
				"encoding//lib/C.java=Cp1252\nencoding/<project>=UTF-8\n"},
			map[string]string{"src/A.java": "windows-1252", "src/D.java": "utf-8", "src/New.java": "utf-8", "New.java": "utf-8"}},
		{"Delphi's codepage", tree{"a.pas|a.dpr": ascii, "a.dproj": "<Project><DCC_CodePage>1251</DCC_CodePage></Project>"},
			map[string]string{"a.pas": "windows-1251", "new.pas": "windows-1251"}},
		{"compilers that need a BOM", tree{"a.pas|a.cpp": ascii, "a.vcxproj": "<Project/>", "a.dproj": "<P><ProjectVersion>18.2</ProjectVersion></P>"},
			map[string]string{"a.pas": "utf-8 BOM", "a.cpp": "utf-8 BOM", "new.h": "utf-8 BOM"}},
		{"or are told", tree{"a.cpp": ascii, "a.vcxproj": "<AdditionalOptions>/utf-8</AdditionalOptions>"}, map[string]string{"a.cpp": "utf-8"}},
		{"compilers that take no UTF-8", tree{"a.pas|a.dof|a.cpp|a.dsp|a.bas|a.vbp": ascii},
			map[string]string{"a.pas": "ascii", "a.cpp": "ascii", "a.bas": "ascii"}},
		{"settings with old Mac line endings", tree{"a.c": ascii, ".editorconfig": "# x\r[*.c]\rcharset = cp932\r"}, map[string]string{"a.c": "shift_jis"}},
		{"a charset that is withdrawn", tree{"a.c|x/a.c": ascii, ".editorconfig": "[*.c]\ncharset = cp932\n", "x/.editorconfig": "[*.c]\ncharset =\n",
			"x/u.c|x/v.c": inUTF8}, map[string]string{"a.c": "shift_jis", "x/a.c": "utf-8"}},
		{"/utf-8 on one item", tree{"a.cpp|b.cpp": gbk, "c.cpp|u.cpp": ascii,
			"a.vcxproj": `<Project><ClCompile Include="u.cpp"><AdditionalOptions>/utf-8</AdditionalOptions></ClCompile></Project>`},
			map[string]string{"u.cpp": "utf-8", "c.cpp": "gbk", "new.cpp": "gbk"}},
		{"JetBrains", tree{"a.php|b.php|old/a.php": ascii, ".idea/encodings.xml": `<project><component name="Encoding">` +
			`<file url="file://$PROJECT_DIR$/old" charset="KOI8-R"/><file url="PROJECT" charset="windows-1251"/></component></project>`},
			map[string]string{"a.php": "windows-1251", "old/a.php": "koi8-r"}},
		{"a VS Code workspace", tree{"a.c": ascii, "x.code-workspace": `{"settings": {"files.encoding": "gbk"},}`}, map[string]string{"a.c": "gbk"}},
		{"MSVC", tree{"a.cpp": ascii, "a.vcxproj": "<AdditionalOptions>/source-charset:.932 /execution-charset:utf-8</AdditionalOptions>"},
			map[string]string{"a.cpp": "shift_jis"}},
		{"MSVC's /utf-8", tree{"a.c|b.c": gbk, "new/a.c": ascii, "new/CMakeLists.txt": "add_compile_options(/utf-8)"}, map[string]string{"new/a.c": "utf-8"}},
		{"gcc", tree{"a.c": ascii, "Makefile": "# -finput-charset=big5\nCFLAGS = -finput-charset=CP936 -fexec-charset=utf-8\n"}, map[string]string{"a.c": "gbk"}},
	} {
		text := c.files.propose(t).Text
		parsed, err := rules.Parse(rules.FileName, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		for rel, want := range c.want {
			d := parsed.Decide(filepath.FromSlash(rel))
			got := d.Codec.Name()
			if d.NewFormat().BOM {
				got += " BOM"
			}
			if got != want && got+" "+d.EOL.Name() != want {
				t.Errorf("%s: %s gets %s %s, want %s, in:\n%s", c.name, rel, got, d.EOL.Name(), want, text)
			}
		}
	}
}
