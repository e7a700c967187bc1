package damage

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	gbkLine  = "// \xb3\xf5\xca\xbc\xbb\xaf\xcd\xf8\xc2\xe7\xc1\xac\xbd\xd3\r\n" // 初始化网络连接
	sjisLine = "// \x90\xda\x91\xb1\x82\xf0\x95\xc2\x82\xb6\x82\xe9\n"           // 接続を閉じる
)

func formatOf(t testing.TB, label, data string) codec.Format {
	c, err := codec.Lookup(label)
	if err != nil {
		t.Fatal(err)
	}
	return codec.Format{Codec: c, BOM: codec.DetectBOM([]byte(data)) == c}
}

func TestExamine(t *testing.T) {
	for _, test := range []struct{ encoding, data, want string }{
		{"gbk", gbkLine, ""},
		{"gbk", gbkLine + "// 关闭连接\r\n", "mixed line 2"},
		{"gbk", gbkLine + "puts(\"关闭连接\"); " + gbkLine, "mixed line 2"},
		{"gbk", gbkLine + "// résumé\n", "mixed line 2"},
		{"gbk", gbkLine + "// \xc4\xbf\xc2\xbc\n// \xd0\xa1\xd0\xb4\n", ""}, // 目录 and 小写 are valid UTF-8
		{"gbk", "// 关闭连接\n", "utf-8"},
		{"shift_jis", sjisLine + "// 設定を読む\r// x\n", "mixed line 2"},
		{"shift_jis", "a\r" + strings.TrimSuffix(sjisLine, "\n") + "\r// 設定を読む\r", "mixed line 3"},
		{"cp1252", "caf\xe9\ndéjà été\n", "mixed line 2"},
		{"cp1252", "caf\xe9 ou crème\n", "mixed line 1"},
		{"cp1252", "\x84gro\xdf\x93\nvoil\xe0\xa0\xbb\ncaf\xe9\n", ""},
		{"cp1252", "caf\xe9\nque lê\ninforma\xe7ões\n", "mixed lines 2, 3"},
		{"cp1252", "caf\xe9\nStrTran(s, \"´\", \"\")\n", ""},
		{"cp437", "\xda\xc4\xbf\n; \xc3\xb4Check_Name\xb3\ncafé crème\n", "mixed line 3"},
		{"cp1252", "caf\xe9\nposi\xe7ões\n", "mixed line 2"},
		{"gbk", "// todo:ÅÐ¶ÏÊÇ·ñenabled\n", "garbled line 1"},
		{"cp437", "; \xc3\xb4Check_Overrun\xc3\xb4Check_Character\xb3\n", ""},
		{"cp437", "\xda\xc4\xbf\nDB 18,'É'\n", "mixed line 2"},
		{"koi8-r", "\xd0\xd2\xcf\xd7\xc5\xd2\xcb\xc1\n// \xc5\xa3\n", ""},                    // её is ţ
		{"euc-jp", "\xc0\xdc\xc2\xb3\n// \xc5\xaaMA\n", ""},                                  // 的 is Ū
		{"cp866", "\x8f\xe0\xa8\xa2\xa5\xe2 \xac\xa8\xe0\n\xe8\xa0\xa3\n\xe2\xa5\xab\n", ""}, // шаг and тел are valid UTF-8
		{"cp437", "\xda\xc4\xbf\n\xc3\xb4 \xb3\n\xc0\xc4\xd9\n", ""},
		{"utf-8", "// 关闭连接\n" + gbkLine, "mixed line 2"},
		{"utf-8", "\ufeffa\ncaf\xe9 cr\xe8me\n", "mixed line 2"},
		{"utf-8", gbkLine + "// \xc4\xbf\xc2\xbc\n", ""},
		{"utf-8", "// 关闭连接\n// 关闭连\xe6\x8e\n", ""},

		{"gbk", "a\n// ��ʼ����������\n", "garbled line 2"},
		{"gbk", gbkLine + "// \xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\n", "garbled line 2"},
		{"gbk", gbkLine + "// \xef\xbf\xbd\xef\xbf\xbd\xef\xbf?\n", "garbled line 2"},
		{"gbk", "// ³õÊ¼»¯ÍøÂçÁ¬½Ó\n", "garbled line 1"},
		{"gbk", "// café crème brûlée\n", "utf-8"},
		{"cp1251", "// Ïðîâåðêà ñîåäèíåíèÿ\n", "garbled line 1"},
		{"cp1252", "caf�\n", "garbled line 1"},
		{"cp1252", "cafÃ©\n", "garbled line 1"},
		{"utf-8", "cafÃ©\n", "garbled line 1"},
		{"utf-8", "itâ€™s\nå…³é—\u00ad\n", "garbled lines 1, 2"},
		{"utf-8", "// 锟斤拷锟斤拷\ncafï¿½\n", "garbled lines 1, 2"},
		{"utf-8", "// �e�X�g\n", "garbled line 1"},
		{"utf-8", "Jos� Garc�a\n", "garbled line 1"},
		{"utf-8", "// ³õÊ¼»¯ÍøÂçÁ¬½Ó\n// ¹Ø±ÕÁ¬½Ó\n", "garbled lines 1, 2"},
		{"utf-8", strings.Repeat("��\n", 7), "garbled lines 1, 2, 3, 4, 5 and 2 more"},
		{"utf-16le", "\xff\xfea\x00\n\x00\xfd\xff\xfd\xff", "garbled line 2"},

		{"utf-8", "// 鐢ㄦ埛鐧诲綍鎴愬姛\n", "garbled line 1"},
		{"utf-8", "鐢ㄦ埛\n// 鍏抽棴鏁版嵁搴撹繛鎺?int b;\n", "garbled lines 1, 2"},
		{"utf-8", "// 縺薙ｓ縺ｫ縺｡縺ｯ\n", "garbled line 1"},

		{"cp1252", "caf\xe9\n// \xe9\x85\xbb\n", ""},
		{"gbk", "<<<<<<< HEAD\n" + gbkLine + "=======\n>>>>>>> 1a2b3c4 (修改类注释)\n", ""},
		{"utf-8", "// 鐢 is rare, and 鎴 too\n// 錯誤訊息\n", ""},

		// Sound text, and text that only talks about damage.
		{"utf-8", "const bad = '�'\nwant := \"a�b\"\n�\n", ""},
		{"utf-8", "“IRMÃ” « café\u00a0» „groß“ informações ÀÁÂÃÄÅ\n", ""},
		{"utf-8", "You may see `Ã©`, `ï¿½` or `锟斤拷`.\n", ""},
		{"utf-8", "fix(\"Ã©\", \"é\")\né turns into Ã© here\n", ""},
		{"utf-8", "Mojibake looks like this:\n\n    cafÃ©\n", ""},
		{"utf-8", "手持两把锟斤拷，口中疾呼烫烫烫\n", ""},
		{"gbk", "// \xb3\xf6\xcf\xd6\xef\xbf\xbd\xef\xbf\xbd\xb5\xc4\xd4\xad\xd2\xf2\xca\xc7\xca\xb2\xc3\xb4\n", ""}, // 出现锟斤拷的原因是什么
		{"gbk", "// \xb3\xf6\xcf\xd6\xef\xbf\xbd\xef\xbf\xbd\n", ""},                                                 // 出现锟斤拷
		{"gbk", "// \xc2\xd2\xc2\xeb: \xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\n", ""},                       // 乱码: 锟斤拷锟斤拷
		{"gbk", gbkLine + "find(\"\xef\xbf\xbd\xef\xbf\xbd\")\n", ""},
	} {
		v := examine([]byte(test.data), formatOf(t, test.encoding, test.data)).Verdict()
		got := v.String()
		if v.ReadsBetterAsUTF8 {
			got += "utf-8"
		}
		if got != test.want {
			t.Errorf("%s %q: got %q, want %q", test.encoding, test.data, got, test.want)
		}
	}
}

