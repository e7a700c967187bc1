package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/op/convert"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// ConvertArgs are the arguments of [Workspace.Convert].
type ConvertArgs struct {
	To            string
	BOM           string // yes, no, or auto if empty
	Paths         []string
	Globs, Types  []string
	DryRun        bool
	AcceptHazards bool
	Complete      bool                         // the report is to hold every file and place
	Progress      func(verb string, files int) // if set, hears how many files it has "Checked", then "Converted"
}

// Convert re-encodes files with their declarations, and updates the settings and rules that speak of them,
// all or nothing. Line endings stay as they are. It is for the command line.
func (w *Workspace) Convert(ctx context.Context, args ConvertArgs) (*convert.Report, error) {
	request, err := args.request()
	if err != nil {
		return nil, err
	}
	if request.Paths, err = w.files.ResolveAll(ctx, args.Paths); err != nil {
		return nil, err
	}
	change := w.files.Begin("convert", args.DryRun)
	defer change.Close()
	if args.Progress != nil {
		request.Progress = func(files int) { args.Progress("Checked", files) }
		change.Progress = func(files int) { args.Progress("Converted", files) }
	}
	done, err := convert.Run(ctx, w.files, change, request)
	if err == nil {
		err = change.Commit(ctx)
	}
	if err != nil {
		return nil, err
	}
	done.DryRun = args.DryRun
	_, done.InGit = checkout.Find(request.Paths[0].Real, git.System)
	done.Notes = append(append([]string{}, change.Notes()...), done.Notes...)
	return done, nil
}

func (args ConvertArgs) request() (request convert.Request, err error) {
	request = convert.Request{AcceptHazards: args.AcceptHazards, Complete: args.Complete, Filtered: len(args.Globs)+len(args.Types) > 0}
	request.Picks = len(args.Types) > 0 || slices.ContainsFunc(args.Globs, func(glob string) bool { return !strings.HasPrefix(glob, "!") })
	if request.To, err = codec.Lookup(args.To); err != nil {
		return request, fmt.Errorf("--to: %w.", err)
	}
	bom, known := map[string]rules.BOMOption{"": rules.BOMUnset, "auto": rules.BOMUnset, "yes": rules.BOMYes, "no": rules.BOMNo}[args.BOM]
	switch {
	case !known:
		return request, fmt.Errorf("--bom is %q. Give auto, yes or no.", args.BOM)
	case bom != rules.BOMUnset && request.To != codec.UTF8():
		return request, fmt.Errorf("--bom is only for utf-8. Leave it out for %s.", request.To.Name())
	case bom == rules.BOMNo && codec.ImpliesBOM(args.To):
		return request, fmt.Errorf("%s has a BOM, which --bom no contradicts. Give --to utf-8.", args.To)
	case len(args.Paths) == 0:
		return request, errors.New("No path is given. Name the files or directories to convert; . is everything here.")
	case codec.ImpliesBOM(args.To):
		bom = rules.BOMYes
	}
	request.BOM = bom
	request.Filter, err = walk.NewFilter(args.Globs, args.Types)
	return request, err
}
