package repair

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

var cases = flag.Int("cases", 400, "how many files the property test damages")

// The bytes and the damage come from x/text, not from the code under test.
var languages = []struct {
	label    string
	encoding encoding.Encoding
	words    string
}{
	{"gbk", simplifiedchinese.GBK, "打开 关闭 文件 目录 连接 失败 初始化 网络 读取 设置 窗口 的 返回值 用户名 模块"},
	{"shift_jis", japanese.ShiftJIS, "開く 閉じる ファイル 設定 接続 失敗 初期化 表示 を の エラー 一覧表 機能 ユーザー"},
	{"euc-jp", japanese.EUCJP, "開く 閉じる ファイル 設定 接続 失敗 初期化 表示 を の エラー 一覧表 機能 ユーザー"},
	{"euc-kr", korean.EUCKR, "파일 열기 닫기 연결 실패 초기화 설정 사용자 오류 표시"},
	{"windows-1251", charmap.Windows1251, "открыть закрыть файл ошибка соединение настройка и в пользователь окно"},
	{"windows-1252", charmap.Windows1252, "função parâmetro não código é você início número opções usuário"},
}

var (
	nonASCII = regexp.MustCompile(`[^\x00-\x7f]`)
	spoilers = []func(text, data string) string{
		func(text, _ string) string { return text },
		func(_, data string) string { out, _ := unicode.UTF8.NewDecoder().String(data); return out },
		func(_, data string) string { return string([]rune(data)) },
		func(_, data string) string { out, _ := charmap.ISO8859_1.NewDecoder().String(data); return out },
		func(text, _ string) string { return nonASCII.ReplaceAllString(text, "?") },
		func(text, _ string) string { return nonASCII.ReplaceAllString(text, "\ufffd") },
	}
)

// TestPropertyRepairKeepsEdits damages generated files, edits them, and demands of every line that it
// is either right or listed. At most one file in a hundred may have a listed line.
func TestPropertyRepairKeepsEdits(t *testing.T) {
	incomplete := 0
	for seed := range *cases {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		language := languages[random.IntN(len(languages))]
		encode := func(text string) string { data, _ := language.encoding.NewEncoder().String(text); return data }
		words := strings.Fields(language.words)
		phrase := func() (text string) {
			for range 1 + random.IntN(4) {
				text += words[random.IntN(len(words))] + []string{"", " "}[min(random.IntN(3)+strings.Count(language.label, "windows"), 1)]
			}
			return strings.TrimSpace(text)
		}
		statement := func() string {
			n := random.IntN(200)
			return []string{
				"// " + phrase(), fmt.Sprintf("call%d(); // %s", n, phrase()), fmt.Sprintf(`log(%d, "%s");`, n, phrase()),
				fmt.Sprintf("x%d = a ? b : c;", n), fmt.Sprintf("int v%d;", n), fmt.Sprintf("use(v%d);", n), "}", "",
			}[random.IntN(8)]
		}
		texts := []string{"// " + strings.Join(words[:4], " ")}
		for range 5 + random.IntN(60) {
			texts = append(texts, statement())
		}

		// The sound and the damaged file are edited alike, each in its own bytes.
		spoil := spoilers[random.IntN(len(spoilers))]
		var sound, mangled []string
		for _, text := range texts {
			sound, mangled = append(sound, encode(text)), append(mangled, spoil(text, encode(text)))
		}
		ending, endingNow := []string{"\n", "\r\n"}[random.IntN(2)], []string{"\n", "\r\n"}[random.IntN(2)]
		join := func(lines []string, ending string) string { return strings.Join(lines, ending) + ending }
		history := []string{join(sound, ending)}
		if random.IntN(2) == 0 {
			history = []string{join(mangled, endingNow), history[0]}
		}
		for range 1 + random.IntN(3) {
			at := 1 + random.IntN(len(sound)-1)
			switch added := fmt.Sprintf("added(%d ? 1 : 0);", at); random.IntN(5) {
			case 0:
				sound, mangled = slices.Insert(sound, at, added), slices.Insert(mangled, at, added)
			case 1:
				sound, mangled = slices.Delete(sound, at, at+1), slices.Delete(mangled, at, at+1)
			case 2:
				sound[at], mangled[at] = sound[at]+" /* edited */", mangled[at]+" /* edited */"
			case 3:
				sound[at], mangled[at] = "\tif (ok) "+sound[at], "\tif (ok) "+mangled[at]
			case 4:
				added = "// " + strings.Join(words[4:8], " ")
				sound, mangled = slices.Insert(sound, at, encode(added)), slices.Insert(mangled, at, added)
			}
		}

		if result := file(language.label, join(sound, ending), history[len(history)-1]).Repair(); result.Data != nil || result.Left != nil {
			t.Fatalf("seed %d: the sound file became %q, leaving %v", seed, result.Data, result.Left)
		}
		result := file(language.label, join(mangled, endingNow), history...).Repair()
		for _, left := range result.Left {
			sound[left.Line-1] = mangled[left.Line-1]
		}
		if want := join(sound, ending); string(result.Data) != want {
			got := strings.Split(string(result.Data), ending)
			for i, line := range sound {
				if i >= len(got) || got[i] != line {
					t.Fatalf("seed %d, %s: line %d is %q, want %q", seed, language.label, i+1, got[min(i, len(got)-1)], line)
				}
			}
			t.Fatalf("seed %d: %d lines, want %d", seed, len(got)-1, len(sound))
		}
		if result.Left != nil {
			incomplete++
			t.Logf("seed %d leaves %v", seed, result.Left)
		}
	}
	if incomplete*100 > *cases {
		t.Errorf("%d of %d files have lines that were left", incomplete, *cases)
	}
}
