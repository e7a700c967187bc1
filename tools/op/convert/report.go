package convert

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Report says what a conversion does. Its lists of files and places are cut short unless the request was for all.
type Report struct {
	To           string          `json:"to"`
	DryRun       bool            `json:"dry_run"`
	Converted    int             `json:"converted"`  // files whose bytes change
	SameBytes    int             `json:"same_bytes"` // files of which only the rule changes
	Already      int             `json:"already"`
	Files        []ConvertedFile `json:"files"`
	Declarations []Label         `json:"declarations"`
	Settings     []Label         `json:"settings"`
	Rules        []RuleChange    `json:"rules"`
	Left         []*Group        `json:"left"`
	Review       []*Group        `json:"review"`
	Notes        []string        `json:"notes"`

	InGit     bool `json:"-"`
	complete  bool
	from      map[*codec.Codec]int
	withBOM   int
	relabeled int // declarations
}

// A ConvertedFile is one whose bytes change.
type ConvertedFile struct {
	Path string `json:"path"`
	From string `json:"from"`
	BOM  bool   `json:"bom"`
}

func (f ConvertedFile) String() string { return f.Path }

// A Place is a line of a file, or all of it.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// A Label is the name of an encoding that was rewritten.
type Label struct {
	Place
	Old string `json:"old"`
	New string `json:"new"`
}

func (l Label) String() string { return fmt.Sprintf("%s (%s to %s)", l.Place, l.Old, l.New) }

// A RuleChange is a line of a rules file that was changed, or added if Old is empty.
type RuleChange struct {
	Path string `json:"path"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new"`
}

// A Group is the places that one message is about.
type Group struct {
	Kind    string  `json:"kind,omitempty"`
	Message string  `json:"message"`
	Count   int     `json:"count"`
	Places  []Place `json:"places"`
}

// few is how many of each thing the summary names.
const few = 4

func newReport(request Request) *Report {
	return &Report{
		To: request.To.Name(), complete: request.Complete, from: map[*codec.Codec]int{},
		Files: []ConvertedFile{}, Declarations: []Label{}, Settings: []Label{}, Rules: []RuleChange{}, Left: []*Group{}, Review: []*Group{},
	}
}

// kept appends to a list as far as the report has use for it.
func kept[T any](r *Report, list []T, more ...T) []T {
	if !r.complete {
		more = more[:min(len(more), few-len(list))]
	}
	return append(list, more...)
}

func (r *Report) addFile(file *project.File, next *recoded) {
	if bytes.Equal(file.Data, next.data) {
		r.SameBytes++
		return
	}
	r.Converted++
	r.from[file.Format.Codec]++
	if next.format.BOM && next.format.Codec == codec.UTF8() {
		r.withBOM++
	}
	r.Files = kept(r, r.Files, ConvertedFile{file.Name, file.Format.Codec.Name(), next.format.BOM})
	r.relabeled += len(next.declarations)
	r.Declarations = kept(r, r.Declarations, next.declarations...)
}

func (r *Report) leave(reason, name string) {
	r.Left = r.grouped(r.Left, "", reason, Place{Path: name})
}

// ask records what needs a person. Only a message about a setting stands without places.
func (r *Report) ask(kind, message string, places ...Place) {
	if len(places) > 0 || kind == settingKind {
		r.Review = r.grouped(r.Review, kind, message, places...)
	}
}

func (r *Report) grouped(groups []*Group, kind, message string, places ...Place) []*Group {
	i := slices.IndexFunc(groups, func(g *Group) bool { return g.Message == message })
	if i < 0 {
		i, groups = len(groups), append(groups, &Group{Kind: kind, Message: message, Places: []Place{}})
	}
	groups[i].Count += len(places)
	groups[i].Places = kept(r, groups[i].Places, places...)
	slices.SortStableFunc(groups, func(a, b *Group) int { return slices.Index(reviewOrder, a.Kind) - slices.Index(reviewOrder, b.Kind) })
	return groups
}

