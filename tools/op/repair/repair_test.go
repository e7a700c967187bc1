package repair

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// file has the earlier versions as its commits, newest first.
func file(encoding, now string, earlier ...string) *File {
	var versions []vcs.Version
	for i, data := range earlier {
		versions = append(versions, vcs.Version{Name: fmt.Sprint("HEAD~", i), Data: []byte(data), Committed: true})
	}
	return fileWith(encoding, now, versions...)
}

func fileWith(encoding, now string, versions ...vcs.Version) *File {
	c, _ := codec.Lookup(encoding)
	return &File{
		Data: []byte(now), Rule: rules.Decision{Codec: c},
		Versions: func(bool) iter.Seq[vcs.Version] { return slices.Values(versions) },
		Ruled:    func(vcs.Version) bool { return false },
	}
}

func gbk(text string) string {
	data, _ := simplifiedchinese.GBK.NewEncoder().String(text)
	return data
}

func sjis(text string) string {
	data, _ := japanese.ShiftJIS.NewEncoder().String(text)
	return data
}

func eucJP(text string) string {
	data, _ := japanese.EUCJP.NewEncoder().String(text)
	return data
}

// lose reads legacy bytes as UTF-8.
func lose(data string) string { return string([]rune(data)) }

func TestRepair(t *testing.T) {
	named := func(f *File) *File { f.Named = true; return f }
	exact := func(f *File) *File { f.Rule.Exact = true; return f }
	was := func(label string, f *File) *File { f.Rule.Was, _ = codec.Lookup(label); return f }
	side := func(text string) vcs.Version {
		return vcs.Version{Data: []byte(gbk(text)), Committed: true, Side: true}
	}
	old := gbk("// 初始化网络连接\r\nopen(1); // 打开\r\n")
	for _, test := range []struct {
		name string
		file *File
		want string // empty if the file stays
		left []int
	}{
		{"a UTF-8 line", file("gbk", old+"// 关闭连接\r\n"), old + gbk("// 关闭连接\r\n"), nil},
		{"a UTF-8 word", file("cp1252", "caf\xe9 ou crème\n"), "caf\xe9 ou cr\xe8me\n", nil},
		{"a legacy line", file("utf-8", "// 关闭连接\n"+gbk("// 初始化网络连接\n")), "// 关闭连接\n// 初始化网络连接\n", nil},
		{"encoded twice", named(file("utf-8", "cafÃ© et thé\nitÃ¢â‚¬â„¢s\n")), "café et thé\nit’s\n", nil},
		{"1251 read as Latin-1", named(file("utf-8", "// Îòêðûòü ñîåäèíåíèå\n// Çàêðûòü ôàéë è âûéòè\n")), "// Открыть соединение\n// Закрыть файл и выйти\n", nil},
		{"encoded twice as 1251", file("utf-8", "РґР°\nРЅРµС‚ 2\n", "да\n"), "да\nнет 2\n", nil},
		{"saved as UTF-8", file("gbk", "// 初始化网络连接\nopen(2); // 打开它\nx\n", old), gbk("// 初始化网络连接\r\nopen(2); // 打开它\r\nx\r\n"), nil},
		{"with a BOM", file("gbk", "\ufeff// 初始化网络连接\r\nopen(1); // 打开\r\n", old), old, nil},
		{"as UTF-16", file("cp1252", "\xff\xfec\x00a\x00f\x00\xe9\x00\n\x00x\x00", "caf\xe9\n"), "caf\xe9\nx", nil},
		{"saved as legacy", file("utf-8", gbk("// 初始化网络连接\n// 关闭\n"), "// 初始化网络连接\n"), "// 初始化网络连接\n// 关闭\n", nil},
		{"read as Latin-1", file("gbk", "// ³õÊ¼»¯ÍøÂçÁ¬½Ó\r\nopen(1); // ´ò¿ª文件\r\n", old), gbk("// 初始化网络连接\r\nopen(1); // 打开文件\r\n"), nil},
		{"U+FFFD", file("gbk", strings.Replace(lose(old), "(1)", "(2)", 1)+"// 新的\r\n", old), gbk("// 初始化网络连接\r\nopen(2); // 打开\r\n// 新的\r\n"), nil},
		{"committed", file("gbk", lose(old)+"y\r\n", lose(old)+"x\r\n", lose(old), old, "older"), old + "y\r\n", nil},
		{"question marks", file("gbk", "// ???????\r\nopen(a ? 1 : 2); // ??\r\n", old), gbk("// 初始化网络连接\r\nopen(a ? 1 : 2); // 打开\r\n"), nil},
		{"one for each byte", file("gbk", "// ??????????????\r\nopen(1); // ????\r\n", old), old, nil},
		{"long ago", file("gbk", "?? 7\n", "?? 6\n", "?? 5\n", "?? 4\n", "?? 3\n", "?? 2\n", "?? 7\n", gbk("两个 7\n")), gbk("两个 7\n"), nil},
		{"twice, at different times", file("gbk", "a ??\nb ???\n", gbk("a ??\nb 三个字\n"), gbk("a 两个\nb 三个字\n")), gbk("a 两个\nb 三个字\n"), nil},
		{"duplicate codes", file("shift_jis", "x = \"髙橋と髙田です\"; // 2\n", "x = \"\xee\xe0"+sjis("橋と")+"\xfb\xfc"+sjis("田です\"; // 1\n")),
			"x = \"\xee\xe0" + sjis("橋と") + "\xfb\xfc" + sjis("田です\"; // 2\n"), nil},
		{"iconv's table", file("shift_jis", "// 一〜三まで\n// 四〜五\n", sjis("// 一～三まで\n")), sjis("// 一～三まで\n// 四～五\n"), nil},
		{"converted since", file("utf-8", lose(old), old), "// 初始化网络连接\r\nopen(1); // 打开\r\n", nil},
		{"a lost BOM", file("gbk", "// ????\n", "\ufeff// 关闭连接\n"), "\ufeff// 关闭连接\n", nil},
		{"ISO-2022-JP", file("iso-2022-jp", "a\n接続\nb\n", "a\n\x1b$B@\\B3\x1b(B\n"), "a\n\x1b$B@\\B3\x1b(B\nb\n", nil},
		{"its escapes", file("iso-2022-jp", "接続a\nb\n", "\x1b$@@\\B3\x1b(Ba\n"), "\x1b$@@\\B3\x1b(Ba\nb\n", nil},
		{"EBCDIC with LF", file("cp037", "Aé\nB\n", "\xc1\x51\x25"), "\xc1\x51\x25\xc2\x25", nil},
		{"EBCDIC with NL", file("cp037", "A\nB\n", "\xc1\x15"), "\xc1\x15\xc2\x15", nil},
		{"UTF-16", file("utf-16le", "\xff\xfec\x00a\x00f\x00?\x00\n\x00", "\xff\xfec\x00a\x00f\x00\xe9\x00\n\x00"), "\xff\xfec\x00a\x00f\x00\xe9\x00\n\x00", nil},

		{"dropped letters", file("cp1251", "puts(\"\");\n", "puts(\"\xce\xf8\xe8\xe1\xea\xe0\");\n"), "puts(\"\xce\xf8\xe8\xe1\xea\xe0\");\n", nil},
		{"dropped within a word", file("cp1252", "x\n// Gebhr\n", "// Geb\xfchr\n"), "x\n// Geb\xfchr\n", nil},
		{"dropped, but for trail bytes", file("shift_jis", "e(\"G[\"); // 2\n", sjis("e(\"エラー\");\n")), sjis("e(\"エラー\"); // 2\n"), nil},
		{"dropped, but for scraps of UTF-8", file("gbk", "// ʼ\r\nopen(1); // \r\n", old), old, nil},
		{"dropped between blanks", file("cp1251", "\t  ;\n", "\xe4\xe0 \xed\xe5\xf2 \xe4\xe0;\n"), "\t\xe4\xe0 \xed\xe5\xf2 \xe4\xe0;\n", nil},
		{"every line edited, ?", file("gbk", "new_a(); // ??\nnew_b(); // ??\n", gbk("old_a(); // 打开\nold_b(); // 关闭\n")), gbk("new_a(); // 打开\nnew_b(); // 关闭\n"), nil},
		{"every line edited, dropped", file("gbk", "new_a(); // \nnew_b(); // \n", gbk("old_a(); // 打开\nold_b(); // 关闭\n")), gbk("new_a(); // 打开\nnew_b(); // 关闭\n"), nil},
		{"blanks for characters", file("gbk", "//   \ns = \"  \";\n", gbk("// 打开\ns = \"关闭\";\n")), gbk("// 打开\ns = \"关闭\";\n"), nil},
		{"a blank for a row", file("gbk", "f(); //  \ns = \" \";\n", gbk("f(); // 打开\ns = \"关闭\";\n")), gbk("f(); // 打开\ns = \"关闭\";\n"), nil},
		{"underscores for bytes", file("gbk", "// ____\n", gbk("// 打开\n")), gbk("// 打开\n"), nil},
		{"one mark for a row", file("gbk", "// ?\r\nopen(1); // ?\r\n", old), old, nil},
		{"through a narrower page", file("utf-8", "// Za?ó?? g??l?\n// ko?\n", "// Zażółć gęślą\n// koń\n"), "// Zażółć gęślą\n// koń\n", nil},
		{"a swallowed line break", file("utf-8", "// 鍏抽棴鏁版嵁搴撹繛鎺?int b;\n", "// 关闭数据库连接\nint b;\n"), "// 关闭数据库连接\nint b;\n", nil},
		{"a swallowed last line break", file("utf-8", "a\n// 鍏抽棴鏁版嵁搴撹繛鎺?", "// 关闭数据库连接\n"), "a\n// 关闭数据库连接\n", nil},
		{"a swallowed CR", file("utf-8", "// 鍏抽棴鏁版嵁搴撹繛鎺?\nint c;\r\n", "// 关闭数据库连接\r\nint b;\r\n"), "// 关闭数据库连接\r\nint c;\r\n", nil},
		{"a swallowed quote", file("utf-8", "f(2, \"鍏抽棴鏁版嵁搴撹繛鎺?);\n", "f(1, \"关闭数据库连接\");\n"), "f(2, \"关闭数据库连接\");\n", nil},
		{"saved in the page that it was read in", file("utf-8", "f(\"关闭数据库连\xe6\x8e?);\n", "f(\"关闭数据库连接\");\n"), "f(\"关闭数据库连接\");\n", nil},
		{"double-byte mojibake", named(file("utf-8", "// 鐢ㄦ埛鐧诲綍鎴愬姛\n")), "// 用户登录成功\n", nil},
		{"a UTF-16 tail", file("gbk", old+"c\x00/\x00\r\x00\n\x00-N\x87e\r\x00\n\x00", old), old + gbk("c/\r\n中文\r\n"), nil},
		{"accents, if named", named(file("cp1252", "// Grosse, strasse\n", "// Gr\xf6\xdfe, stra\xdfe\n")), "// Gr\xf6\xdfe, stra\xdfe\n", nil},
		{"the ending of a UTF-8 line", file("gbk", old+"// 关闭连接\n", old), old + gbk("// 关闭连接\r\n"), nil},
		{"the only text, edited", file("euc-kr", "if (ok) <p>???????? : x\n", "<p>\xbd\xc7\xc7\xe0\xbd\xc3\xb0\xa3 : x\n"),
			"if (ok) <p>\xbd\xc7\xc7\xe0\xbd\xc3\xb0\xa3 : x\n", nil},
		{"the only text, edited and dropped", file("gbk", "// renamed: \n", gbk("// TODO: 打开文件\n")), gbk("// renamed: 打开文件\n"), nil},
		{"cut off by iconv", named(file("gbk", "a\r\n// ", "a\r\n"+old)), "a\r\n" + old, nil},
		{"cut off while it was converted", named(file("gbk", "// 初始化网络连接\r\nopen(1); // 打", old+old)), old + old, nil},
		{"emptied by a command", fileWith("gbk", "", vcs.Version{Data: []byte(old), BeforeLastCommand: true}), old, nil},
		{"endings, if named", named(file("gbk", "a\nb\nc\n", "a\r\nb\r\n")), "a\r\nb\r\nc\r\n", nil},
		{"endings, after a command", fileWith("gbk", "a\nb\n", vcs.Version{Data: []byte("a\r\n"), BeforeLastCommand: true}), "a\r\nb\r\n", nil},
		{"a BOM, if named", named(file("gbk", "\ufeffa\n", "a\n")), "a\n", nil},
		{"no BOM, if named", named(file("utf-8", "é\n", "\ufeffé\n")), "\ufeffé\n", nil},
		{"from before a conversion", was("cp1251", file("utf-8", "// ??\n", "// \xe4\xe0\n")), "// да\n", nil},
		{"converted, then misread", was("gbk", file("utf-8", "// å…³é—\u00ad\n", gbk("// 关闭\n"))), "// 关闭\n", nil},
		{"one side of a merge", fileWith("gbk", "// ???\n", side("// 打开\n"), side("// 初始化\n")), gbk("// 初始化\n"), nil},

		{"Perl's marks", file("big5", "\t//\ufffdp\ufffdG\ufffdw\ufffdg\ufffdJ 2\n", "\t//\xa6p\xaaG\xa4w\xb8g\xb8\xfc\xa4J\n"),
			"\t//\xa6p\xaaG\xa4w\xb8g\xb8\xfc\xa4J 2\n", nil},
		{"PowerShell's Big5, on lines of odd lengths", file("utf-8", "?拙?\n雿\uee9e末??\n雓\uecca?雿\ueea0?撟怠?\n", "早安\r\n你好嗎\r\n謝謝你的幫忙\r\n"),
			"早安\r\n你好嗎\r\n謝謝你的幫忙\r\n", nil},
		{"junk that holds the old byte", file("cp437", "a \u0082\nb \u0081\nif (ok) c '\u00a0'\n", "a \x82\nb \x81\nc '\xa0'\n"),
			"a \x82\nb \x81\nif (ok) c '\xa0'\n", nil},
		{"one letter misread, on the only line", file("utf-8", "new(); //Item ?\uf098D=1\n", "old(); //Item 的ID=1\n"), "new(); //Item 的ID=1\n", nil},
		{"Java's GBK", file("utf-8", "// 鍙戦\ufffd佹秷鎭\ufffd\nint c;\n", "// 发送消息\nint b;\n"), "// 发送消息\nint c;\n", nil},
		{"a swallowed digit", file("utf-8", "// 按钮\xe7\x9a?个状态图 2\n", "// 按钮的5个状态图\n"), "// 按钮的5个状态图 2\n", nil},
		{"Perl's longest mark", file("euc-jp", "\ufffd\ufffd\nOS/2\ufffdб\ufffd\n", "\xa4\xa2\nOS/2\xc2\xd0\xb1\xfe\xb6\xaf\xb2\xbd\xa1\xa3\n"),
			"\xa4\xa2\nOS/2\xc2\xd0\xb1\xfe\xb6\xaf\xb2\xbd\xa1\xa3\n", nil},
		{"Perl's marks, beside one for each byte", file("big5", lose("a \xbdT\xa9w\n")+"c \ufffdp\ufffdG\ufffdw\ufffdg\ufffdJ\n",
			"a \xbdT\xa9w\nb \xa6p\xaaG\xa4w\xb8g\xb8\xfc\xa4J\n"), "a \xbdT\xa9w\nc \xa6p\xaaG\xa4w\xb8g\xb8\xfc\xa4J\n", nil},
		{"Java's \\ for ¥", file("euc-jp", "a ??\nb ??\\????\n", "a \xa4\xa2\nb \xcc\xb5\xb8\xc2\xa5\xeb\xa1\xbc\xa5\xa2\xa4\xa2\n"),
			"a \xa4\xa2\nb \xcc\xb5\xb8\xc2\xa5\xeb\xa1\xbc\xa5\xa2\xa4\xa2\n", nil},
		{"Java's EUC-JP leaves only marks", file("utf-8", "\"\ufffd\ufffd, \"\ufffd\ufffd \"\"\n", "\"┼\", \"┏\", \"\"\n"), "\"┼\", \"┏\", \"\"\n", nil},
		{"three bytes for a mark", file("utf-8", "+\ufffd\ufffd\ufffd<dd>\n\"\ufffd\ufffd,\n", "+番号\n<dd>\n\"┼\",\n"), "+番号\n<dd>\n\"┼\",\n", nil},
		{"an edit after a swallowed break", file("utf-8", "// 鍏抽棴鏁版嵁搴撹繛鎺?if (ok) run(b);\n", "// 关闭数据库连接\nrun(b);\n"),
			"// 关闭数据库连接\nif (ok) run(b);\n", nil},
		{"marks that complete a character", file("utf-8", "new: [c:―\u2001E]\n", "old: [c:―― ]\n"), "new: [c:―― ]\n", nil},
		{"such marks on an edited line", file("utf-8", "\"━E,\n\"┠\", \"━E, \"┨\", \"━E, // x\n", "\"┃\",\n\"┠\", \"┏\", \"┨\", \"┓\",\n"),
			"\"┃\",\n\"┠\", \"┏\", \"┨\", \"┓\", // x\n", nil},
		{"a letter that could be misread drawing", file("cp437", "6\x94\n7 'Ä'\n", "6\x94\n"), "6\x94\n7 '\x8e'\n", nil},
		{"dropped beside a line that is UTF-8 by chance", file("cp437", "a \xc4\xbf\nb  one\nc  two\n", "a \xc4\xbf\nb \xb3 one\nc \xc4\xd9 two\n"),
			"a \xc4\xbf\nb \xb3 one\nc \xc4\xd9 two\n", nil},
		{"a letter that the file has", file("cp437", "6\x94\n7ö\n", "6\x94\n"), "6\x94\n7\x94\n", nil},
		{"Mac Cyrillic before the euro", file("cp1251", "// пол¤ должны\n// им¤ файла\n", "// \xef\xee\xeb\xff \xe4\xee\xeb\xe6\xed\xfb\n"),
			"// \xef\xee\xeb\xff \xe4\xee\xeb\xe6\xed\xfb\n// \xe8\xec\xff \xf4\xe0\xe9\xeb\xe0\n", nil},
		{"a control character for a dash", file("cp1252", "a \x17 b\n", "a \x97 b\n"), "a \x97 b\n", nil},
		{"transliterated, with marks", file("gbk", "f(2, \"??exe,??\");\n// cafe...\n", gbk("f(1, \"测试exe，修改\");\n// café…\n")),
			gbk("f(2, \"测试exe，修改\");\n// café…\n"), nil},
		{"a blank is no mark", file("gbk", "// ??????????alpha??? /* x */\n", gbk("// 以下函数中的颜色参数alpha值无效\n")), gbk("// 以下函数中的颜色参数alpha值无效 /* x */\n"), nil},
		{"dropped before a new comment", file("gbk", "item=BBS // x\n", gbk("item=BBS我的最爱\n")), gbk("item=BBS我的最爱 // x\n"), nil},
		{"a wave dash that is new", file("shift_jis", sjis("// 接続\n")+"// 一〜三まで\n", sjis("// 接続\n")), sjis("// 接続\n// 一～三まで\n"), nil},
		{"dropped, beside a new operator", file("gbk", "a ? 1 : 0;\n//item /* x */\n", gbk("//将item移动至链条头部\n")), gbk("a ? 1 : 0;\n//将item移动至链条头部 /* x */\n"), nil},
		{"a break that was not swallowed", file("utf-8", " * 鏃堕棿鏈夊簭鎺\ufffd /* x */\n */\n", " * 时间有序接\n */\n"), " * 时间有序接 /* x */\n */\n", nil},
		{"symbols that left a scrap", file("cp437", "b \"??\xa2\"\n", "a \"\xc0\xc4\xc3\xb3\"\n"), "b \"\xc0\xc4\xc3\xb3\"\n", nil},
		{"an edited last line was ended", file("gbk", "a ??\nif (ok) b ??\n", gbk("a 打开\nb 关闭")), gbk("a 打开\nif (ok) b 关闭"), nil},
		{"most lines dropped to blanks", file("gbk", "a \n\t\nb \n\t\nc\n\t\nd\n\t\nx\ny\n", gbk("a 一\n\t二\nb 三\n\t四\nc\n\t五\nd\n\t六\n")),
			gbk("a 一\n\t二\nb 三\n\t四\nc\n\t五\nd\n\t六\nx\ny\n"), nil},
		{"top bits cleared", file("gbk", "// 3uJ<;/MxBgA,=S\r\nopen(2); // 4r?*\r\n", old), gbk("// 初始化网络连接\r\nopen(2); // 打开\r\n"), nil},

		{"a character from another table", file("cp1251", "// Îòêðûòü\n// èì™ è ïîë№ ôàéëà\n", "// \xce\xf2\xea\xf0\xfb\xf2\xfc\n"),
			"// \xce\xf2\xea\xf0\xfb\xf2\xfc\n// èì™ è ïîë№ ôàéëà\n", []int{2}},
		{"a cleared bit cuts a line", file("shift_jis", "// \x10Z\x11\x31\n// \nJ\x02-\n", sjis("// 接続\n// 開く\n")), sjis("// 接続\n") + "// \nJ\x02-\n", []int{2, 3}},
		{"dropped after a tab", file("gbk", "title\t\nif (ok) \n", gbk("title\t主页\n例子\n")), gbk("title\t主页\n") + "if (ok) \n", []int{2}},
		{"other text, lost", file("gbk", lose(gbk("// 打开文件\n"))+"// \ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\n", gbk("// 打开文件\n// 关闭连接\n")),
			gbk("// 打开文件\n") + "// \ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\n", []int{2}},
		{"either side of a merge", fileWith("gbk", "// ??\n", side("// 打开\n"), side("// 关闭\n")), "", []int{1}},
		{"what was swallowed is not known", file("utf-8", "// 鍏抽棴鏁版嵁搴撹繛鎺?+ 1\r\n", "// 关闭数据库连接\r\n"), "", []int{1}},
		{"mojibake that has lost a byte", named(file("utf-8", "// 鍏抽棴鏁版嵁搴撹繛鎺?int b;\n")), "", []int{1}},
		{"half of an edited line", file("gbk", "f(\"??\"); // ?????\n", gbk("f(\"打开\");\n")), "", []int{1}},
		{"always garbled", file("utf-8", "x\nin = \"cafÃ©\"\n", "in = \"cafÃ©\"\n"), "", []int{2}},
		{"position decides", file("gbk", "a\n// ??\nc\n// ??\n", gbk("a\n// 打开\nb\n// 读取\nx\nc\n// 关闭\n")), "a\n// ??\nc\n" + gbk("// 关闭\n"), []int{2}},
		{"misread and edited", file("gbk", "if (ok) f(); // todo:ÅÐ¶ÏÊÇ·ñenabled\n", gbk("f(); // todo:判断是否enabled\n")), gbk("if (ok) f(); // todo:判断是否enabled\n"), nil},
		{"misread drawing", file("cp437", ";ÉÍÍ»\n;º  º x\n", ";\xc9\xcd\xcd\xbb\n;\xba  \xba\n"), ";\xc9\xcd\xcd\xbb\n;\xba  \xba x\n", nil},
		{"a specimen survives", file("cp1252", "caf\ufffd\nstrip(s, \"´\")\n", "caf\xe9\nstrip(s, \"´\")\n"), "caf\xe9\nstrip(s, \"´\")\n", nil},
		{"order decides, though one was edited", file("gbk", "t(\"?\");\nt(\"?\"); // x\n??\n", gbk("t(\"┼\");\nt(\"├\");\n打开\n")), gbk("t(\"┼\");\nt(\"├\"); // x\n打开\n"), nil},
		{"two fit", file("gbk", "a\n// ??\nb\n", gbk("a\n// 打开\n// 关闭\nb\n")), "", []int{2}},
		{"two fit on a line", file("gbk", "f(\"??\");\n", gbk("f(\"打开\", \"关闭\");\n")), "", []int{1}},
		{"new and lost", file("gbk", "a\n// ??\nb\n// ??\n// ???\n", gbk("a\n// 打开\nb\n")), gbk("a\n// 打开\nb\n// ??\n// ???\n"), []int{4, 5}},
		{"changed on purpose before", file("gbk", lose(old), gbk("// 别的\r\nopen(1); // 打开\r\n"), old), lose(gbk("// 初始化网络连接\r\n")) + gbk("open(1); // 打开\r\n"), []int{1}},
		{"no history", file("gbk", lose(old)), "", []int{1, 2}},
		{"unmappable", file("gbk", old+"// 好的 😀\n// 关闭连接\n"), old + "// 好的 😀\n" + gbk("// 关闭连接\n"), []int{3}},

		{"translated", file("gbk", "// Connect\r\nopen(1); // open it\r\n", old), "", nil},
		{"translated without a blank", file("gbk", "f(); // open\n", gbk("f(); //打开\n")), "", nil},
		{"translated around a name", file("gbk", "/* Set the message's payload */\n", gbk("/* 设置消息payload */\n")), "", nil},
		{"reworded around a name", file("gbk", gbk("// 放入 keys[] 备用\n// 打开\n"), gbk("// 放入 keys[]备用\n// 打开\n")), "", nil},
		{"a backslash on an edited line", file("shift_jis", sjis("if (ok) dir = [c:\\―― ]\n"), sjis("dir = [c:\\―― ]\n")), "", nil},
		{"a tilde on an edited line", file("euc-jp", "if (ok) /~a/ \xa4\xa2\xa4\xa4\n", "/~a/ \xa4\xa2\xa4\xa4\n"), "", nil},
		{"converted, with a letter that another page has there", was("cp1251", file("utf-8", "// В дом\n// да\n", "// \xc2 \xe4\xee\xec\n// \xe4\xe0\n")), "", nil},
		{"accents taken off", file("cp1252", "// esta la\n// ja ha\n", "// est\xe1 l\xe1\n// j\xe1 h\xe1\n"), "", nil},
		{"colons made plain", file("gbk", gbk("a=服务器ID:\nb=客户端ID:\n确定?\n"), gbk("a=服务器ID：\nb=客户端ID：\n确定？\n")), "", nil},
		{"an accented word in a new address", named(file("utf-8", "See http://informacao.com/\n", "See Informação\n")), "", nil},
		{"punctuation made plain", named(file("utf-8", "\"a\" - b\n", "“a” – b\n")), "", nil},
		{"accents and signs taken off", file("cp1252", "'Estas aqui!\n'Codigo\n'Numero\n", "'\xa1Est\xe1s aqu\xed!\n'C\xf3digo\n'N\xfamero\n"), "", nil},
		{"accents taken off a question", file("cp1252", "// voce e o joao?\n", "// voc\xea \xe9 o jo\xe3o?\n"), "", nil},
		{"an operator in the place of a line", file("utf-8", "a\nx = ready ? 1 : 0;\n", "a\nこれはサンプルです。\n"), "", nil},
		{"wide spaces cleared", file("shift_jis", sjis("接続\n\na\n\nb\n\nc\n\n"), sjis("接続\n　\na\n　\nb\n　\nc\n　\n")), "", nil},
		{"reworded", file("gbk", gbk("// 初始化连接\r\nopen(1); // 开\r\n"), old), "", nil},
		{"emptied, with a commit to go back to", named(file("gbk", "", old)), "", nil},
		{"the end deleted", named(file("gbk", gbk("第一\n"), gbk("第一\n第二\n第三\n"))), "", nil},
		{"some comments shortened", file("shift_jis", sjis("// Dialog\n// Dialog\n// Dialog\n// 全般\n// 支援\n"),
			sjis("// 全般ページのDialog\n// ファイルページのDialog\n// マクロページのDialog\n// 全般\n// 支援\n")), "", nil},
		{"comments deleted", file("gbk", "open(1);\r\n", old), "", nil},
		{"one string emptied", file("gbk", old+"s = \"\";\n", old+gbk("s = \"错误\";\n")), "", nil},
		{"an emoji that was a question mark", file("utf-8", "s = \"?\"\n", "s = \"?\"\n", "s = \"❓\"\n"), "", nil},
		{"a conditional where text stood", file("gbk", gbk("// 打开\n\tshow(\"%s\", won ? \"胜\" : \"负\");\n// 一行\n// 两行\n"),
			gbk("// 打开\n\tshow(\"你赢了\");\n// 旧的注释\n// 另一条\n")), "", nil},
		{"conditionals where single letters stood", file("gbk", gbk("// 打开\nyear(\"%s\", x ? y : \"\");\nmonth(\"%s\", x ? m : \"\");\n"),
			gbk("// 打开\nyear(\"年\");\nmonth(\"月\");\n")), "", nil},
		{"mojibake that was put right", file("euc-jp", eucJP("// そこにはない。おっと。\n"),
			"// ､ｽ､ｳ､ﾋ､ﾏ､ﾊ､､｡｣､ｪ､ﾃ､ﾈ｡｣\n"), "", nil},
		{"text that is still on its line", file("euc-jp", eucJP("\t\ttext = alive ? \"軽傷\" : \"小ダメージ\";\n\t\ttext = alive ? \"負傷\" : \"中ダメージ\";\n"),
			eucJP("return (alive ? \"軽傷\" : \"小ダメージ\");\nreturn (alive ? \"負傷\" : \"中ダメージ\");\n")), "", nil},
		{"an ellipsis beside sound text", file("utf-8", "\"Save?\"\n// café\n", "\"Save…\"\n// café\n"), "", nil},
		{"endings that may be meant", file("gbk", "a\nb\n", "a\r\nb\r\n"), "", nil},
		{"a conflict's label", file("gbk", "<<<<<<< HEAD\n"+old+"=======\n>>>>>>> 1a2b3c4 (修改类注释)\n", old), "", nil},
		{"an operator", file("gbk", "x = a ? b : c;\n"+old, gbk("// 是\n")+old), "", nil},
		{"a question mark that was meant", file("gbk", "puts(\"OK?\");\n", gbk("puts(\"OK？\");\n")), "", nil},
		{"a symbol that was meant", file("gbk", "mark = '?';\n"+old, gbk("mark = '●';\n")+old), "", nil},
		{"a placeholder", file("gbk", "s = \"???\";\n"+old, gbk("s = \"用户名或密码错误\";\n")+old), "", nil},
		{"half-width katakana", file("shift_jis", sjis("// 接続\n// ﾃｷ\n// ﾃｽ\n"), sjis("// 接続\n")), "", nil},
		{"alphabets", file("utf-8", "ÀÁÂÃÄÅÆÇÈÉÊË\nàáâãäåæçèéêë\n"), "", nil},
		{"accents to strip", file("utf-8", "a = 'áàãâäéèêëíìîïóòõôöúùûüç'\nb = 'ÁÀÃÂÄÉÈÊËÍÌÎÏÓÒÕÔÖÚÙÛÜÇ'\n"), "", nil},
		{"accents by letter", file("utf-8", "/[àáâãäå]/\n/[èéêë]/\n/[ìíîï]/\n/[òóôõö]/\n/[ùúûü]/\n"), "", nil},
		{"a correction", file("gbk", old+gbk("// 关闭连接\n"), old+"// 关闭连接\n"), "", nil},
		{"a conversion", file("utf-8", "// 初始化网络连接\r\n", old), "", nil},
		{"a committed BOM", file("gbk", "\ufeff// 初始化网络连接\r\n", "\ufeff// 初始化网络连接\r\n", old), "", nil},
		{"always UTF-8", named(file("gbk", "// 关闭连接\nx\n", "// 关闭连接\n")), "", nil},
		{"UTF-8 without history", file("gbk", "// 关闭连接\n"), "", nil},
		{"and named", named(file("gbk", "// 关闭连接\n")), gbk("// 关闭连接\n"), nil},
		{"ASCII before", file("gbk", "x\n// 关闭连接\n", "x\n"), gbk("x\n// 关闭连接\n"), nil},
		{"an exact rule", exact(file("utf-8", "cafÃ©\n��\n", "cafÃ©\n��\n")), "", nil},
	} {
		result := test.file.Repair()
		var left []int
		for _, l := range result.Left {
			left = append(left, l.Line)
		}
		if string(result.Data) != test.want || !slices.Equal(left, test.left) {
			t.Errorf("%s: got %q, leaving %v; want %q, leaving %v", test.name, result.Data, result.Left, test.want, test.left)
		}
	}
}

