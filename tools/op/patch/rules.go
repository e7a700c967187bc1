package patch

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

// underNewRules returns a file as the rules decide it once the patch has changed them.
func (r *Run) underNewRules(f *project.File) *project.File {
	changed := r.rules[f.Rule.Root]
	if changed == nil || f.IsRulesFile() {
		return f
	}
	return f.At(project.Target{Path: f.Path, Rule: changed.Decide(f.Real)})
}

// keepEncoding returns a file under a new name, with a rule of its own if its text would read differently there.
func (r *Run) keepEncoding(ctx context.Context, s *section, file *project.File, to project.Target) (*project.File, error) {
	moved := file.At(to)
	if file.CheckText() != nil || file.ReadsLike(moved) {
		return moved, nil
	}
	e, err := r.open(ctx, s, filepath.Join(to.Rule.Root, rules.FileName))
	if err != nil {
		return nil, err
	}
	if to.Rule.File == "" {
		return nil, fmt.Errorf("%s is %s, and no %s file stands above %s to say so. Create one with SetRule first.",
			file.Name, file.Format.Codec.Name(), rules.FileName, to.Name)
	}
	current := r.rules[to.Rule.Root]
	if current == nil {
		p, err := r.Store.OpenProject(to.Rule.Root, e.original)
		if err != nil {
			return nil, err
		}
		current = p.Rules
	}
	pattern, err := project.ExactPattern(to.Name, to.Rule.Path)
	if err != nil {
		return nil, err
	}
	rule := rules.Rule{Pattern: pattern, Encoding: file.Format.Codec.Name(), Options: project.KeptOptions(file.Rule, file.Format.Codec)}
	update, err := current.Set(rule, []string{to.Rule.Path})
	if err != nil {
		return nil, err
	}
	r.rules[to.Rule.Root], e.now = update.File, e.now.WithBytes(update.File.Bytes())
	r.notes = append(r.notes, fmt.Sprintf("Added the rule `%s`, so that the file keeps its encoding.", update.Text))
	return r.underNewRules(moved), nil
}
