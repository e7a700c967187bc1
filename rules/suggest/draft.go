package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// A draft is a rules file in the making.
type draft struct {
	rules []*rule
	files tree
}

type rule struct {
	heading, pattern string
	setting
}

// noRule is what a file has that no rule matches.
var noRule = &rule{setting: setting{format: format{codec: codec.UTF8()}}}

const (
	kindHeading    = "By kind of file. Files that are plain ASCII today follow their kind."
	folderHeading  = "Folders that differ."
	scriptHeading  = "Scripts, as their interpreters need them."
	nameHeading    = "Names that differ, wherever they are."
	fileHeading    = "Files that differ."
	damagedHeading = "Damaged files. Their bad bytes show as markers and survive edits."
	garbledHeading = "Files whose text was lost when they were saved as UTF-8. Take one out here to let repair restore it."
)

// A format is how a rule saves a new file.
type format struct {
	codec *codec.Codec
	bom   bool // for UTF-8
}

// formatIn adds a BOM to UTF-8 if that is usual among files, or their compiler needs it.
func formatIn(c *codec.Codec, files tree) format {
	if c != codec.UTF8() || len(files) == 0 {
		return format{codec: c}
	}
	marked := files.count(func(f *verdict) bool {
		return f.bom == c && !f.stray || f.isASCII() && f.followsHint && f.hint.BOM || f.undecided() && f.compiler&declared.NeedBOM != 0
	})
	unmarked := files.count(func(f *verdict) bool { return f.hasText() && slices.Contains(f.wants, c) })
	// Where a BOM is not needed it is often an accident, which a few files do not make a habit.
	return format{c, marked > unmarked && (4*marked >= len(files) || files[0].kind.family().needsBOM())}
}

// setting is the right-hand side of a rule.
type setting struct {
	format
	eol   codec.Ending
	noBOM bool // for UTF-16 and UTF-32
	keep  bool
}

func (s setting) String() string {
	text := s.codec.Name()
	if s.bom {
		text += " bom=yes"
	} else if s.noBOM {
		text += " bom=no"
	}
	if s.eol != "" && (s.eol != codec.NL || s.codec.EBCDIC()) {
		text += " eol=" + strings.ToLower(s.eol.Name())
	}
	if s.keep {
		text += " invalid=keep"
	}
	return text
}

// settingFor chooses the options that make a new file look like these.
func settingFor(as format, files tree) setting {
	s := setting{format: as, eol: usualEnding(files)}
	if as.codec.UnitSize() > 1 {
		bare := files.count(func(f *verdict) bool { return slices.Contains(f.wants, as.codec) })
		s.noBOM = bare > files.count(func(f *verdict) bool { return f.bom == as.codec })
	}
	if len(files) > 0 && files.all(func(f *verdict) bool { return f.kind.family() == batch }) {
		s.bom, s.eol = false, codec.CRLF // whatever the files have, cmd.exe needs this
	}
	return s
}

func usualEnding(files tree) (usual codec.Ending) {
	most := 0
	for _, e := range []codec.Ending{codec.CRLF, codec.LF, codec.CR, codec.NL} {
		if n := files.count(func(f *verdict) bool { return f.Ending == e }); n > most {
			usual, most = e, n
		}
	}
	return usual
}

// with returns the draft with more rules at its end. It leaves out a pattern that is over the limits, whose files later get
// rules of their own. A pattern can match more than it was made for, as it ignores letter case and covers folders too.
func (d draft) with(added []*rule) draft {
	if len(added) == 0 {
		return d
	}
	next := draft{slices.Clip(d.rules), slices.Clone(d.files)}
	var patterns []*pattern.Pattern
	for _, r := range added {
		if p, err := pattern.Compile(r.pattern); err == nil {
			next.rules, patterns = append(next.rules, r), append(patterns, p)
		}
	}
	for i, f := range d.files {
		path := pattern.NewPath(f.Path)
		for at, p := range slices.Backward(patterns) {
			if p.MatchPath(path, false) {
				ruled := *f
				ruled.rule, next.files[i] = next.rules[len(d.rules)+at], &ruled
				break
			}
		}
	}
	return next
}

// text writes the rules out. It marks those that rest on unsure files alone, and lists the unsure files under the others.
func (d draft) text(findings []Finding) string {
	proven, guessed := map[*rule]bool{noRule: true}, map[*rule]bool{}
	for i, f := range d.files {
		if findings[i].Doubt == "" && f.bom == nil && len(f.wants) > 0 {
			proven[f.rule] = true
		}
	}
	var unsure []string
	for i, f := range d.files {
		if findings[i].Doubt != "" && proven[f.rule] {
			unsure = append(unsure, strings.TrimPrefix(pattern.Literal(f.Path), "/")) // which holds no line break
		} else if findings[i].Doubt != "" {
			guessed[f.rule] = true
		}
	}
	const widestAligned = 56
	columns := map[string]int{}
	for _, r := range d.rules {
		if width := utf8.RuneCountInString(r.quoted()); width <= widestAligned {
			columns[r.heading] = max(columns[r.heading], width)
		}
	}
	lines := []string{
		"# Encodings for codepage-bridge. A line is PATTERN ENCODING [OPTION...].",
		"# The last matching line wins, and a BOM wins over it. Other files are UTF-8.",
	}
	for i, r := range d.rules {
		if i == 0 || r.heading != d.rules[i-1].heading {
			lines = append(lines, "", "# "+r.heading)
		}
		line := fmt.Sprintf("%-*s  %s", columns[r.heading], r.quoted(), r.setting)
		if guessed[r] {
			line += "  # " + rules.UnsureMark
		}
		lines = append(lines, line)
	}
	if unsure != nil {
		listed := strings.Join(atMost(10, unsure, "and %d more"), "\n#   ")
		lines = append(lines, "", "# Unsure, and left to the rules above:", "#   "+listed)
	}
	return strings.Join(lines, "\n") + "\n"
}

// quoted is the pattern as a rules file spells it.
func (r *rule) quoted() string { return rules.Rule{Pattern: r.pattern}.String() }
