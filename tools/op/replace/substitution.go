// Package replace works out a search and replace over many files.
//
//   - A [Substitution] is the pattern and the replacement. Its [Finder] gives the [FileChange] of one file.
//   - A [Run] takes it over the files that a search has found. All that a run would do is its plan (plan.go).
//   - A [Preview] pages through the lines that would change.
package replace

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

// Options say how the pattern and the replacement are read.
type Options struct {
	Regex, IgnoreCase, Multiline bool
}

// A Substitution is safe for concurrent use.
type Substitution struct {
	pattern    *search.Pattern
	template   template
	source     string
	expression string
	options    search.Options
	regex      bool
	escape     string // one in the replacement that sed would read
}

// New compiles a substitution. Its errors are fit to show to the caller.
func New(pattern, replacement string, options Options) (*Substitution, error) {
	if pattern == "" {
		return nil, errors.New("pattern is missing. Give the text to replace.")
	}
	if !utf8.ValidString(replacement) {
		return nil, errors.New("The replacement is not valid UTF-8. Give it in UTF-8, whatever the encoding of the files.")
	}
	// A view has no CRLF.
	pattern, replacement = strings.ReplaceAll(pattern, "\r\n", "\n"), strings.ReplaceAll(replacement, "\r\n", "\n")
	s := &Substitution{template: template{{text: replacement}}, source: pattern, regex: options.Regex}
	if !options.Regex {
		if pattern == replacement && !options.IgnoreCase {
			return nil, errors.New("pattern and replacement are identical, so there is nothing to change. " +
				"Put the changed text in replacement.")
		}
		pattern, options.Multiline = regexp.QuoteMeta(pattern), strings.Contains(pattern, "\n")
	}
	s.expression, s.options = pattern, search.Options{IgnoreCase: options.IgnoreCase, Multiline: options.Multiline}
	var err error
	if s.pattern, err = search.Compile(s.expression, s.options); err != nil {
		return nil, err
	}
	if options.Regex {
		s.escape = regexp.MustCompile(`\\[nt]`).FindString(replacement)
		s.template, err = parseTemplate(replacement, s.pattern.Groups())
	}
	return s, err
}

// Expression returns the pattern as Grep would take it.
func (s *Substitution) Expression() (string, search.Options) { return s.expression, s.options }

// Pitfall says why nothing may have matched although the text that was meant is there, or is empty.
func (s *Substitution) Pitfall() string {
	if s.regex {
		return s.pattern.Pitfall()
	}
	if sign := regexp.MustCompile(`\\[bwsd(.]|\.[*+]|^\^|\w\|\w|\(\?:`).FindString(s.source); sign != "" {
		return fmt.Sprintf("The pattern was taken as plain text. If `%s` is meant as a regular expression, set regex.", sign)
	}
	return ""
}

// A Finder keeps caches, so each goroutine needs its own.
type Finder struct {
	ctx      context.Context
	matcher  *search.Matcher
	template template
}

// NewFinder returns a Finder that stops early once ctx is cancelled.
func (s *Substitution) NewFinder(ctx context.Context) *Finder {
	return &Finder{ctx, s.pattern.NewMatcher(ctx), s.template}
}

// ErrTooLarge stops a replacement that would run away with the memory.
var ErrTooLarge = errors.New("the new text is too large")

// Changes returns what the substitution does to a text, with at most limit bytes of new text.
// A match whose replacement is the same is no change.
func (f *Finder) Changes(text *codec.Text, limit int64) (changes []codec.Change, err error) {
	view := text.View()
	searched := new(search.Buffer).File(text.Bytes(), text.Format())
	for groups := range f.matcher.Submatches(searched, f.template.groups()) {
		change := codec.Change{Span: groups[0], Text: f.template.expand(view, groups)}
		limit -= int64(len(change.Text))
		if limit < 0 {
			return nil, ErrTooLarge
		}
		if change.Text != view[change.Start:change.End] {
			changes = append(changes, change)
		}
	}
	return changes, f.ctx.Err()
}
