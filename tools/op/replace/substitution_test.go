package replace

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

func substitute(t *testing.T, s *Substitution, encoding, data string) (before, after *codec.Text, changes []codec.Change) {
	t.Helper()
	c, err := codec.Lookup(encoding)
	if err == nil {
		before, err = codec.Open([]byte(data), codec.Format{Codec: c, BOM: true, KeepInvalid: true})
	}
	if err == nil {
		changes, err = s.NewFinder(t.Context()).Changes(before, 1<<20)
	}
	if err == nil {
		after, _, err = before.Apply(changes, codec.LF)
	}
	if err != nil {
		t.Fatal(err)
	}
	return before, after, changes
}

func TestSubstitutions(t *testing.T) {
	plain, regex, multiline := Options{}, Options{Regex: true}, Options{Regex: true, Multiline: true}
	for _, c := range []struct {
		options                                       Options
		pattern, replacement, encoding, before, after string
	}{
		{plain, "f(x).y", `$1\n`, "utf-8", "f(x).y fxay\n", `$1\n fxay` + "\n"},
		{plain, "a\r\nb", "c\nd\n", "utf-8", "a\r\nb\r\n", "c\r\nd\r\n\r\n"},
		{plain, `\`, "/", "big5", "\xa5\x5c\\\r\n", "\xa5\x5c/\r\n"},
		{plain, "E4", "x", "gbk", "\xe4 E4", "\xe4 x"},
		{plain, "⟦E4⟧ ", "", "gbk", "a\xe4 b", "ab"},
		{plain, "a", "中", "utf-16le", "\xff\xfeb\x00\r\x00\n\x00a\x00", "\xff\xfeb\x00\r\x00\n\x00\x2d\x4e"},
		{plain, "b", "x", "utf-8", "a\rb\r", "a\rx\r"},
		{Options{IgnoreCase: true}, "é", "é", "windows-1252", "\xc9\xe9", "\xe9\xe9"},
		{regex, `\bold\b`, "new", "gbk", "old \xd6\xd0old old_\r\n", "new \xd6\xd0old old_\r\n"},
		{regex, `\B(\w)=(?P<v>\d+)$`, "${v}0=$1_$v$$ $this", "gbk", "a\xd6\xd0=12\r\n", "a120=\xd6\xd0_12$ $this\r\n"},
		{regex, `(纊) a`, "$1 b", "shift_jis", "\xed\x40 a", "\xed\x40 b"},
		{regex, `(a)|(b)`, "[$2]", "utf-8", "ab", "[][b]"},
		{regex, `^`, "// ", "utf-8", "a\n\nb\n", "// a\n// \n// b\n"},
		{regex, `\s*$`, "", "utf-8", "a \r\n\r\nb\t", "a\r\n\r\nb"},
		{regex, `x*`, "-", "utf-8", "axb\n", "-a-b-\n"},
		{multiline, `\{\s*(.*?)\s*\}`, "{$1}", "utf-8", "{\r\n a\r\n}\r\n{ b }", "{a}\r\n{b}"},
	} {
		s, err := New(c.pattern, c.replacement, c.options)
		if err != nil {
			t.Fatal(err)
		}
		if _, after, _ := substitute(t, s, c.encoding, c.before); string(after.Bytes()) != c.after {
			t.Errorf("%s to %s in %q gives %q, want %q", c.pattern, c.replacement, c.before, after.Bytes(), c.after)
		}
	}
}

func TestMistakesInAReplacement(t *testing.T) {
	for replacement, want := range map[string]string{"$2": "no such group", "${name}": "no such group", "$10": "${1}0", `\1`: "write $1"} {
		if _, err := New("(a)", replacement, Options{Regex: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", replacement, err)
		}
	}
}

// Go's regexp is the reference. The blocks, which are what the caller is shown, must give the same text.
func TestPropertyEqualsRegexp(t *testing.T) {
	joined := func(most int, pieces ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, most), func(s []string) string { return strings.Join(s, "") })
	}
	patterns := joined(4, "a", "b*", "(a|ab)", "(b|中)+", "(.*?)", "(a*)*", "^", "$", `\n`, `(\n)?`, "(?:(a)|b)+")
	rapid.Check(t, func(r *rapid.T) {
		pattern := "(" + patterns.Draw(r, "pattern") + ")(c?)"
		replacement, text := joined(3, "", "x", "\n", "${1}", "${2}").Draw(r, "replacement"), joined(12, "a", "b", "c", "中", "\n").Draw(r, "text")+"b"
		s, err := New(pattern, replacement, Options{Regex: true, Multiline: true})
		if err != nil {
			r.Fatal(err)
		}
		_, after, changes := substitute(t, s, "utf-8", text)
		if want := regexp.MustCompile("(?ms)"+pattern).ReplaceAllString(text, replacement); after.View() != want {
			r.Fatalf("got %q, want %q", after.View(), want)
		}
		lines := strings.SplitAfter(text, "\n")
		for _, b := range Blocks(text, changes) {
			covered := lines[b.OldLine-1:][:countLines(b.Old)]
			if strings.Join(covered, "") != b.Old || !strings.HasPrefix(strings.Join(strings.SplitAfter(after.View(), "\n")[b.NewLine-1:], ""), b.New) {
				r.Fatalf("%+v is not where it says", b)
			}
			clear(covered)
			covered[0] = b.New
		}
		if shown := strings.Join(lines, ""); shown != after.View() {
			r.Fatalf("the blocks give %q, want %q", shown, after.View())
		}
	})
}
