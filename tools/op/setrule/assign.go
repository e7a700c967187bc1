package setrule

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

// A Need is what one file asks of a change of rules.
type Need struct {
	Real string
	Want *rules.Decision // the [Meaning] of its next rule, or nil if it is to be read as it is
	// Within is the directory in which wildcards may be changed and added for its sake. Without one it gets an exact rule,
	// as a wildcard would also speak for files that do not exist yet. Without Want either, it holds its line as it is.
	Within   string
	Kinds    string // the extensions, parted by spaces, of which the next new file will want the same
	Exact    bool   // only an exact rule will do
	Optional bool   // any rule will do, but Want is a reason to change its line
}

// Meaning is what a rule says, whatever the file and the line.
func Meaning(d rules.Decision) rules.Decision {
	m := rules.Decision{Codec: d.Codec, EOL: d.EOL, KeepInvalid: d.KeepInvalid, Escapes: d.Escapes, Accept: d.Accept, Was: d.Was}
	if usual := m.NewFormat().BOM; d.NewFormat().BOM != usual {
		m.BOM = d.BOM
	}
	return m
}

// An Assignment is the rules that give some files what they want, and leave every other file its own.
type Assignment struct {
	Rules   *rules.File
	Changes []Change
	Unmet   *Need // the first that no rule can meet, as for one of two names that differ only in letter case

	old     *rules.File
	files   []needy // by key
	depends func(*Need) bool
}

// A Change is a line as it was, or "" if it is new, and as it is.
type Change struct{ Old, New string }

type needy struct {
	*Need
	key       string // its path below the root in lower case, as rules ignore case
	exception bool   // it wants the rule that its line had
}

// Assign takes the needs of all the files of a project. It tries the change with the fewest lines first: of the line
// that decides a file, then a rule after that for its kind, then an exact rule.
// depends tells whether another rule would matter to a file that wants none.
func Assign(ctx context.Context, old *rules.File, needs []*Need, depends func(*Need) bool) *Assignment {
	a := &Assignment{Rules: old, old: old, depends: depends}
	for _, n := range needs {
		a.files = append(a.files, needy{Need: n, key: strings.ToLower(old.Rel(n.Real))})
	}
	slices.SortStableFunc(a.files, func(x, y needy) int { return strings.Compare(x.key, y.key) })
	a.updateLines()
	a.addKindRules(ctx)
	a.addExactRules(ctx)
	if i := slices.IndexFunc(a.files, func(f needy) bool { return !a.isMet(f, a.Rules) }); i >= 0 {
		a.Unmet = a.files[i].Need
	}
	return a
}

// ruleFor spells a meaning.
func ruleFor(source string, m *rules.Decision) rules.Rule {
	options := project.KeptOptions(*m, m.Codec)
	if m.BOM != rules.BOMUnset {
		options = slices.Insert(options, 0, map[rules.BOMOption]string{rules.BOMYes: "bom=yes", rules.BOMNo: "bom=no"}[m.BOM])
	}
	return rules.Rule{Pattern: source, Encoding: m.Codec.Name(), Options: options}
}

func (a *Assignment) isMet(f needy, under *rules.File) bool {
	if f.Want == nil {
		return !a.old.Affects(under, f.Real) || !a.depends(f.Need)
	}
	d := under.Decide(f.Real)
	return f.Optional || Meaning(d) == *f.Want && (d.Exact || !f.Exact)
}

// updateLines changes each line to what its files want. If only some of them want a BOM, those get rules of their own.
func (a *Assignment) updateLines() {
	wants, others := map[int]*rules.Decision{}, map[int][]*needy{}
	for i, f := range a.files {
		switch d := a.old.Decide(f.Real); {
		case f.Want == nil:
			others[d.Line] = append(others[d.Line], &a.files[i])
		case d.Line == 0 || strings.HasPrefix(d.Rule, "!") || !d.Exact && f.Within == "" || Meaning(d) == *f.Want:
		case wants[d.Line] == nil || wants[d.Line].BOM == rules.BOMYes:
			wants[d.Line] = f.Want
		}
	}
	for _, line := range slices.Sorted(maps.Keys(wants)) {
		update, err := a.Rules.SetLine(line, ruleFor("*", wants[line]))
		holdsIt := func(f *needy) bool { return f.Within == "" && !a.isMet(*f, update.File) }
		if err != nil || slices.ContainsFunc(others[line], holdsIt) {
			continue
		}
		for _, f := range others[line] {
			if !a.isMet(*f, update.File) {
				f.Want, f.Kinds, f.exception = new(Meaning(a.old.Decide(f.Real))), path.Ext(f.key), true
			}
		}
		a.adopt(update)
	}
}

