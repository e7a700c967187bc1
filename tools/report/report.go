// Package report shapes what a tool returns. It knows nothing of files or rules.
//
//   - A [Result] is a body followed by notes.
//   - A [Page] and a [List] keep a long listing within a budget of bytes.
//   - [Diff] shows how a text changed.
//   - [Clip], [Counted] and the like are the phrases that messages share.
package report

import "strings"

const (
	// MinBytes is the smallest budget that a result can have.
	MinBytes = 1_000
	// ClosingNoteBytes is kept free in a listing, to say what was left out.
	ClosingNoteBytes = 300
)

// Result is what a tool returns: text, and pictures where a file has them.
type Result struct {
	Parts []Part
	// Failed marks a batch in which no file succeeded.
	Failed bool
	// Excerpt is set in Read's result for a text file. It returns the lines without their numbers, and the notes.
	Excerpt func() (lines, notes []string)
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

// Append adds parts to a result, and joins text that follows text.
func Append(r *Result, parts ...Part) {
	for _, part := range parts {
		if last := len(r.Parts) - 1; last >= 0 && part.MIME == "" && r.Parts[last].MIME == "" {
			r.Parts[last].Text += "\n" + part.Text
		} else {
			r.Parts = append(r.Parts, part)
		}
	}
}

// Text is a body followed by its notes.
func Text(body string, notes ...string) Result {
	return Result{Parts: []Part{{Text: WithNotes(body, notes)}}}
}

// WithNotes puts each note after the body, on its own line in square brackets.
func WithNotes(body string, notes []string) string {
	lines := make([]string, 0, 1+len(notes))
	if body != "" {
		lines = append(lines, strings.TrimSuffix(body, "\n"))
	}
	for _, note := range notes {
		lines = append(lines, "["+strings.ReplaceAll(note, "\n", " ")+"]")
	}
	return strings.Join(lines, "\n")
}

// NotesSize is how many bytes the notes add to a body.
func NotesSize(notes []string) int { return len(WithNotes("", notes)) + 1 }
