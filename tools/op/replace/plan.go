package replace

import (
	"errors"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A plan has an entry in the caller's ledger like a file, with changed lines in the place of bytes.
// So it too belongs to whoever was shown it.

// unshown records that some of the changed lines were shown, and returns those that never were.
func (r *Run) unshown(shown codec.Span) ledger.Spans {
	id, version := r.Plan()
	entry := r.Store.Ledger.Hold(id)
	defer entry.Release()
	entry.Show(version, shown)
	coverage, _ := entry.Coverage(version)
	return coverage.Seen.Missing(codec.Span{End: r.Lines})
}

// Show returns one page of the finished run, and records it as shown.
func (r *Run) Show(preview *Preview, nothingFound string, notes []string) report.Result {
	body, shown, notes := preview.Page(notes)
	if r.Files == 0 {
		return report.Text(nothingFound, notes...)
	}
	summary := fmt.Sprintf("Nothing written yet: %s would change.", r.Total())
	if body == "" {
		summary = fmt.Sprintf("Nothing at offset %d: %s would change.", preview.Offset, r.Total())
	} else if shown != (codec.Span{End: r.Lines}) {
		summary = fmt.Sprintf("Changed lines %d-%d shown; in all, %s. Nothing written yet.", shown.Start+1, shown.End, r.Total())
	}
	id, _ := r.Plan()
	nextStep := " To apply, repeat this call with plan=" + id
	if gaps := r.unshown(shown); len(gaps) > 0 {
		nextStep = fmt.Sprintf(" Go on with offset=%d. Once all are shown, apply with plan=%s", gaps[0].Start, id)
	}
	return report.Text(body, append(notes, summary+nextStep)...)
}

// CheckPlan refuses to apply a finished run unless it is the plan, and all its lines have been shown.
func (r *Run) CheckPlan(plan string) error {
	if id, _ := r.Plan(); plan != id || r.Files == 0 {
		return errors.New("Nothing was replaced: this call no longer does what that plan showed, since a file has changed, the arguments differ, or it was applied already. " +
			"Call Replace without plan to see what it would do now.")
	}
	if gaps := r.unshown(codec.Span{}); len(gaps) > 0 {
		return fmt.Errorf("Nothing was replaced: you have not been shown every line that would change. Call Replace without plan and with offset=%d, then apply it.", gaps[0].Start)
	}
	return nil
}
