package tools

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/tools/op/repair"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// RepairArgs are the arguments of [Workspace.Repair]. A zero value means absent.
type RepairArgs struct {
	Paths  []string `json:"paths"`
	From   string   `json:"from"`
	DryRun bool     `json:"dry_run"`
}

// A RepairResult is the outcome of [Workspace.Repair].
type RepairResult struct {
	report.Result
	Complete bool // no damaged line is left
}

// Repair brings damaged files back to their rules' encodings, and keeps the edits made since.
func (w *Workspace) Repair(ctx context.Context, args RepairArgs) (RepairResult, error) {
	paths, err := w.files.ResolveAll(ctx, args.Paths)
	if err != nil {
		return RepairResult{}, err
	}
	change := w.files.Begin("Repair", args.DryRun)
	defer change.Close()
	run := &repair.Run{Store: w.files, Change: change, From: args.From, Report: repair.Report{Bytes: w.resultBytes}}
	if err := run.Each(ctx, paths); err != nil {
		return RepairResult{}, err
	}
	if err := change.Commit(ctx); err != nil {
		return RepairResult{}, err
	}
	return RepairResult{run.Result(args.DryRun, change.Notes()), run.Complete()}, nil
}
