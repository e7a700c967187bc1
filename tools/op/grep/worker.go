package grep

import (
	"context"
	"errors"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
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
func (w *worker) search(e walk.Entry) *searchedFile {
	f := &w.scratch
	*f = searchedFile{entry: e}
	w.fill(f)
	if f.skipped == nil && !e.Ignored && f.Matching == 0 && !f.otherSpelling && f.verdict == (verdict{codec: f.codec}) {
		return nil
	}
	return new(*f)
}

func (w *worker) fill(f *searchedFile) {
	e := f.entry
	if f.Target, f.skipped = w.store.TargetOf(e); e.Err != nil {
		f.skipped = e.Err
	}
	if f.skipped != nil || e.Ignored {
		return
	}
	data, err := w.loader.Load(e, f.Unsearchable)
	if errors.Is(err, walk.ErrTooLarge) {
		if w.searchInPieces(f, f.Name) {
			return
		}
		once := walk.Loader{Limit: w.store.MaxTextBytes} // so that no large buffer is kept
		data, err = once.Load(e, f.Unsearchable)
	}
	if f.skipped = err; err == nil {
		w.match(f, data, f.Name)
	}
}

// match searches a whole file. label, unless it is empty, goes before each line.
func (w *worker) match(f *searchedFile, data []byte, label string) {
	format := f.Rule.Format(data)
	text := searchable(format, data, &w.buffer)
	if f.otherSpelling = w.hasOtherSpelling(text); w.printsLines() {
		f.printout = w.Layout.print(w.matcher, text, label, 1, w.MaxLines)
	} else {
		f.Matching = w.countLines(text)
	}
	f.verdict = examine(f.Target, format, data, text, w.warnings.damageMatters(f))
}

func (g *Search) printsLines() bool { return g.Mode == contentMode && !g.countOnly.Load() }

// countLines stops at one if only the names of files are wanted.
func (w *worker) countLines(text search.Text) int {
	switch {
	case w.Mode != filesMode:
		return w.matcher.Count(text)
	case w.matcher.Matches(text):
		return 1
	}
	return 0
}
