package grep

import (
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

func matcher(t *testing.T, source string) *search.Matcher {
	t.Helper()
	p, err := search.Compile(source, search.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p.NewMatcher(t.Context())
}

func TestLayout(t *testing.T) {
	text := new(search.Buffer).Text([]byte("a\nx\nb\nx\nc\nd\ne\nx"), codec.UTF8())
	for _, c := range []struct {
		layout   Layout
		maxLines int
		want     string
	}{
		{Layout{Numbers: true}, 9, "f:2:x f:4:x f:8:x"},
		{Layout{Before: 1, After: 1}, 9, "f-a f:x f-b f:x f-c -- f-e f:x"},
		{Layout{Numbers: true, Before: 2, After: 1}, 9, "f-1-a f:2:x f-3-b f:4:x f-5-c f-6-d f-7-e f:8:x"},
		{Layout{Before: 1}, 3, "f-a f:x f-b"},
	} {
		out := c.layout.print(matcher(t, "x"), text, "f", 1, c.maxLines)
		if got := strings.Join(strings.Fields(string(out.Lines)), " "); got != c.want || out.Matching != 3 {
			t.Errorf("%+v: got %q of %d, want %q of 3", c.layout, got, out.Matching, c.want)
		}
	}
}

func TestLongLinesAreCutAroundTheMatch(t *testing.T) {
	shiftJIS, err := codec.Lookup("shift_jis")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ before, after, wantBefore, wantAfter int }{
		{499, 0, 499, 0}, {500, 0, 499, 0}, {0, 500, 0, 499}, {100, 900, 100, 399}, {900, 900, 150, 349}, {900, 10, 489, 10},
	} {
		line := strings.Repeat("\x95\x5c", c.before) + `\` + strings.Repeat("\x95\x5c", c.after)
		want := strings.Repeat("表", c.wantBefore) + `\` + strings.Repeat("表", c.wantAfter)
		if c.wantBefore < c.before {
			want = "…" + want
		}
		if c.wantAfter < c.after {
			want += "…"
		}
		out := Layout{}.print(matcher(t, `\\`), new(search.Buffer).Text([]byte(line), shiftJIS), "", 1, 1)
		if string(out.Lines) != want+"\n" || out.Cut != strings.Contains(want, "…") {
			t.Errorf("%+v: got %q, cut %v", c, out.Lines, out.Cut)
		}
	}
}