// Summary is the report in at most 40 lines. It ends with what needs a person.
func (r *Report) Summary() string {
	lines := []string{r.headline()}
	if r.SameBytes > 0 {
		lines = append(lines, "Only the rule changes for "+report.Counted(r.SameBytes, "file")+" with the same bytes in both encodings.")
	}
	if r.Already > 0 {
		lines = append(lines, fmt.Sprintf("Already %s: %s.", r.To, report.Counted(r.Already, "file")))
	}
	lines = append(lines, report.AtMost(2, r.Notes, "--json has %d more notes.")...)
	lines = append(lines, labelLine("Declarations", r.Declarations, r.relabeled)...)
	lines = append(lines, labelLine("Settings", r.Settings, len(r.Settings))...)
	lines = append(lines, section("Rules:", few, r.Rules, RuleChange.line)...)
	lines = append(lines, section("Left as they are, under their rules:", 6, r.Left, (*Group).leftLine)...)
	if r.InGit && r.Converted > 0 && r.To == codec.UTF8().Name() {
		lines = append(lines, "To merge branches from before the conversion, run this in each clone, and convert again after each merge:",
			`  git config merge.codepage-bridge.driver "codepage-bridge merge %O %A %B %P"`,
			"  git config merge.default codepage-bridge")
	}
	lines = append(lines, section("Needs a person:", 13, r.Review, (*Group).reviewLine)...)
	return strings.Join(lines, "\n")
}

func (r *Report) headline() string {
	verb := "Converted"
	if r.DryRun {
		verb = "Dry run, nothing written. Would convert"
	}
	line := fmt.Sprintf("%s %s to %s", verb, report.Counted(r.Converted, "file"), r.To)
	if r.Converted == 0 {
		return line + "."
	}
	var sources []string
	mostFirst := func(a, b *codec.Codec) int { return cmp.Or(r.from[b]-r.from[a], cmp.Compare(a.Name(), b.Name())) }
	for _, c := range slices.SortedFunc(maps.Keys(r.from), mostFirst) {
		sources = append(sources, fmt.Sprintf("%d from %s", r.from[c], c.Name()))
	}
	sources = report.AtMost(3, sources, "the rest from %d more")
	if r.withBOM > 0 {
		sources = append(sources, fmt.Sprintf("%d with a BOM", r.withBOM))
	}
	line += " (" + strings.Join(sources, ", ") + ")"
	if r.Converted <= few {
		line += ": " + firstOf(r.Files, r.Converted)
	}
	return line + "."
}

// firstOf names as many of count things as fit on a line.
func firstOf[T fmt.Stringer](items []T, count int) string {
	list := report.List{Room: 90}
	for _, item := range items[:min(few, len(items))] {
		list.Add(item.String())
	}
	return report.AndMore(list.Items(), count)
}

func labelLine(title string, labels []Label, count int) []string {
	if count == 0 {
		return nil
	}
	return []string{title + " rewritten: " + firstOf(labels, count) + "."}
}

func section[T any](title string, most int, items []T, line func(T) string) []string {
	var lines []string
	for _, item := range items {
		lines = append(lines, "  "+line(item))
	}
	if lines == nil {
		return nil
	}
	return append([]string{title}, report.AtMost(most, lines, "  and %d more, which --json lists")...)
}

func (c RuleChange) line() string {
	if c.Old == "" {
		return fmt.Sprintf("%s: add `%s`", c.Path, c.New)
	}
	return fmt.Sprintf("%s: change to `%s`", c.Path, c.New)
}

func (g *Group) leftLine() string { return firstOf(g.Places, g.Count) + ": " + g.Message + "." }

func (g *Group) reviewLine() string {
	if g.Count == 0 {
		return g.Message
	}
	return g.Message + ". See " + firstOf(g.Places, g.Count) + "."
}
