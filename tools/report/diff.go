package report

import (
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	diffContextLines = 3
	diffLineBytes    = 500
)

// Diff shows how a text changed, in at most room bytes. If that is too
// little, cutAt is the line of the new text at which it stops. shortened is set
// if a long line is shown only in part.
func Diff(name string, before, after *codec.Text, room int) (diff string, cutAt int, shortened bool) {
	changes := before.Diff(after)
	if len(changes) == 0 {
		return "", 0, false
	}
	view, oldLine := excerpt(before, changes)
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", name, name)
	counted, shift := 0, 0
	for len(changes) > 0 {
		h := hunk{room: room - out.Len()}
		start := linesBack(view, changes[0].Start)
		changes = h.take(view, start, changes)
		oldLine, counted = oldLine+strings.Count(view[counted:start], "\n"), start
		if h.body.Len() > 0 {
			fmt.Fprintf(&out, "@@ -%s +%s @@\n%s", hunkRange(oldLine, h.oldLines), hunkRange(oldLine+shift, h.newLines), &h.body)
		}
		shortened = shortened || h.shortened
		if h.full {
			return out.String(), max(min(oldLine+shift+h.newLines, after.Lines()), 1), shortened
		}
		shift += h.newLines - h.oldLines
	}
	return out.String(), 0, shortened
}

// excerpt returns the part of the view that the changes and their context take up, and its first
// line. It makes the changes relative to that part.
func excerpt(text *codec.Text, changes []codec.Change) (view string, firstLine int) {
	changed, _ := text.Cursor().ByteSpan(codec.Span{Start: changes[0].Start, End: changes[len(changes)-1].End})
	firstLine = max(text.LineAt(changed.Start)-diffContextLines, 1)
	part := text.ViewSpan(text.LineSpan(firstLine, text.LineAt(changed.End)+diffContextLines))
	for i := range changes {
		changes[i].Start, changes[i].End = changes[i].Start-part.Start, changes[i].End-part.Start
	}
	return text.ViewPart(part), firstLine
}

// A hunk is neighbouring changes with their context.
type hunk struct {
	body               strings.Builder
	oldLines, newLines int
	room               int
	full, shortened    bool
}

// take adds the changes that belong to one hunk, and returns the rest.
func (h *hunk) take(view string, done int, changes []codec.Change) []codec.Change {
	for {
		change := changes[0]
		removed := view[change.Start:change.End]
		// A long line is shown from near its first difference.
		focus := codec.SharedPrefix(removed, change.Text)
		h.add(' ', view[done:change.Start], 0)
		h.addChange(removed, change.Text, focus)
		done, changes = change.End, changes[1:]
		end := afterLines(view, done, diffContextLines)
		if h.full || len(changes) == 0 || linesBack(view, changes[0].Start) > end {
			h.add(' ', view[done:end], 0)
			return changes
		}
	}
}

// addChange gives the new lines their share of the room, so that a cut diff shows both sides.
func (h *hunk) addChange(removed, added string, focus int) {
	if h.full {
		return
	}
	room, oldLines := h.room, h.oldLines
	h.room -= min(len(added)+strings.Count(added, "\n"), (room-h.body.Len())/2)
	h.add('-', removed, focus)
	cut := h.full
	h.room, h.full = room, false
	if cut {
		added = added[:afterLines(added, 0, h.oldLines-oldLines)]
	}
	h.add('+', added, focus)
	h.full = h.full || cut
}

func (h *hunk) add(sign byte, lines string, focus int) {
	const headerBytes = 50
	for line := range strings.Lines(lines) {
		line, ended := strings.CutSuffix(line, "\n")
		h.shortened = h.shortened || len(line) > diffLineBytes
		line, focus = string(sign)+ClipNear(line, focus, diffLineBytes)+"\n", 0
		if !ended {
			line += "\\ No newline at end of file\n"
		}
		h.full = h.full || headerBytes+h.body.Len()+len(line) > h.room
		if h.full {
			return
		}
		h.body.WriteString(line)
		if sign != '+' {
			h.oldLines++
		}
		if sign != '-' {
			h.newLines++
		}
	}
}

func hunkRange(first, count int) string {
	if count == 0 {
		first--
	}
	return fmt.Sprintf("%d,%d", first, count)
}

// linesBack returns where the context before the start of a line begins.
func linesBack(view string, offset int) int {
	for n := 0; n < diffContextLines && offset > 0; n++ {
		offset = strings.LastIndexByte(view[:offset-1], '\n') + 1
	}
	return offset
}

// afterLines returns the offset n lines on from the start of a line.
func afterLines(view string, offset, n int) int {
	for range n {
		_, rest, _ := strings.Cut(view[offset:], "\n")
		offset = len(view) - len(rest)
	}
	return offset
}
