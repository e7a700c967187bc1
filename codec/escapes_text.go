package codec

import (
	"cmp"
	"fmt"
	"sort"
	"strings"
	"sync"
)

// This file lays a format's escapes over a [Text]. Reading steps over each escape as over one character.
// A change is respelled as whole lines, and made to the plain text below.

// withEscapes returns a plain text seen through a notation.
func (t *Text) withEscapes(e Escapes) *Text {
	if e == "" {
		return t
	}
	layered := newText(t.file, t.format)
	layered.format.Escapes, layered.plain, layered.malformed = e, t, t.malformed
	layered.substitutions = sync.OnceValue(func() []substitution {
		found, cursor := e.find(t.View()), t.Cursor()
		for i := range found {
			found[i].Span, _ = cursor.ByteSpan(found[i].Span)
		}
		return found
	})
	return layered
}

// Plain returns the text with its escapes as they are written, which is how other programs see it.
func (t *Text) Plain() *Text { return cmp.Or(t.plain, t) }

// substitutionFrom returns the first substitution that starts at or after an offset.
func (t *Text) substitutionFrom(offset int) (_ substitution, ok bool) {
	if t.plain == nil {
		return substitution{}, false
	}
	all := t.substitutions()
	i := sort.Search(len(all), func(i int) bool { return all[i].Start >= offset })
	if i == len(all) {
		return substitution{}, false
	}
	return all[i], true
}

func (t *Text) spliceEscaped(requested []Change, s *splicer) (*Text, []Splice, error) {
	e, cursor := t.format.Escapes, t.Cursor()
	usualFormat := cmp.Or(javaFormatOf(t.plain.View()), `\u%04X`)
	changes := t.changedLines(requested)
	added := 0
	for i, change := range changes {
		inBytes, _ := cursor.ByteSpan(change.Span)
		old := t.plain.ViewSpan(inBytes)
		spelled := e.spell(change.Text, cmp.Or(javaFormatOf(t.plain.ViewPart(old)), usualFormat))
		if meant, got := e.Show(change.Text), e.Show(spelled); got != meant && e == JavaEscapes {
			line := t.LineAt(inBytes.Start) + added + strings.Count(meant[:SharedPrefix(meant, got)], "\n")
			return nil, nil, fmt.Errorf(`on line %d a backslash stands before a character that is saved as \uXXXX, and would `+
				`cancel that escape; double the backslash, or leave it out`, line)
		}
		changes[i], added = Change{old, spelled}, added+t.addedLines(change)
	}
	result, splices, err := t.plain.splice(changes, s)
	if err != nil {
		return nil, nil, err
	}
	return result.withEscapes(e), splices, nil
}

// changedLines returns the same edit as changes of whole lines, without the lines that stay as they are.
func (t *Text) changedLines(changes []Change) (lines []Change) {
	view := t.View()
	for len(changes) > 0 {
		start := strings.LastIndexByte(view[:changes[0].Start], '\n') + 1
		var text strings.Builder
		done, lineBreak := start, changes[0].Start
		for len(changes) > 0 && changes[0].Start <= lineBreak {
			text.WriteString(view[done:changes[0].Start] + changes[0].Text)
			done, changes = changes[0].End, changes[1:]
			if done >= lineBreak {
				rest, _, _ := strings.Cut(view[done:], "\n")
				lineBreak = done + len(rest)
			}
		}
		end := min(lineBreak+1, len(view))
		lines = t.splitByLines(lines, Change{Span{start, end}, text.String() + view[done:end]})
	}
	return lines
}
