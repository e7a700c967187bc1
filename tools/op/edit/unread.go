package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
)

// requireRead refuses changes that touch a line which the caller has not seen
// whole, and a range whose line numbers have moved since it did.
func (d *Draft) requireRead(changes []codec.Change, step Step) error {
	var touched []codec.Span
	cursor, done := d.text.Cursor(), 0
	for _, change := range changes {
		if span, _ := cursor.ByteSpan(change.Span); span.End > done {
			lines := d.text.WholeLines(span)
			touched, done = append(touched, lines), lines.End
		}
	}
	cause := staleness(d.file, d.state) + "The edit touches text of " + d.file.Name + " that has not been read"
	gaps := d.coverage.Seen.Missing(touched...)
	if len(gaps) == 0 && step.hasRange() {
		cause = "An earlier edit shifted the line numbers of " + d.file.Name + " here, so the range may name other lines than you mean"
		gaps = d.validForRanges.Missing(d.text.LineSpan(step.StartLine, step.EndLine))
	}
	if len(gaps) == 0 {
		return nil
	}
	for _, splices := range slices.Backward(d.history) {
		gaps = gaps.Before(splices)
	}
	return fmt.Errorf("%s. %s, then edit again.", cause, readsFor(d.file.Text(), gaps))
}

// RequireFullyRead refuses to replace a file of which the caller has not seen everything.
func RequireFullyRead(file *project.File, read *ledger.Entry) error {
	coverage, state := read.Coverage(file.Fingerprint())
	gaps, cause := coverage.Seen.Missing(file.Text().Whole()), staleness(file, state)
	if file.Exists && file.Text().Lines() == 0 && state == ledger.Changed {
		return fmt.Errorf("%sIt is empty now. Read it, then Write again.", cause)
	}
	if len(gaps) == 0 {
		return nil
	}
	return fmt.Errorf("%sWrite would replace unread text. %s, then Write again; or change only a part with Edit.",
		cmp.Or(cause, file.Name+" has not been read completely. "), readsFor(file.Text(), gaps))
}

// RequireNotDeleted refuses, once, to bring back a file that was deleted after the caller read it.
func RequireNotDeleted(file *project.File, read *ledger.Entry) error {
	if _, state := read.Coverage(file.Fingerprint()); file.Exists || state == ledger.Unread {
		return nil
	}
	read.Forget()
	return fmt.Errorf("%s was deleted or moved since it was read, so it was not written. If it should exist again, repeat this call.",
		file.Name)
}

// staleness says why an earlier Read no longer counts, or is empty.
func staleness(file *project.File, state ledger.State) string {
	switch state {
	case ledger.Changed:
		return file.Name + " has changed on disk since it was read. "
	case ledger.Recoded:
		return fmt.Sprintf("%s was read under another rule, and now decodes as %s. ", file.Name, file.Format.Codec.Name())
	}
	return ""
}

// readsFor spells out the Read calls that would show the gaps.
func readsFor(text *codec.Text, gaps ledger.Spans) string {
	const mostListed = 8
	if len(gaps) > mostListed {
		gaps = ledger.Spans{{Start: gaps[0].Start, End: gaps[len(gaps)-1].End}}
	}
	calls := make([]string, len(gaps))
	for i, gap := range gaps {
		first, column := text.Position(gap.Start)
		calls[i] = fmt.Sprintf("offset=%d limit=%d", first, text.LineAt(gap.End-1)-first+1)
		if column > 1 {
			calls[i] += fmt.Sprintf(" column=%d", column)
		}
	}
	return "Read it with " + strings.Join(calls, ", and with ")
}
