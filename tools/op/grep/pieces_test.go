package grep

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

// filler is whole lines of exactly size bytes.
func filler(size int) string {
	const line = "int \xd6\xd0\xce\xc4 = 0;\r\n"
	return strings.Repeat(line, size/len(line)-1) + strings.Repeat(" ", size%len(line)+len(line)-1) + "\n"
}

func TestPiecesEqualTheWhole(t *testing.T) {
	const needles = "needle\r\n\nneedle \xd6\xd0\n"
	files := map[string]string{
		"no last break":                        filler(pieceBytes) + "needle",
		"BOM":                                  "\xef\xbb\xbfneedle\n" + strings.Repeat("中\n", pieceBytes/4-3) + "\n\n\xef\xbb\xbfneedle\n",
		"escaped":                              filler(pieceBytes) + `\u4e2d` + "\n",
		"last line starts in the piece before": filler(pieceBytes-3) + "needle",
	}
	for back := range len(needles) + 2 {
		files[fmt.Sprint("boundary ", back)] = filler(pieceBytes-back) + needles + filler(100)
	}
	p := newTree(t)
	for name, content := range files {
		p.write("a.c", content)
		for _, query := range []Query{
			{Pattern: `^needle|^$`, Mode: ContentMode, MaxLines: math.MaxInt, Layout: Layout{Numbers: true}},
			{Pattern: `e+`, Mode: ContentMode, MaxLines: 3, Layout: Layout{OnlyMatching: true}},
			{Pattern: `中`, Mode: CountMode},
		} {
			pieces, whole, done := p.searchBothWays(query, content)
			if !done || pieces != whole {
				t.Errorf("%s, %s: done is %v\n got %s\nwant %s", name, query.Pattern, done, pieces, whole)
			}
		}
	}
}

func TestWhatIsNotPlainIsReadWhole(t *testing.T) {
	p := newTree(t)
	for name, c := range map[string]struct {
		head, tail string
		Query
	}{
		"bad byte":  {tail: "\xff\n"},
		"NUL":       {tail: "a\x00b\n"},
		"lone CR":   {tail: "\na\rb"},
		"long line": {tail: strings.Repeat("a", 2*pieceBytes)},
		"UTF-16":    {head: "\xff\xfe"},
		"context":   {Query: Query{Mode: ContentMode, Layout: Layout{After: 1}}},
		"multiline": {Query: Query{Options: search.Options{Multiline: true}}},
	} {
		content := c.head + filler(pieceBytes) + c.tail
		p.write("a.c", content)
		c.Pattern = `a.b`
		if _, _, done := p.searchBothWays(c.Query, content); done {
			t.Errorf("%s: searched in pieces", name)
		}
	}
}

func (p tree) searchBothWays(query Query, content string) (inPieces, whole string, done bool) {
	g, err := New(p.store, query)
	p.must(err)
	a, b, w := &searchedFile{Target: p.target("a.c")}, &searchedFile{Target: p.target("a.c")}, g.newWorker(p.Context())
	done = w.searchInPieces(a, "a.c")
	w.match(b, []byte(content), "a.c")
	describe := func(f *searchedFile) string {
		return fmt.Sprintf("%q %d %v %v", f.Lines, f.Matching, f.verdict, f.otherSpelling)
	}
	return describe(a), describe(b), done
}
