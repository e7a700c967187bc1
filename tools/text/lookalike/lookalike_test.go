package lookalike

import (
	"regexp"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

func TestFoldFindsTheOriginal(t *testing.T) {
	for _, c := range []struct{ text, wanted, found string }{
		{"a “b” c", `"b"`, "“b”"},
		{"x\u00a0y 1〜2 z", "y 1～2", "y 1〜2"},
		{"cafe\u0301 か\u3099 end", "é が e", "e\u0301 か\u3099 e"},
		{"Vi\u00ea\u0323t", "Việt", "Vi\u00ea\u0323t"},
		{"\u1112\u1161\u11ab글", "한글", "\u1112\u1161\u11ab글"},
		{"Maşina Ţării", "Mașina Ț", "Maşina Ţ"},
		{"\u064a\u0643", "\u06cc\u06a9", "\u064a\u0643"},
		{"한글", "\u1112\u1161\u11ab", "한"},
	} {
		folded, wanted := Fold(c.text), Fold(c.wanted).Text
		at := strings.Index(folded.Text, wanted)
		if at < 0 {
			t.Fatalf("%+q is not in %+q", wanted, folded.Text)
		}
		if span, ok := folded.Original(codec.Span{Start: at, End: at + len(wanted)}); !ok || c.text[span.Start:span.End] != c.found {
			t.Errorf("%+q in %+q: %v, %v", c.wanted, c.text, span, ok)
		}
	}
}

func TestWiden(t *testing.T) {
	for _, c := range []struct{ source, matches, not string }{
		{"功能", `功能|功\能|\u529f\u80fd|\u529F\u80FD`, `功 能|功\\能`},
		{`\x{529f}能+!`, `功\能能!|\u529f\u80fd\u80fd!`, `功!`},
		{"Mașina", "Maşina|Mașina", "Masina"},
		{"\u06cc\u06a9", "\u064a\u0643|\u064a\u06a9", "\u0649\u0643"},
		{"1〜2", "1～2|1〜2", "1~2"},
		{"a b", "a b|a\u00a0b", "a\tb"},
		{"a\u00a0b", "a b|a\u00a0b", "ab"},
		{"café", "café|cafe\u0301|" + `caf\u00e9`, "cafe"},
		{"cafe\u0301", "café|cafe\u0301", "cafe"},
		{"Việt", "Vi\u00ea\u0323t|Vie\u0323\u0302t", "Viêt"},
		{"订单", "&#35746;&#21333;|&#x8BA2;&#x5355;|#35746#21333", "&#35746;"},
		{"На 2 я", "#1053#1072' 2 '#1103", "#1053#10721 2 я"},
		{"😀", `😀|&#128512;|#55357#56832|\ud83d\ude00`, `\u1f600`},
		{"[^ 中]文|x", `x|a\u6587`, "中文| 文"},
		{`\p{Han}≠`, "中≠|中=\u0338", "中="},
	} {
		source, clue := Widen(c.source, false)
		wide := regexp.MustCompile("^(?:" + source + ")$")
		for text := range strings.SplitSeq(c.matches, "|") {
			if !wide.MatchString(text) {
				t.Errorf("%s misses %+q", wide, text)
			}
			if !regexp.MustCompile(c.source + "|" + clue).MatchString(text) {
				t.Errorf("the clue %s misses %+q", clue, text)
			}
		}
		for text := range strings.SplitSeq(c.not, "|") {
			if wide.MatchString(text) {
				t.Errorf("%s matches %+q", wide, text)
			}
		}
	}
	for _, source := range []string{`\w+_t\b`, "[中 ]", `\Q中\E`} {
		if wide, _ := Widen(source, false); wide != "" {
			t.Errorf("%s became %s", source, wide)
		}
	}
	if wide, _ := Widen("я", true); !regexp.MustCompile(wide).MatchString(`\u042F`) {
		t.Errorf("%s does not ignore case", wide)
	}
}
