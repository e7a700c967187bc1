package edit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// Report shows the edits as a diff, within budget bytes.
func (d *Draft) Report(after *project.File, dryRun bool, more []string, budget int) report.Result {
	const mostDiffBytes = 8_000
	summary := fmt.Sprintf("%s in %s; %s", report.Counted(d.replacements, "replacement"), d.file.Name, after.Storage())
	if !d.file.Exists {
		summary = fmt.Sprintf("New file %s; %s", d.file.Name, after.Storage())
	}
	notes := slices.Concat([]string{summary}, d.notes, after.HazardNotes(), after.Warnings(), more)
	if dryRun {
		notes = append(notes, "Dry run: nothing was written.")
	}
	const cutNoteBytes = 180
	room := min(budget-report.NotesSize(notes)-cutNoteBytes, mostDiffBytes)
	diff, cutAt, shortened := report.Diff(d.file.Name, d.file.Text(), after.Text(), room)
	if shortened {
		notes = append(notes, "The diff shortens long lines, at each …")
	}
	switch {
	case cutAt > 0 && dryRun:
		notes = append(notes, fmt.Sprintf("The diff is cut at line %d. To see the rest, try fewer changes at a time.", cutAt))
	case cutAt > 0:
		notes = append(notes, fmt.Sprintf("The diff is cut, but every change was made. To see the rest, Read with offset=%d and a limit.",
			cutAt))
	case diff == "" && d.file.Exists:
		notes = append(notes, "The text is the same as before.")
	}
	return report.Text(diff, notes...)
}

// RewriteReport says what Write did, and what the caller may not have meant.
func RewriteReport(before, after *project.File, content Content) (headline string, warnings []string) {
	verb := "Wrote"
	if !before.Exists {
		verb = "Created"
	} else if bytes.Equal(before.Data, after.Data) {
		verb = "No change to"
	}
	was, is := before.Text().Endings(), after.Text().Endings()
	if was.Dominant() != "" && is.Dominant() != "" && (was.Dominant() != is.Dominant() || was.Mixed() != is.Mixed()) {
		note := fmt.Sprintf("The line ending changed from %s to %s.", was, is)
		if content.LineEnding == "" {
			note += fmt.Sprintf(" If that was not meant, Write again with line_ending=%s.", strings.ToLower(was.Dominant().Name()))
		}
		warnings = append(warnings, note)
	}
	headline = fmt.Sprintf("%s %s (%s).", verb, after.Name, report.Counted(after.Text().Lines(), "line"))
	return report.WithNotes(headline, []string{after.Storage()}), slices.Concat(warnings, after.HazardNotes(), after.Warnings())
}
