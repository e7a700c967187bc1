package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

// A rulesPlan changes one project's rules so that they give the converted files
// their new encoding, and leave every other file its own. It tries the change
// with the fewest lines first:
//
//  1. update the line that decides the file;
//  2. add a rule after it for the file's kind or extension, in a directory that was asked for;
//  3. add an exact rule.
//
// The first two are kept only if they change how no other file is read. Neither is tried on
// a wildcard for a file that was named on its own, as it would also speak for
// files that do not exist yet.
type rulesPlan struct {
	*project.Project
	*conversion
	files     []ruledFile // by key
	next      *rules.File
	dependent func(*fileRecord) bool
}

// A ruledFile is a file of the project.
type ruledFile struct {
	*fileRecord
	key string // its path below the root in lower case, as rules ignore case
}

func (c *conversion) followRules(ctx context.Context, t *tree) error {
	known := map[*fileRecord]bool{}
	dependent := func(f *fileRecord) bool {
		if _, asked := known[f]; !asked {
			known[f] = c.dependsOnRule(ctx, f)
		}
		return known[f]
	}
	for _, root := range slices.Sorted(maps.Keys(t.projects)) {
		p := &rulesPlan{Project: t.projects[root], conversion: c, next: t.projects[root].Rules, dependent: dependent}
		for i := range t.files {
			if f := &t.files[i]; f.root == root {
				p.files = append(p.files, ruledFile{f, strings.ToLower(relative(root, f.real))})
			}
		}
		slices.SortStableFunc(p.files, func(a, b ruledFile) int { return strings.Compare(a.key, b.key) })
		p.updateLines()
		p.addKindRules(ctx)
		if err := cmp.Or(ctx.Err(), p.addExactRules()); err != nil {
			return err
		}
		if p.next == p.Rules {
			continue
		}
		if err := p.CheckRules(p.next); err != nil {
			return err
		}
		if err := c.change.AddBytes(p.File, p.next.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// dependsOnRule reports whether a file that is not being converted needs the rule that it has.
func (c *conversion) dependsOnRule(ctx context.Context, f *fileRecord) bool {
	file, err := open(ctx, c.store, f.real)
	if err != nil || file.Format.BOM {
		return err != nil && !errors.Is(err, errNotText)
	}
	// An ignored ASCII file may as well follow the directory that it is in.
	mayFollow := c.askedDir(f.real) != "" && (f.fate == ignored || !c.Filtered)
	return !mayFollow || !file.IsASCII() || c.To.UnitSize() > 1 || c.To.EBCDIC()
}

// meaning is what a rule says, whatever the file and the line.
func meaning(d rules.Decision) rules.Decision {
	m := rules.Decision{Codec: d.Codec, EOL: d.EOL, KeepInvalid: d.KeepInvalid, Escapes: d.Escapes, Accept: d.Accept, Was: d.Was}
	if usual := m.NewFormat().BOM; d.NewFormat().BOM != usual {
		m.BOM = d.BOM
	}
	return m
}

// ruleFor spells a meaning.
func ruleFor(source string, m *rules.Decision) rules.Rule {
	options := project.KeptOptions(*m, m.Codec)
	if m.BOM != rules.BOMUnset {
		options = slices.Insert(options, 0, map[rules.BOMOption]string{rules.BOMYes: "bom=yes", rules.BOMNo: "bom=no"}[m.BOM])
	}
	return rules.Rule{Pattern: source, Encoding: m.Codec.Name(), Options: options}
}

// isRight reports whether some rules give a file what it needs.
func (p *rulesPlan) isRight(f ruledFile, under *rules.File) bool {
	if f.want == nil {
		_, _, affected := p.Rules.Affects(under, f.real)
		return !affected || !p.dependent(f.fileRecord)
	}
	d := under.Decide(f.real)
	return f.fate == follows || meaning(d) == *f.want && (d.Exact || !f.needsExact)
}

// updateLines changes each line to what its files want. If only some of them want a BOM, those get rules of their own.
func (p *rulesPlan) updateLines() {
	type line struct {
		rules.Decision
		want    *rules.Decision
		blocked bool
	}
	lines := map[int]*line{}
	for _, f := range p.files {
		if f.fate != converted && f.fate != follows {
			continue
		}
		d := p.Rules.Decide(f.real)
		if d.Line == 0 || strings.HasPrefix(d.Rule, "!") || !d.Exact && p.askedDir(f.real) == "" {
			continue
		}
		if l := lines[d.Line]; l == nil || l.want.BOM == rules.BOMYes {
			lines[d.Line] = &line{Decision: d, want: f.want}
		}
	}
	for _, f := range p.files {
		if l := lines[p.Rules.Decide(f.real).Line]; l != nil && f.want == nil && !l.blocked {
			l.blocked = p.dependent(f.fileRecord)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(lines)) {
		l := lines[number]
		if l.blocked || meaning(l.Decision) == *l.want {
			continue
		}
		rule := ruleFor("", l.want)
		if update, err := p.next.SetEncoding(l.Decision, rule.Encoding, rule.Options); err == nil {
			p.adopt(update)
		}
	}
}

// A candidate is a pattern for the files of some kinds in a directory and below it.
type candidate struct{ dir, source string }

func (p *rulesPlan) addKindRules(ctx context.Context) {
	type attempt struct {
		candidate
		want *rules.Decision
		line string
	}
	tried := map[attempt]bool{}
	for _, f := range p.files {
		if f.want == nil || f.needsExact || ctx.Err() != nil || p.isRight(f, p.next) {
			continue
		}
		d := p.next.Decide(f.real)
		for _, c := range p.candidates(f) {
			if tried[attempt{c, f.want, d.Rule}] {
				continue
			}
			tried[attempt{c, f.want, d.Rule}] = true
			update, err := p.next.AddAfter(d, ruleFor(c.source, f.want))
			// A reader's needs hold for the next file of its kind too, so one file is enough for its rule.
			if err == nil && p.isRight(f, update.File) && p.isWorthALine(c, update.File, f.kinds != "") {
				p.adopt(update)
				break
			}
		}
	}
}

// isWorthALine reports whether next saves exact rules, and harms no file that was not asked for.
func (p *rulesPlan) isWorthALine(c candidate, next *rules.File, oneWillDo bool) bool {
	matcher, _ := pattern.Compile(c.source) // next has it
	mended, broken := 0, 0
	for _, f := range p.below(c.dir) {
		if !matcher.Match(f.key, false) {
			continue
		}
		switch before, after := p.isRight(f, p.next), p.isRight(f, next); {
		case !after && f.want == nil:
			return false
		case !after && before:
			broken++
		case after && !before:
			mended++
		}
	}
	return mended > 1 && mended > 4*broken || oneWillDo && broken == 0
}

// below returns the files in a directory, which is "" or ends in a slash, and in those below it.
func (p *rulesPlan) below(dir string) []ruledFile {
	dir = strings.ToLower(dir)
	rest := p.files[sort.Search(len(p.files), func(i int) bool { return p.files[i].key >= dir }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].key, dir) })]
}

// candidates returns the patterns for a file in each directory from the one that was asked for down to its own.
func (p *rulesPlan) candidates(f ruledFile) (found []candidate) {
	asked, extension := p.askedDir(f.real), path.Ext(f.key)
	if asked == "" || extension == "" || pattern.Literal(extension) != "/"+extension {
		return nil
	}
	names := []string{"*" + extension}
	if strings.Contains(f.kinds, " ") && !p.Filtered {
		names = append(names, "*.{"+strings.ReplaceAll(f.kinds[1:], " .", ",")+"}")
	}
	for dir := filepath.Dir(f.real); len(dir) >= max(len(asked), len(p.Root)); dir = filepath.Dir(dir) {
		rel := relative(p.Root, dir)
		for _, name := range names {
			if rel == "" {
				found = append(found, candidate{"", name})
			} else {
				found = append(found, candidate{rel + "/", pattern.Literal(rel) + "/**/" + name})
			}
		}
		if rel == "" {
			break
		}
	}
	slices.Reverse(found)
	return found
}

func (p *rulesPlan) addExactRules() error {
	for _, f := range p.files {
		if f.want == nil || p.isRight(f, p.next) {
			continue
		}
		rel := relative(p.Root, f.real)
		source, err := project.ExactPattern(p.store.Policy.Display(f.real), rel)
		if err != nil {
			return err
		}
		update, err := p.next.Set(ruleFor(source, f.want), []string{rel})
		if err != nil {
			return err
		}
		p.adopt(update)
	}
	for _, f := range p.files {
		if !p.isRight(f, p.next) {
			name := p.store.Policy.Display(f.real)
			if f.fate == denied {
				name = "A denied file"
			}
			return fmt.Errorf("%s would get another file's new rule, as rules ignore letter case. Convert it too, or rename it.", name)
		}
	}
	return nil
}

func (p *rulesPlan) adopt(update rules.Update) {
	p.next = update.File
	p.report.Rules = append(p.report.Rules, RuleChange{p.File.Name, update.Old, update.Text})
}
