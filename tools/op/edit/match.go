package edit

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/lookalike"
)

const mostListedMatches = 20

// replaceMatches turns a step's old_string into changes of the draft.
func (d *Draft) replaceMatches(scope codec.Span, step Step) ([]codec.Change, error) {
	oldText, newText := *step.OldString, *step.NewString
	// A view holds CRLF only where the file has a stray CR before its line break.
	if !strings.Contains(oldText, "\r\n") || d.stretchWith(oldText, wholeText) == (codec.Span{}) {
		oldText, newText = withoutCRLF(oldText), withoutCRLF(newText)
	}
	if oldText == newText {
		return nil, fmt.Errorf("old_string and new_string are identical but for their line endings, which Edit keeps. "+
			"To change those of %s, use Write with line_ending.", d.file.Name)
	}
	if escapes := d.file.Format.Escapes; escapes.In(oldText) && d.stretchWith(oldText, wholeText) == (codec.Span{}) {
		oldText = escapes.Show(oldText) // it was copied from what a command printed
	}
	onlyOne := !step.ReplaceAll && step.MaxReplacements == 0
	keep := cmp.Or(step.MaxReplacements, math.MaxInt)
	if onlyOne {
		keep = mostListedMatches
	}
	stretch := d.stretchWith(oldText, scope)
	matches, total := d.collect(occurrences(d.text.ViewPart(stretch), oldText, onlyOne), stretch, keep)
	if total == 0 {
		scope.End = min(scope.End, d.text.ViewLen())
		matches, total = d.collect(lookAlikeOccurrences(d.text.ViewPart(scope), oldText, onlyOne), scope, keep)
	}
	switch {
	case total == 0:
		return nil, d.noMatch(oldText, newText, step)
	case total > 1 && onlyOne:
		return nil, d.ambiguous(matches, total)
	case total > len(matches):
		d.note(fmt.Sprintf("Replaced the first %d of %d matches.", len(matches), total))
	}
	changes := make([]codec.Change, len(matches))
	for i, match := range matches {
		changes[i] = codec.Change{Span: match, Text: newText}
		if found := d.text.ViewPart(match); found != oldText {
			changes[i].Text = inFileSpelling(found, oldText, newText)
			d.note(lookAlikeNote(found, oldText))
		}
	}
	return changes, nil
}

// stretchWith narrows the whole text to the stretch that holds every occurrence of wanted, so that
// the view of a large file is not built for the sake of one line.
func (d *Draft) stretchWith(wanted string, scope codec.Span) (stretch codec.Span) {
	if scope != wholeText {
		return scope
	}
	for match := range d.text.Find(wanted) {
		if stretch.End == 0 {
			stretch.Start = match.Start
		}
		stretch.End = match.End + len(wanted) // with room for one that overlaps it
	}
	stretch.End = min(stretch.End, d.text.ViewLen())
	return stretch
}

// occurrences finds wanted in text. With overlap it also finds a second match
// that starts inside the first, as "aa" does in "aaa", which is as ambiguous
// as any other.
func occurrences(text, wanted string, overlap bool) iter.Seq[codec.Span] {
	return func(yield func(codec.Span) bool) {
		for from := 0; ; overlap = false {
			i := strings.Index(text[from:], wanted)
			if i < 0 || !yield(codec.Span{Start: from + i, End: from + i + len(wanted)}) {
				return
			}
			from += i + len(wanted)
			if overlap {
				from -= len(wanted) - 1
			}
		}
	}
}

func lookAlikeOccurrences(text, wanted string, overlap bool) iter.Seq[codec.Span] {
	return func(yield func(codec.Span) bool) {
		folded := lookalike.Fold(text)
		for match := range occurrences(folded.Text, lookalike.Fold(wanted).Text, overlap) {
			if match, ok := folded.Original(match); ok && !yield(match) {
				return
			}
		}
	}
}

// collect counts the matches within a scope, and places the first few in the view.
// It drops those that start or end inside a bad byte's marker.
func (d *Draft) collect(found iter.Seq[codec.Span], scope codec.Span, keep int) (matches []codec.Span, total int) {
	cursor := d.text.Cursor()
	for match := range found {
		match = codec.Span{Start: scope.Start + match.Start, End: scope.Start + match.End}
		if _, whole := cursor.ByteSpan(match); !whole {
			continue
		}
		total++
		if total <= keep {
			matches = append(matches, match)
		}
	}
	return matches, total
}

func (d *Draft) ambiguous(first []codec.Span, total int) error {
	var lines []string
	for _, match := range first {
		span, _ := d.text.Cursor().ByteSpan(match)
		lines = append(lines, strconv.Itoa(d.text.LineAt(span.Start)))
	}
	lines = slices.Compact(lines)
	if total > len(first) {
		lines = append(lines, "…")
	}
	return fmt.Errorf("%sold_string has %d matches in %s (line %s). "+
		"Add the text around the one you mean, or set replace_all or max_replacements.",
		staleness(d.file, d.state), total, d.file.Name, strings.Join(lines, ", "))
}

func (d *Draft) noMatch(oldText, newText string, step Step) error {
	where := d.file.Name
	if step.hasRange() {
		where = report.LineRange(step.StartLine, step.EndLine) + " of " + where
	}
	if len(d.history) > 0 {
		where += " as the earlier edits left it"
	}
	return fmt.Errorf("%sold_string was not found in %s. %s", staleness(d.file, d.state), where, nearMiss(d.text.View(), oldText, newText))
}
