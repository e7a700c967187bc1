package tools

import (
	"cmp"
	"context"
	"errors"

	"github.com/codepage-bridge/codepage-bridge/tools/op/grep"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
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

// Grep searches a file or a tree, each file in its own encoding. What it shows
// does not count as read.
func (w *Workspace) Grep(ctx context.Context, args GrepArgs) (report.Result, error) {
	if args.Pattern == "" {
		return report.Result{}, errors.New("pattern is missing. Give a regular expression; to list files, use Glob.")
	}
	page, err := report.NewPage(args.Offset, args.HeadLimit, w.resultBytes)
	if err != nil {
		return report.Result{}, err
	}
	args.Path, args.Glob = walk.Rebase(w.files.Policy.Start(), args.Path, args.Glob)
	query := args.query()
	cut := false
	query.MaxLines, query.NoteBytes = page.LinesWanted(), w.resultBytes
	query.Emit = func(lines []byte, hasCut bool) (bool, error) {
		cut = page.Add(lines) && hasCut || cut
		return !page.Full(), nil
	}
	g, err := w.Search(ctx, query, args.Path)
	if err != nil {
		return report.Result{}, err
	}
	notes := g.Notes()
	if cut {
		notes = append(notes, "Lines over 500 characters are cut at …; Read shows them whole.")
	}
	return page.Result(g.Total(), g.NothingFound("matches"), notes), nil
}

// Search runs a query, whose Emit gets the results. It serves the tool and the command.
// The search is nil if the query was refused; a refused path does not end it.
func (w *Workspace) Search(ctx context.Context, query grep.Query, paths ...string) (*grep.Search, error) {
	g, err := grep.New(w.files, query)
	if err != nil {
		return nil, err
	}
	return g, g.Run(ctx, paths...)
}

func (a GrepArgs) query() grep.Query {
	around := cmp.Or(a.Context, a.Around, new(0))
	return grep.Query{
		Pattern: a.Pattern, Options: search.Options{IgnoreCase: a.IgnoreCase, Multiline: a.Multiline},
		Globs: listIfSet(a.Glob), Types: listIfSet(a.Type), NoIgnore: a.NoIgnore, Mode: a.OutputMode,
		Layout: grep.Layout{
			Numbers: *cmp.Or(a.LineNumbers, new(true)), OnlyMatching: a.OnlyMatching,
			Before: *cmp.Or(a.Before, around), After: *cmp.Or(a.After, around),
		},
	}
}

func listIfSet(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}
