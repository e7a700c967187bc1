package grep

import (
	"context"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/lookalike"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

// otherSpellings looks for the lines that a pattern misses only because they spell its text differently.
type otherSpellings struct {
	source     string
	wide, clue *search.Pattern
	files      report.List
}

// newOtherSpellings returns nil if the text has only one spelling.
func newOtherSpellings(query Query) *otherSpellings {
	source, clueSource := lookalike.Widen(query.Pattern, query.Options.IgnoreCase)
	if source == "" || query.Options.Invert {
		return nil
	}
	wide, err := search.Compile(source, query.Options)
	clue, clueErr := search.Compile(clueSource, query.Options)
	if err != nil || clueErr != nil { // past the limits on a pattern's size
		return nil
	}
	return &otherSpellings{source, wide, clue, report.List{Room: query.NoteBytes / 16}}
}

// newFinder returns one goroutine's test of whether a text has lines that exact misses.
func (o *otherSpellings) newFinder(ctx context.Context, exact *search.Matcher) func(search.Text) bool {
	if o == nil {
		return func(search.Text) bool { return false }
	}
	clue, wide := o.clue.NewMatcher(ctx), o.wide.NewMatcher(ctx)
	return func(text search.Text) bool { return clue.Matches(text) && wide.Count(text) > exact.Count(text) }
}

// notes names those files, and gives a pattern that finds them.
func (o *otherSpellings) notes() []string {
	if o == nil || o.files.Count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Not matched: the same text with look-alikes, escaped trail bytes or escapes, in %v. "+
		"This pattern finds all: `%s`",
		&o.files, o.source)}
}
