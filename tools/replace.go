package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/grep"
	"github.com/codepage-bridge/codepage-bridge/tools/op/replace"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// ReplaceArgs are the arguments of [Workspace.Replace]. A zero value means absent.
type ReplaceArgs struct {
	Pattern       string  `json:"pattern"`
	Replacement   *string `json:"replacement"`
	Regex         bool    `json:"regex"`
	Path          string  `json:"path"`
	Glob          string  `json:"glob"`
	Type          string  `json:"type"`
	IgnoreCase    bool    `json:"-i"`
	Multiline     bool    `json:"multiline"`
	NoIgnore      bool    `json:"no_ignore"`
	Offset        int     `json:"offset"`
	Plan          string  `json:"plan"`
	AcceptHazards bool    `json:"accept_hazards"`
}

// Replace shows the lines that a search and replace would change. Given the plan
// that came with them, it makes that change in every file or in none.
func (w *Workspace) Replace(ctx context.Context, args ReplaceArgs) (Result, error) {
	if args.Offset < 0 {
		return Result{}, errors.New("offset cannot be negative. It is the number of changed lines to skip.")
	}
	args.Path, args.Glob = walk.Rebase(w.files.Policy.Start(), args.Path, args.Glob)
	r, err := w.newReplacement(ctx, "Replace", ReplaceCommand{ReplaceArgs: args, DryRun: args.Plan == ""}, w.resultBytes)
	if err != nil {
		return Result{}, err
	}
	defer r.Change.Close()
	preview := &replace.Preview{Offset: args.Offset, ResultBytes: w.resultBytes}
	if err := r.Each(ctx, r.files, preview.Add); err != nil {
		return Result{}, err
	}
	if args.Plan == "" || w.files.Preview != nil {
		return r.Show(preview, r.nothingFound(), r.notes()), nil
	}
	if err := r.CheckPlan(args.Plan); err != nil {
		return Result{}, err
	}
	if err := r.Change.Commit(ctx); err != nil {
		return Result{}, err
	}
	return report.Text(r.summary("Changed"), report.FitNotes(append(r.Hazards, r.Change.Notes()...), w.resultBytes/2)...), nil
}

// ReplaceCommand is a replacement from the command line, where a path, a glob
// and a type can each be given many times, and no plan is needed.
type ReplaceCommand struct {
	ReplaceArgs
	Paths, Globs, Types []string
	DryRun              bool
	// OutputMode is as in Grep. Without it, a dry run prints the lines and a real one only its summary.
	OutputMode string
}

// ReplaceTo makes the change, unless it is a dry run, and lists it to out. It returns a summary with notes.
func (w *Workspace) ReplaceTo(ctx context.Context, out io.Writer, command ReplaceCommand) (found bool, summary Result, err error) {
	r, err := w.newReplacement(ctx, "replace", command, math.MaxInt)
	if err != nil {
		return false, Result{}, err
	}
	defer r.Change.Close()
	verb := "Changed"
	if command.DryRun {
		verb, command.OutputMode = "Dry run, nothing written. Would change", cmp.Or(command.OutputMode, "content")
	}
	err = r.Each(ctx, r.files, func(c *replace.FileChange) error { return c.Print(out, command.OutputMode) })
	if err == nil {
		err = r.Change.Commit(ctx)
	}
	return r.Files > 0, report.Text(r.summary(verb), append(r.notes(), r.Change.Notes()...)...), err
}

// A replacement is a run, and the search that finds its files.
type replacement struct {
	*replace.Run
	search *grep.Search
	files  iter.Seq[project.Target]
}

func (w *Workspace) newReplacement(ctx context.Context, label string, c ReplaceCommand, noteBytes int) (r replacement, err error) {
	if c.Replacement == nil {
		return r, errors.New(`replacement is missing. Give the new text, or "" to delete.`)
	}
	r.Run = &replace.Run{Store: w.files, Revision: project.Revision{AcceptHazards: c.AcceptHazards}, ResultBytes: w.resultBytes}
	if r.Substitution, err = replace.New(c.Pattern, *c.Replacement, replace.Options{Regex: c.Regex, IgnoreCase: c.IgnoreCase, Multiline: c.Multiline}); err != nil {
		return r, err
	}
	query := grep.Query{
		Globs: append(listIfSet(c.Glob), c.Globs...), Types: append(listIfSet(c.Type), c.Types...),
		NoIgnore: c.NoIgnore, NoWorktrees: true, NoteBytes: noteBytes,
	}
	query.Pattern, query.Options = r.Substitution.Expression()
	if r.search, err = grep.New(w.files, query); err != nil {
		return r, err
	}
	if len(c.Paths) == 0 {
		c.Paths = []string{c.Path}
	}
	tops := make([]project.Target, len(c.Paths))
	for i, given := range c.Paths {
		if tops[i], err = w.files.ResolveExisting(ctx, given, "path is one file or directory, without wildcards; patterns go in glob."); err != nil {
			return r, err
		}
	}
	r.files, r.Change = r.search.Files(ctx, tops), w.files.Begin(label, c.DryRun)
	return r, nil
}

func (r replacement) notes() []string { return append(r.Notes(), r.search.Warnings()...) }

func (r replacement) nothingFound() string {
	return r.search.NothingFound("matches that the replacement would change")
}

func (r replacement) summary(verb string) string {
	if r.Files == 0 {
		return r.nothingFound()
	}
	return fmt.Sprintf("%s %s (%s).", verb, r.Total(), report.Counted(r.Replacements, "replacement"))
}
