package tools

import (
	"context"
	"errors"

	"github.com/codepage-bridge/codepage-bridge/tools/op/edit"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// EditArgs are the arguments of [Workspace.Edit]: one edit, or a list of them.
type EditArgs struct {
	FilePath string `json:"file_path"`
	edit.Step
	Edits         []edit.Step `json:"edits"`
	DryRun        bool        `json:"dry_run"`
	AcceptHazards bool        `json:"accept_hazards"`
}

// Edit replaces text that has been read, and returns the change as a diff.
func (w *Workspace) Edit(ctx context.Context, args EditArgs) (report.Result, error) {
	steps, err := args.steps()
	if err != nil {
		return report.Result{}, err
	}
	change := w.files.Begin("Edit", args.DryRun)
	defer change.Close()
	file, read, err := change.Open(ctx, args.FilePath)
	if err != nil {
		return report.Result{}, err
	}
	draft := edit.NewDraft(w.files, file, read)
	if err := draft.Apply(ctx, steps); err != nil {
		return report.Result{}, err
	}
	after, err := w.files.Revise(file, draft.Text(), project.ReviseOptions{AcceptHazards: args.AcceptHazards})
	if err == nil {
		err = change.Save(ctx, file, after, draft.Coverage(after))
	}
	if err != nil {
		return report.Result{}, err
	}
	return draft.Report(after, args.DryRun, change.Notes(), w.resultBytes), nil
}

func (a EditArgs) steps() ([]edit.Step, error) {
	switch hasOwn := a.Step != (edit.Step{}); {
	case len(a.Edits) > 0 && hasOwn:
		return nil, errors.New("edits cannot be combined with an edit outside it. " +
			"Move old_string, new_string and their options into the list.")
	case len(a.Edits) > 0:
		return a.Edits, nil
	case a.Edits != nil && !hasOwn:
		return nil, errors.New("edits is empty. Put at least one edit in the list.")
	}
	return []edit.Step{a.Step}, nil
}
