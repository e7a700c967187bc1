package hazard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// Bytes as iconv gives them.
const (
	hyou    = "\x95\x5c"        // 表 in Shift-JIS
	ji      = "\x8e\xa6"        // 示
	tsu     = "\x92\xca"        // 通
	gong    = "\xa5\x5c"        // 功 in Big5
	neng    = "\xaf\xe0"        // 能
	zhong   = "\xd6\xd0"        // 中 in GBK
	ye      = "\xbf\xb9"        // 예 in EUC-KR
	rong    = "\xe9\x46"        // 镕 in GBK, not in GB2312
	one     = "\x87\x40"        // ① in CP932, not in Shift-JIS
	ttom    = "\x8c\x63"        // 똠 in CP949, not in EUC-KR
	jisA    = "\x1b$B$\"\x1b(B" // あ in ISO-2022-JP
	jisBo   = "\x1b$B$\\\x1b(B" // ぼ
	jisE    = "\x1b$B$'\x1b(B"  // ぇ
	jisI    = "\x1b$B$$\x1b(B"  // い
	bom     = "\xef\xbb\xbf"
	newFile = "(none)"
)

func open(t *testing.T, label, data string) *codec.Text {
	t.Helper()
	if data == newFile {
		return nil
	}
	c, err := codec.Lookup(label)
	if err != nil {
		t.Fatal(err)
	}
	text, err := codec.Open([]byte(data), codec.Format{Codec: c, BOM: codec.DetectBOM([]byte(data)) != nil})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// summary marks with ? a hazard that is no reason to refuse.
func summary(hazards []hazard.Hazard) string {
	var parts []string
	for _, h := range hazards {
		parts = append(parts, fmt.Sprint(h.Kind, h.Lines)+map[bool]string{true: "?"}[h.Tolerable])
	}
	return strings.Join(parts, " ")
}

func utf16(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

func TestAdded(t *testing.T) {
	padding := strings.Repeat("int pad;\n", 100)
	card := func(code, tag string) string { return fmt.Sprintf("%s%*s%s\n", code, 72-len(code), "", tag) }
	display := func(n int) string { return `           DISPLAY "` + strings.Repeat(zhong, n) + `"` } // 21 + 2n bytes
	for _, c := range []struct{ path, encoding, before, after, want string }{
		{"a.c", "sjis", newFile, "// " + hyou + "\r\nx();\r\n", "trail-backslash[1]"},
		{"a.C", "sjis", newFile, "\rx(); // " + hyou + " \ry();\r", "trail-backslash[2]"},
		{"a.c", "sjis", newFile, "// " + hyou + ji + "\n/* " + hyou + "\n\"" + hyou + "\" */\n", ""},
		{"a.c", "sjis", newFile, "// " + tsu + "\\\nx = \"" + tsu + "\\\\\";\n", ""},
		{"a.txt", "sjis", newFile, "// " + hyou + "\nx\n", ""},
		{"A.java", "sjis", newFile, "// " + hyou + "\nx\n", ""},
		{"a.c", "cp1252", newFile, "// \xe9\\\nx\n", ""},
		{"a.c", "big5", newFile, "c = '\"';\ns = \"// " + gong + neng + "\";\n\"" + gong + "\"\n", "trail-backslash[2 3]"},
		{"a.c", "big5", newFile, `"` + gong + `\` + neng + gong + `\"; /* ` + gong + " */", ""},
		{"a.c", "big5", newFile, `"` + gong + `\n"`, "trail-backslash[1]"},
		{"a.cpp", "big5", newFile, `R"(` + gong + neng + `)"`, ""},
		{"a.c", "sjis", padding + "// " + hyou + "\nx();\n" + padding, "y();\n" + padding + "// " + hyou + "\nx();\n" + padding + "z();\n", ""},
		{"a.c", "sjis", padding + "// " + hyou + "\n\n" + padding, padding + "// " + hyou + "\nx();\n" + padding, "trail-backslash[101]"},
		{"a.c", "sjis", "// " + hyou + "\nx = 1;\n", "// " + hyou + "\nx = 2;\n", ""},
		{"a.c", "sjis", "// " + hyou + "\n/* x */\n", "// " + hyou + "\nx = 2;\n", "trail-backslash[1]"},
		{"a.c", "sjis", `f("` + hyou + ji + `");`, `g("` + hyou + ji + `");`, ""},
		{"a.c", "sjis", `f("` + hyou + `");`, `g("` + hyou + "\");\n" + `f("` + hyou + `");`, "trail-backslash[1]?"},
		{"a.c", "sjis", "/* x\n" + padding + `f("` + hyou + `");`, "/* x */\n" + padding + `f("` + hyou + `");`, "trail-backslash[102]"},
		{"a.c", "sjis", "/* x\n" + padding + "// " + hyou + "\nx();", padding + "// " + hyou + "\nx();", "trail-backslash[101]"},
		{"a.c", "sjis", "/* x\n" + padding + `f("` + hyou + `");`, "/ * x\n" + padding + `f("` + hyou + `");`, "trail-backslash[102]"},
		{"a.c", "sjis", `f("a` + ji + `b");` + padding, `f("a` + ji + hyou + `b");` + padding, "trail-backslash[1]"},
		{"a.php", "sjis", newFile, "it's " + hyou + "'\n<?php echo \"" + hyou + ji + "\", '" + hyou + "n'; # " + hyou + "\n?>\"" + hyou + `"`, ""},
		{"a.php", "sjis", newFile, "<?php echo \"\n" + hyou + `";`, "trail-backslash[2]"},
		{"a.pl", "sjis", newFile, "# x\n=pod\n\"" + hyou + "\"\n=cut\n'" + hyou + ji + "';\n\"" + hyou + ji + `";`, "trail-backslash[6]"},
		{"a.pl", "sjis", newFile, "print <<EOF;\n" + hyou + ji + "\nEOF\n$#a; s/a/" + hyou + "/;\nif (/" + hyou + "/) { qq{" + hyou + ji + "} }", "trail-backslash[2 4 5]"},
		{"a.php", "sjis", newFile, "<?php $a = <<<EOT\n" + hyou + "$b\nEOT;\n", "trail-backslash[2]"},
		{"a.pl", "sjis", newFile, "print OUT \"a\n# " + hyou + ji + "\n\";\n# " + hyou + ji + "\n$a = qq|\n" + hyou + ji + "\n|;", "trail-backslash[2 6]"},
		{"a.c", "iso-2022-jp", newFile, "// " + jisA + "\n\"" + jisI + jisE + "\";\n\"" + jisA + "\";\n\"" + jisBo + `";`, "trail-backslash[3 4]"},
		{"a.pl", "iso-2022-jp", newFile, "'" + jisA + jisBo + "';\n'" + jisE + "';\n\"" + jisI + `"; # ` + jisA, "trail-backslash[2 3]"},
		{"a.m", "sjis", newFile, "#import <a.h>\nf(\"" + hyou + "\");", "trail-backslash[2]"},
		{"a.c", "sjis", newFile, "#if 0\n#if A\n#endif\n#else\nf(1'000, \"" + hyou + "\");", "trail-backslash[5]"},
		{"a.c", "sjis", newFile, "// " + hyou + "\n/* a\n*/", "trail-backslash[1]"},
		{"a.c", "sjis", `f("` + hyou + `");`, "// " + hyou + "\n" + `f("` + hyou + `");`, "trail-backslash[1]?"},
		{"a.lua", "sjis", newFile, "-- '" + hyou + "'\nprint('" + hyou + ji + "')", "trail-backslash[2]"},
		{"src/Makefile", "sjis", newFile, "# " + hyou + " \n# " + hyou + "\nA=1\n", "trail-backslash[2]"},

		{"a.py", "gbk", newFile, "#!/bin/python\n# coding: utf-8\nx = '" + zhong + "'", "declaration[2]"},
		{"a.py", "gbk", newFile, "# coding: utf-8\n", ""},
		{"a.py", "gbk", "# coding: utf-8\n", "# coding: utf-8\n# " + zhong, "declaration[1]?"},
		{"a.py", "gbk", "# coding: utf-8\n# " + zhong, "# coding: utf-8\n'#" + zhong + "'", "declaration[1]"},
		{"a.py", "gbk", newFile, "# coding: ascii\n# " + zhong, "declaration[1]"},
		{"a.py", "gbk", "# coding: utf-8\n# " + zhong, "# coding: utf-8\nx = 1\n# " + zhong + zhong, ""},
		{"a.py", "gbk", "# coding: gbk\n" + zhong, "# coding: big5\n" + zhong, "declaration[1]"},
		{"a.py", "gbk", newFile, "# coding: gb18030\n# " + zhong, ""},
		{"a.xml", "utf-8", newFile, `<?xml version="1.0" encoding="EUC-KR"?><a>예</a>`, "declaration[1]"},
		{"a.xml", "utf-8", newFile, `<?xml version="1.0" encoding="utf-16"?><a/>`, "declaration[1]"},
		{"a.xml", "utf-16le", newFile, utf16(`<?xml version="1.0" encoding="utf-16"?><a/>`), ""},
		{"a.xml", "utf-16le", newFile, utf16(`<?xml version="1.0" encoding="utf-8"?><a/>`), "declaration[1]"},
		{"a.htm", "cp1254", newFile, "<meta charset=iso-8859-9>\x80", ""},
		{"a.htm", "utf-8", newFile, bom + "<meta charset=gbk>中", ""},
		{"a.bat", "gbk", newFile, "echo " + zhong + "\r\nchcp 65001\r\necho\r\n", ""},
		{"a.bat", "gbk", newFile, "@echo off\r\nchcp 65001\r\necho " + zhong + "\r\n", "declaration[2]"},
		{"a.rc", "gbk", newFile, "#pragma code_page(936)\n" + zhong + "\n#pragma code_page(1252)\nx\n", ""},
		{"a.rc", "gbk", newFile, "#pragma code_page(936)\nx\n#pragma code_page(1252)\n" + zhong, "declaration[3]"},
		{"a.rc", "gbk", "#pragma code_page(1252)\n// " + zhong, "#pragma code_page(1252)\n// " + zhong + "\n\"" + zhong + `"`, "declaration[1]"},

		{"a.py", "gbk", "x = 1\n", "x = 1\n# " + zhong, "reader[2]"},
		{"a.py", "gbk", newFile, "# coding: mbcs\n# " + zhong, ""},
		{"a.py", "utf-8", newFile, "# 中", ""},
		{"a.xml", "gbk", newFile, "<?xml version=\"1.0\"?>\n<a>" + zhong, "reader[2]"},
		{"a.py", "gbk", newFile, "# coding: gb2312\n# " + zhong + "\n# " + rong, "reader[3]"},
		{"a.py", "gbk", newFile, "# coding: gbk\n# " + rong, ""},
		{"a.py", "sjis", newFile, "# coding: Shift_JIS\n# " + hyou + "\n# " + one, "reader[3]"},
		{"a.py", "sjis", "# coding: sjis\n# " + one, "# coding: sjis\n# " + one + one, ""},
		{"a.xml", "euc-kr", newFile, `<?xml version="1.0" encoding="EUC-KR"?>` + ye + "\n" + ttom, "reader[2]"},
		{"a.py", "big5", newFile, "# coding: big5\n# " + gong + "\n# \xf9\xd8", "reader[3]"},
		{"a.py", "euc-jp", newFile, "# coding: euc-jp\n# \xa4\xa2\n# \xad\xa1", "reader[3]"},
		{"a.htm", "gbk", newFile, "<meta charset=gb2312>" + rong, ""},
		{"app.config", "gbk", newFile, "<?xml version=\"1.0\"?>\n<a>" + zhong, "reader[2]"},
		{"a.xaml", "gbk", newFile, "<a>" + zhong, "reader[1]"},
		{"a.py", "utf-8", newFile, "import a\nprint '中'", "reader[2]"},
		{"a.py", "utf-8", newFile, "# coding: utf-8\nprint '中'", ""},
		{"a.py", "utf-8", newFile, "'''\nprint the text\n'''\nprint ('中')", ""},
		{"tool", "gbk", newFile, "#!/usr/bin/env python3\n# " + zhong, "reader[2]"},
		{"form.cgi", "sjis", newFile, "#!/usr/bin/perl -w\nprint \"" + hyou + ji + `";`, "trail-backslash[2]"},
		{"a.rb", "gbk", newFile, "# " + zhong + "\nputs '" + zhong + "'", "reader[2]"},
		{"a.rb", "gbk", newFile, "# coding: gbk\nputs '" + zhong + "'", ""},
		{"a.yml", "gbk", newFile, "a: " + zhong, "reader[1]"},
		{"a.json", "gbk", newFile, `"` + zhong + `"`, "reader[1]?"},
		{"a.sh", "gbk", newFile, "cd a\r\n", "reader[1]"},
		{"a.sh", "gbk", "cd a\r\n", "cd a\r\nls\r\n", ""},
		{"configure", "utf-8", newFile, bom + "#!/bin/bash\n", "reader[1]"},
		{"a.php", "utf-8", newFile, bom + "<?php\n", "reader[1]"},
		{"a.go", "gbk", newFile, "// " + zhong, "reader[1]"},
		{"a.ps1", "utf-8", newFile, "echo a#中", "reader[1]"},
		{"a.ps1", "utf-8", newFile, bom + "中", ""},
		{"a.ps1", "utf-8", newFile, "#Requires -Version 7\n中", ""},
		{"a.ps1", "gbk", newFile, "# " + zhong, ""},
		{"a.cmd", "gbk", newFile, "echo\ngoto end\n", "reader[2]"},
		{"a.cmd", "gbk", "echo\n", "echo\nrem " + zhong, "reader[2]"},
		{"a.cmd", "utf-8", ":a\n", bom + ":a\n", "reader[1]"},
		{"a.cmd", "utf-8", newFile, "echo 中\r\nchcp 65001\r\n", "reader[1]"},
		{"A.java", "utf-8", newFile, bom + "class A {}", "reader[1]"},
		{"a.dfm", "utf-8", "C = 'a'\n", "C = 'Д'\n", "reader[1]"},
		{"a.dfm", "gbk", "C = #1053\n", "C = #1053\nD = '" + zhong + "'", "reader[2]"},
		{"a.txt", "utf-8", "a\n", "a\n保\ufffd\ufffd法", "replacement-characters[2]"},
		{"a.txt", "utf-8", "\ufffd\n", "\ufffd\n\ufffd!", "replacement-characters[2]?"},
		{"a.txt", "utf-8", "\ufffd\n", "a\n\ufffd!", ""},
		{"a.txt", "utf-16le", newFile, "\xff\xfe\xfd\xff", "replacement-characters[1]"},
		{"a.cmd", "gbk", "echo\n", "echo\necho\n", ""},
		{"a.cmd", "utf-8", newFile, bom + "echo\r\n", "reader[1]"},
		{"a.cmd", "utf-16le", newFile, utf16("echo\r\n"), "reader[1]"},
		{"a.cmd", "utf-8", newFile, "echo\r\necho 中\r\n", "reader[2]"},
		{"a.cmd", "utf-8", newFile, "chcp 65001\r\necho 中\r\n", ""},
		{"a.properties", "euc-kr", "a=\\uc608\n", "a=\\uc608\n# " + ye + "\nb=" + ye, "reader[3]"},
		{"a.properties", "utf-8", "a=\\uc608\n", "a=예\n", "reader[1]"},
		{"a.properties", "euc-kr", "a=\\u0020\n", "a=\\u0020\nb=" + ye, ""},
		{"a.properties", "latin1", "a=\\uc608\n", "a=\\uc608\nb=\xe9", ""},

		{"a.cbl", "gbk", newFile, display(25) + ".\n" + display(26) + "\n", "column-72[2]"},
		{"a.cbl", "gbk", newFile, "      * " + strings.Repeat(zhong, 40) + "\n" + display(20) + " *> " + strings.Repeat(zhong, 20), ""},
		{"a.cbl", "gbk", newFile, "       >>SOURCE FORMAT IS FREE\n" + display(40), ""},
		{"a.cbl", "gbk", display(30), display(31), ""},
		{"a.cbl", "gbk", newFile, card(display(1), "PROG0010") + card(display(25), "PROG0020"), ""},
		{"a.cbl", "gbk", card(display(1), "PROG0010"), strings.Replace(card(display(1), "PROG0010"), zhong, zhong+zhong, 1), "column-72[1]"},
		{"a.f", "gbk", newFile, "C" + strings.Repeat(zhong, 40) + "\n\tX='" + strings.Repeat(zhong, 32) + "'\n", "column-72[2]"},
		{"a.f", "gbk", strings.Repeat(display(30)+"\n", 3), strings.Repeat(display(30)+"\n", 4), "column-72[4]?"},
		{"a.f90", "gbk", newFile, display(40), ""},
	} {
		got := hazard.Added(hazard.Surroundings{Path: c.path}, open(t, c.encoding, c.before), open(t, c.encoding, c.after))
		if summary(got) != c.want {
			t.Errorf("%s in %s, %.200q: got %v, want %q", c.path, c.encoding, c.after, got, c.want)
		}
	}
}

func TestHarmlessTextIsNoHazard(t *testing.T) {
	for _, c := range []struct{ path, encoding, text string }{
		{"a.c", "sjis", "// " + hyou + "\n\nx(); // " + hyou + "\n  // a\ny(); // " + hyou + "\n/* a */\n// " + hyou},
		{"a.cpp", "sjis", "n = 1'000; /* " + hyou + ji + " */ m = 2'000;"},
		{"a.cpp", "sjis", `R"x(a)" "` + hyou + ji + `")x"`},
		{"a.c", "sjis", "#if 0\nit's \"" + hyou + ji + "\"\n#ifdef A\n#endif\n// " + hyou + "\nx\n#endif\n"},
		{"a.c", "sjis", "#include \"" + hyou + ji + ".h\"\n#error \"" + hyou + ji + "\"\n"},
		{"a.m", "sjis", "disp('" + hyou + ji + "') // " + hyou + "\nx"},
		{"a.php", "sjis", "<?php $a = <<<EOT\n<b c=\"" + hyou + "\">it's\nEOT;\n$b = <<<'X'\n" + hyou + "n\nX;\n// '" + hyou + "'"},
		{"a.php", "sjis", "<?php declare(encoding='SJIS'); echo \"" + hyou + `";`},
		{"a.pl", "sjis", "$a =~ /\"/; # " + hyou + ji + "\"\ns/\"/x/; # " + hyou + ji + "\"\nprint <<'E';\n\"" + hyou + ji + "\"\nE\n"},
		{"a.pl", "sjis", "$a = x /=\"/;\n# " + hyou + ji + "\nprint \"b\";\n"},
		{"a.pl", "sjis", "use encoding 'shiftjis';\nprint \"" + hyou + ji + `";`},
		{"Makefile", "sjis", "# " + hyou + "\n\n# " + hyou + "\n# a\nA=1\n"},
		{"a.properties", "utf-8", "a=\\uc608\nb=예\n"},
		{"a.dfm", "gbk", "C = '" + zhong + "'\r\n"},
		{"a.ps1", "utf-8", "# 中\n<# 中\n中 #>\necho 'a' # 中\n"},
		{"a.htm", "gbk", "<meta charset=utf-8><!-- " + zhong + " --><script>a(); // " + zhong + "\n</script>"},
		{"a.php", "gbk", "<?php\n# " + zhong + "\n/* " + zhong + " */ ?><meta charset=utf-8>"},
		{"a.css", "gbk", "@charset \"utf-8\";\n/* " + zhong + " */"},
		{"a.xml", "gbk", `<?xml version="1.0" encoding="ISO-8859-1"?><!-- ` + zhong + " --><a/>"},
		{"a.py", "gbk", "# coding: latin-1\nx = 1  # " + zhong},
		{"a.rc", "gbk", "#pragma code_page(1252)\n/* " + zhong + " */\n"},
		{"a.c", "gbk", "/* -*- coding: utf-8 -*- */\nf(\"" + zhong + `");`},
		{"a.bat", "gbk", "@echo off\nrem goto\n:: a\necho a\n"},
		{"a.bat", "cp437", "echo \x82\n"},
		{"a.bat", "utf-8", "rem 中\r\n:: 中\r\n"},
		{"a.bat", "utf-8", "chcp.com 65001\r\necho 中\r\n"},
		{"a.bat", "utf-8", "chcp>nul 65001\r\necho 中\r\n"},
		{"a.bat", "utf-8", "cd a & chcp 65001\r\necho 中\r\n"},
		{"a.bat", "gbk", "chcp 65001\r\nx\r\nchcp %OLD%\r\necho " + zhong + "\r\n"},
		{"a.bat", "utf-8", `%SystemRoot%\System32\chcp.com 65001` + "\r\necho 中\r\n"},
		{"a.html", "gbk", `<?xml version="1.0" encoding="gb2312"?>` + rong},
		{"script", "utf-8", bom + "#!/usr/bin/env pwsh\r\n"},
		{"link.cmd", "utf-8", "/* 中 */\nMEMORY\n{\nPAGE 0 :\n : origin = 0\n}\n"},
		{"files.f", "utf-8", "+incdir+a\n" + strings.Repeat("../rtl", 20) + "/top.v\n"},
	} {
		if got := hazard.Added(hazard.Surroundings{Path: c.path}, nil, open(t, c.encoding, c.text)); got != nil {
			t.Errorf("%s, %q: got %v", c.path, c.text, got)
		}
	}
}

func TestTheTreeShowsItsTools(t *testing.T) {
	pom := func(label string) string {
		return "<project><properties><project.build.sourceEncoding>" + label + "</project.build.sourceEncoding></properties></project>"
	}
	cString, phpString, longLine := `f("`+hyou+ji+`");`, `<?php "`+hyou+`";`, "      X = "+strings.Repeat("1+", 40)+"1"
	for _, c := range []struct{ settings, content, path, encoding, text, want string }{
		{"Makefile", "CFLAGS = -O2", "src/a.c", "sjis", cString, "trail-backslash[1]"},
		{"Makefile", "CFLAGS = -finput-charset=CP932", "src/a.c", "sjis", cString, ""},
		{"src/app.vcxproj", "<Project/>", "src/a.c", "sjis", "// " + hyou + "\n" + cString, ""},
		{"src/app.vcxproj", "<Project/>", "src/a.php", "sjis", phpString, "trail-backslash[1]"},
		{"win32/vs/app.vcxproj", "<Project/>", "src/a.c", "sjis", cString, ""},
		{"build/flags.mk", "CFLAGS = -finput-charset=CP932", "src/a.c", "sjis", cString, ""},
		{"other/flags.mk", "CFLAGS = -finput-charset=UTF-8", "src/a.c", "gbk", `f("` + zhong + `");`, ""},
		{"gradle/java.gradle", "options.encoding = 'GB2312'", "app/A.java", "gbk", "// " + rong, "reader[1]"},
		{"shop-parent/pom.xml", "<packaging>pom</packaging>" + pom("GB2312"), "web/A.java", "gbk", "// " + rong, "reader[1]"},
		{"php.ini", "zend.multibyte = On", "src/a.php", "sjis", phpString, ""},
		{"php.ini", ";zend.multibyte = On", "src/a.php", "sjis", phpString, "trail-backslash[1]"},
		{"Makefile", "FFLAGS = -ffixed-line-length-132", "src/a.f", "utf-8", longLine, ""},
		{"Makefile", "FFLAGS = -O2", "src/a.f", "utf-8", longLine, "column-72[1]"},
		{"pom.xml", pom("Shift_JIS"), "src/A.java", "sjis", "// " + one, "reader[1]"},
		{"pom.xml", pom("Shift_JIS"), "src/A.java", "sjis", "// " + hyou, ""},
		{"pom.xml", pom("MS932"), "src/A.java", "sjis", "// " + one, ""},
		{"pom.xml", pom("GB2312"), "src/A.java", "gbk", "// " + rong, "reader[1]"},
		{"pom.xml", pom("GBK"), "src/A.java", "gbk", "// " + rong, ""},
		{"pom.xml", pom("GBK"), "src/A.java", "utf-8", "// 中文\ns = \"中文\";", "declaration[2]"},
		{"pom.xml", pom("GBK"), "src/A.java", "utf-8", "// 中文", ""},
		{"pom.xml", pom("UTF-8"), "src/A.java", "gbk", "// " + zhong, "declaration[1]?"},
		{"Makefile", "CFLAGS = -finput-charset=UTF-8", "src/a.c", "gbk", `f("` + zhong + `");`, "declaration[1]"},
	} {
		file := hazard.Surroundings{Path: c.path, Tree: fstest.MapFS{c.settings: {Data: []byte(c.content)}}}
		if got := hazard.Added(file, nil, open(t, c.encoding, c.text)); summary(got) != c.want {
			t.Errorf("%s with %q in %s: got %v, want %q", c.path, c.content, c.settings, got, c.want)
		}
	}
}

func TestRulesCanAcceptEachKind(t *testing.T) {
	kinds := []string{hazard.TrailBackslash, hazard.Declaration, hazard.Reader, hazard.Column72, hazard.ReplacementCharacters}
	if !slices.Equal(kinds, rules.HazardKinds) {
		t.Errorf("accept= takes %v, and the kinds are %v", rules.HazardKinds, kinds)
	}
}

func TestFirstTextUnderARuleWithABOM(t *testing.T) {
	for path, want := range map[string]string{"a.cpp": "reader[1]?", "a.md": ""} {
		if got := hazard.Added(hazard.Surroundings{Path: path, WantsBOM: true}, open(t, "utf-8", "x"), open(t, "utf-8", "中")); summary(got) != want {
			t.Errorf("%s: got %v, want %q", path, got, want)
		}
	}
}

func TestTheWayOutIsSpelledForTheReader(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.bat", "chcp 65001\r\necho " + hyou + "\r\n", "Declare 932, or run `codepage-bridge convert --to utf-8`"},
		{"a.py", "# coding: utf-8\n" + hyou, "Declare cp932, "},
		{"a.c", `"` + hyou + `n"`, `Write 表\\156 in place of 表n.`},
		{"a.htm", "<meta charset=utf-8>" + hyou, "Declare shift_jis, "},
		{"a.py", "# coding: shift_jis\n# " + one, "Declare cp932 instead"},
		{"a.xml", `<?xml version="1.0" encoding="Shift_JIS"?>` + one, "Write &#x2460; instead"},
	} {
		if got := hazard.In(hazard.Surroundings{Path: c.path}, open(t, "sjis", c.text)); len(got) != 1 || !strings.Contains(got[0].Problem, c.want) {
			t.Errorf("%s, %q: got %v, want %q", c.path, c.text, got, c.want)
		}
	}
}

func TestUndecodableNeedsInvalidBytes(t *testing.T) {
	for label, want := range map[string]string{"utf-8": "declaration[1]", "big5": "", "gb2312": ""} {
		text := open(t, "gbk", `<?xml version="1.0" encoding="`+label+`"?>`+zhong)
		if got := hazard.Undecodable(hazard.Surroundings{Path: "a.xml"}, text); summary(got) != want {
			t.Errorf("%s: got %v, want %q", label, got, want)
		}
	}
}

func TestUndecodablePassesOverCommentsInResources(t *testing.T) {
	for line, want := range map[string]string{"#endif // " + zhong: "", `"http://` + zhong + `"`: "declaration[1]"} {
		if got := hazard.Undecodable(hazard.Surroundings{Path: "a.rc"}, open(t, "gbk", "#pragma code_page(65001)\n"+line)); summary(got) != want {
			t.Errorf("%q: got %v, want %q", line, got, want)
		}
	}
}

func TestMessageListsTheOtherLines(t *testing.T) {
	for lines, want := range map[int]string{1: "after it.", 2: "Also line 2.", 3: "Also lines 2-3.", 12: "lines 2-9 and 3 more."} {
		got := hazard.In(hazard.Surroundings{Path: "a.c"}, open(t, "sjis", strings.Repeat("x; // "+hyou+"\n", lines)+"y;"))[0].Message("a.c")
		if !strings.HasPrefix(got, "a.c line 1: the comment ends in 表") || !strings.HasSuffix(got, want) {
			t.Errorf("%d lines: %s", lines, got)
		}
	}
}

func TestAMemoReadsTheSettingsOfAFolderOnce(t *testing.T) {
	tree, memo := fstest.MapFS{"Makefile": {Data: []byte("CFLAGS = -finput-charset=UTF-8")}}, &hazard.Memo{}
	for _, c := range []struct{ folder, name, want string }{{"a", "1.c", "declaration[1]"}, {"a", "2.c", "declaration[1]"}, {"b", "1.c", ""}} {
		file := hazard.Surroundings{Tree: tree, Path: c.folder + "/" + c.name, Memo: memo, Folder: c.folder}
		if got := hazard.Added(file, nil, open(t, "gbk", `"`+zhong+`"`)); summary(got) != c.want {
			t.Errorf("%s: got %v, want %q", file.Path, got, c.want)
		}
		clear(tree)
	}
}
