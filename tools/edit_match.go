package tools

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// replaceMatches turns a step's old_string into changes of the draft.
func (e *editor) replaceMatches(scope codec.Span, step EditStep) ([]codec.Change, error) {
	view, oldText, newText := e.draft.View(), *step.OldString, *step.NewString
	// A view holds CRLF only where the file has a stray CR before its line break.
	if !strings.Contains(oldText, "\r\n") || !strings.Contains(view, oldText) {
		oldText, newText = withoutCRLF(oldText), withoutCRLF(newText)
	}
	if oldText == newText {
		return nil, fmt.Errorf("old_string and new_string are identical but for their line endings, which Edit keeps. To change those of %s, use Write with line_ending.", e.name)
	}
	onlyOne := !step.ReplaceAll && step.MaxReplacements == 0
	matches := e.wholeCharacters(scope, occurrences(view[scope.Start:scope.End], oldText, onlyOne))
	if len(matches) == 0 {
		matches = e.wholeCharacters(scope, occurrencesAnyQuotes(view[scope.Start:scope.End], oldText, onlyOne))
	}
	switch {
	case len(matches) == 0:
		return nil, e.noMatch(oldText, newText, step)
	case len(matches) > 1 && onlyOne:
		return nil, e.ambiguous(matches)
	case step.MaxReplacements > 0 && len(matches) > step.MaxReplacements:
		e.note(fmt.Sprintf("Replaced the first %d of %d matches.", step.MaxReplacements, len(matches)))
		matches = matches[:step.MaxReplacements]
	}
	changes := make([]codec.Change, len(matches))
	for i, match := range matches {
		changes[i] = codec.Change{Span: match, Text: newText}
		if found := view[match.Start:match.End]; found != oldText {
			changes[i].Text = withFileQuotes(found, oldText, newText)
			e.note("old_string matched with straight and curly quotes taken as equal; the file's style was kept.")
		}
	}
	return changes, nil
}

// occurrences finds wanted in text. With overlap it also finds a second match
// that starts inside the first, as "aa" does in "aaa", which is as ambiguous
// as any other.
func occurrences(text, wanted string, overlap bool) (found []codec.Span) {
	for from := 0; ; {
		i := strings.Index(text[from:], wanted)
		if i < 0 {
			return found
		}
		found = append(found, codec.Span{Start: from + i, End: from + i + len(wanted)})
		if overlap && len(found) == 1 {
			from += i + 1
		} else {
			from += i + len(wanted)
		}
	}
}

// wholeCharacters places matches in the view, and drops those that start or end
// inside a bad byte's marker.
func (e *editor) wholeCharacters(scope codec.Span, matches []codec.Span) []codec.Span {
	for i := range matches {
		matches[i].Start += scope.Start
		matches[i].End += scope.Start
	}
	cursor := e.draft.Cursor()
	return slices.DeleteFunc(matches, func(match codec.Span) bool {
		_, whole := cursor.ByteSpan(match)
		return !whole
	})
}

func (e *editor) ambiguous(matches []codec.Span) error {
	const mostListed = 20
	var lines []string
	for _, match := range matches[:min(len(matches), mostListed)] {
		span, _ := e.draft.Cursor().ByteSpan(match)
		lines = append(lines, strconv.Itoa(e.draft.LineAt(span.Start)))
	}
	if lines = slices.Compact(lines); len(matches) > mostListed {
		lines = append(lines, "…")
	}
	return fmt.Errorf("%sold_string has %d matches in %s (line %s). Add the text around the one you mean, or set replace_all or max_replacements.",
		e.staleness(e.state), len(matches), e.name, strings.Join(lines, ", "))
}

func (e *editor) noMatch(oldText, newText string, step EditStep) error {
	where := e.name
	if step.hasRange() {
		where = lineRange(step.StartLine, step.EndLine) + " of " + where
	}
	if len(e.history) > 0 {
		where += " as the earlier edits left it"
	}
	return fmt.Errorf("%sold_string was not found in %s. %s", e.staleness(e.state), where, nearMiss(e.draft.View(), oldText, newText))
}
