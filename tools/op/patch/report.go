package patch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// Report names the files of a staged patch by what happens to them, within budget bytes.
func (r *Run) Report(dryRun bool, budget int) report.Result {
	empty := report.List{Room: min(budget/8, 2_000)}
	changed, created, renamed, deleted := empty, empty, empty, empty
	moved := map[*entry]bool{}
	for _, e := range r.entries {
		moved[e.renamedFrom] = moved[e.renamedFrom] || e.now.Exists
	}
	for _, e := range r.entries {
		switch {
		case !e.changed() || !e.now.Exists && moved[e]:
		case !e.now.Exists:
			deleted.Add(e.now.Name)
		case e.renamedFrom != nil:
			renamed.Add(e.renamedFrom.now.Name + " to " + e.now.Name)
		case !e.original.Exists:
			created.Add(fmt.Sprintf("%s (%s)", e.now.Name, storage(e)))
		default:
			changed.Add(e.now.Name)
		}
	}
	verbs := []string{"Changed", "Created", "Renamed", "Deleted"}
	if dryRun {
		verbs = []string{"Would change", "Would create", "Would rename", "Would delete"}
	}
	body := changed.After(verbs[0]) + created.After(verbs[1]) + renamed.After(verbs[2]) + deleted.After(verbs[3])
	notes := slices.Concat(report.FitNotes(r.notes, min(budget/3, 4_000)), r.Change.Notes())
	if dryRun {
		notes = append(notes, "Dry run: nothing was written.")
	}
	return report.Text(cmp.Or(body, "The patch fits, and leaves every file's text as it is."), notes...)
}

func storage(e *entry) string {
	if e.now.CheckText() != nil {
		return "not text"
	}
	return e.now.Storage()
}
