package declared_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

func readSettings(files map[string]string) *declared.Settings {
	return declared.ReadSettings(slices.Sorted(maps.Keys(files)), func(rel string) ([]byte, error) { return []byte(files[rel]), nil })
}

// In each text, «old→new» marks the values that speak of the file, and how they spell UTF-8.
func TestSettingsAndTheirPlaces(t *testing.T) {
	plugin := func(name, body string) string {
		return "<plugin><artifactId>maven-" + name + "-plugin</artifactId><configuration>" + body + "</configuration></plugin>"
	}
	for _, c := range []struct{ name, text, file, want string }{
		{"pom.xml", "<project><!-- 中 --><properties><encoding> «GBK→UTF-8» </encoding></properties></project>", "A.java", "gbk"},
		{"pom.xml", "<project><properties><e>«x-windows-949→UTF-8»</e></properties>" + plugin("compiler", "<encoding>${e}</encoding>") + "</project>",
			"A.java", "euc-kr"},
		{"pom.xml", "<project><properties><e>GBK</e><db>${e}</db></properties>" + plugin("compiler", "<encoding>«${e}→UTF-8»</encoding>") + "</project>",
			"A.java", "gbk"},
		{"pom.xml", "<project><properties><project.build.sourceEncoding>«8859_1→UTF-8»</project.build.sourceEncoding></properties>" +
			plugin("compiler", "<encoding>${project.build.sourceEncoding}</encoding>") + plugin("site", "<encoding>GBK</encoding>") +
			plugin("javadoc", "<docencoding>GBK</docencoding><encoding>«Big5→UTF-8»</encoding>") + "</project>", "A.java", "iso-8859-1"},
		{"build.xml", `<project><property name="e" value="«x-mswin-936→UTF-8»"/><!-- <javac encoding="Big5"/> --><javac encoding='${e}'/></project>`,
			"A.java", "gbk"},
		{"build.gradle", "include '**/*.java'\n/* options.encoding = 'Big5' */\ncompileJava.options.encoding = '«x-windows-950→UTF-8»'", "A.java", "big5"},
		{"build.gradle", "/*\ncompileJava.options.encoding = 'GBK'\n*/", "A.java", ""},
		{"gradle/java.gradle", "[compileJava]*.options*.encoding = '«MS949→UTF-8»'", "app/A.java", "euc-kr"},
		{"web/build.gradle", "compileJava.options.encoding = 'GBK'", "app/A.java", ""},
		{"parent/pom.xml", "<p><packaging>pom</packaging><properties><encoding>«GBK→UTF-8»</encoding></properties></p>", "web/A.java", "gbk"},
		{"site/pom.xml", "<p><properties><encoding>GBK</encoding></properties></p>", "web/A.java", ""},
		{"a.csproj", "<Project><CodePage>«1251→65001»</CodePage></Project>", "a.cs", "windows-1251"},
		{"Makefile", "# -finput-charset=big5\nCFLAGS = -finput-charset=«CP936→UTF-8» -fexec-charset=GBK\n", "a.c", "gbk"},
		{"Makefile", "a: ; cc -finput-charset=«gbk→utf-8»\nb: ; cc -finput-charset=«big5→utf-8»\n", "a.c", ""},
		{"Makefile", "all: ; javac -encoding «GBK→UTF-8» A.java", "A.java", "gbk"},
		{"cmake/flags.cmake", "add_compile_options(/source-charset:«.932→utf-8»)", "src/a.c", "shift_jis"},
		{"a.vcxproj", `<P><ClCompile Include="u.c"><AdditionalOptions>/utf-8</AdditionalOptions></ClCompile></P>`, "a.c", ""},
		{"a.vcxproj", `<P><ClCompile Include="x\u.c"><AdditionalOptions>/«utf-8→»</AdditionalOptions></ClCompile></P>`, "x/u.c", "utf-8"},
		{"a.dproj", "<Project><DCC_CodePage>«1251→65001»</DCC_CodePage><DCC_CodePage>0</DCC_CodePage></Project>", "a.pas", "windows-1251"},
		{".editorconfig", "[*.h]\ncharset = big5\n[*.c]\r\n; charset = big5\r\nCharset = «cp932→utf-8» # old\r\n", "a.c", "shift_jis"},
		{".gitattributes", "# *.c encoding=big5\n*.c text working-tree-encoding=«GBK→UTF-8» eol=crlf\n", "a.c", "gbk"},
		{".gitattributes", "*.c working-tree-encoding=«GBK→UTF-8»\na.c -working-tree-encoding\n", "a.c", ""},
		{".vscode/settings.json", `{/* c */ "files.encoding": "«gbk→utf8»", "[c]": {"files.encoding": "«cp950→utf8»"},}`, "a.c", "big5"},
		{".idea/encodings.xml", `<project><component><file url="PROJECT" charset="«GBK→UTF-8»"/></component></project>`, "a.c", "gbk"},
		{".settings/org.eclipse.core.resources.prefs", "encoding//src=«Big5→UTF-8»\r\nencoding/<project>=«GBK→UTF-8»\r\n", "src/A.java", "big5"},
	} {
		var text string
		want := map[int]string{}
		for i, part := range strings.Split(strings.ReplaceAll(c.text, "»", "«"), "«") {
			if i%2 == 1 {
				want[len(text)] = part
				part, _, _ = strings.Cut(part, "→")
			}
			text += part
		}
		settings := readSettings(map[string]string{c.name: text, c.file: ""})
		got := map[int]string{}
		for _, s := range settings.Covering(c.file) {
			for _, v := range s.Values {
				got[v.Offset] = v.Label + "→" + v.LabelFor(codec.Format{Codec: codec.UTF8()})
			}
		}
		name := ""
		if s := settings.For(c.file); s != nil {
			name = s.Codec.Name()
		}
		if name != c.want || !maps.Equal(got, want) || settings.Notes != nil {
			t.Errorf("%s %q:\n got %q %v %q\nwant %q %v", c.name, text, name, got, settings.Notes, c.want, want)
		}
	}
}