// A blank line that was mended must not make another look like the dropped text of a damaged commit.
func TestNoJunkComesBack(t *testing.T) {
	const marked = "茵?ず\n\n      ?????????篏帥??障???\n      (?喝???ISO-2022-JP/KR/CN ??戎?? ??OFF ????障???\n"
	misread := strings.ReplaceAll(marked, "?", "\ufffd")
	got := file("utf-8", misread, misread, "表示\n\n      にあるものが使えます。\n").Repair().Data
	if want := "表示\n\n      にあるものが使えます。\n"; !strings.HasPrefix(string(got), want) {
		t.Errorf("got %q; want it to start with %q", got, want)
	}
}

// FuzzRepair demands that a file which is as git has it, and sound by its bytes, is never changed.
func FuzzRepair(f *testing.F) {
	f.Add("a ??\n// \ufffd\ufffd x\ncafÃ©\r\n", gbk("a 两个\n// 关闭\n"), uint8(0))
	f.Fuzz(func(t *testing.T, now, old string, choice uint8) {
		labels := []string{"gbk", "shift_jis", "cp1252", "utf-8", "utf-16le", "iso-2022-jp", "cp037"}
		label := labels[int(choice)%len(labels)]
		file(label, now, old).Repair()
		same := file(label, now, now)
		if damage.Parse(same.Data, same.Rule, nil).LooksDamaged() || same.Rule.Codec.FirstInvalid(same.Data) >= 0 {
			return
		}
		if result := same.Repair(); result.Data != nil {
			t.Errorf("%s: %q became %q", label, now, result.Data)
		}
	})
}
