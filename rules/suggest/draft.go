package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// draft is a rules file in the making.
type draft struct {
	files    []*File
	sections [len(headings)][]rules.Rule
}

const (
	broadSection = iota
	exceptionSection
	damagedSection
)

var headings = [...]string{
	broadSection:     "By kind of file. Files that are plain ASCII today follow their kind.",
	exceptionSection: "Exceptions.",
	damagedSection:   "Damaged files. Their bad bytes show as markers and survive edits.",
}

// setting is the right-hand side of a rule.
type setting struct {
	codec *codec.Codec
	eol   codec.Ending
	bom   rules.BOMOption
	keep  bool
}

func (s setting) rule(source string) rules.Rule {
	r := rules.Rule{Pattern: source, Encoding: s.codec.Name()}
	switch s.bom {
	case rules.BOMYes:
		r.Options = append(r.Options, "bom=yes")
	case rules.BOMNo:
		r.Options = append(r.Options, "bom=no")
	}
	if s.eol != "" {
		r.Options = append(r.Options, "eol="+strings.ToLower(s.eol.Name()))
	}
	if s.keep {
		r.Options = append(r.Options, "invalid=keep")
	}
	return r
}

// settingFor chooses the options that make a new file look like these.
func settingFor(c *codec.Codec, files []*File) setting {
	s := setting{codec: c, eol: usualEnding(files)}
	var marked, unmarked int
	for _, f := range files {
		if f.bom == c || f.evidence == nil && f.hint != nil && f.hint.bom && len(f.wants) > 0 {
			marked++
		} else if f.evidence != nil && slices.Contains(f.wants, c) {
			unmarked++
		}
	}
	if c == codec.UTF8() && marked > 2*unmarked && 4*marked >= len(files) {
		s.bom = rules.BOMYes
	} else if c.UnitSize() > 1 && unmarked > marked {
		s.bom = rules.BOMNo
	}
	return s
}

func usualEnding(files []*File) (usual codec.Ending) {
	counts, most := map[codec.Ending]int{}, 0
	for _, f := range files {
		counts[f.ending]++
	}
	for _, e := range []codec.Ending{codec.CRLF, codec.LF, codec.CR} {
		if counts[e] > most {
			usual, most = e, counts[e]
		}
	}
	return usual
}

// add appends a rule and applies it to those of files that it matches. It leaves out a pattern that
// is over the limits, whose files later get rules of their own.
func (d *draft) add(section int, source string, s setting, files []*File) {
	p, err := pattern.Compile(source)
	if err != nil {
		return
	}
	d.sections[section] = append(d.sections[section], s.rule(source))
	for _, f := range files {
		if p.MatchPath(f.folded, false) {
			f.ruled = s.codec
		}
	}
}

func (d *draft) lines() (n int) {
	for _, section := range d.sections {
		n += len(section)
	}
	return n
}

func (d *draft) String() string {
	var out strings.Builder
	out.WriteString("# Encodings for codepage-bridge. A line is PATTERN ENCODING [OPTION...].\n" +
		"# The last matching line wins, and a BOM wins over it. Other files are UTF-8.\n")
	for i, section := range d.sections {
		if len(section) > 0 {
			fmt.Fprintf(&out, "\n# %s\n", headings[i])
			writeAligned(&out, section)
		}
	}
	return out.String()
}

func writeAligned(out *strings.Builder, section []rules.Rule) {
	const maxColumn = 56
	column := 0
	var patterns, settings []string
	for _, r := range section {
		right := strings.Join(append([]string{r.Encoding}, r.Options...), " ")
		left := strings.TrimRight(strings.TrimSuffix(r.String(), right), " ")
		patterns, settings = append(patterns, left), append(settings, right)
		if width := utf8.RuneCountInString(left); width <= maxColumn {
			column = max(column, width)
		}
	}
	for i := range section {
		fmt.Fprintf(out, "%-*s  %s\n", column, patterns[i], settings[i])
	}
}

// literal spells part of a path so that it can stand inside braces.
func literal(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(pattern.Literal("x/"+text), "x/"), ",", "[,]")
}

// inFolder anchors a pattern to dir, which is "" or ends in a slash.
func inFolder(dir, rest string) string {
	if dir == "" || strings.ContainsAny(dir[:1], "!#'") || strings.HasPrefix(dir, "！") || rest == "" && strings.Count(dir, "/") == 1 {
		return "/" + literal(dir) + rest
	}
	return literal(dir) + rest
}

func anyOf(choices []string) string {
	if len(choices) == 1 {
		return choices[0]
	}
	return "{" + strings.Join(choices, ",") + "}"
}

// kindsPattern matches the names of these kinds. A whole name is spelled as in files.
func kindsPattern(kinds []kind, files []*File) string {
	var extensions, choices []string
	for _, k := range kinds {
		if k.isExtension {
			extensions = append(extensions, literal(k.name[1:]))
		} else {
			example := files[slices.IndexFunc(files, func(f *File) bool { return f.kind == k })]
			choices = append(choices, literal(example.name()))
		}
	}
	if len(extensions) > 0 {
		choices = slices.Insert(choices, 0, "*."+anyOf(extensions))
	}
	return anywhere(anyOf(choices))
}

// anywhere keeps a name that starts with ! from negating its rule.
func anywhere(name string) string {
	if strings.HasPrefix(name, "!") || strings.HasPrefix(name, "！") {
		return "**/" + name
	}
	return name
}
