package tools

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/suggest"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/disk"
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
	Result
	Rules string
}

// Init surveys a tree and gives it a rules file. It is for the command line
// only, since a rules file decides what is served.
func (w *Workspace) Init(ctx context.Context, args InitArgs) (InitResult, error) {
	dir, file, err := w.initTargets(ctx, args)
	if err != nil {
		return InitResult{}, err
	}
	found, err := w.surveyTree(ctx, dir, args.Progress)
	if err != nil {
		return InitResult{}, err
	}
	proposal, err := suggest.Rules(found.files, found.hints)
	if err != nil {
		return InitResult{}, err
	}
	outcome := fmt.Sprintf("Would write %s to %s.", counted(proposal.Rules, "rule"), file.name)
	if !args.DryRun {
		if err := w.saveNewRules(ctx, file, proposal.Text, args.Force); err != nil {
			return InitResult{}, err
		}
		outcome = fmt.Sprintf("Wrote %s to %s. Read them through, then commit the file.", counted(proposal.Rules, "rule"), file.name)
	}
	notes := append(proposal.Notes, found.notes()...)
	if above, _ := rules.Find(filepath.Dir(dir.Real)); above != "" {
		notes = append(notes, fmt.Sprintf("In %s these rules take the place of %s.", dir.name, w.display(above)))
	}
	return InitResult{textResult(surveyReport(proposal.Findings, found.binary)+"\n"+outcome, notes...), proposal.Text}, nil
}

// initTargets makes the refusals that need no survey.
func (w *Workspace) initTargets(ctx context.Context, args InitArgs) (dir, file target, err error) {
	if dir, err = w.locate(ctx, cmp.Or(args.Dir, "."), reading); err != nil {
		return dir, file, err
	}
	if !dir.isDir {
		return dir, file, fmt.Errorf("%s is not a directory. Give the project's top directory.", dir.name)
	}
	if isHomeOrFilesystemRoot(dir.Real) && !args.Force && !args.DryRun {
		return dir, file, fmt.Errorf("%s is a home directory or a filesystem root, and rules there would open every file below it to the tools. Run init in a project's top directory, or add --force.", dir.Real)
	}
	if file, err = w.locate(ctx, filepath.Join(dir.Absolute, rules.FileName), writing); err != nil {
		return dir, file, err
	}
	if _, err := os.Lstat(file.Absolute); err == nil && !args.Force && !args.DryRun {
		return dir, file, rulesExist(file)
	}
	return dir, file, nil
}

func rulesExist(file target) error {
	return fmt.Errorf("%s already exists. Add --dry-run to see what init would write, or --force to replace it.", file.name)
}

func (w *Workspace) saveNewRules(ctx context.Context, file target, text string, force bool) error {
	unlock, err := disk.Lock(ctx, file.Real)
	if err != nil {
		return err
	}
	defer unlock()
	old, err := w.load(file)
	if err != nil {
		return err
	}
	if old.Exists && !force {
		return rulesExist(file)
	}
	return disk.Replace(ctx, old, []byte(text))
}