// A candidate is a pattern for the files of some kinds in a directory and below it.
type candidate struct{ dir, source string }

func (a *Assignment) addKindRules(ctx context.Context) {
	type attempt struct {
		candidate
		want rules.Decision
		line string
	}
	tried := map[attempt]bool{}
	for _, f := range a.files {
		if f.Want == nil || f.Exact || ctx.Err() != nil || a.isMet(f, a.Rules) {
			continue
		}
		d := a.Rules.Decide(f.Real)
		for _, c := range candidates(f, d) {
			if tried[attempt{c, *f.Want, d.Rule}] {
				continue
			}
			tried[attempt{c, *f.Want, d.Rule}] = true
			covered := a.covered(c)
			update, err := a.Rules.AddAfter(a.lastLineAgainst(f.Want, covered), ruleFor(c.source, f.Want))
			if err == nil && a.isMet(f, update.File) && a.isWorthALine(f, covered, update.File) {
				a.adopt(update)
				break
			}
		}
	}
}

// isWorthALine reports whether next, which was made for one file, saves exact rules and harms no file that wants nothing.
func (a *Assignment) isWorthALine(one needy, covered []needy, next *rules.File) bool {
	mended, broken := 0, 0
	for _, f := range covered {
		switch before, after := a.isMet(f, a.Rules), a.isMet(f, next); {
		case !after && (f.Want == nil || before && one.exception):
			return false
		case !after && before:
			broken++
		case after && !before:
			mended++
		}
	}
	return mended > 1 && mended > 4*broken || one.Kinds != "" && broken == 0
}

// covered returns the files that a candidate matches.
func (a *Assignment) covered(c candidate) (files []needy) {
	matcher, err := pattern.Compile(c.source)
	dir := strings.ToLower(c.dir)
	for _, f := range a.files[sort.Search(len(a.files), func(i int) bool { return a.files[i].key >= dir }):] {
		if err != nil || !strings.HasPrefix(f.key, dir) {
			break
		}
		if matcher.Match(f.key, false) {
			files = append(files, f)
		}
	}
	return files
}

// lastLineAgainst returns the last line that keeps one of some files from what it wants.
func (a *Assignment) lastLineAgainst(want *rules.Decision, files []needy) (last int) {
	for _, f := range files {
		if f.Want != nil && *f.Want == *want && !a.isMet(f, a.Rules) {
			last = max(last, a.Rules.Decide(f.Real).Line)
		}
	}
	return last
}

// candidates returns the patterns for a file in each directory from the one that it is within down to its own.
func candidates(f needy, d rules.Decision) (found []candidate) {
	extension := path.Ext(f.key)
	if f.Within == "" || extension == "" || pattern.Literal(extension) != "/"+extension {
		return nil
	}
	names := []string{"*" + extension}
	if strings.Contains(f.Kinds, " ") {
		names = append(names, declared.AnyOf(f.Kinds))
	}
	for dir := range declared.Folders(d.Path) {
		isTop := dir == "" || filepath.Join(d.Root, dir) == f.Within
		if isTop && f.exception && found != nil {
			break // or new files all over it would get the old rule
		}
		for _, name := range names {
			if dir != "" {
				name = pattern.Literal(path.Clean(dir)) + "/**/" + name
			}
			found = append(found, candidate{dir, name})
		}
		if isTop {
			break
		}
	}
	slices.Reverse(found)
	return found
}

func (a *Assignment) addExactRules(ctx context.Context) {
	for _, f := range a.files {
		if f.Want == nil || ctx.Err() != nil || a.isMet(f, a.Rules) {
			continue
		}
		rel := a.old.Rel(f.Real)
		if update, err := a.Rules.Set(ruleFor(pattern.Literal(rel), f.Want), []string{rel}); err == nil {
			a.adopt(update)
		}
	}
}

func (a *Assignment) adopt(update rules.Update) {
	a.Rules, a.Changes = update.File, append(a.Changes, Change{update.Old, update.Text})
}
