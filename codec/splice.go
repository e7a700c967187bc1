package codec

import (
	"cmp"
	"fmt"
	"strings"
)

// Change replaces a span of the view with text whose line breaks are LF.
type Change struct {
	Span
	Text string
}

// Splice records one replacement of bytes.
type Splice struct {
	Old, New   Span // in the bytes before and after
	AddedLines int  // negative if line breaks were removed
}

// Apply returns the text with the changes made, and the splices that made them.
// The changes must be in order and must not overlap.
//
// What a change's old and new text share keeps its bytes, and only the rest is
// encoded. Added line breaks take the dominant ending, or fallback if the text
// has none. The result is decoded again, and refused unless it says exactly
// what was intended.
func (t *Text) Apply(changes []Change, fallback Ending) (*Text, []Splice, error) {
	added := cmp.Or(t.Endings().Dominant(), fallback, t.plainEnding())
	return t.splice(changes, t.newSplicer(func() Ending { return added }))
}

// Style is the form that [Text.Rewrite] gives a file.
type Style struct {
	BOM bool
	// KeepEndings leaves each line's ending as [Text.Apply] would.
	KeepEndings bool
	// Ending is otherwise the ending of every line. If it is empty, lines end
	// as they do in the content.
	Ending Ending
}

// Rewrite returns the text with all of it replaced by content, which may have
// any line endings. Unchanged text keeps its bytes, as in [Text.Apply].
func (t *Text) Rewrite(content string, style Style) (*Text, error) {
	view, asGiven := splitEndings(content, t.plainEnding())
	s := t.newSplicer(asGiven)
	s.format.BOM, s.renewEndings = style.BOM, true
	if dominant := t.Endings().Dominant(); style.KeepEndings && dominant != "" {
		s.renewEndings, style.Ending = false, dominant
		if strings.Contains(t.View(), "\r\n") {
			view = t.withStrayCRs(content, view)
		}
	}
	if style.Ending != "" {
		s.nextEnding = func() Ending { return style.Ending }
	}
	rewritten, _, err := t.splice([]Change{{Span{0, len(t.View())}, view}}, s)
	return rewritten, err
}

// plainEnding is what a caller means by an LF. In EBCDIC that is NL, unless the
// text mostly has the other kind.
func (t *Text) plainEnding() Ending {
	if t.format.Codec.ebcdic && t.Endings().NL >= t.Endings().LF {
		return NL
	}
	return LF
}

// withStrayCRs returns the view of content for a text with lines that end in
// CR CR LF. Those show as CRLF, so where content repeats one, its CR is text.
func (t *Text) withStrayCRs(content, view string) string {
	if !strings.Contains(content, "\r\n") {
		return view
	}
	existing := map[string]bool{}
	for line := range strings.Lines(t.View()) {
		existing[line] = true
	}
	var out strings.Builder
	for line := range strings.Lines(content) {
		if !existing[line] {
			line = strings.Replace(line, "\r\n", "\n", 1)
		}
		out.WriteString(line)
	}
	return out.String()
}

// A splicer assembles a file from kept bytes and new text.
type splicer struct {
	encoder
	format       Format
	nextEnding   func() Ending
	renewEndings bool // kept line breaks take nextEnding too
	out          []byte
}

func (t *Text) newSplicer(nextEnding func() Ending) *splicer {
	return &splicer{encoder: t.format.Codec.newEncoder(), format: t.format, nextEnding: nextEnding}
}

func (t *Text) splice(requested []Change, s *splicer) (*Text, []Splice, error) {
	if t.plain != nil {
		return t.spliceEscaped(requested, s)
	}
	if tones := t.format.Codec.tones(); tones != nil {
		requested = tones.join(requested)
	}
	changes, moved := t.narrow(requested)
	growth := 16
	for _, change := range changes {
		growth += 2 * len(change.Text)
	}
	s.out = make([]byte, 0, len(t.file)+growth)
	if s.format.BOM {
		s.out = append(s.out, s.format.Codec.BOM()...)
	}
	splices := make([]Splice, 0, len(changes))
	cursor, done := t.Cursor(), t.start
	keepUpTo := func(end int) {
		kept := s.resume(t, Span{done, end})
		if last := len(splices) - 1; last >= 0 { // an escape sequence that was added or dropped is part of it
			splices[last].Old.End, splices[last].New.End = kept.Start, len(s.out)
		}
		s.keep(t, kept)
	}
	for i, change := range changes {
		old, whole := cursor.ByteSpan(change.Span)
		if !whole {
			return nil, nil, fmt.Errorf("the change on line %d would split a bad sequence; keep or remove its markers together",
				t.LineAt(old.Start))
		}
		if at := indexMarker(change.Text); at >= 0 && t.format.KeepInvalid {
			return nil, nil, fmt.Errorf("the new text adds or moves the marker %s, which stands for a bad byte; "+
				"a marker can only stay where it is or be removed", change.Text[at:at+markerSize])
		}
		keepUpTo(old.Start)
		s.imitate(t, old.Start)
		newStart := len(s.out)
		if line, ok := moved[i]; ok {
			s.keep(t, s.resume(t, line))
		} else if !s.encode(change.Text) {
			return nil, nil, t.unmappable(changes)
		}
		splices = append(splices, Splice{old, Span{newStart, len(s.out)}, t.addedLines(change)})
		done = old.End
	}
	keepUpTo(len(t.file))
	if s.set != t.setAt(len(t.file)) {
		s.out = s.selectLatin(s.out)
	}
	result := newText(s.out, s.format)
	if err := t.verify(result, requested, splices); err != nil {
		return nil, nil, err
	}
	return result, splices, nil
}

func (s *splicer) keep(t *Text, kept Span) {
	s.passOver(t, kept)
	unit := t.format.Codec.UnitSize()
	for s.renewEndings && kept.Start < kept.End {
		i := t.format.Codec.indexControl(t.file[kept.Start:kept.End], t.newline[0])
		if i < 0 {
			break
		}
		end := kept.Start + i
		if i > 0 && t.newline == LF && t.isControlAt(end-unit, '\r') {
			end -= unit
		}
		s.out = s.format.Codec.appendEnding(append(s.out, t.data[kept.Start:end]...), s.nextEnding())
		kept.Start += i + unit
	}
	s.out = append(s.out, t.file[kept.Start:kept.End]...)
}

func (s *splicer) encode(text string) (ok bool) {
	for line := range strings.Lines(text) {
		line, ended := strings.CutSuffix(line, "\n")
		s.out, ok = s.append(s.out, line)
		if !ok {
			return false
		}
		if ended {
			s.out = s.codec.appendEnding(s.selectLatin(s.out), s.nextEnding())
		}
	}
	return true
}

func (t *Text) addedLines(change Change) int {
	return strings.Count(change.Text, "\n") - strings.Count(t.ViewPart(change.Span), "\n")
}

// unmappable lists what the changes cannot encode, by line in the changed text.
func (t *Text) unmappable(changes []Change) error {
	failure := &UnmappableError{codec: t.format.Codec}
	cursor, added := t.Cursor(), 0
	for _, change := range changes {
		old, _ := cursor.ByteSpan(change.Span)
		failure.collect(change.Text, t.LineAt(old.Start)+added)
		added += t.addedLines(change)
	}
	return failure
}
