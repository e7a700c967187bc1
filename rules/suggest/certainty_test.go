package suggest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/rules/suggest"
)

const (
	portuguese = "// fun\xe7\xe3o de c\xe1lculo, j\xe1 \xe9 v\xe1lida\r\n" // função de cálculo, já é válida
	// Relatório de cobrança, já é válido, número, código, média
	dosWords = "* Relat\xa2rio de cobran\x87a, j\xa0 \x82 v\xa0lido, n\xa3mero, c\xa2digo, m\x82dia\r\n@ 1,1 SAY '\xda\xc4\xc4\xbf'\r\n"

	italian280 = "\xc3\x5c\x40\x98\xa4\x81\x95\xa3\x89\xa3\xc0\x40\x87\x89\xc0\x25"     // C* quantità già
	signs280   = "\xc5\xe5\xc1\xd3\x40\x7b\xd8\xe3\xc1\x40\x7e\x40\x7c\xd8\xe3\xc1\x25" // EVAL £QTA = §QTA
	// int a[2] = { b[0], c[1] };
	brackets037 = "\x89\x95\xa3\x40\x81\xba\xf2\xbb\x40\x7e\x40\xc0\x40\x82\xba\xf0\xbb\x6b\x40\x83\xba\xf1\xbb\x40\xd0\x5e\x25"
)

// The file x.c gets its encoding, or is called unsure in the findings and in the rules.
func TestRightOrUnsure(t *testing.T) {
	for _, c := range []struct{ name, neighbours, content, encoding string }{
		{"a box corner", ascii, "@ 1,1 SAY '\xdaEntrada'\r\n", "cp437"},
		{"a box corner among Windows files", portuguese, "@ 1,1 SAY '\xdaEntrada'\r\n", "cp437"},
		{"a tick", ascii, "'\xfb Contas'\r\n", "cp437"},
		{"a tick among Windows files", portuguese, "'\xfb Contas'\r\n", "cp437"},
		{"a tick beside words that two DOS pages share", dosWords, dosWords + "SAY '\xfb Contas'\r\n", "cp437"},
		{"a sign of the other page there", dosWords, dosWords + "SAY '\xb8 Contas'\r\n", "cp850"},
		{"Italian in EBCDIC", italian280, italian280, "cp280"},
		{"its signs alone", signs280, signs280, "cp280"},
		{"a sign before a word", portuguese, "s = '\xa9ita'\r\n", "windows-1252"},
		{"one Cyrillic letter in a name", russian, "int \xf1ount;\r\n", "windows-1251"},
	} {
		p := tree{"a.c|b.c|c.c": c.neighbours, "x.c": c.content}.propose(t)
		found := p.Findings[3]
		if found.Doubt == "" && found.Codec.Name() != c.encoding || found.Doubt != "" && !strings.Contains(strings.ToLower(p.Text), "# unsure") {
			t.Errorf("%s: %s, %+v in:\n%s", c.name, found.Codec.Name(), found, p.Text)
		}
	}
}

func TestWhatIsUnsure(t *testing.T) {
	for _, c := range []struct {
		name  string
		files tree
		want  string
	}{
		{"prose among its like", tree{"a.c|b.c": gbk}, ""},
		{"prose that stands alone", tree{"a.c|b.c": gbk, "x.c": big5}, "x.c"},
		{"unless it says so itself", tree{"a.c|b.c": gbk, "x.htm": "<meta charset=big5>" + big5}, ""},
		{"UTF-8 is no guess", tree{"a.c|b.c": gbk, "x.c": inUTF8}, ""},
		{"a short word or a sign among prose", tree{"a.c|b.c": portuguese, "c.c": "// n\xe3o\r\n", "d.c": "// \xa9 1999\r\n"}, ""},
		{"EBCDIC that does not show its page", tree{"a.cbl|b.cbl": ebcdic}, "a.cbl b.cbl"},
		{"EBCDIC that does", tree{"a.c|b.c": brackets037}, ""},
		{"signs with nothing to back them", tree{"a.c|b.c": "// \xa9 1999\r\n"}, "a.c b.c"},
	} {
		var unsure []string
		for _, f := range c.files.propose(t).Findings {
			if f.Doubt != "" {
				unsure = append(unsure, f.Path)
			}
		}
		if got := strings.Join(unsure, " "); got != c.want {
			t.Errorf("%s: unsure of %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAMixedTreeIsPointedToConvert(t *testing.T) {
	for strays, want := range map[int]bool{3: false, 12: true} {
		files := tree{many(20, "m%d/a.c"): gbk, many(20, "m%d/b.c"): gbk, many(strays, "m%[1]d/u%[1]d.c"): inUTF8}
		if got := strings.Contains(strings.Join(files.propose(t).Notes, "\n"), "convert"); got != want {
			t.Errorf("with %d strays, a note on convert: %v", strays, got)
		}
	}
}

// What a sample teaches must not pull a file of another encoding along.
func TestLearningChangesNoEncoding(t *testing.T) {
	contents := []struct{ data, encoding string }{
		{gbk, "gbk"}, {french, "windows-1252"}, {inUTF8, "utf-8"}, // the sample has these
		{gbkCut, "gbk"}, {gbk + gbkLikeUTF8, "gbk"}, {korean, "euc-kr"}, {big5, "big5"}, {eucJP, "euc-jp"}, {polish, "windows-1250"}, {russian, "windows-1251"},
	}
	hints := &suggest.Hints{}
	var files []*suggest.File
	for i := range 90 {
		files = append(files, hints.Learn(fmt.Sprintf("sample/%d/%d.c", i%3, i), []byte(contents[i%3].data)))
	}
	for i, c := range contents {
		files = append(files, hints.Examine(fmt.Sprintf("%d.c", i), []byte(c.data)))
	}
	p, err := suggest.Rules(files, hints)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range contents {
		// Only a file that was weighed has a sample.
		if f := p.Findings[i]; f.Codec.Name() != c.encoding || f.Damaged != (c.data == gbkCut) || i < 3 && f.Sample != "" {
			t.Errorf("%q: %s, %+v", c.data, f.Codec.Name(), f)
		}
	}
}
