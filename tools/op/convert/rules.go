package convert

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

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
		case next.Changes == nil:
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

func (c *conversion) unmet(f *fileRecord) error {
	name := c.store.Policy.Display(f.Real)
	if f.fate == denied {
		name = "A denied file"
	} else if _, err := project.ExactPattern(name, relative(f.root, f.Real)); err != nil {
		return err
	}
	return fmt.Errorf("%s would get another file's new rule, as rules ignore letter case. Convert it too, or rename it.", name)
}
