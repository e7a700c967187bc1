package grep

import (
	"errors"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/summary"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

// A fileSummary stands in for a file that has no match.
type fileSummary struct {
	verdict
	ngrams  search.Ngrams
	skipped error // walk.ErrBinary, or nil
}

// A Cache carries summaries of files from one search to the next.
type Cache = summary.Cache[fileSummary]

// NewCache returns a cache of at most limit bytes, or nil if that is not positive.
func NewCache(store *project.Store, limit int) *Cache {
	return summary.New(limit, func() summary.Summarizer[fileSummary] {
		loader, buffer := walk.Loader{Limit: store.MaxTextBytes}, search.Buffer{}
		return func(e walk.Entry, rule rules.Decision) (s fileSummary, size int, ok bool) {
			t := project.Target{Rule: rule}
			t.Absolute, t.Real = e.Path, e.Real
			data, err := loader.Load(e, t.Unsearchable)
			if err != nil {
				return fileSummary{skipped: err}, 0, errors.Is(err, walk.ErrBinary)
			}
			format := rule.Format(data)
			text := searchable(format, data, &buffer)
			ngrams := buffer.Ngrams(text)
			return fileSummary{verdict: examine(t, format, data, text, true), ngrams: ngrams}, ngrams.Size(), true
		}
	})
}

// rulesOut reports whether reading the file would tell no more than its summary does.
func (g *Search) rulesOut(s fileSummary) bool {
	return s.skipped != nil || !g.pattern.MayMatch(s.ngrams) && !g.spellings.mayMatch(s.ngrams)
}
