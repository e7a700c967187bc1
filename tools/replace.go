package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/op/grep"
	"github.com/codepage-bridge/codepage-bridge/tools/op/replace"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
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

	Command *ReplaceCommand `json:"-"` // nil for the tool
}

// A ReplaceCommand is what the command line adds: a path, a glob and a type can each be given many times, and no plan is needed.
type ReplaceCommand struct {
	Paths, Globs, Types []string
	DryRun              bool
	// OutputMode is as in Grep. Without it, a dry run lists the lines and a real one nothing.
	OutputMode string
	Out        io.Writer // takes that list
}

// Replace shows the lines that a search and replace would change. Given the plan that came with them, or as a
// command, it makes that change in every file or in none. A command that finds nothing has a failed result.
func (w *Workspace) Replace(ctx context.Context, args ReplaceArgs) (report.Result, error) {
	if args.Offset < 0 {
		return report.Result{}, errors.New("offset cannot be negative. It is the number of changed lines to skip.")
	}
	if args.Replacement == nil {
		return report.Result{}, errors.New(`replacement is missing. Give the new text, or "" to delete.`)
	}
	if args.Command != nil {
		return w.replaceAtOnce(ctx, args, *args.Command)
	}
	args.Path, args.Glob = walk.Rebase(w.files.Policy.Start(), args.Path, args.Glob)
	if page, ok := w.previews.Page(w.files, args.identity(), args.Offset); ok {
		return page, nil
	}
	change := w.files.Begin("Replace", args.Plan == "")
	defer change.Close()
	where := ReplaceCommand{Paths: []string{args.Path}, Globs: listIfSet(args.Glob), Types: listIfSet(args.Type)}
	preview := replace.NewPreview(args.identity(), args.Offset, w.resultBytes)
	run, err := w.stageReplacement(ctx, args, where, change, preview.Add)
	if err != nil {
		return report.Result{}, err
	}
	if args.Plan == "" || w.files.Preview != nil {
		return w.previews.Show(run, preview), nil
	}
	if err := run.CheckPlan(args.Plan); err != nil {
		return report.Result{}, err
	}
	if err := change.Commit(ctx); err != nil {
		return report.Result{}, err
	}
	return report.Text(run.Summary("Changed"), report.FitNotes(append(run.Hazards, change.Notes()...), w.resultBytes/2)...), nil
}

// identity is the same for all pages of one preview.
func (a ReplaceArgs) identity() string {
	replacement := *a.Replacement
	a.Replacement, a.Offset = nil, 0
	return fmt.Sprintf("%#v %q", a, replacement)
}

func (w *Workspace) replaceAtOnce(ctx context.Context, args ReplaceArgs, c ReplaceCommand) (report.Result, error) {
	change := w.files.Begin("replace", c.DryRun)
	defer change.Close()
	// A real change is listed once it is made, since a reader that stops early ends this process.
	var held bytes.Buffer
	verb, list := "Changed", io.Writer(&held)
	if c.DryRun {
		verb, list, c.OutputMode = "Dry run, nothing written. Would change", c.Out, cmp.Or(c.OutputMode, grep.ContentMode)
	}
	if len(c.Paths) == 0 {
		c.Paths = []string{"."}
	}
	run, err := w.stageReplacement(ctx, args, c, change, func(file *replace.FileChange) error { return file.Print(list, c.OutputMode) })
	if err == nil {
		err = change.Commit(ctx)
	}
	if err != nil {
		return report.Result{}, err
	}
	result := report.Text(run.Summary(verb), append(run.Notes(), change.Notes()...)...)
	result.Failed = run.Files == 0
	_, err = held.WriteTo(c.Out)
	return result, err
}

// stageReplacement finds the files with Grep's search, and adds each to the change.
func (w *Workspace) stageReplacement(
	ctx context.Context, args ReplaceArgs, where ReplaceCommand, change *project.Change, visit func(*replace.FileChange) error,
) (*replace.Run, error) {
	options := replace.Options{Regex: args.Regex, IgnoreCase: args.IgnoreCase, Multiline: args.Multiline}
	substitution, err := replace.New(args.Pattern, *args.Replacement, options)
	if err != nil {
		return nil, err
	}
	query := grep.Query{Globs: where.Globs, Types: where.Types, NoIgnore: args.NoIgnore, NoWorktrees: true, NoteBytes: w.resultBytes}
	if args.Command != nil {
		query.NoteBytes = math.MaxInt
	}
	query.Pattern, query.Options = substitution.Expression()
	search, err := grep.New(w.files, query)
	if err != nil {
		return nil, err
	}
	tops := make([]project.Target, len(where.Paths))
	for i, given := range where.Paths {
		tops[i], err = w.files.ResolveExisting(ctx, given, "path is one file or directory, without wildcards; patterns go in glob.")
		if err != nil {
			return nil, err
		}
	}
	run := &replace.Run{
		Store: w.files, Change: change, Substitution: substitution, Search: search,
		Revision: project.ReviseOptions{AcceptHazards: args.AcceptHazards}, ResultBytes: w.resultBytes,
		GlobNamesRules: slices.ContainsFunc(where.Globs, func(glob string) bool {
			return strings.HasSuffix(glob, rules.FileName) && !strings.HasPrefix(glob, "!")
		}),
	}
	return run, run.Each(ctx, tops, visit)
}
