package tools

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/tools/op/setrule"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// SetRule adds or updates one line of a rules file, and reports what that does
// to the project's files.
func (w *Workspace) SetRule(ctx context.Context, args setrule.Args) (report.Result, error) {
	request, err := setrule.NewRequest(ctx, w.files.Policy, args)
	if err != nil {
		return report.Result{}, err
	}
	t, err := w.files.RulesFile(ctx, request.Root)
	if err != nil {
		return report.Result{}, err
	}
	change := w.files.Begin("SetRule", args.DryRun)
	defer change.Close()
	file, err := change.Load(ctx, t)
	if err != nil {
		return report.Result{}, err
	}
	project, err := w.files.OpenProject(request.Root, file)
	if err != nil {
		return report.Result{}, err
	}
	plan, err := setrule.NewPlan(ctx, project, request)
	if err == nil {
		err = change.Write(ctx, file, plan.Bytes())
	}
	if err != nil {
		return report.Result{}, err
	}
	return plan.Report(args.DryRun, change.Notes(), w.resultBytes), nil
}
