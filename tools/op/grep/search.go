// Package grep runs one search over files and trees, each file in its own encoding.
//
//   - A [Query] is what was asked, and a [Search] runs it: walk, load and match in parallel, collect in order.
//   - A [Layout] prints the matching lines.
//   - warnings.go gathers what did not decode, and spellings.go the text that is spelt differently.
//
// The matching itself is in package search.
package grep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

// The output modes.
const (
	FilesMode   = "files_with_matches"
	CountMode   = "count"
	ContentMode = "content"
)

// nonASCII matches a pattern that names other characters than ASCII, as they are or by an escape.
var nonASCII = lazy.Regexp(`[^\x00-\x7F]|\\[xpPu]|:\^ascii:|\^\[:ascii:`)

// A Query says what to look for, where, and how to print it.
type Query struct {
	Pattern      string
	Options      search.Options
	Globs, Types []string
	NoIgnore     bool
	NoWorktrees  bool   // pass over the git worktrees below a directory
	Mode         string // files_with_matches if empty
	Layout       Layout
	AlwaysLabel  bool // put the path before the lines of a single file too
	// Input returns the text, in UTF-8, for which the path "-" stands. If it is nil, that is a file's name.
	Input     func() ([]byte, error)
	MaxLines  int // that are worth printing of one file
	NoteBytes int // the budget that the lists of names in the notes share
	// Emit is the sink: it takes each file's lines, in order, and says whether it wants more.
	Emit func(lines []byte, hasCut bool) (more bool, err error)
}

// A Search is one query, run over any number of paths.
type Search struct {
	Query
	store     *project.Store
	pattern   *search.Pattern
	spellings *otherSpellings
	split     report.List // the places where the text goes on in the next line
	scan      *project.Scan
	// countOnly is set once no more lines are wanted. The search goes on, since
	// the total and the notes are about every file.
	countOnly  atomic.Bool
	sinkFailed bool

	warnings                                    *warnings
	searchedFiles, matchingFiles, matchingLines int
}

// New checks and compiles a query.
func New(store *project.Store, query Query) (g *Search, err error) {
	query.Mode = cmp.Or(query.Mode, FilesMode)
	if query.Mode != FilesMode && query.Mode != CountMode && query.Mode != ContentMode {
		return nil, fmt.Errorf("output_mode %q is not known. Give %s, %s or %s.",
			report.Clip(query.Mode, 100), FilesMode, ContentMode, CountMode)
	}
	if min(query.Layout.Before, query.Layout.After) < 0 {
		return nil, errors.New("-A, -B, -C and context cannot be negative. Give a number of lines, or leave them out.")
	}
	g = &Search{Query: query, store: store, spellings: newOtherSpellings(query), warnings: newWarnings(query)}
	g.split.Room = query.NoteBytes / 16
	filter, err := walk.NewFilter(query.Globs, query.Types)
	if err != nil {
		return nil, fmt.Errorf("The files to search cannot be chosen by this glob or type. %w", err)
	}
	g.scan = NewScan(store, walk.Options{NoIgnore: query.NoIgnore, NoWorktrees: query.NoWorktrees, Filter: filter}, query.NoteBytes)
	g.pattern, err = search.Compile(query.Pattern, query.Options)
	return g, err
}

// NewScan prepares a scan of the files that a search opens.
func NewScan(store *project.Store, options walk.Options, noteBytes int, tops ...access.Path) *project.Scan {
	scan := store.NewScan(project.ScanOptions{Options: options, AsRipgrep: true}, tops...)
	scan.LeftOut = project.NewLeftOut(noteBytes)
	scan.IgnoredAdvice = "no_ignore (--no-ignore) includes what is ignored."
	return scan
}

// Found reports whether anything has matched.
func (g *Search) Found() bool { return g.matchingFiles > 0 }

// Total counts the matches.
func (g *Search) Total() string {
	if g.Mode == FilesMode {
		return report.Counted(g.matchingFiles, "matching file")
	}
	return fmt.Sprintf("%s in %s", report.Counted(g.matchingLines, "matching line"), report.Counted(g.matchingFiles, "file"))
}

// NothingFound is the answer when there is no match of the wanted kind, such as "matches".
func (g *Search) NothingFound(wanted string) string {
	if g.searchedFiles == 0 && !g.scan.Filter.Empty() {
		return "No matches: glob and type leave no text file to search."
	}
	return fmt.Sprintf("No %s in %s.", wanted, report.Counted(g.searchedFiles, "file"))
}

// Warnings says which files may hide a match.
func (g *Search) Warnings() []string {
	notes := g.spellings.notes()
	if g.split.Count > 0 {
		const note = "Not matched: the same text in a string that goes on in the next line, at %v. Read it there."
		notes = append(notes, fmt.Sprintf(note, &g.split))
	}
	return slices.Concat(notes, g.warnings.notes(), g.scan.Notes())
}

// Notes is Warnings and, if nothing was found, what may be wrong with the pattern.
func (g *Search) Notes() []string {
	notes := g.Warnings()
	if g.matchingFiles > 0 || g.searchedFiles == 0 {
		return notes
	}
	if pitfall := g.pattern.Pitfall(); pitfall != "" {
		notes = append(notes, pitfall)
	}
	return notes
}
