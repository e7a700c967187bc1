package convert

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// A rulesPlan changes one project's rules so that they give the converted files
// their new encoding, and leave every other file its own. It tries the change
// with the fewest lines first:
//
//  1. update the line that decides the file;
//  2. add a rule for its extension in a directory that was asked for;
//  3. add an exact rule.
//
// The first two are kept only if they change how no other file is read. Neither is tried on
// a wildcard for a file that was named on its own, as it would also speak for
// files that do not exist yet.
type rulesPlan struct {
	*project.Project
	to      codec.Format
	dirs    []string
	files   []*recoding
	others  []*otherFile
	next    *rules.File
	changes []string
}

// An otherFile is a file of the project that is not being converted.
type otherFile struct {
	project.Target
	dependsOnRule func() bool // opens the file, so it is asked last
}

func (c *Plan) planRules(ctx context.Context) error {
	byRoot := map[string]*rulesPlan{}
	for _, file := range c.files {
		plan := byRoot[file.Rule.Root]
		if plan == nil {
			p, err := c.openProject(ctx, file.Rule.Root)
			if err != nil {
				return err
			}
			plan = &rulesPlan{Project: p, to: c.to, dirs: c.dirs, next: p.Rules}
			byRoot[p.Root], c.rules = plan, append(c.rules, plan)
		}
		if d := plan.Rules.Decide(file.Real); d.Line != file.Rule.Line || d.Rule != file.Rule.Rule {
			return fmt.Errorf("%s changed while the files were being checked. Run the command again.", plan.File.Name)
		}
		plan.files = append(plan.files, file)
	}
	for _, plan := range c.rules {
		plan.listOtherFiles(ctx, c.store.Policy, c.store.NewLoader())
		plan.updateLines()
		plan.addExtensionRules()
		if err := cmp.Or(ctx.Err(), plan.addExactRules(), plan.CheckRules(plan.next)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Plan) openProject(ctx context.Context, root string) (*project.Project, error) {
	t, err := c.store.RulesFile(ctx, root)
	if err != nil {
		return nil, err
	}
	file, err := c.store.Load(t)
	if err != nil {
		return nil, err
	}
	return c.store.OpenProject(root, file)
}

func (p *rulesPlan) listOtherFiles(ctx context.Context, policy *access.Policy, loader *project.Loader) {
	converted := map[string]bool{}
	for _, file := range p.files {
		converted[disk.Key(file.Real)] = true
	}
	// Denied files have rules too, so this walk hides none. It follows no link, as a rule goes by the real path.
	everything := walk.Walker{NoIgnore: true, Hides: func(string, bool) bool { return false }, Follow: func(string) (string, access.Scope, error) { return "", access.Scope{}, nil }}
	for e := range everything.Walk(ctx, p.Root, p.Root, policy.Scope(p.Root)) {
		t, err := p.TargetWith(p.Rules, e)
		if err != nil || converted[disk.Key(e.Real)] || e.Scope.Root != p.Root && disk.Within(p.Root, e.Scope.Root) || t.IsRulesFile() {
			continue
		}
		if policy.CheckDenies(t.Path) != nil {
			t.Name = "A denied file"
			p.others = append(p.others, &otherFile{t, func() bool { return true }})
			continue
		}
		p.others = append(p.others, &otherFile{t, sync.OnceValue(func() bool {
			file, err := loader.Load(t, e)
			if err != nil || file.Kind != project.Text || file.Format.BOM {
				return err != nil
			}
			// An ignored ASCII file may as well follow the directory that it is in.
			return p.askedDir(t.Real) == "" || !file.IsASCII() || p.to.Codec.UnitSize() > 1 || p.to.Codec.EBCDIC()
		})})
	}
}

// askedDir returns a directory that was asked for and holds the path, or "".
func (p *rulesPlan) askedDir(real string) string {
	if i := slices.IndexFunc(p.dirs, func(dir string) bool { return disk.Within(dir, real) }); i >= 0 {
		return p.dirs[i]
	}
	return ""
}

// options are those that a file's new rule has. It keeps its line ending.
func (p *rulesPlan) options(file *recoding) []string {
	options := project.CarriedOptions(file.Rule, p.to.Codec)
	if p.to.BOM && p.to.Codec.UnitSize() == 1 {
		options = append(options, "bom=yes")
	}
	return options
}

func (p *rulesPlan) hasNewRule(file *recoding) bool {
	d := p.next.Decide(file.Real)
	return d.Codec == p.to.Codec && d.NewFormat().BOM == p.to.BOM && d.EOL == project.EndingUnder(file.Rule, d.Codec) && (d.Exact || !file.needsExact)
}

// firstMisread returns another file that next would have read differently, or nil.
func (p *rulesPlan) firstMisread(next *rules.File) *otherFile {
	for _, other := range p.others {
		d := next.Decide(other.Real)
		if (d.Codec != other.Rule.Codec || d.KeepInvalid != other.Rule.KeepInvalid || d.Exact != other.Rule.Exact) && other.dependsOnRule() {
			return other
		}
	}
	return nil
}

func (p *rulesPlan) updateLines() {
	tried := map[int]bool{0: true}
	for _, file := range p.files {
		d := file.Rule
		if tried[d.Line] || strings.HasPrefix(d.Rule, "!") || !d.Exact && p.askedDir(file.Real) == "" || p.hasNewRule(file) {
			continue
		}
		tried[d.Line] = true
		next, err := p.next.SetEncoding(d, p.to.Codec.Name(), p.options(file))
		if err == nil && p.firstMisread(next) == nil {
			p.adopt(rules.Update{File: next, Old: d.Rule, Text: next.Decide(file.Real).Rule})
		}
	}
}

func (p *rulesPlan) addExtensionRules() {
	var paths []string
	wanted := map[string]int{}
	for _, file := range p.files {
		if paths = append(paths, file.Rule.Path); !p.hasNewRule(file) {
			for _, source := range p.extensionPatterns(file) {
				wanted[source]++
			}
		}
	}
	for _, file := range p.files {
		for _, source := range p.extensionPatterns(file) {
			if wanted[source] < 2 || p.hasNewRule(file) {
				continue
			}
			delete(wanted, source)
			update, err := p.next.Set(rules.Rule{Pattern: source, Encoding: p.to.Codec.Name(), Options: p.options(file)}, paths)
			if err == nil && update.File.Decide(file.Real).Line == update.Line && p.firstMisread(update.File) == nil {
				p.adopt(update)
			}
		}
	}
}

// extensionPatterns returns a pattern for the file's extension in each
// directory from the one that was asked for down to its own.
func (p *rulesPlan) extensionPatterns(file *recoding) (sources []string) {
	asked, extension := p.askedDir(file.Real), strings.ToLower(path.Ext(file.Rule.Path))
	if asked == "" || extension == "" || pattern.Literal(extension) != "/"+extension {
		return nil
	}
	for dir := path.Dir(file.Rule.Path); disk.Within(asked, filepath.Join(p.Root, dir)); dir = path.Dir(dir) {
		if dir == "." {
			sources = append(sources, "*"+extension)
			break
		}
		sources = append(sources, pattern.Literal(dir)+"/**/*"+extension)
	}
	slices.Reverse(sources)
	return sources
}

func (p *rulesPlan) addExactRules() error {
	for _, file := range p.files {
		if p.hasNewRule(file) {
			continue
		}
		source, err := project.ExactPattern(file.Name, file.Rule.Path)
		if err != nil {
			return err
		}
		update, err := p.next.Set(rules.Rule{Pattern: source, Encoding: p.to.Codec.Name(), Options: p.options(file)}, []string{file.Rule.Path})
		if err != nil {
			return err
		}
		p.adopt(update)
	}
	if other := p.firstMisread(p.next); other != nil {
		return fmt.Errorf("%s would get the new encoding too, since rules ignore letter case. Convert it as well, or rename it.", other.Name)
	}
	return nil
}

func (p *rulesPlan) adopt(update rules.Update) {
	change := fmt.Sprintf("add `%s`", update.Text)
	if update.Old != "" {
		change = fmt.Sprintf("change `%s` to `%s`", update.Old, update.Text)
	}
	p.next, p.changes = update.File, append(p.changes, change)
}
