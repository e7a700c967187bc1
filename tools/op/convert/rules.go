package convert

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/op/setrule"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

// followRules changes the rules of each project so that they give the converted files their new encoding.
func (c *conversion) followRules(ctx context.Context, t *tree) error {
	known := map[*setrule.Need]bool{}
	depends := func(n *setrule.Need) bool {
		if _, asked := known[n]; !asked {
			known[n] = c.dependsOnRule(ctx, t.record(n.Real))
		}
		return known[n]
	}
	for _, root := range slices.Sorted(maps.Keys(t.projects)) {
		p := t.projects[root]
		next := setrule.Assign(ctx, p.Rules, c.needs(t, root), depends)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case next.Unmet != nil:
			return c.unmet(t.record(next.Unmet.Real))
		}
		c.reviewIdleRules(t, p, next.Rules)
		if next.Changes == nil {
			continue
		}
		if err := p.CheckRules(next.Rules); err != nil {
			return err
		}
		if err := c.change.AddBytes(p.File, next.Rules.Bytes()); err != nil {
			return err
		}
		for _, change := range next.Changes {
			c.report.Rules = append(c.report.Rules, RuleChange{p.File.Name, change.Old, change.New})
		}
	}
	return nil
}

// needs lets a line follow the conversion although a few of its files were left out, so that new files get the new
// encoding. Those few become exceptions, but for a denied one, which no rule may name.
func (c *conversion) needs(t *tree, root string) (needs []*setrule.Need) {
	for i := range t.files {
		f := &t.files[i]
		if f.root != root {
			continue
		}
		if f.Want != nil || f.fate != denied && !c.Picks {
			f.Within = c.askedDir(f.Real)
		}
		if c.Picks && f.Kinds != "" {
			f.Kinds = path.Ext(f.Real) // its reader's other kinds were not picked
		}
		needs = append(needs, &f.Need)
	}
	return needs
}

// dependsOnRule reports whether a file that is not being converted needs the rule that it has.
func (c *conversion) dependsOnRule(ctx context.Context, f *fileRecord) bool {
	file, err := open(ctx, c.store, f.Real)
	if err != nil || file.Format.BOM {
		return err != nil && !errors.Is(err, errNotText)
	}
	// An ignored ASCII file may as well follow the directory that it is in.
	mayFollow := c.askedDir(f.Real) != "" && (f.fate == ignored || !c.Filtered)
	return !mayFollow || !file.IsASCII() || c.To.UnitSize() > 1 || c.To.EBCDIC()
}

// reviewIdleRules finds the lines that no file was there to bring along, in a project that was converted as a whole.
func (c *conversion) reviewIdleRules(t *tree, p *project.Project, next *rules.File) {
	if c.Picks || c.askedDir(p.Root) == "" {
		return
	}
	used := map[int]bool{}
	for _, f := range t.files {
		if f.root == p.Root {
			used[next.Decide(f.Real).Line] = true
		}
	}
	for d := range next.Lines() {
		isForBatch := strings.Contains(d.Rule, "bat") || strings.Contains(d.Rule, "cmd")
		if !used[d.Line] && d.Codec != c.To && c.report.from[d.Codec] > 0 && !isForBatch {
			const advice = "Rules that have no file yet, and would give a new one the old encoding. Change those that are to follow"
			c.report.ask(settingKind, advice, Place{p.File.Name, d.Line})
		}
	}
}

func (c *conversion) unmet(f *fileRecord) error {
	name := c.store.Policy.Display(f.Real)
	if f.fate == denied {
		name = "A denied file"
	} else if _, err := project.ExactPattern(name, relative(f.root, f.Real)); err != nil {
		return err
	}
	return fmt.Errorf("%s would get another file's new rule, as rules ignore letter case. Convert it too, or rename it.", name)
}
