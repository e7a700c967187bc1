package grep

import (
	"context"
	"errors"

	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

// A worker is what one goroutine keeps from file to file.
type worker struct {
	*Search
	ctx     context.Context
	loader  walk.Loader
	buffer  search.Buffer
	matcher *search.Matcher
	scratch searchedFile

	hasOtherSpelling func(search.Text) bool
}

func (g *Search) newWorker(ctx context.Context) *worker {
	matcher := g.pattern.NewMatcher(ctx)
	return &worker{
		Search: g, ctx: ctx, loader: walk.Loader{Limit: min(g.store.MaxTextBytes, largeFileBytes)},
		matcher: matcher, hasOtherSpelling: g.spellings.newFinder(ctx, matcher),
	}
}

// search returns nil for a file that was searched and gave nothing to tell, as most do.
func (w *worker) search(listed project.Listed) (*searchedFile, error) {
	f := &w.scratch
	*f = searchedFile{Target: listed.Target}
	data, err := w.loader.Load(listed.Entry, f.Unsearchable)
	if errors.Is(err, walk.ErrTooLarge) {
		if w.searchInPieces(f, f.Name) {
			return new(*f), nil
		}
		once := walk.Loader{Limit: w.store.MaxTextBytes} // so that no large buffer is kept
		data, err = once.Load(listed.Entry, f.Unsearchable)
	}
	if err != nil {
		return nil, &project.PassedOverError{Name: f.Name, Err: err}
	}
	w.match(f, data, f.Name)
	if f.Matching == 0 && !f.otherSpelling && f.splitLines == nil && f.verdict == (verdict{codec: f.codec}) {
		return nil, nil
	}
	return new(*f), nil
}

// match searches a whole file. label, unless it is empty, goes before each line.
func (w *worker) match(f *searchedFile, data []byte, label string) {
	format := f.Rule.Format(data)
	text := w.buffer.File(data, format)
	w.matchText(f, text, label)
	if !w.Options.Invert {
		f.splitLines = w.matcher.SplitLines(text, format.Escapes)
	}
	f.verdict = examine(f.Target, format, data, text, w.warnings.damageMatters(f))
}

func (w *worker) matchText(f *searchedFile, text search.Text, label string) {
	f.otherSpelling = w.hasOtherSpelling(text)
	if w.printsLines() {
		f.printout = w.Layout.print(w.matcher, text, label, 1, w.MaxLines)
	} else {
		f.Matching = w.countLines(text)
	}
}

func (g *Search) printsLines() bool { return g.Mode == ContentMode && !g.countOnly.Load() }

// countLines stops at one if only the names of files are wanted.
func (w *worker) countLines(text search.Text) int {
	switch {
	case w.Mode != FilesMode:
		return w.matcher.Count(text)
	case w.matcher.Matches(text):
		return 1
	}
	return 0
}
