package replace

import (
	"errors"
	"fmt"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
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

// Previews holds the preview that each caller is paging through. A later page shows the files as they were
// at the first, which is safe since the plan is for just that state. The zero value is ready.
type Previews struct{ byCaller sync.Map }

// Show returns the first page of a finished run.
func (all *Previews) Show(r *Run, p *Preview) report.Result {
	p.run = r
	if r.Store.Preview != nil { // a rehearsal is not the caller's
		return report.Result{}
	}
	all.byCaller.Store(r.Store.Caller, p)
	return all.show(r.Store, p, p.first)
}

// Page returns a later page of the caller's preview, if that is of this call and holds it.
func (all *Previews) Page(store *project.Store, call string, offset int) (_ report.Result, ok bool) {
	held, _ := all.byCaller.Load(store.Caller)
	p, ok := held.(*Preview)
	if !ok || p.call != call || offset <= p.first || offset >= p.first+len(p.rows) || p.run.Store.Policy.Start() != store.Policy.Start() {
		return report.Result{}, false
	}
	return all.show(store, p, offset), true
}

func (all *Previews) show(store *project.Store, p *Preview, offset int) report.Result {
	run := *p.run
	run.Store = store
	result, done := run.show(p, offset)
	if done {
		all.byCaller.CompareAndDelete(store.Caller, p)
	}
	return result
}

// show returns one page, records it as shown, and reports whether all have been.
func (r *Run) show(preview *Preview, offset int) (_ report.Result, done bool) {
	body, shown, notes := preview.page(offset, r.Notes())
	if r.Files == 0 {
		return report.Text(r.Summary(""), notes...), true
	}
	summary := fmt.Sprintf("Nothing written yet: %s would change.", r.Total())
	if body == "" {
		summary = fmt.Sprintf("Nothing at offset %d: %s would change.", offset, r.Total())
	} else if shown != (codec.Span{End: r.Lines}) {
		summary = fmt.Sprintf("Changed lines %d-%d shown; in all, %s. Nothing written yet.", shown.Start+1, shown.End, r.Total())
	}
	id, _ := r.Plan()
	nextStep := " To apply, repeat this call with plan=" + id
	gaps := r.unshown(shown)
	if len(gaps) > 0 {
		nextStep = fmt.Sprintf(" Go on with offset=%d. Once all are shown, apply with plan=%s", gaps[0].Start, id)
	}
	return report.Text(body, append(notes, summary+nextStep)...), len(gaps) == 0
}

// CheckPlan refuses to apply a finished run unless it is the plan, and all its lines have been shown.
func (r *Run) CheckPlan(plan string) error {
	if id, _ := r.Plan(); plan != id || r.Files == 0 {
		return errors.New("Nothing was replaced: this call no longer does what that plan showed, since a file has changed, " +
			"the arguments differ, or it was applied already. Call Replace without plan to see what it would do now.")
	}
	if gaps := r.unshown(codec.Span{}); len(gaps) > 0 {
		return fmt.Errorf("Nothing was replaced: you have not been shown every line that would change. "+
			"Call Replace without plan and with offset=%d, then apply it.", gaps[0].Start)
	}
	return nil
}
