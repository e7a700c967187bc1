package search

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

var cases = flag.Int("cases", 200, "random cases for each encoding")

// families lists, for each encoding, codes that are apt to mislead a search on
// raw bytes, and bytes that do not decode.
var families = []struct{ label, codes, bad string }{
	// Trail bytes a, \, _ and A; two characters whose halves form a third; a wide digit and space; the euro sign.
	{"gbk", "\x81\x61 \x81\x5c \x81\x5f \x95\x41 \xd6\xd0 \xce\xc4 \xd0\xce \xa3\xb1 \xa1\xa1 \x80 \xa7\xa1 \xa7\xd1", "\xd6 \xff"},
	// Digits as trail bytes, both euro signs, the Kelvin sign, the long s, an emoji.
	{"gb18030", "\x81\x61 \xd6\xd0 \x81\x30\x81\x31 \x80 \xa2\xe3 \x81\x36\xbc\x32 \x81\x30\x95\x36 \x94\x39\xfc\x36", "\x81\x30 \xff"},
	// Duplicate codes, one-byte kana.
	{"shift_jis", "\x95\x5c \x83\x41 \x83\x61 \xed\x40 \xfa\x5c \x81\xe6 \x87\x9a \xfa\x5b \xb1 \x82\xb1 \x82\x60 \x82\x81", "\x95 \x85\xb1 \xfd"},
	{"euc-jp", "\xa4\xa2 \xa2\xa4 \x8e\xb1 \x8f\xb0\xa1 \xb0\xa1 \xa2\xe8 \xad\xfa \x8f\xa2\xb7 \x8f\xab\xb1 \x8f\xaa\xb1", "\xa4 \x8f\xa1 \x80"},
	{"big5", "\xb3\x5c \xa4\x61 \xa2\xcc \xa4\x51 \xa2\xa4 \xf9\xf9 \xa4\xa4", "\xa4 \xa4\x81"},
	// Codes that are two code points.
	{"big5-hkscs", "\x88\x62 \x88\xa3 \x88\x66 \x88\xa7 \xa5\x5d \xfa\xbd \xa4\x61", "\x88 \x81\xa1"},
	{"euc-kr", "\x81\x41 \x81\x61 \xb0\xa1 \xa1\xb0", "\xb0 \xff"},
	{"windows-1251", "\xe0 \xc0 \xff \xdf \xb8 \xa8 \xa0 \xab", ""},
	{"windows-1253", "\xd3 \xf2 \xf3 \xb5 \xec \xcc", "\xaa"},
	// Letters with tone marks, and the same letter as one byte.
	{"windows-1258", "\xe2\xcc \xe2 a\xec \xe1 e\xf2 \xc2\xcc", ""},
	{"cp437", "\x82 \x90 \xdb \xff", ""},
	{"ascii", "\x1a", "\xe4 \x80"},
	{"utf-8", "é É 中 文 \u212a \u017f \u0301 ٣ \u2028 😀 \ufffd", "\xe4\xb8 \xed\xb3\xa4 \x80"},
	// Characters with the byte of LF or CR in them.
	{"utf-16le", "\x0a\x4e \x0d\x4e \x05\x0a \xe9\x00 \xc9\x00 \x3d\xd8\x00\xde", "\x3d\xd8 \x0a\xdc"},
	{"utf-16be", "\x4e\x0a \x61\x00 \x0a\x05", "\xd8\x0a"},
	{"utf-32le", "\x0a\x4e\x00\x00 \x00\xf6\x01\x00", "\x0a\x00\x11\x00"},
	// Both line breaks; the bytes of LF and of "a" in ASCII, which are other characters here.
	{"cp037", "\x15 \x25 \x0a \x61 \x51 \x71 \x5f", ""},
	{"cp1047", "\x15 \x25 \x0a \x61 \x51 \xad", ""},
	// Kanji whose bytes read as ASCII, JIS Roman's yen sign, kana; a shift that is left open.
	{"iso-2022-jp", "\x1b$B\x30\x61\x1b(B \x1b$B\x49\x3d\x24\x5c\x1b(B \x1b$@\x41\x41\x1b(B \x1b(J\x5c\x1b(B \x1b(I\x31\x1b(B \x1b(B", "\xe4 \x1b$B \x1b$B\x30\x1b(B"},
}

