package repair

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

func file(encoding, now string, earlier ...string) *File {
	return &File{Data: []byte(now), Rule: rules.Decision{Codec: mustLookUp(encoding)}, History: func(bool) iter.Seq[Version] {
		return func(yield func(Version) bool) {
			for i, data := range earlier {
				if !yield(Version{Version: vcs.Version{Name: fmt.Sprint("HEAD~", i), Data: []byte(data), Committed: true}}) {
					return
				}
			}
		}
	}}
}

func gbk(text string) string {
	data, _ := simplifiedchinese.GBK.NewEncoder().String(text)
	return data
}

func sjis(text string) string {
	data, _ := japanese.ShiftJIS.NewEncoder().String(text)
	return data
}

// lose reads legacy bytes as UTF-8.
func lose(data string) string { return string([]rune(data)) }

func TestRepair(t *testing.T) {
	named := func(f *File) *File { f.Named = true; return f }
	exact := func(f *File) *File { f.Rule.Exact = true; return f }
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
		{"encoded twice", file("utf-8", "cafÃ© et thé\nitÃ¢â‚¬â„¢s\n"), "café et thé\nit’s\n", nil},
		{"1251 read as Latin-1", file("utf-8", "// Îòêðûòü ñîåäèíåíèå\n// Çàêðûòü ôàéë è âûéòè\n"), "// Открыть соединение\n// Закрыть файл и выйти\n", nil},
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

		{"position decides", file("gbk", "a\n// ??\nc\n// ??\n", gbk("a\n// 打开\nb\n// 读取\nx\nc\n// 关闭\n")), "a\n// ??\nc\n" + gbk("// 关闭\n"), []int{2}},
		{"misread and edited", file("gbk", "if (ok) f(); // todo:ÅÐ¶ÏÊÇ·ñenabled\n", gbk("f(); // todo:判断是否enabled\n")), gbk("if (ok) f(); // todo:判断是否enabled\n"), nil},
		{"misread drawing", file("cp437", ";ÉÍÍ»\n;º  º x\n", ";\xc9\xcd\xcd\xbb\n;\xba  \xba\n"), ";\xc9\xcd\xcd\xbb\n;\xba  \xba x\n", nil},
		{"a specimen survives", file("cp1252", "caf\ufffd\nstrip(s, \"´\")\n", "caf\xe9\nstrip(s, \"´\")\n"), "caf\xe9\nstrip(s, \"´\")\n", nil},
		{"two fit, one edited", file("gbk", "t(\"?\");\nt(\"?\"); // x\n??\n", gbk("t(\"┼\");\nt(\"├\");\n打开\n")), "t(\"?\");\nt(\"?\"); // x\n" + gbk("打开\n"), []int{1, 2}},
		{"two fit", file("gbk", "a\n// ??\nb\n", gbk("a\n// 打开\n// 关闭\nb\n")), "", []int{2}},
		{"two fit on a line", file("gbk", "f(\"??\");\n", gbk("f(\"打开\", \"关闭\");\n")), "", []int{1}},
		{"new and lost", file("gbk", "a\n// ??\nb\n// ??\n// ???\n", gbk("a\n// 打开\nb\n")), gbk("a\n// 打开\nb\n// ??\n// ???\n"), []int{4, 5}},
		{"changed on purpose before", file("gbk", lose(old), gbk("// 别的\r\nopen(1); // 打开\r\n"), old), lose(gbk("// 初始化网络连接\r\n")) + gbk("open(1); // 打开\r\n"), []int{1}},
		{"no history", file("gbk", lose(old)), "", []int{1, 2}},
		{"unmappable", file("gbk", old+"// 好的 😀\n// 关闭连接\n"), old + "// 好的 😀\n" + gbk("// 关闭连接\n"), []int{3}},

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

// FuzzRepair demands that a file which is as git has it, and sound by its bytes, is never changed.
func FuzzRepair(f *testing.F) {
	f.Add("a ??\n// \ufffd\ufffd x\ncafÃ©\r\n", gbk("a 两个\n// 关闭\n"), uint8(0))
	f.Fuzz(func(t *testing.T, now, old string, choice uint8) {
		labels := []string{"gbk", "shift_jis", "cp1252", "utf-8", "utf-16le", "iso-2022-jp", "cp037"}
		label := labels[int(choice)%len(labels)]
		file(label, now, old).Repair()
		same := file(label, now, now)
		if same.parse(same.Data, same.Rule.Codec).damaged() || same.Rule.Codec.FirstInvalid(same.Data) >= 0 {
			return
		}
		if result := same.Repair(); result.Data != nil {
			t.Errorf("%s: %q became %q", label, now, result.Data)
		}
	})
}
