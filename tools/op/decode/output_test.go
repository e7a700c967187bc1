package decode

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// The bytes are iconv's.
const (
	gbk       = "\xd6\xd0\xce\xc4"                                 // 中文
	gbkLong   = "\xb9\xd8\xb1\xd5\xc1\xac\xbd\xd3"                 // 关闭连接
	gbkAsUTF8 = "\xc4\xbf\xc2\xbc"                                 // 目录, and in UTF-8 Ŀ¼
	sjis      = "\x93\xfa\x96\x7b\x8c\xea"                         // 日本語
	sjisLong  = "\x90\xda\x91\xb1\x82\xf0\x95\xc2\x82\xb6\x82\xe9" // 接続を閉じる
	russian   = "\xcf\xf0\xe8\xe2\xe5\xf2"                         // Привет in 1251
	// These fit every codepage here, and read well in none, so only a rule can decode them.
	odd, oddGBK, oddSJIS, odd1251 = "\xe0\xa1", "唷", "爍", "аЎ"
)

func write(t testing.TB, dir string, files map[string]string) string {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func threeEncodings(t testing.TB) string {
	return write(t, t.TempDir(), map[string]string{
		".git/HEAD":       "",
		".encoding-rules": "*.c gbk\njp/** shift_jis\nru/** windows-1251\n",
		"a.c":             "// " + gbk + "\n// " + gbkAsUTF8 + "\n// 关闭\n// \xc4\xe0\n",
		"bom.c":           "\ufeff// é\n",
		"源码/a b.c":        "",
		"jp/a.c":          "",
		"ru/a-1-b.c":      "",
		"notes.md":        "",
	})
}

// decodeChunks gives the chunks to a decoder, with the input in the given state after each.
func decodeChunks(d decoder, between flow, chunks ...string) string {
	var text []byte
	for _, chunk := range chunks {
		text = d.decode(text, []byte(chunk), flowing)
		text = d.decode(text, nil, between)
	}
	return string(d.decode(text, nil, ended))
}

func bytewise(text string) (chunks []string) {
	for i := range len(text) {
		chunks = append(chunks, text[i:i+1])
	}
	return chunks
}

func hunk(oldPath, newPath, lines string) string {
	return "--- " + oldPath + "\n+++ " + newPath + "\n@@ -1 +1 @@\n" + lines
}

type example struct{ name, input, want string }

// line makes an example of a pattern in which each % stands for the next pair of bytes and text.
func line(name, pattern string, pairs ...string) example {
	e := example{name, pattern, pattern}
	for i := 0; i < len(pairs); i += 2 {
		e.input, e.want = strings.Replace(e.input, "%", pairs[i], 1), strings.Replace(e.want, "%", pairs[i+1], 1)
	}
	return e
}

func examples() []example {
	return []example{
		line("hunks", hunk("a/a.c", "b/a.c", "-%\r\n+%\r\n")+hunk("a/jp/a.c", "b/jp/a.c", "-%\n+x\n"), odd, oddGBK, gbk, "中文", odd, oddSJIS),
		line("renamed", hunk("a/ru/a.c", "b/jp/b.c", "-%\n+%\n"), odd, odd1251, odd, oddSJIS),
		line("deleted", "--- a/ru/gone.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-%\n", odd, odd1251),
		line("svn", hunk("jp/a.c\t(revision 2)", "jp/a.c\t(working copy)", " %\n"), odd, oddSJIS),
		line("quoted path", hunk(`"a/ru/\344\270\255.c"`, `"b/ru/\344\270\255.c"`, "+%\n"), odd, odd1251),
		line("coloured", "\x1b[1m--- a/jp/a.c\x1b[m\n\x1b[1m+++ b/jp/a.c\x1b[m\n\x1b[36m@@ -1 +1 @@\x1b[m %\n\x1b[32m+\x1b[m\x1b[32m%\x1b[m\n", odd, oddSJIS, odd, oddSJIS),
		line("header inside a hunk", "+++ b/ru/a.c\n@@ -1,2 +1,2 @@\n--- a/a.c\n+++ b/a.c\n %\n", odd, odd1251),
		line("after a hunk", hunk("a/ru/a.c", "b/ru/a.c", "-a\n+b\n")+"  %\n", gbkLong, "关闭连接"),
		line("merge", "+++ b/ru/a.c\n@@@ -1 -1 +1,2 @@@\n++%\n +%\n", odd, odd1251, odd, odd1251),
		line("word diff", hunk("a/ru/a.c", "b/ru/a.c", "x [-%-]\n"), russian, "Привет"),
		line("legacy that is valid UTF-8", hunk("a/a.c", "b/a.c", "-/* % */\n+// %\n"), gbkAsUTF8, "目录", gbkAsUTF8, "目录"),
		line("UTF-8 that a legacy file holds", hunk("a/a.c", "b/a.c", "+// %\n"), "关闭", "鍏抽棴"),
		line("a diff that is decoded already", hunk("a/a.c", "b/a.c", "-// 中文\n+// 目录\n")),
		line("a BOM overrules", hunk("a/bom.c", "b/bom.c", "+// é\n")),
		line("before a file was converted", hunk("a/notes.md", "b/notes.md", "-%\n+接続\n"), sjisLong, "接続を閉じる"),
		line("a short line among longer ones", "+++ b/notes.md\n@@ -1,4 +0,0 @@\n"+strings.Repeat("-%\n", 4),
			sjisLong, "接続を閉じる", sjisLong, "接続を閉じる", sjis, "日本語", odd, oddSJIS),
		line("before a file was converted from ISO-2022-JP", hunk("a/a.c", "b/a.c", "-%\n+x\n")+"\x1b$BF|\x1b(B\n", "\x1b$BF|K\\8l\x1b(B", "日本語"),
		line("cut character", hunk("a/a.c", "b/a.c", "+%\n"), gbkLong+"\xe4", "关闭连接⟦E4⟧"),

		line("grep", "a.c:1:%\njp/a.c-2-%\n./ru/a-1-b.c-3-%\njp/a.c:%\n", odd, oddGBK, odd, oddSJIS, odd, odd1251, odd, oddSJIS),
		line("git grep", "HEAD~1:ru/a-1-b.c:3:%\n", odd, odd1251),
		line("grep in colour", "\x1b[35m\x1b[Kjp/a.c\x1b[m\x1b[K\x1b[36m\x1b[K:\x1b[m\x1b[K%\n", odd, oddSJIS),
		line("UTF-8 path", "源码/a b.c:1:%\n", odd, oddGBK),
		line("msbuild", "1>jp/a.c(3,1): error C2065: '%'\n", sjis, "日本語"),
		line("gcc", "a.c:3:5: 错误：‘%’未声明\n    3 | x = %;\n      |     ^\n", gbk, "中文", gbk, "中文"),
		line("gcc's source lines", "ru/a-1-b.c:3:5: error: x\n    2 | a\n      | ^\n    3 | // %\n", odd, odd1251),
		line("gcc, all valid UTF-8", "a.c:3:5: error: ‘%’ undeclared\n", gbkAsUTF8, "目录"),
		line("blame", "1a2b3c4d (张三 2020-01-01 12) // %\n", gbkLong, "关闭连接"),

		line("best fit", "%\n%\n%\n", gbkLong, "关闭连接", sjisLong, "接続を閉じる", russian, "Привет"),
		line("reads better as legacy", "// %\n", gbkAsUTF8, "目录"),
		line("UTF-8", "\ufeff中文\ncafé\n25°C\n© 2020\nПривет\n✓ 😀\n5 µs · ±2\n\ufffd"),
		line("cut UTF-8", "%", "关闭连接"[:10], "关闭连⟦E6⟧"),
		line("endings and escapes", "a\r%\r\n\x1b[2K\x1b]0;title\a\x1b(B\n\n", gbkLong, "关闭连接"),
		line("NUL between names", "a\x00bc\x00%\x00./d\x00", gbkLong, "关闭连接"),
		line("long line", "x%\n", strings.Repeat(gbkLong, maxLine/4), strings.Repeat("关闭连接", maxLine/4)),

		{"UTF-16LE", "\xff\xfe\x2d\x4e\n\x00\x0a\x4e\x3d\xd8\x00\xde\r\x00\n\x00\x87\x65", "中\n上😀\r\n文"},
		{"UTF-16BE", "\xfe\xff\x4e\x0a\x00\n\x4e\x0a\x00a\x00\n", "上\n上a\n"},
		{"UTF-16 without a BOM", "o\x00k\x00\n\x00\x2d\x4e\n\x00", "ok\n中\n"},
		{"UTF-16 among other text", "one\n\x2d\x4e\r\x00\n\x00done\n\xff\xfea\x00\n\x00" + gbkLong + "\n", "one\n中\r\ndone\na\n关闭连接\n"},
		{"UTF-16 after head", "\xff\xfea\x00\r\x00\nend\n", "a\r\nend\n"},
		{"UTF-16 without its last line break", "\xff\xfea\x00\x87\x65\ndone\n完成\n", "a文\ndone\n完成\n"},
		{"the same before a last line without one", "\xff\xfea\x00\x87\x65BUILD FAILED", "a文BUILD FAILED"},
		{"the same without a BOM", "l\x00i\x00n\x00k\x00BUILD FAILED\n", "linkBUILD FAILED\n"},
		{"the same after a whole line", "o\x00k\x00\r\x00\n\x00l\x00i\x00n\x00k\x00BUILD FAILED\r\n", "ok\r\nlinkBUILD FAILED\r\n"},
		{"the same before long output", "\xff\xfea\x00" + strings.Repeat("line\n", maxWideLine), "a" + strings.Repeat("line\n", maxWideLine)},
		{"the same between files", "\xff\xfea\x00== b.rc\n\xff\xfeb\x00\n\x00== c\n\xff\xfec\x00== d\n\xff\xfed\x00\n\x00", "a== b.rc\nb\n== c\nc== d\nd\n"},
		{"UTF-16 that ends in bytes like ASCII", "\xff\xfea\x00\x0a\x4e\x6e\x30\x53\x30\x68\x30", "a上のこと"},
		{"UTF-16 after tail", "\x00\x2d\x4e\r\x00\n\x00", "中\r\n"},
	}
}

func TestExamples(t *testing.T) {
	options := Options{Dir: threeEncodings(t)}
	for _, e := range examples() {
		if got := decodeChunks(newLineDecoder(options), flowing, e.input); got != e.want {
			t.Errorf("%s:\n got %.300q\nwant %.300q", e.name, got, e.want)
		} else if got := decodeChunks(newLineDecoder(options), flowing, bytewise(e.input[:min(len(e.input), 999)])...); len(e.input) < 999 && got != e.want {
			t.Errorf("%s, byte by byte:\n got %q\nwant %q", e.name, got, e.want)
		}
	}
}

func TestEncodingsThatAreNotASCII(t *testing.T) {
	options := Options{Dir: write(t, t.TempDir(), map[string]string{".encoding-rules": "*.txt iso-2022-jp\n*.cbl cp037\n"})}
	const jis, ebcdic = "\x1b$BF|K\\8l\x1b(B", "\xd4\xd6\xe5\xc5\x40\xc1\x15"
	for _, e := range []example{
		line("ISO-2022-JP", "%\n"+hunk("a/a.txt", "b/a.txt", "\x1b[32m+%\x1b[m\n"), jis, "日本語", jis, "日本語"),
		line("EBCDIC", hunk("a/a.cbl", "b/a.cbl", "+%\n")+"%", ebcdic, "MOVE A\n", ebcdic, "MOVE A\n"),
	} {
		if got := decodeChunks(newLineDecoder(options), flowing, bytewise(e.input)...); got != e.want {
			t.Errorf("%s: got %q, want %q", e.name, got, e.want)
		}
	}
}

func TestUTF8BesideTheOnlyCodepage(t *testing.T) {
	options := Options{Dir: write(t, t.TempDir(), map[string]string{".encoding-rules": "*.c gbk\n"})}
	for _, author := range []string{"张三", "Иван", "José", "x"} {
		e := line("blame", strings.Repeat("1a2b ("+author+" 12) // %\n", 5)+"// % %\n",
			gbkLong, "关闭连接", gbkLong, "关闭连接", gbkLong, "关闭连接", gbkLong, "关闭连接", gbk, "中文", gbkAsUTF8, "目录", gbk, "中文")
		if got := decodeChunks(newLineDecoder(options), flowing, e.input); got != e.want {
			t.Errorf("got %q, want %q", got, e.want)
		}
	}
}

func TestWhereACommandRuns(t *testing.T) {
	top := threeEncodings(t)
	for _, c := range []struct {
		dir, command string
		example
	}{
		{"jp", "", line("grep in a subfolder", "a.c:1:%\n", odd, oddSJIS)},
		{"jp", "", line("a diff starts at the top", hunk("a/a.c", "b/a.c", "+%\n"), odd, oddGBK)},
		{".", "cd jp grep", line("cd", "a.c:1:%\n", odd, oddSJIS)},
		{"..", "git -C " + filepath.Base(top) + " diff", line("from outside", hunk("a/jp/a.c", "b/jp/a.c", "+%\n"), odd, oddSJIS)},
		{".", "cat ru/a-1-b.c", line("a named file", "%\n", "\xc4\xe0", "Да")},
		{".", "git blame a.c", line("a named file that holds the text", "1a2b (x 1) // %\n", "\xc4\xe0", "泥")},
	} {
		options := Options{Dir: filepath.Join(top, c.dir), Command: strings.Fields(c.command)}
		if got := decodeChunks(newLineDecoder(options), flowing, c.input); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// Each step is what arrives before a pause, and what is shown by its end.
func TestPauses(t *testing.T) {
	options := Options{Dir: threeEncodings(t)}
	for _, steps := range [][]string{
		{"Name: ", "Name: ", gbk + "\n", "中文\n"},
		{gbkLong + "? ", "关闭连接? "},
		{gbkLong + gbk[:1], "关闭连接", gbk[1:], "中文"},
		{russian, "Привет"},
		{"\xff\xfea\x00", "a", "done\n", "done\n"},
		{"中文"[:5], "中", "中文"[5:], "文"},
		{"😀"[:1], "", "😀"[1:3], "", "😀"[3:], "😀"},
		{hunk("a/jp/a.c", "b/jp/a.c", "+\x95"), hunk("a/jp/a.c", "b/jp/a.c", "+"), "\\", "表", odd + "\n", oddSJIS + "\n"},
		{"jp/a", "jp/a", ".c:1:" + odd + "\n", ".c:1:" + oddSJIS + "\n"},
		{"\xff", "", "\xfe\x2d", "", "\x4e\x87", "中", "\x65\n", "文", "\x00", "\n", "$ ", "$ "},
	} {
		d := newLineDecoder(options)
		for i := 0; i < len(steps); i += 2 {
			if got := string(d.decode(d.decode(nil, []byte(steps[i]), flowing), nil, paused)); got != steps[i+1] {
				t.Errorf("%q: after %q got %q", steps, steps[i], got)
			}
		}
	}
}

func TestNamedEncoding(t *testing.T) {
	for _, c := range []struct{ label, input, want string }{
		{"gbk", gbk + " é\n\xe4", "中文 茅\n⟦E4⟧"},
		{"shift_jis", "\x95\x5c" + sjis, "表日本語"},
		{"gb18030", "\x94\x39\xfc\x36", "😀"},
		{"euc-jp", "\x8f\xb0\xa1", "丂"},
		{"utf-8", "中" + gbk, "中⟦D6⟧⟦D0⟧⟦CE⟧⟦C4⟧"},
		{"utf-16le", "\xff\xfe\x2d\x4e\x3d\xd8\x00\xde", "中😀"},
		{"utf-32be", "\x00\x00\x4e\x2d", "中"},
		{"iso-2022-jp", "a\x1b$BF|K\\8l\x1b(B\x1b[m\n", "a日本語\x1b[m\n"},
		{"cp037", "\xc1\x40\xc2\x15", "A B\n"},
	} {
		named, err := codec.Lookup(c.label)
		if err != nil {
			t.Fatal(err)
		}
		if got := decodeChunks(&fixedDecoder{codec: named}, paused, bytewise(c.input)...); got != c.want {
			t.Errorf("%s: got %q, want %q", c.label, got, c.want)
		}
	}
}

func TestWriterShowsAPromptByItself(t *testing.T) {
	shown, out := io.Pipe()
	w := NewWriter(out, Options{Dir: threeEncodings(t)})
	defer w.Close()
	if _, err := io.WriteString(w, gbkLong+"? "); err != nil {
		t.Fatal(err)
	}
	got := make([]byte, len("关闭连接? "))
	if _, err := io.ReadFull(shown, got); err != nil || string(got) != "关闭连接? " {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMemoryIsFlat(t *testing.T) {
	d := newLineDecoder(Options{Dir: threeEncodings(t)})
	for _, unit := range []string{"x", "x\n", "中", "\r", "a\x00"} {
		chunk := bytes.Repeat([]byte(unit), 8<<10)
		for range 64 {
			d.decode(nil, chunk, flowing)
		}
		if size := cap(d.buffer); size > 4*maxLine {
			t.Errorf("%d bytes are held of a stream of %q", size, unit)
		}
	}
}

func BenchmarkSourceWithoutPaths(b *testing.B) {
	options := Options{Dir: write(b, b.TempDir(), map[string]string{".encoding-rules": "*.c gbk\n"})}
	const code = "    total = order.Sum(items[i].price, 2);\r\n    if (total > limit) return -1;\r\n"
	input := []byte(strings.Repeat(code+"    close(fd); // "+gbkLong+", "+gbkAsUTF8+" "+gbk+"\r\n", 500))
	d := newLineDecoder(options)
	var text []byte
	b.SetBytes(int64(len(input)))
	for b.Loop() {
		text = d.decode(text[:0], input, flowing)
	}
}
