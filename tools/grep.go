package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/internal/search"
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

const (
	filesMode   = "files_with_matches"
	countMode   = "count"
	contentMode = "content"
)

// Grep searches a file or a tree, each file in its own encoding. What it shows
// does not count as read.
func (w *Workspace) Grep(ctx context.Context, args GrepArgs) (Result, error) {
	if args.Pattern == "" {
		return Result{}, errors.New("pattern is missing. Give a regular expression; to list files, use Glob.")
	}
	page, err := w.newPage(args.Offset, args.HeadLimit)
	if err != nil {
		return Result{}, err
	}
	args.Path, args.Glob = w.rebase(args.Path, args.Glob)
	g, err := w.newGrep(args, nil, nil)
	if err != nil {
		return Result{}, err
	}
	cut := false
	g.maxLines = page.linesWanted()
	g.emit = func(lines []byte, hasCut bool) error {
		cut = page.add(lines) && hasCut || cut
		g.countOnly.Store(page.full)
		return nil
	}
	if err := g.searchPath(ctx, args.Path); err != nil {
		return Result{}, err
	}
	notes := g.notes()
	if cut {
		notes = append(notes, "Lines over 500 characters are cut at …; Read shows them whole.")
	}
	return page.result(g.total(), g.nothingFound(), notes), nil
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
	g, err := w.newGrep(command.GrepArgs, command.Globs, command.Types)
	if err != nil {
		return false, nil, err
	}
	g.layout.WholeLines, g.maxLines, g.caveats = true, math.MaxInt, w.newCaveats(math.MaxInt)
	g.alwaysLabel = len(command.Paths) > 1
	var writeErr error
	g.emit = func(lines []byte, _ bool) error {
		_, writeErr = out.Write(lines)
		return writeErr
	}
	paths := command.Paths
	if len(paths) == 0 {
		paths = []string{command.Path}
	}
	for _, path := range paths {
		if err = errors.Join(err, g.searchPath(ctx, path)); writeErr != nil || ctx.Err() != nil {
			break
		}
	}
	return g.matchingFiles > 0, g.notes(), err
}

func (w *Workspace) newGrep(args GrepArgs, globs, types []string) (g *grep, err error) {
	g = &grep{w: w, mode: cmp.Or(args.OutputMode, filesMode), noIgnore: args.NoIgnore, caveats: w.newCaveats(w.resultBytes)}
	if g.mode != filesMode && g.mode != countMode && g.mode != contentMode {
		return nil, fmt.Errorf("output_mode %q is not known. Give %s, %s or %s.", clip(g.mode, 100), filesMode, contentMode, countMode)
	}
	if g.layout, err = args.layout(); err != nil {
		return nil, err
	}
	if args.Glob != "" {
		globs = append([]string{args.Glob}, globs...)
	}
	if args.Type != "" {
		types = append([]string{args.Type}, types...)
	}
	if g.filter, err = newFileFilter(globs, types); err != nil {
		return nil, fmt.Errorf("The files to search cannot be chosen by this glob or type. %w", err)
	}
	g.pattern, err = search.Compile(args.Pattern, search.Options{IgnoreCase: args.IgnoreCase, Multiline: args.Multiline})
	return g, err
}

func (a GrepArgs) layout() (search.Layout, error) {
	around := cmp.Or(a.Context, a.Around, new(0))
	layout := search.Layout{
		Numbers:      *cmp.Or(a.LineNumbers, new(true)),
		OnlyMatching: a.OnlyMatching,
		Before:       *cmp.Or(a.Before, around),
		After:        *cmp.Or(a.After, around),
	}
	if min(layout.Before, layout.After, *around) < 0 {
		return layout, errors.New("-A, -B, -C and context cannot be negative. Give a number of lines, or leave them out.")
	}
	return layout, nil
}

// resolveExisting is resolve for the path of a search, which may be absent.
func (w *Workspace) resolveExisting(ctx context.Context, given string) (target, error) {
	const noWildcards = "path is one file or directory, without wildcards; patterns go in Grep's glob or Glob's pattern."
	t, err := w.resolve(ctx, cmp.Or(given, "."), reading)
	if err != nil && strings.Contains(given, "*") { // no name can hold one on Windows
		return t, fmt.Errorf("%w %s", err, noWildcards)
	}
	if err != nil {
		return t, err
	}
	if _, err := os.Lstat(t.Real); errors.Is(err, os.ErrNotExist) {
		return t, w.missing(t, noWildcards)
	}
	return t, nil
}

func (g *grep) total() string {
	if g.mode == filesMode {
		return counted(g.matchingFiles, "matching file")
	}
	return fmt.Sprintf("%s in %s", counted(g.matchingLines, "matching line"), counted(g.matchingFiles, "file"))
}

func (g *grep) nothingFound() string {
	if g.searchedFiles == 0 && !g.filter.empty() {
		return "No matches: glob and type leave no text file to search."
	}
	return fmt.Sprintf("No matches in %s.", counted(g.searchedFiles, "file"))
}

func (g *grep) notes() []string {
	notes := g.caveats.notes()
	if g.matchingFiles > 0 || g.searchedFiles == 0 {
		return notes
	}
	if pitfall := g.pattern.Pitfall(); pitfall != "" {
		notes = append(notes, pitfall)
	}
	return notes
}
