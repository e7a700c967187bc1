package tools

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/grep"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

// GrepArgs are the arguments of [Workspace.Grep]. A zero value means absent.
type GrepArgs struct {
	Pattern      string `json:"pattern"`
	Path         string `json:"path"`
	Glob         string `json:"glob"`
	Type         string `json:"type"`
	OutputMode   string `json:"output_mode"`
	IgnoreCase   bool   `json:"-i"`
	LineNumbers  *bool  `json:"-n"` // true if absent
	OnlyMatching bool   `json:"-o"`
	After        *int   `json:"-A"`
	Before       *int   `json:"-B"`
	Around       *int   `json:"-C"`
	Context      *int   `json:"context"` // another name for -C
	Multiline    bool   `json:"multiline"`
	HeadLimit    *int   `json:"head_limit"`
	Offset       int    `json:"offset"`
	NoIgnore     bool   `json:"no_ignore"`
}

const noWildcards = "path is one file or directory, without wildcards; patterns go in Grep's glob or Glob's pattern."

// Grep searches a file or a tree, each file in its own encoding. What it shows
// does not count as read.
func (w *Workspace) Grep(ctx context.Context, args GrepArgs) (Result, error) {
	if args.Pattern == "" {
		return Result{}, errors.New("pattern is missing. Give a regular expression; to list files, use Glob.")
	}
	page, err := report.NewPage(args.Offset, args.HeadLimit, w.resultBytes)
	if err != nil {
		return Result{}, err
	}
	args.Path, args.Glob = walk.Rebase(w.files.Policy.Start(), args.Path, args.Glob)
	query, err := args.query()
	if err != nil {
		return Result{}, err
	}
	cut := false
	query.MaxLines, query.NoteBytes = page.LinesWanted(), w.resultBytes
	query.Emit = func(lines []byte, hasCut bool) (bool, error) {
		cut = page.Add(lines) && hasCut || cut
		return !page.Full(), nil
	}
	g, err := grep.New(w.files, query)
	if err == nil {
		err = w.searchPath(ctx, g, args.Path)
	}
	if err != nil {
		return Result{}, err
	}
	notes := g.Notes()
	if cut {
		notes = append(notes, "Lines over 500 characters are cut at …; Read shows them whole.")
	}
	return page.Result(g.Total(), g.NothingFound("matches"), notes), nil
}

// GrepCommand is a search from the command line, where a path, a glob and a
// type can each be given many times.
type GrepCommand struct {
	GrepArgs
	Paths, Globs, Types []string
}

// GrepTo writes every result to out, without paging and with long lines whole.
// A path that is refused does not keep the others from being searched.
func (w *Workspace) GrepTo(ctx context.Context, out io.Writer, command GrepCommand) (found bool, notes []string, err error) {
	query, err := command.query()
	if err != nil {
		return false, nil, err
	}
	query.Globs, query.Types = append(query.Globs, command.Globs...), append(query.Types, command.Types...)
	query.Layout.WholeLines, query.AlwaysLabel = true, len(command.Paths) > 1
	query.MaxLines, query.NoteBytes = math.MaxInt, math.MaxInt
	var writeErr error
	query.Emit = func(lines []byte, _ bool) (bool, error) {
		_, writeErr = out.Write(lines)
		return true, writeErr
	}
	g, err := grep.New(w.files, query)
	if err != nil {
		return false, nil, err
	}
	paths := command.Paths
	if len(paths) == 0 {
		paths = []string{command.Path}
	}
	for _, path := range paths {
		if err = errors.Join(err, w.searchPath(ctx, g, path)); writeErr != nil || ctx.Err() != nil {
			break
		}
	}
	return g.Found(), g.Notes(), err
}

func (w *Workspace) searchPath(ctx context.Context, g *grep.Search, given string) error {
	t, err := w.files.ResolveExisting(ctx, given, noWildcards)
	if err != nil {
		return err
	}
	return g.Run(ctx, t)
}

func (a GrepArgs) query() (grep.Query, error) {
	around := cmp.Or(a.Context, a.Around, new(0))
	query := grep.Query{
		Pattern: a.Pattern, Options: search.Options{IgnoreCase: a.IgnoreCase, Multiline: a.Multiline},
		Globs: listIfSet(a.Glob), Types: listIfSet(a.Type), NoIgnore: a.NoIgnore, Mode: a.OutputMode,
		Layout: grep.Layout{
			Numbers: *cmp.Or(a.LineNumbers, new(true)), OnlyMatching: a.OnlyMatching,
			Before: *cmp.Or(a.Before, around), After: *cmp.Or(a.After, around),
		},
	}
	if min(query.Layout.Before, query.Layout.After, *around) < 0 {
		return query, errors.New("-A, -B, -C and context cannot be negative. Give a number of lines, or leave them out.")
	}
	return query, nil
}

func listIfSet(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}
