package grep

import (
	"strconv"

	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

const (
	maxLineChars = 500
	leadInChars  = 150 // shown before the match in a line that is cut
)

// groupSeparator is the line between groups of lines that are not adjacent.
const groupSeparator = "--\n"

// Layout says how matching lines are printed.
type Layout struct {
	Numbers       bool
	OnlyMatching  bool
	Before, After int  // lines of context
	WholeLines    bool // do not cut long lines
}

// hasContext reports whether groups of lines need separators.
func (l Layout) hasContext() bool { return l.Before > 0 || l.After > 0 }

// printout is the output for one file.
type printout struct {
	Lines    []byte // UTF-8, each line ending in LF
	Matching int    // lines of the file that match, printed or not
	Cut      bool   // a long line was cut
}

// print formats the matches in t as grep does, with label, unless it is empty,
// in front of each line. It stops printing, but not counting, after maxLines.
func (l Layout) print(m *search.Matcher, t search.Text, label string, firstNumber, maxLines int) printout {
	p := printer{Layout: l, matcher: m, text: t, label: label, room: maxLines, number: firstNumber}
	maxSpans := 0
	if l.OnlyMatching {
		maxSpans = maxLines
	}
	for line := range m.Lines(t, maxSpans) {
		p.Matching++
		if p.room > 0 {
			p.printTrailingContext(line.Start)
			p.printLeadingContext(line.Start)
			p.printMatch(line)
		}
	}
	p.printTrailingContext(t.Len())
	return p.printout
}

type printer struct {
	Layout
	printout
	matcher    *search.Matcher
	text       search.Text
	label      string
	room       int
	pos        int // the offset of the first line after those printed
	number     int // that line's number
	contextDue int // lines of context still due after the last match
}

func (p *printer) printTrailingContext(limit int) {
	for ; p.contextDue > 0 && p.pos < limit; p.contextDue-- {
		p.printContextLine()
	}
}

func (p *printer) printLeadingContext(match int) {
	from := match
	for n := 0; n < p.Before && from > p.pos; n++ {
		from = p.text.LineStart(from - 1)
	}
	if from > p.pos && p.pos > 0 && p.hasContext() {
		p.Lines = append(p.Lines, groupSeparator...)
		p.room--
	}
	p.number += p.text.CountBreaks(search.Span{Start: p.pos, End: from})
	for p.pos = from; p.pos < match; {
		p.printContextLine()
	}
}

func (p *printer) printContextLine() {
	line := search.Span{Start: p.pos, End: p.text.NextLine(p.pos)}
	p.printLine('-', p.text.WithoutBreak(line), line.Start)
	p.pos, p.number = line.End, p.number+1
}

func (p *printer) printMatch(line search.Span) {
	if p.OnlyMatching {
		p.printMatchedParts(line)
	} else {
		content := p.text.WithoutBreak(line)
		focus := line.Start
		if p.mayCut(content) {
			for first := range p.matcher.Spans(line) {
				focus = min(first.Start, content.End)
				break
			}
		}
		p.printLine(':', content, focus)
	}
	p.pos, p.number, p.contextDue = line.End, p.number+1, p.After
}

// printMatchedParts leaves out empty matches, unless the line has no others.
func (p *printer) printMatchedParts(line search.Span) {
	printed := false
	for part := range p.matcher.Spans(line) {
		if !part.Empty() {
			p.printLine(':', part, part.Start)
			printed = true
		}
		if p.room <= 0 {
			return
		}
	}
	if !printed {
		p.printLine(':', search.Span{}, 0)
	}
}

func (p *printer) mayCut(s search.Span) bool { return !p.WholeLines && s.End-s.Start > maxLineChars }

func (p *printer) printLine(separator byte, content search.Span, focus int) {
	if p.room <= 0 {
		return
	}
	p.room--
	if p.label != "" {
		p.Lines = append(append(p.Lines, p.label...), separator)
	}
	if p.Numbers {
		p.Lines = append(strconv.AppendInt(p.Lines, int64(p.number), 10), separator)
	}
	shown := content
	if p.mayCut(content) {
		shown = excerpt(p.text, content, focus)
		p.Cut = p.Cut || shown != content
	}
	if shown.Start > content.Start {
		p.Lines = append(p.Lines, "…"...)
	}
	p.Lines = p.text.AppendDecoded(p.Lines, shown)
	if shown.End < content.End {
		p.Lines = append(p.Lines, "…"...)
	}
	p.Lines = append(p.Lines, '\n')
}

// excerpt returns at most maxLineChars characters of s, around offset focus.
func excerpt(t search.Text, s search.Span, focus int) search.Span {
	// Characters can only be counted forwards, so remember the latest starts.
	var starts [maxLineChars]int
	seen, fromFocus, end := 0, 0, s.Start
	for end < s.End && (seen < maxLineChars || fromFocus < maxLineChars-leadInChars) {
		starts[seen%maxLineChars] = end
		seen++
		if end >= focus {
			fromFocus++
		}
		end = t.NextChar(end)
	}
	if seen <= maxLineChars {
		return search.Span{Start: s.Start, End: end}
	}
	return search.Span{Start: starts[seen%maxLineChars], End: end}
}