// TestEqualsDecodeThenMatch compares the matcher with package regexp, run on
// the decoded text. As regexp has no Unicode \b, each character is replaced by
// an ASCII stand-in of its kind, and each piece of the pattern by the list of
// the stand-ins that it should accept.
func TestEqualsDecodeThenMatch(t *testing.T) {
	for seed, family := range families {
		t.Run(family.label, func(t *testing.T) {
			t.Parallel()
			c := lookup(t, family.label)
			matching := 0
			for i := range *cases {
				g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(i))), codec: c}
				g.opts = Options{IgnoreCase: g.IntN(3) == 0, Multiline: g.IntN(3) == 0}
				data := g.file(strings.Split(family.codes, " "), strings.Split(family.bad, " "))
				if g.decode(t, data) && g.compare(t, data) {
					matching++
				}
			}
			if matching < *cases/4 || matching > *cases*9/10 {
				t.Errorf("%d of %d cases matched, which says little", matching, *cases)
			}
		})
	}
}

type generator struct {
	*rand.Rand
	codec *codec.Codec
	opts  Options
	// The decoded file: each character as it is shown, and its stand-in.
	chars    []string
	standIns []byte
	standIn  map[string]byte
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) file(codes, bad []string) (data []byte) {
	ascii := func(s string) string {
		encoded, _ := g.codec.Encode(s)
		return string(encoded)
	}
	pieces := slices.Clone(codes)
	for _, r := range `aaAbksE4_\~  ` {
		pieces = append(pieces, ascii(string(r)))
	}
	if g.IntN(4) == 0 {
		pieces = append(pieces, bad...)
	}
	endings := pick(g, []string{"\n"}, []string{"\r\n"}, []string{"\r"}, []string{"\n", "\r\n", "\r"})
	for range g.IntN(pick(g, 8, 60, 60, 200, 1500)) {
		if g.IntN(9) == 0 {
			data = append(data, ascii(pick(g, endings...))...)
		} else {
			data = append(data, pick(g, pieces...)...)
		}
	}
	return data
}

var oneChar = regexp.MustCompile(`(?s)⟦..⟧|.`)

func first(char string) rune    { return []rune(char)[0] }
func isMarker(char string) bool { return strings.HasPrefix(char, "⟦") }
func isWord(char string) bool {
	return unicode.In(first(char), unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc)
}

// decode reports whether there are enough stand-ins for the text.
func (g *generator) decode(t *testing.T, data []byte) bool {
	text, err := codec.Open(data, codec.Format{Codec: g.codec, KeepInvalid: true})
	if err != nil {
		t.Fatal(err)
	}
	spare := map[bool]string{
		true:  "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
		false: "!\"#$%&'()*+,-./:;<=>?@[]^`{|}",
	}
	g.standIn = map[string]byte{"\n": '\n'}
	g.chars = oneChar.FindAllString(text.View(), -1)
	for _, char := range g.chars {
		if kind := isWord(char); g.standIn[char] == 0 {
			if spare[kind] == "" {
				return false
			}
			g.standIn[char], spare[kind] = spare[kind][0], spare[kind][1:]
		}
		g.standIns = append(g.standIns, g.standIn[char])
	}
	return true
}

// An expression is a pattern for the matcher, and the same for the stand-ins.
type expression struct{ ours, plain string }

func (e expression) then(f expression) expression {
	return expression{e.ours + f.ours, e.plain + f.plain}
}

func both(s string) expression { return expression{s, s} }

func (g *generator) expression(depth int) (e expression) {
	for range 1 + g.IntN(3) {
		var piece expression
		switch kind := g.IntN(12); {
		case kind < 5:
			piece = g.excerpt()
		case kind < 8:
			piece = g.class()
		case kind < 10 || depth == 0:
			piece = both(pick(g, `^`, `$`, `\b`, `\b`, `\B`, `\A`, `\z`))
		default:
			piece = g.expression(depth - 1)
			for range g.IntN(pick(g, 3, 3, 14)) {
				piece = piece.then(both("|")).then(g.expression(0))
			}
		}
		repeat := pick(g, "", "", "", "", "", "", "*", "+", "?", "+?", "*?", "{2}", "{1,3}")
		e = e.then(both("(")).then(piece).then(both(")" + repeat))
	}
	return e
}

// excerpt is a literal from the text, so that long ones match too.
func (g *generator) excerpt() (e expression) {
	start := g.IntN(len(g.chars) + 1)
	for _, char := range g.chars[start:min(start+1+g.IntN(pick(g, 2, 4, 40)), len(g.chars))] {
		if char == "\n" && !g.opts.Multiline {
			break
		}
		e = e.then(g.accepting(regexp.QuoteMeta(char), func(c string) bool { return g.same(c, char) }))
	}
	return e
}

func (g *generator) same(a, b string) bool {
	return a == b || g.opts.IgnoreCase && strings.EqualFold(a, b)
}

