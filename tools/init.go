package tools

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/op/initrules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// InitArgs are the arguments of [Workspace.Init].
type InitArgs struct {
	Dir      string // the start directory if empty
	DryRun   bool
	Force    bool            // replace an existing rules file
	Progress func(files int) // if set, hears how many files have been surveyed
}

// InitResult is a report of the survey, and the rules that came of it.
type InitResult struct {
	report.Result
	Rules string
}

// Init surveys a tree and gives it a rules file. It is for the command line
// only, since a rules file decides what is served.
func (w *Workspace) Init(ctx context.Context, args InitArgs) (InitResult, error) {
	dir, file, err := w.initTargets(ctx, args)
	if err != nil {
		return InitResult{}, err
	}
	found, err := initrules.Tree(ctx, w.files, dir, args.Progress)
	if err != nil {
		return InitResult{}, err
	}
	proposal, err := found.Propose(ctx)
	if err != nil {
		return InitResult{}, err
	}
	change := w.files.Begin("init", args.DryRun)
	defer change.Close()
	outcome := fmt.Sprintf("Would write %s to %s.", report.Counted(proposal.Rules, "rule"), file.Name)
	if !args.DryRun {
		if err := saveNewRules(ctx, change, file, proposal.Text, args.Force); err != nil {
			return InitResult{}, err
		}
		outcome = fmt.Sprintf("Wrote %s to %s. Read them through, then commit the file.", report.Counted(proposal.Rules, "rule"), file.Name)
	}
	notes := slices.Concat(proposal.Notes, found.Notes(), change.Notes())
	if above, _ := rules.Find(filepath.Dir(dir.Real)); above != "" {
		notes = append(notes, fmt.Sprintf("In %s these rules take the place of %s.", dir.Name, w.files.Policy.Display(above)))
	}
	return InitResult{report.Text(found.Report(proposal.Findings)+"\n"+outcome, notes...), proposal.Text}, nil
}

// initTargets makes the refusals that need no survey.
func (w *Workspace) initTargets(ctx context.Context, args InitArgs) (dir access.Path, file project.Target, err error) {
	if dir, err = w.files.Policy.Locate(ctx, cmp.Or(args.Dir, "."), access.Reading); err != nil {
		return dir, file, err
	}
	if !dir.IsDir {
		return dir, file, fmt.Errorf("%s is not a directory. Give the project's top directory.", dir.Name)
	}
	if access.IsHomeOrFilesystemRoot(dir.Real) && !args.Force && !args.DryRun {
		return dir, file, fmt.Errorf("%s is a home directory or a filesystem root, and rules there would open every file below it to the "+
			"tools. Run init in a project's top directory, or add --force.", dir.Real)
	}
	if file, err = w.files.RulesFile(ctx, dir.Absolute); err != nil {
		return dir, file, err
	}
	if _, err := os.Lstat(file.Absolute); err == nil && !args.Force && !args.DryRun {
		return dir, file, rulesExist(file)
	}
	return dir, file, nil
}

func rulesExist(file project.Target) error {
	return fmt.Errorf("%s already exists. Add --dry-run to see what init would write, or --force to replace it.", file.Name)
}

func saveNewRules(ctx context.Context, change *project.Change, t project.Target, text string, force bool) error {
	file, err := change.Load(ctx, t)
	if err != nil {
		return err
	}
	if file.Exists && !force {
		return rulesExist(t)
	}
	return change.Write(ctx, file, []byte(text))
}
