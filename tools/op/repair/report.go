package repair

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

// A Report gathers what a [Run] did, within a budget. A quarter of that is kept for the lines that were left.
type Report struct {
	Bytes int

	files, lines, leftLines, checked int
	incomplete, needsTyping          bool
	diffs, left                      strings.Builder
	leftOut                          *project.LeftOut
	renamed, pastNotes               []string

	undiffed, unlisted, unruled, untracked, takenAsMeant, converted []string
}

// Complete reports whether no damage is known to remain.
func (r *Report) Complete() bool { return !r.incomplete }

func (r *Report) addRepaired(before *project.File, x Result) {
	r.files, r.lines = r.files+1, r.lines+x.Repaired
	r.addUnchanged(before.Target, x)
	name, after := before.Name, before.Classify(x.Data)
	if x.Former != nil {
		r.converted = append(r.converted, fmt.Sprintf("%s (was %s, is %s)", name, x.Former.Name(), after.Format.Codec.Name()))
	}
	headline := fmt.Sprintf("%s: %s", name, report.Counted(x.Repaired, "line"))
	if x.Repaired == 0 {
		headline = name + ": re-encoded as " + after.Storage()
	}
	if x.From != "" {
		headline += ", with text from " + x.From
	}
	hasDiff := x.Repaired > 0 && before.Kind == project.Text && after.Kind == project.Text
	if hasDiff && before.Storage() != after.Storage() {
		headline += fmt.Sprintf("; from %s to %s", before.Storage(), after.Storage())
	} else if before.Kind != project.Text {
		headline += ", appended as UTF-16"
	}
	// No one file may take all the room, of which the diffs have half.
	const leastRoom = 300
	room := r.Bytes/2 - r.diffs.Len() - len(headline)
	if room < leastRoom {
		r.undiffed = append(r.undiffed, name)
		return
	}
	if !hasDiff {
		r.diffs.WriteString(headline + ".\n")
		return
	}
	diff, cutAt, _ := report.Diff(name, before.Text(), after.Text(), max(room/2, leastRoom))
	r.diffs.WriteString(headline + ".\n" + diff)
	if cutAt > 0 {
		fmt.Fprintf(&r.diffs, "The diff stops at line %d.\n", cutAt)
	}
}

func (r *Report) addUnchanged(t project.Target, x Result) {
	r.checked++
	switch c := x.Unproven; {
	case c != nil && x.Tracked:
		r.unruled = append(r.unruled, fmt.Sprintf("`%s`", rules.ExactLine(t.Rule.Path, c.Name(), project.CarriedOptions(t.Rule, c)...)))
	case c != nil:
		r.untracked = append(r.untracked, fmt.Sprintf("%s (%s)", t.Name, c.Name()))
	}
	if x.TakenAsMeant {
		r.takenAsMeant = append(r.takenAsMeant, t.Name)
	}
	byReason := map[damage.Reason][]int{}
	for _, left := range x.Left {
		byReason[left.Reason] = append(byReason[left.Reason], left.Line)
	}
	var listing string
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		lines := report.Lines(byReason[reason], len(byReason[reason]))
		listing += fmt.Sprintf("Left %s %s: %s.\n", t.Name, report.Clip(lines, r.Bytes/8), reason)
		r.needsTyping = r.needsTyping || reason == damage.Lost || reason == damage.Ambiguous
	}
	r.leftLines += len(x.Left)
	r.list(t.Name, listing)
}

func (r *Report) addRefused(err error) {
	r.checked++
	r.list("one that cannot be written", fmt.Sprintf("Left a damaged file: %v\n", err))
}

func (r *Report) list(name, listing string) {
	r.incomplete = r.incomplete || listing != ""
	if r.left.Len()+len(listing) <= r.Bytes/4 {
		r.left.WriteString(listing)
	} else {
		r.unlisted = append(r.unlisted, name)
	}
}

// Result gives the diffs, what was left, and a summary.
func (r *Report) Result(dryRun bool, more []string) report.Result {
	summary := "Repaired " + report.Counted(r.files, "file")
	if r.lines > 0 {
		summary = fmt.Sprintf("Repaired %s in %s", report.Counted(r.lines, "line"), report.Counted(r.files, "file"))
	}
	switch {
	case r.files == 0 && r.renamed != nil && dryRun:
		summary = "Dry run, nothing written. Would rename " + report.Counted(len(r.renamed), "rule")
	case r.files == 0 && r.renamed != nil:
		summary = "Renamed " + report.Counted(len(r.renamed), "rule")
	case r.files == 0 && r.incomplete:
		summary = "Nothing could be repaired"
	case r.files == 0:
		summary = "Nothing to repair in " + report.Counted(r.checked, "text file")
	case dryRun:
		summary = "Dry run, nothing written. Would repair" + strings.TrimPrefix(summary, "Repaired")
	}
	var notes []string
	note := func(names []string, format string) {
		if names != nil {
			notes = append(notes, fmt.Sprintf(format, report.FirstFew(names)))
		}
	}
	if r.leftLines > 0 {
		summary += "; left " + report.Counted(r.leftLines, "damaged line")
	}
	if r.needsTyping {
		notes = append(notes, "What was left has to be typed again, unless from (--from) can name a revision that has it.")
	}
	note(r.undiffed, "No room for the diffs of: %s.")
	note(r.unlisted, "No room to list what was left in: %s. Repair fewer paths to see it.")
	note(r.converted, "Restored in the rule's encoding, which is not the one that it had: %s. "+
		"If the rule is wrong, `codepage-bridge convert --to ENCODING FILE` changes both file and rule.")
	note(r.unruled, "Not damage: these files have only ever been in another encoding than their rule's. "+
		"Add to "+rules.FileName+" (SetRule does that): %s.")
	note(r.untracked, "Wholly in another encoding, with no history to tell whether the file or its rule is wrong: %s. "+
		"Name such a file to have it re-encoded, or give it a rule.")
	note(r.takenAsMeant, "Lines that look damaged were taken as meant, because of an exact rule, in: %s. "+
		"Name such a file to have them repaired.")
	renamed := report.AtMost(10, r.renamed, "%d more rules follow their files.")
	body := r.diffs.String() + r.left.String() + strings.Join(append(renamed, summary+"."), "\n")
	notes = slices.Concat(notes, r.pastNotes, r.leftOut.Notes(), more)
	return report.Text(body, report.FitNotes(notes, max(r.Bytes-len(body), report.ClosingNoteBytes))...)
}
