package setrule

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Plan is a project's rules with the request in them.
type Plan struct {
	project *project.Project
	update  rules.Update
	effect  *effect
}

// NewPlan puts the rule into the project's rules, and tries them on the files that it matches.
func NewPlan(ctx context.Context, project *project.Project, r Request) (p *Plan, err error) {
	r.carryOptions(project.Rules)
	p = &Plan{project: project, effect: listAffected(ctx, project, r)}
	if p.update, err = r.update(project.Rules, p.effect.files); err != nil {
		return nil, fmt.Errorf("%s was not changed: %w", project.File.Name, err)
	}
	if err := project.CheckRules(p.update.File); err != nil && !p.unchanged() {
		return nil, err
	}
	p.effect.measure(ctx, project, p.update)
	return p, ctx.Err()
}

func (r Request) update(current *rules.File, paths []string) (rules.Update, error) {
	if !r.remove {
		return current.Set(r.rule, paths)
	}
	update, err := current.Remove(r.rule.Pattern)
	if err != nil || update.Line > 0 {
		return update, err
	}
	if r.file == nil {
		return update, fmt.Errorf("no line has the pattern %s. Read the file, and give a pattern as it stands there.",
			report.Clip(r.rule.Pattern, 200))
	}
	d := current.Decide(r.file.Real)
	// A bare name is exact too, wherever the file is.
	update, err = current.Remove(filepath.Base(r.file.Real))
	if err != nil || update.Line == 0 || update.Line != d.Line {
		return update, fmt.Errorf("no line names just %s. Decided by: %s. "+
			"To remove a wider line give its pattern, or give this file its own encoding.",
			r.file.Name, d)
	}
	return update, nil
}

// Bytes returns the new rules file.
func (p *Plan) Bytes() []byte { return p.update.File.Bytes() }

func (p *Plan) unchanged() bool { return bytes.Equal(p.Bytes(), p.project.File.Data) }

// Report says what changes, within budget bytes.
func (p *Plan) Report(dryRun bool, more []string, budget int) report.Result {
	return p.effect.report(p.headline(dryRun), more, budget)
}

func (p *Plan) headline(dryRun bool) string {
	name, u := p.project.File.Name, p.update
	done, planned := "Added", "add"
	what := fmt.Sprintf("`%s` to %s as line %d.", u.Text, name, u.Line)
	switch {
	case p.unchanged():
		return fmt.Sprintf("No change: line %d of %s is already `%s`.", u.Line, name, u.Text)
	case !p.project.File.Exists:
		done, planned, what = "Created", "create", fmt.Sprintf("%s with the line `%s`. The project root is %s.",
			name, u.Text, p.project.Root)
	case u.Text == "":
		done, planned, what = "Removed", "remove", fmt.Sprintf("`%s` from %s, line %d.", u.Old, name, u.Line)
	case u.Old != "":
		done, planned, what = "Changed", "change", fmt.Sprintf("`%s` to `%s` in %s, line %d.", u.Old, u.Text, name, u.Line)
	}
	if dryRun {
		return fmt.Sprintf("Dry run, nothing written. Would %s %s", planned, what)
	}
	return done + " " + what
}
