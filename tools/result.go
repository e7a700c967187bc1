package tools

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Result is what a tool returns: text, and pictures where a file has them.
type Result struct {
	Parts []Part
	// Failed marks a batch in which no file succeeded.
	Failed bool
}

// Part is a stretch of text, or an image if MIME is set.
type Part struct {
	Text  string
	Image []byte
	MIME  string
}

// Text returns all of the result's text.
func (r Result) Text() string {
	var texts []string
	for _, part := range r.Parts {
		if part.MIME == "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// add appends parts, and joins text that follows text.
func (r *Result) add(parts ...Part) {
	for _, part := range parts {
		if last := len(r.Parts) - 1; last >= 0 && part.MIME == "" && r.Parts[last].MIME == "" {
			r.Parts[last].Text += "\n" + part.Text
		} else {
			r.Parts = append(r.Parts, part)
		}
	}
}

// textResult is a body followed by its notes.
func textResult(body string, notes ...string) Result {
	return Result{Parts: []Part{{Text: withNotes(body, notes)}}}
}

// withNotes puts each note after the body, on its own line in square brackets.
func withNotes(body string, notes []string) string {
	lines := make([]string, 0, 1+len(notes))
	if body != "" {
		lines = append(lines, strings.TrimSuffix(body, "\n"))
	}
	for _, note := range notes {
		lines = append(lines, "["+strings.ReplaceAll(note, "\n", " ")+"]")
	}
	return strings.Join(lines, "\n")
}

// notesSize is how many bytes the notes add to a body.
func notesSize(notes []string) int { return len(withNotes("", notes)) + 1 }

// clip cuts text to at most limit bytes, and marks the cut.
func clip(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	end := max(limit-len(mark), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + mark
}

// counted returns a number with its noun: "1 line", "2 lines".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// lineRange returns "line 3" or "lines 3-5".
func lineRange(first, last int) string {
	if first == last {
		return fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("lines %d-%d", first, last)
}
