package tools

import (
	"context"
	"math"

	"github.com/codepage-bridge/codepage-bridge/tools/op/repair"
)

// RepairArgs are the arguments of [Workspace.Repair]. A zero value means absent.
type RepairArgs struct {
	Paths  []string `json:"paths"`
	From   string   `json:"from"`
	DryRun bool     `json:"dry_run"`
}

// Repair brings damaged files back to their rules' encodings, and keeps the edits made since.
func (w *Workspace) Repair(ctx context.Context, args RepairArgs) (Result, error) {
	result, _, err := w.repair(ctx, "Repair", args, w.resultBytes)
	return result, err
}

// RepairCommand is Repair for the command line: its result has no size limit, and it tells whether any damage remains.
func (w *Workspace) RepairCommand(ctx context.Context, args RepairArgs) (result Result, complete bool, err error) {
	return w.repair(ctx, "repair", args, math.MaxInt32)
}

func (w *Workspace) repair(ctx context.Context, label string, args RepairArgs, resultBytes int) (_ Result, complete bool, err error) {
	paths, err := w.files.ResolveAll(ctx, args.Paths)
	if err != nil {
		return Result{}, false, err
	}
	change := w.files.Begin(label, args.DryRun)
	defer change.Close()
	run := &repair.Run{Store: w.files, From: args.From, Stage: change.AddBytes, Report: repair.Report{Bytes: resultBytes}}
	if err = run.Each(ctx, paths); err == nil {
		err = change.Commit(ctx)
	}
	if err != nil {
		return Result{}, false, err
	}
	return run.Result(args.DryRun, change.Notes()), run.Complete(), nil
}