func (g *generator) class() expression {
	type named struct {
		source string
		has    func(char string) bool
	}
	in := func(table *unicode.RangeTable) func(string) bool {
		return func(char string) bool { return unicode.Is(table, first(char)) }
	}
	not := func(has func(string) bool) func(string) bool {
		return func(char string) bool { return !has(char) }
	}
	member := "E"
	if char := pick(g, append(g.chars, "4")...); !isMarker(char) && char != "\n" {
		member = char
	}
	listed := func(char string) bool { return g.same(char, member) || g.same(char, "k") }
	class := pick(g,
		named{`\w`, isWord}, named{`\W`, not(isWord)}, named{`[^\W]`, isWord},
		named{`\d`, in(unicode.Nd)}, named{`[\D]`, not(in(unicode.Nd))},
		named{`\s`, in(unicode.White_Space)}, named{`\S`, not(in(unicode.White_Space))},
		named{`\p{Han}`, in(unicode.Han)}, named{`.`, func(string) bool { return true }},
		named{`[k` + regexp.QuoteMeta(member) + `]`, listed}, named{`[^k` + regexp.QuoteMeta(member) + `]`, not(listed)},
		named{`E4`[g.IntN(2):][:1], nil})
	if class.has == nil { // found in the text of markers
		class.has = func(char string) bool { return g.same(char, class.source) }
	}
	return g.accepting(class.source, class.has)
}

func (g *generator) accepting(source string, has func(char string) bool) expression {
	plain := `\x00` // never in the text; keeps the class from being empty
	for char, standIn := range g.standIn {
		if has(char) {
			plain += fmt.Sprintf(`\x%02X`, standIn)
		}
	}
	return expression{source, "[" + plain + "]"}
}

// expected returns what grep -n and grep -n -o print.
func (g *generator) expected(plain string) (lines, parts string) {
	re := regexp.MustCompile("(?m)" + plain)
	across := re.FindAllIndex(g.standIns, -1)
	// Package regexp drops an empty match that follows another. Ripgrep shows its line.
	afterBreak := regexp.MustCompile(`(?m)\A\n(?:` + plain + `)`)
	for _, m := range across {
		if end := m[1]; g.opts.Multiline && m[0] < end && len(afterBreak.Find(g.standIns[end-1:])) == 1 {
			across = append(across, []int{end, end})
		}
	}
	number, start := 0, 0
	for line := range bytes.Lines(g.standIns) {
		number++
		end := start + len(bytes.TrimSuffix(line, []byte("\n")))
		matches := across
		if !g.opts.Multiline {
			matches = re.FindAllIndex(g.standIns[start:end], -1)
			for _, m := range matches {
				m[0], m[1] = m[0]+start, m[1]+start
			}
		}
		touched, shown := false, ""
		for _, m := range matches {
			if m[0] <= end && (m[1] > start || m[0] == start) {
				touched = true
				if from, to := max(m[0], start), min(m[1], end); from < to {
					shown += fmt.Sprintf("%d:%s\n", number, strings.Join(g.chars[from:to], ""))
				}
			}
		}
		if touched && shown == "" {
			shown = fmt.Sprintf("%d:\n", number)
		}
		if touched {
			lines += fmt.Sprintf("%d:%s\n", number, strings.Join(g.chars[start:end], ""))
		}
		parts, start = parts+shown, start+len(line)
	}
	return lines, parts
}

func (g *generator) compare(t *testing.T, data []byte) (matched bool) {
	e := g.expression(2)
	if len(e.ours) > maxPatternBytes {
		return false
	}
	pattern, err := Compile(e.ours, g.opts)
	if err != nil {
		t.Fatalf("%q: %v", e.ours, err)
	}
	m := pattern.NewMatcher(t.Context())
	if g.IntN(4) == 0 {
		m.dfa.capacity = g.IntN(2000)
	}
	if g.IntN(2) == 0 {
		m.anchored.capacity = g.IntN(1000)
	}
	text := new(Buffer).Text(data, g.codec)
	check := func(what string, got, want any) {
		if got != want {
			t.Fatalf("%s of %q with %+v in %q:\n got %#v\nwant %#v", what, e.ours, g.opts, data, got, want)
		}
	}
	lines, parts := g.expected(e.plain)
	check("Matches", m.Matches(text), lines != "")
	check("Count", m.Count(text), strings.Count(lines, "\n"))
	check("lines", list(m, text, false), lines)
	check("parts", list(m, text, true), parts)
	check("Damaged", text.Damaged(), slices.ContainsFunc(g.chars, isMarker))
	return lines != ""
}

func lookup(t testing.TB, label string) *codec.Codec {
	t.Helper()
	c, err := codec.Lookup(label)
	if err != nil {
		t.Fatal(err)
	}
	return c
}