func examine(data []byte, format codec.Format) Report {
	return Examine(data, format, format.Codec.FirstInvalid(data) >= 0)
}

func TestUTF8IsFoundAtEveryPosition(t *testing.T) {
	for at := range 99 {
		data := bytes.Repeat([]byte("x"), 100)
		copy(data[at:], "é")
		var got []int
		for start, end := range utf8Runs(data) {
			got = append(got, start, end)
		}
		if !slices.Equal(got, []int{at, at + 2}) {
			t.Fatalf("at %d: got %v", at, got)
		}
	}
}

// The filter takes its tables from x/text, and must pass all that our own tables would.
func TestTheFilterPassesEverySecondCharacter(t *testing.T) {
	for i, page := range doubleBytePages {
		first, _ := page.DecodeRune([]byte("\xe7\xa8"))
		for second := rune(0x80); second < 0xFFFD; second++ {
			code := codeIn(page.Codec, second) + "@"
			goesOn := code[0]&0xC0 == 0x80 && (code[1] < 0x80 || 0xE2 <= code[1] && code[1] <= 0xF0)
			if goesOn && pagesOpening([]byte(string(first)+string(second)))&(1<<i) == 0 {
				t.Errorf("%s: %U is left out", page.Name(), second)
			}
		}
	}
}

func TestIsScraps(t *testing.T) {
	for text, want := range map[string]bool{
		"// ݿӣûȨ": true, // Python's errors='ignore' on the GBK of 打开数据库连接，并检查用户权限
		"// ˵":    true, // 说明
		"// ܂B":   true, // します。 in Shift-JIS
		"Français, Русский, Ελληνικά, עברית": false,
		"抵抗は 10 Ω、温度は 25 ℃ です":               false,
		"Größe in µm": false,
		"5 μs, 10 kΩ": false,
		"қазақ тілі":  false,
		"© 2009":      false,
		"ASCII":       false,
	} {
		if got := IsScraps(text); got != want {
			t.Errorf("IsScraps(%q) = %v", text, got)
		}
	}
}

func FuzzExamine(f *testing.F) {
	f.Add([]byte(gbkLine+"// 关闭\ncafÃ© ��\xc3"), uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		all := codec.All()
		format := codec.Format{Codec: all[int(choice)%len(all)], KeepInvalid: true}
		text, _ := codec.Open(data, format)
		for _, line := range examine(data, format).Lines {
			if line.Number < 1 || line.Number > text.Lines() {
				t.Errorf("line %d of %d", line.Number, text.Lines())
			}
		}
	})
}

// BenchmarkSound sets the cost of Examine beside that of validating, which Grep does anyway.
func BenchmarkSound(b *testing.B) {
	random, letters := rand.New(rand.NewPCG(1, 1)), []rune("的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里，。")
	var source strings.Builder
	for source.Len() < 1<<20 {
		source.WriteString("\tresult = compute(handle, buffer, size);")
		if random.IntN(100) < 15 {
			source.WriteString(" // ")
			for range 2 + random.IntN(14) {
				source.WriteRune(letters[random.IntN(len(letters))])
			}
		}
		source.WriteString("\r\n")
	}
	for _, label := range []string{"gbk", "utf-8", "utf-16le"} {
		format := formatOf(b, label, "")
		data, _ := format.Codec.Encode(source.String())
		run := func(name string, work func([]byte)) {
			b.Run(label+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					work(data)
				}
			})
		}
		run("examine", func(data []byte) { Examine(data, format, false) })
		run("validate", func(data []byte) { format.Codec.FirstInvalid(data) })
	}
}
