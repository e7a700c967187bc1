package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/suggest"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/media"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/search"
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

// A treeSurvey is the text files of a tree, and an account of all the rest.
type treeSurvey struct {
	hints           *suggest.Hints
	files           []*suggest.File
	binary, ignored int
	projects        []string // directories with rules of their own
	skipped         []string // each a path and the reason
}

func (w *Workspace) surveyTree(ctx context.Context, dir target, progress func(int)) (*treeSurvey, error) {
	found := &treeSurvey{}
	entries, paths := w.listTree(ctx, dir, found)
	found.hints = suggest.ReadHints(paths, func(rel string) ([]byte, error) {
		t, err := w.locate(ctx, filepath.Join(dir.Real, rel), reading)
		if err != nil {
			return nil, err
		}
		const maxSettingsBytes = 16 << 20
		settings, err := disk.Load(t.Real, func([]byte) int64 { return maxSettingsBytes })
		return settings.Bytes, err
	})
	type examined struct {
		file *suggest.File
		err  error
	}
	newWorker := func(context.Context) func(search.Entry) examined {
		loader := search.Loader{Limit: w.textBytes}
		return func(e search.Entry) examined {
			data, err := loader.Load(e, isSurelyBinary)
			if err != nil {
				return examined{err: err}
			}
			return examined{file: found.hints.Examine(e.Rel, data)}
		}
	}
	done := 0
	for result := range search.Each(ctx, slices.Values(entries), newWorker) {
		switch {
		case result.file != nil:
			found.files = append(found.files, result.file)
		case result.err == nil || errors.Is(result.err, search.ErrBinary):
			found.binary++
		default:
			found.skip(w.display(entries[done].Path), result.err)
		}
		if done++; progress != nil {
			progress(done)
		}
	}
	return found, ctx.Err()
}

// listTree returns the files that the new rules will govern, and their relative paths.
func (w *Workspace) listTree(ctx context.Context, dir target, found *treeSurvey) (entries []search.Entry, paths []string) {
	for e := range w.walk(ctx, dir, walkOptions{selects: func(rel string) bool { return rel != rules.FileName }}) {
		switch {
		case e.Real != filepath.Join(dir.Real, e.Rel): // a link, and rules go by real paths
		case e.Scope.Root != dir.Real && disk.Within(dir.Real, e.Scope.Root):
			if project := w.display(e.Scope.Root); !slices.Contains(found.projects, project) {
				found.projects = append(found.projects, project)
			}
		case e.Ignored:
			found.ignored++
		case e.Err != nil:
			found.skip(w.display(e.Path), e.Err)
		default:
			entries, paths = append(entries, e), append(paths, e.Rel)
		}
	}
	return entries, paths
}

// isSurelyBinary saves reading on. One NUL is not enough: the file may be UTF-16 or UTF-32.
func isSurelyBinary(head []byte) bool {
	return media.Detect("", head) != media.None || bytes.Contains(bytes.TrimRight(head, "\x00"), make([]byte, 8))
}

func (s *treeSurvey) skip(name string, reason error) {
	s.skipped = append(s.skipped, fmt.Sprintf("%s (%v)", name, reason))
}

func (s *treeSurvey) notes() (notes []string) {
	if len(s.skipped) > 0 {
		notes = append(notes, "Not surveyed: "+firstFew(s.skipped)+".")
	}
	if len(s.projects) > 0 {
		notes = append(notes, "Left to their own rules files: "+firstFew(s.projects)+".")
	}
	if s.ignored > 0 {
		notes = append(notes, fmt.Sprintf("Left out %s that git ignores.", counted(s.ignored, "path")))
	}
	return notes
}
