package search

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

func compile(t testing.TB, source string, opts Options) *Pattern {
	t.Helper()
	p, err := Compile(source, opts)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestDialect(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`[\w-.]+`, "é-中.x y", "é-中.x y"},
		{`[\s-a]+`, "b\u3000-ab", "\u3000-a"},
		{`[^\W\d]+`, "a٣é_", "a é_"},
		{`[]\w]+`, "a]中 [", "a]中"},
		{`[[:digit:]\s]+`, "٣1\u00a02", "1\u00a02"},
		{`\\w`, `\w w`, `\w`},
		{`\Q\w[\E\w`, `\w[中`, `\w[中`},
		{`[\u4e00-\u9fa5]+\u{1F600}`, "a中文😀", "中文😀"},
		{`(?i)ΣK`, "ς\u212a", "ς\u212a"},
		{`⟦E4⟧`, "⟦E4⟧ \xe4", "⟦E4⟧ ⟦E4⟧"},
	} {
		m := compile(t, c.pattern, Options{}).NewMatcher(t.Context())
		parts := list(m, new(Buffer).Text([]byte(c.text), codec.UTF8()), true)
		if got := strings.NewReplacer("1:", "", "\n", " ").Replace(parts); got != c.want+" " {
			t.Errorf("%s in %q: got %q, want %q", c.pattern, c.text, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for pattern, want := range map[string]string{
		`\w(`:                             "`\\w(`",
		`(a)\1`:                           "no backreferences",
		`(?<=a)b`:                         "no look-ahead or look-behind",
		`(?<!a)b`:                         "unsupported Perl syntax",
		`(?x)a b`:                         "the flags i, m, s and U",
		`\x{110000}`:                      "lacks this escape",
		`C:\Users`:                        `Write \\ for a backslash`,
		`\（`:                              "leave the backslash out",
		`\p{IsHan}`:                       "bare name",
		`*.c`:                             "goes in glob",
		`a\`:                              "in `\\`",
		`a{1001}`:                         "at most 1000",
		"\xd6\xd0":                        "not valid UTF-8",
		strings.Repeat("a", 4097):         "4 KiB",
		strings.Repeat("(ab){1000}", 100): "smaller counts",
	} {
		if _, err := Compile(pattern, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", pattern, err, want)
		}
	}
}

func TestPitfalls(t *testing.T) {
	for pattern, want := range map[string]string{
		`foo\|bar`: "a|b", `\<foo\>`: `only \b`, `a{,2}`: "{0,n}", `[a-z&&[^f]]`: "operations on classes",
		`\xd6\xd0`: "not a byte", `main(void)`: `f\(x\)`, `argv[1]`: `a\[i\]`, `;\r$`: "line ending",
		`foo`: "", `a\\|b`: "", `main\(void\)`: "", `get(Foo|Bar)`: "", `file(s)?`: "", `\w[ab]`: "", `[\x80-\xff]`: "",
	} {
		if got := compile(t, pattern, Options{}).Pitfall(); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

// list gives the matching lines, or their matches, as grep -n does.
func list(m *Matcher, t Text, onlyMatching bool) string {
	var out []byte
	number, counted := 1, 0
	for line := range m.Lines(t, math.MaxInt) {
		number, counted = number+t.CountBreaks(Span{counted, line.Start}), line.Start
		parts := []Span{t.WithoutBreak(line)}
		if onlyMatching {
			parts = slices.DeleteFunc(slices.Collect(m.Spans(line)), Span.Empty)
		}
		if len(parts) == 0 {
			parts = []Span{{}}
		}
		for _, part := range parts {
			out = append(t.AppendDecoded(fmt.Appendf(out, "%d:", number), part), '\n')
		}
	}
	return string(out)
}

func randomText(size int, letters string) []byte {
	random, data := rand.New(rand.NewPCG(1, 2)), make([]byte, size)
	for i := range data {
		data[i] = letters[random.IntN(len(letters))]
	}
	return data
}

// The property test's texts are too short for the prefilter to step aside and come
// back, or for the cache to fill at its real size.
func TestLongTexts(t *testing.T) {
	data := randomText(400_000, strings.Repeat("ab", 40)+"c\n")
	for _, source := range []string{`ab.{3}c$`, `cab`, `a[ab]{20}c`} {
		want, re := 0, regexp.MustCompile("(?m)"+source)
		for line := range bytes.Lines(data) {
			if re.Match(line) {
				want++
			}
		}
		m := compile(t, source, Options{}).NewMatcher(t.Context())
		if got := m.Count(new(Buffer).Text(data, codec.UTF8())); got != want || want == 0 {
			t.Errorf("%s: %d lines, want %d", source, got, want)
		}
		if m.dfa.size > maxCacheBytes+1000 {
			t.Errorf("%s: the cache holds %d bytes", source, m.dfa.size)
		}
	}
}

func TestMatchesAcrossLinesAreNotHoarded(t *testing.T) {
	text := new(Buffer).Text(bytes.Repeat([]byte("a "), 1000), codec.UTF8())
	m := compile(t, `a\s*`, Options{Multiline: true}).NewMatcher(t.Context())
	for line := range m.Lines(text, 2) {
		if got := slices.Collect(m.Spans(line)); !slices.Equal(got, []Span{{0, 2}, {2, 4}, {4, 6}}) {
			t.Errorf("got the spans %v", got)
		}
	}
	if n := m.Count(text); n != 1 || len(m.lineSpans) > 1 {
		t.Errorf("counted %d lines with %d spans", n, len(m.lineSpans))
	}
}

func TestEmptyMatchAfterALineBreakCounts(t *testing.T) {
	m := compile(t, `a\n|^$`, Options{Multiline: true}).NewMatcher(t.Context())
	if got := list(m, new(Buffer).Text([]byte("a\n\nb\n"), codec.UTF8()), false); got != "1:a\n2:\n" {
		t.Errorf("got %q, want ripgrep's lines 1 and 2", got)
	}
}

// Each match has a preferred rival that fails only at the end of the text.
func TestListingMatchesTakesLinearWork(t *testing.T) {
	const repeats = 5000
	for _, c := range []struct {
		pattern, unit string
		multiline     bool
	}{
		{`a.*z|b`, "ab", false}, {`a.*z|b`, "a b  ", false}, {`a.*z|c.*y|b`, "acb", false}, {`a(..)*z|b`, "ab ", false}, {`a.*z|b|`, "ba", false},
		{`a.*z|b`, "ab\n", true}, {`a.*z|b\n`, "x\nab\n", true}, {`a.*z|$`, "a\n", true},
	} {
		data := bytes.Repeat([]byte(c.unit), repeats)
		m := compile(t, c.pattern, Options{Multiline: c.multiline}).NewMatcher(t.Context())
		if got := strings.Count(list(m, new(Buffer).Text(data, codec.UTF8()), true), "\n"); got != repeats {
			t.Errorf("%s in %q: %d matches, want %d", c.pattern, c.unit, got, repeats)
		}
		if steps := int(m.nfa.round) + m.overrun; steps > 2*maxOverrun*len(data) {
			t.Errorf("%s in %q: %d steps for %d bytes", c.pattern, c.unit, steps, len(data))
		}
	}
}

func TestCancellationStopsWithinALine(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	text := new(Buffer).Text(append(randomText(100_000, "ab"), 'c'), codec.UTF8())
	m := compile(t, `[ab]c`, Options{}).NewMatcher(ctx)
	if _, _, found := m.nfa.find(text, atLineStart(0)); found || m.Matches(text) {
		t.Error("the search ran to the end")
	}
}

func TestPrefilterEqualsItsPortableTwin(t *testing.T) {
	data := randomText(3000, "abcABC_0\xd6\xd0\x81")
	for _, source := range []string{`abc`, `(?i)a_0`, `ab|_0|CA`, `[A-C]{3}_\d`, `中`, `aaaaaaab`, `A_0|0_B`, `(?i)_0b_`} {
		s := compile(t, source, Options{}).tablesFor(lookup(t, "gbk")).prefilter
		for pos := range data {
			window := data[:min(pos+pos%200, len(data))]
			if got, want := s.find(window, pos), s.findPortable(window, pos); got != want {
				t.Fatalf("%s from %d to %d: got %d, want %d", source, pos, len(window), got, want)
			}
		}
	}
}

// A prefilter that fires everywhere would pass every other test.
func TestPrefilterSkipsWhatCannotMatch(t *testing.T) {
	const skipped = "static int count = read(buffer, 10);\n"
	for _, c := range []struct{ label, pattern, line string }{
		{"gbk", `\w+_Init\(`, "a_Init("},
		{"gbk", `(?i)timeout|连接`, "\xc1\xac\xbd\xd3"},
		{"gbk", `\p{Han}{2}`, "\xc1\xac\xbd\xd3"},
		{"utf-8", `(?i)session`, "\u017fession"},
		{"windows-1251", `[A-Z]{3,}_\d+`, "ABC_1"},
	} {
		s := compile(t, c.pattern, Options{}).tablesFor(lookup(t, c.label)).prefilter
		if s == nil || s.find([]byte(skipped+c.line), 0) < len(skipped) {
			t.Errorf("%s in %s: the prefilter does not lead to the second line", c.pattern, c.label)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`(?i)\b[^\W\d]+|⟦E4⟧$`, []byte("a\r\n\xe4\n\xd6\xd0"), false)
	f.Add(`\s*\z|^.`, []byte("\r\r"), true)
	f.Fuzz(func(t *testing.T, source string, data []byte, multiline bool) {
		p, err := Compile(source, Options{Multiline: multiline})
		if err != nil {
			return
		}
		// The same text gives the same lines in its own bytes and in the neutral form.
		gbk, m := lookup(t, "gbk"), p.NewMatcher(t.Context())
		raw := new(Buffer).Text(data, gbk)
		neutral := raw
		if raw.codec != nil {
			neutral.codec = nil
			neutral.data, _ = appendNeutral(nil, raw.data, gbk)
		}
		if got, want := list(m, raw, true), list(m, neutral, true); got != want || m.Matches(raw) != (want != "") {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
