package tools

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/tools/op/setrule"
)

// SetRuleArgs are the arguments of [Workspace.SetRule].
type SetRuleArgs = setrule.Args

// SetRule adds or updates one line of a rules file, and reports what that does
// to the project's files.
func (w *Workspace) SetRule(ctx context.Context, args SetRuleArgs) (Result, error) {
	request, err := setrule.NewRequest(ctx, w.files.Policy, args)
	if err != nil {
		return Result{}, err
	}
	t, err := w.files.RulesFile(ctx, request.Root)
	if err != nil {
		return Result{}, err
	}
	tx := w.files.Begin("SetRule")
	defer tx.Close()
	file, err := tx.Load(ctx, t)
	if err != nil {
		return Result{}, err
	}
	project, err := w.files.OpenProject(request.Root, file)
	if err != nil {
		return Result{}, err
	}
	plan, err := setrule.NewPlan(ctx, w.files, project, request)
	if err == nil && !args.DryRun {
		err = tx.Write(ctx, file, plan.Bytes())
	}
	if err != nil {
		return Result{}, err
	}
	return plan.Report(args.DryRun, tx.Notes(), w.resultBytes), nil
}
