package ledger

import (
	"slices"
	"sort"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Coverage is what the caller knows of one version of a file.
type Coverage struct {
	Seen     Spans // text that it was shown, or wrote
	Numbered Spans // the part of Seen whose line numbers have not moved since
}

// Complete is the coverage of a file that the caller has just written whole.
func Complete(text *codec.Text) Coverage {
	all := Spans{}.With(text.Whole())
	return Coverage{Seen: all, Numbered: all}
}

// After returns the coverage once the caller's splices are made.
func (c Coverage) After(splices []codec.Splice) Coverage {
	return Coverage{Seen: c.Seen.After(splices), Numbered: c.Numbered.follow(splices, true)}
}

// Spans is a set of bytes: spans in order that do not touch. It is never
// changed in place.
type Spans []codec.Span

// With returns the set with a span added.
func (s Spans) With(added codec.Span) Spans {
	at := sort.Search(len(s), func(i int) bool { return s[i].Start > added.Start })
	merged := slices.Clone(s[:at]).extend(added)
	for _, span := range s[at:] {
		merged = merged.extend(span)
	}
	return merged
}

// extend appends a span that starts no earlier than the last one.
func (s Spans) extend(span codec.Span) Spans {
	switch last := len(s) - 1; {
	case span.Start >= span.End:
		return s
	case last >= 0 && span.Start <= s[last].End:
		s[last].End = max(s[last].End, span.End)
		return s
	}
	return append(s, span)
}

// overlapping returns the spans that have a byte in common with wanted.
func (s Spans) overlapping(wanted codec.Span) Spans {
	s = s[sort.Search(len(s), func(i int) bool { return s[i].End > wanted.Start }):]
	return s[:sort.Search(len(s), func(i int) bool { return s[i].Start >= wanted.End })]
}

// Missing returns the parts of the wanted spans, which are in order, that are
// not in the set.
func (s Spans) Missing(wanted ...codec.Span) (gaps Spans) {
	for _, rest := range wanted {
		for _, span := range s.overlapping(rest) {
			gaps = gaps.extend(codec.Span{Start: rest.Start, End: span.Start})
			rest.Start = span.End
		}
		gaps = gaps.extend(rest)
	}
	return gaps
}

// After returns the set moved with the splices, and with their new text added.
func (s Spans) After(splices []codec.Splice) Spans { return s.follow(splices, false) }

// follow moves the set with the splices. With sameLines, it drops whatever
// they give another line number.
func (s Spans) follow(splices []codec.Splice, sameLines bool) (moved Spans) {
	done, shift, addedLines := 0, 0, 0
	carry := func(end int) {
		if sameLines && addedLines != 0 {
			return
		}
		for _, span := range s.overlapping(codec.Span{Start: done, End: end}) {
			moved = moved.extend(codec.Span{Start: max(span.Start, done) + shift, End: min(span.End, end) + shift})
		}
	}
	for _, splice := range splices {
		carry(splice.Old.Start)
		if !sameLines || addedLines == 0 && splice.AddedLines == 0 && s.encloses(splice.Old) {
			moved = moved.extend(splice.New)
		}
		done, shift, addedLines = splice.Old.End, splice.New.End-splice.Old.End, addedLines+splice.AddedLines
	}
	if len(s) > 0 {
		carry(s[len(s)-1].End)
	}
	return moved
}

// encloses reports whether a span, which may be empty, lies within one of the set.
func (s Spans) encloses(span codec.Span) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].End >= span.End })
	return i < len(s) && s[i].Start <= span.Start
}

// Before returns where text that the splices left alone stood before them.
func (s Spans) Before(splices []codec.Splice) (earlier Spans) {
	unshift := func(offset int) int {
		i := sort.Search(len(splices), func(i int) bool { return splices[i].New.End > offset })
		if i == 0 {
			return offset
		}
		return offset - splices[i-1].New.End + splices[i-1].Old.End
	}
	for _, span := range s {
		earlier = earlier.extend(codec.Span{Start: unshift(span.Start), End: unshift(span.End-1) + 1})
	}
	return earlier
}
