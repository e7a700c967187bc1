package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/op/convert"
)

// ConvertArgs are the arguments of [Workspace.Convert].
type ConvertArgs struct {
	To       string
	Paths    []string
	DryRun   bool
	Progress func(verb string, files int) // if set, hears how many files it has "Checked", then "Converted"
}

// Convert re-encodes files and updates their rules to match, all or nothing.
// Line endings stay as they are. It is for the command line.
func (w *Workspace) Convert(ctx context.Context, args ConvertArgs) (Result, error) {
	to, err := codec.Lookup(args.To)
	if err != nil {
		return Result{}, fmt.Errorf("--to: %w.", err)
	}
	if len(args.Paths) == 0 {
		return Result{}, errors.New("No path is given. Name the files or directories to convert; . is everything here.")
	}
	paths, err := w.files.ResolveAll(ctx, args.Paths)
	if err != nil {
		return Result{}, err
	}
	if args.Progress == nil {
		args.Progress = func(string, int) {}
	}
	format := codec.Format{Codec: to, BOM: codec.ImpliesBOM(args.To) || to.UnitSize() > 1}
	change := w.files.Begin("convert", args.DryRun)
	defer change.Close()
	change.Progress = func(files int) { args.Progress("Converted", files) }
	plan, err := convert.NewPlan(ctx, w.files, paths, format, change.AddBytes, func(files int) { args.Progress("Checked", files) })
	if err == nil {
		err = change.Commit(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	return plan.Report(args.DryRun, change.Notes()), nil
}