func TestAModuleUsesItsParentsProperty(t *testing.T) {
	settings := declared.SettingsNear(fstest.MapFS{
		"pom.xml": {Data: []byte("<project><properties><e>GBK</e></properties></project>")},
		"m/pom.xml": {Data: []byte("<project><plugin><artifactId>maven-compiler-plugin</artifactId>" +
			"<configuration><encoding>${e}</encoding></configuration></plugin></project>")},
	}, "m/src/A.java")
	if s := settings.Compiler("m/src/A.java"); s == nil || s.Source != "m/pom.xml" || s.Codec.Name() != "gbk" {
		t.Errorf("got %+v", s)
	}
}

func TestTheNearestProjectTellsTheCompiler(t *testing.T) {
	settings := readSettings(map[string]string{
		"old/a.dof": "", "d2007/a.dproj": "<Project/>", "new/a.dproj": "<Project><ProjectVersion>12.0</ProjectVersion></Project>",
	})
	for rel, want := range map[string]declared.Tools{"old/u/a.pas": declared.OldDelphi, "d2007/a.pas": declared.OldDelphi, "new/a.pas": declared.Delphi} {
		if got := settings.Nearest(rel, declared.Delphi|declared.OldDelphi); got != want {
			t.Errorf("%s: got %b, want %b", rel, got, want)
		}
	}
}

func TestWhichCompilerACSourceHasToSuit(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       declared.Tools
	}{
		{"CMakeLists.txt", "if(MSVC)\n", declared.MSVC},
		{"win32/a.vcxproj", "", declared.MSVC},
		{"CMakeLists.txt", "# MSVC is not supported\n", declared.GCC},
		{"a.mk", "CFLAGS = -D__MSVCRT__\n", declared.GCC},
		{"third_party/zlib/a.vcxproj", "", declared.GCC},
		{"a.mak", "# Microsoft Developer Studio Generated NMAKE File\nCPP=cl.exe\n", declared.GCC},
	} {
		settings := readSettings(map[string]string{"Makefile": "all:\n", c.name: c.text})
		if got := settings.BuiltBy("src/a.c", declared.CCompilers); got != c.want {
			t.Errorf("%s with %q: got %b, want %b", c.name, c.text, got, c.want)
		}
	}
	exported := readSettings(map[string]string{"a.dsp": "", "a.mak": "# Microsoft Developer Studio Generated NMAKE File\nCPP=cl.exe\n"})
	if got := exported.BuiltBy("a.c", declared.CCompilers); got != declared.VisualC6 {
		t.Errorf("Visual C++ 6 with its own makefile: got %b", got)
	}
}
