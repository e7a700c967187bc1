package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// A Rule is a line to be written into a rules file.
type Rule struct {
	Pattern  string // without quotes; a leading ! means strict UTF-8
	Encoding string // empty after a !
	Options  []string
}

// String returns the line, with the pattern in quotes if it needs them.
func (r Rule) String() string {
	source, negated := strings.CutPrefix(r.Pattern, "!")
	_, special := cutAny(source, commentMarks+negations+doubleQuotes+otherQuotes+singleQuotes+";")
	if special || strings.ContainsFunc(source, isBlank) || strings.HasSuffix(source, `\`) || unquotedMistake(source) != nil {
		source = `"` + source + `"`
	}
	if negated {
		source = "!" + source
	}
	return strings.TrimSuffix(strings.Join(append([]string{source, r.Encoding}, r.Options...), " "), " ")
}

// ExactLine returns a rule line for just the file rel. For a name that no
// pattern can spell, see [pattern.Literal].
func ExactLine(rel, encoding string, options ...string) string {
	return Rule{pattern.Literal(rel), encoding, options}.String()
}

// parse checks that the line reads back as this rule and as nothing more.
func (r Rule) parse() (*parsedRule, error) {
	text := r.String()
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(c rune) bool { return c < ' ' }) {
		return nil, fmt.Errorf("The rule %q holds a line break, a control character or invalid UTF-8. Leave it out; "+
			"in a pattern, ? stands for any character.", pattern.Clip(text))
	}
	for _, word := range append([]string{r.Encoding}, r.Options...) {
		if strings.ContainsFunc(word, isBlank) || strings.ContainsAny(word, commentMarks) {
			return nil, fmt.Errorf("%q is not a single word. Give one encoding, and each option on its own.", pattern.Clip(word))
		}
	}
	parsed, err := parseLine(text)
	if err != nil {
		return nil, err
	}
	if parsed == nil || r.Pattern == "" || parsed.source != strings.TrimPrefix(r.Pattern, "!") {
		return nil, fmt.Errorf(`The pattern %q cannot stand in a rule. `+
			`Give a pattern that is not empty, and write ["] for a quote in a name.`, pattern.Clip(r.Pattern))
	}
	return parsed, nil
}

// An Update is the outcome of [File.Set] or [File.Remove].
type Update struct {
	File *File  // the rules afterwards
	Line int    // where the rule stands in them
	Text string // the rule as written, or "" if it was removed
	Old  string // the rule that it replaced, or ""
}

// Set returns the rules with r in them and every other byte kept.
//
// If a line has the same pattern, r takes its place, and its options too if
// r.Options is nil. Otherwise r is added last, or before the exact and ! lines
// that it would override. files are the paths, relative to the root, that are
// known to exist; they show which lines those are.
func (f *File) Set(r Rule, files []string) (Update, error) {
	parsed, err := r.parse()
	if err != nil {
		return Update{}, err
	}
	files = slices.DeleteFunc(slices.Clone(files), func(rel string) bool { return !parsed.pattern.Match(rel, false) })
	namesFiles := parsed.pattern.IsLiteral() && !slices.ContainsFunc(files, func(rel string) bool { return !parsed.pattern.Exact(rel) })
	same := f.lastWithPattern(parsed.pattern)
	switch {
	case same < 0 && namesFiles:
		return f.added(len(f.lines), parsed), nil
	case same < 0:
		return f.added(f.beforeExceptions(parsed.pattern, files), parsed), nil
	}
	g, err := f.rewrite(same, parsed, r.Options == nil)
	if err != nil {
		return Update{}, err
	}
	updated, at := g.lines[same], same
	if namesFiles && len(files) > 0 && !g.decidesAny(same, files) {
		// Where it stands, a later line overrides it.
		g.lines = slices.Delete(g.lines, same, same+1)
		at = len(g.lines)
		g.insert(at, updated)
	}
	return Update{File: g, Line: at + 1, Text: updated.rule.display, Old: f.lines[same].rule.display}, nil
}

// Remove returns the rules without the lines that have the pattern source, with or
// without a !. Every other byte is kept. The update's Line is 0 if there is none.
func (f *File) Remove(source string) (Update, error) {
	p, err := pattern.Compile(strings.TrimPrefix(source, "!"))
	if err != nil {
		return Update{}, err
	}
	update := Update{File: f.clone()}
	if last := f.lastWithPattern(p); last >= 0 {
		update.Line, update.Old = last+1, f.lines[last].rule.display
	}
	update.File.lines = slices.DeleteFunc(update.File.lines, func(l line) bool { return l.rule != nil && l.rule.pattern.Equal(p) })
	return update, nil
}

// SetLine returns the rules with the encoding and options of r on a line. Its pattern, padding and comment stay.
func (f *File) SetLine(number int, r Rule) (Update, error) {
	parsed, err := r.parse()
	if err != nil {
		return Update{}, err
	}
	g, err := f.rewrite(number-1, parsed, false)
	if err != nil {
		return Update{}, err
	}
	return Update{File: g, Line: number, Text: g.lines[number-1].rule.display, Old: f.lines[number-1].rule.display}, nil
}

// AddAfter returns the rules with r right after a line, or for line 0 before all rules, so that later lines keep their say.
func (f *File) AddAfter(number int, r Rule) (Update, error) {
	parsed, err := r.parse()
	if err != nil {
		return Update{}, err
	}
	if number == 0 {
		number = len(f.lines)
		for d := range f.Lines() {
			number = min(number, d.Line-1)
		}
	}
	return f.added(number, parsed), nil
}

func (f *File) added(at int, r *parsedRule) Update {
	g := f.clone()
	g.insert(at, line{raw: f.encode(r.text), rule: r})
	return Update{File: g, Line: at + 1, Text: r.display}
}

func (f *File) clone() *File {
	g := *f
	g.lines = slices.Clone(f.lines)
	return &g
}

func (f *File) lastWithPattern(p *pattern.Pattern) int {
	for i, l := range slices.Backward(f.lines) {
		if l.rule != nil && l.rule.pattern.Equal(p) {
			return i
		}
	}
	return -1
}

func (f *File) decidesAny(index int, files []string) bool {
	return slices.ContainsFunc(files, func(rel string) bool { return f.lastMatch(pattern.NewPath(rel)) == index })
}

// rewrite gives the rule on line i the meaning of next, around its own
// spelling of the pattern.
func (f *File) rewrite(i int, next *parsedRule, keepOptions bool) (*File, error) {
	old := f.lines[i].rule
	words := next.words
	if keepOptions && !old.negated && !next.negated {
		words = append(words[:1:1], old.optionsFor(next)...)
	}
	text := old.spelling
	switch {
	case next.negated:
		text = "!" + text
	case old.negated:
		text += " " + strings.Join(words, " ")
	default:
		text += old.gap + strings.Join(words, " ")
	}
	rule, err := parseLine(old.indent + text)
	if err != nil {
		return nil, err
	}
	if rule == nil || rule.source != old.source { // !#a without its ! is a comment
		return nil, fmt.Errorf("%s line %d cannot be updated as it is spelled. Put its pattern in quotes first.", f.path, i+1)
	}
	length := len(old.indent + old.text)
	if _, touches := cutAny(f.text(i)[length:], commentMarks); touches && next.negated {
		text += " " // or the comment would join the pattern
	}
	g := f.clone()
	comment := f.lines[i].raw[len(f.encode(old.indent+old.text)):]
	g.lines[i].raw, g.lines[i].rule = append(f.encode(old.indent+text), comment...), rule
	return g, nil
}

// optionsFor returns those of r's options that make sense beside the encoding
// of next. A bom= is about one encoding.
func (r *parsedRule) optionsFor(next *parsedRule) []string {
	return slices.DeleteFunc(slices.Clone(r.words[1:]), func(option string) bool {
		isBOM := strings.HasPrefix(strings.ToLower(option), "bom=")
		return isBOM && (next.says.BOM == BOMYes || r.says.BOM == BOMYes && next.says.Codec.Legacy())
	})
}

// beforeExceptions returns the index at which a rule for p, which matches
// files, leaves the exact and ! lines their say.
func (f *File) beforeExceptions(p *pattern.Pattern, files []string) int {
	at, broad := len(f.lines), map[int]bool{}
	for _, rel := range files {
		switch i := f.lastMatch(pattern.NewPath(rel)); {
		case i < 0:
		case f.lines[i].rule.negated || f.lines[i].rule.pattern.Exact(rel):
			at = min(at, i)
		default:
			broad[i] = true
		}
	}
	// Lines for files that do not exist yet count too, unless that would put
	// the rule before a wildcard line that it is meant to override.
	for i, l := range slices.Backward(f.lines) {
		if l.rule == nil || !l.rule.pattern.Overlaps(p) {
			continue
		}
		if broad[i] || !l.rule.negated && !l.rule.pattern.IsLiteral() {
			break
		}
		at = min(at, i)
	}
	return f.aboveComments(at)
}

// aboveComments steps over the comments that introduce line i. Those at the
// very top introduce the file.
func (f *File) aboveComments(i int) int {
	if i == len(f.lines) {
		return i
	}
	for above := i; above > 0; above-- {
		if f.lines[above-1].rule != nil || strings.TrimFunc(f.text(above-1), isBlank) == "" {
			return above
		}
	}
	return i
}

// insert puts l at index i, with the line ending of its neighbour.
func (f *File) insert(i int, l line) {
	l.ending = f.encode(string(codec.LF))
	for _, neighbour := range slices.Backward(f.lines[:min(i+1, len(f.lines))]) {
		if len(neighbour.ending) > 0 {
			l.ending = neighbour.ending
			break
		}
	}
	if i > 0 && len(f.lines[i-1].ending) == 0 {
		f.lines[i-1].ending = l.ending
	}
	f.lines = slices.Insert(f.lines, i, l)
}
