package repair

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Report gathers what a [Run] did, within a budget. A quarter of that is kept for the lines that were left.
type Report struct {
	Bytes int

	files, lines, leftLines, checked, binary, ignored             int
	incomplete                                                    bool
	diffs, left                                                   strings.Builder
	undiffed, unlisted, skipped, unruled, untracked, takenAsMeant []string
	converted                                                     []string
}

// Complete reports whether no damage is known to remain.
func (r *Report) Complete() bool { return !r.incomplete }

func (r *Report) addRepaired(x examined, before *project.File) {
	r.files, r.lines = r.files+1, r.lines+x.Repaired
	r.addUnchanged(x)
	after := x.Classify(x.Data)
	if x.Former != nil {
		r.converted = append(r.converted, fmt.Sprintf("%s (was %s, is %s)", x.Name, x.Former.Name(), after.Format.Codec.Name()))
	}
	headline := fmt.Sprintf("%s: %s", x.Name, report.Counted(x.Repaired, "line"))
	if x.Repaired == 0 {
		headline = x.Name + ": re-encoded as " + after.Storage()
	}
	if x.From != "" {
		headline += ", with text from " + x.From
	}
	if x.Repaired > 0 && (before.Format != after.Format || before.Text().Endings().Dominant() != after.Text().Endings().Dominant()) {
		headline += fmt.Sprintf("; from %s to %s", before.Storage(), after.Storage())
	}
	// No one file may take all the room, of which the diffs have half.
	const leastRoom = 300
	room := r.Bytes/2 - r.diffs.Len() - len(headline)
	if room < leastRoom {
		r.undiffed = append(r.undiffed, x.Name)
		return
	}
	if x.Repaired == 0 { // the text is the same
		r.diffs.WriteString(headline + ".\n")
		return
	}
	diff, cutAt, _ := report.Diff(x.Name, before.Text(), after.Text(), max(room/2, leastRoom))
	r.diffs.WriteString(headline + ".\n" + diff)
	if cutAt > 0 {
		fmt.Fprintf(&r.diffs, "The diff stops at line %d.\n", cutAt)
	}
}

func (r *Report) addUnchanged(x examined) {
	r.checked++
	switch c := x.Unproven; {
	case c != nil && x.Tracked:
		r.unruled = append(r.unruled, fmt.Sprintf("`%s`", rules.ExactLine(x.Rule.Path, c.Name(), project.CarriedOptions(x.Rule, c)...)))
	case c != nil:
		r.untracked = append(r.untracked, fmt.Sprintf("%s (%s)", x.Name, c.Name()))
	}
	if x.TakenAsMeant {
		r.takenAsMeant = append(r.takenAsMeant, x.Name)
	}
	byReason := map[Reason][]int{}
	for _, left := range x.Left {
		byReason[left.Reason] = append(byReason[left.Reason], left.Line)
	}
	var listing string
	for _, reason := range []Reason{Lost, Ambiguous, Unmappable, Unknown, Unconfirmed} {
		if lines := byReason[reason]; lines != nil {
			listing += fmt.Sprintf("Left %s %s: %s.\n", x.Name, report.Clip(lineList(lines), r.Bytes/8), reason)
		}
	}
	r.leftLines += len(x.Left)
	r.list(x.Name, listing)
}

func (r *Report) addRefused(err error) {
	r.checked++
	r.list("one that cannot be written", fmt.Sprintf("Left a damaged file: %v\n", err))
}

func (r *Report) list(name, listing string) {
	if r.incomplete = r.incomplete || listing != ""; r.left.Len()+len(listing) <= r.Bytes/4 {
		r.left.WriteString(listing)
	} else {
		r.unlisted = append(r.unlisted, name)
	}
}

// lineList gives "line 3" or "lines 3, 5-9".
func lineList(lines []int) string {
	var ranges []string
	for i := 0; i < len(lines); i++ {
		first := lines[i]
		for i+1 < len(lines) && lines[i+1] == lines[i]+1 {
			i++
		}
		if ranges = append(ranges, strconv.Itoa(first)); lines[i] > first {
			ranges[len(ranges)-1] += "-" + strconv.Itoa(lines[i])
		}
	}
	if len(lines) == 1 {
		return "line " + ranges[0]
	}
	return "lines " + strings.Join(ranges, ", ")
}

// Result gives the diffs, what was left, and a summary.
func (r *Report) Result(dryRun bool, more []string) report.Result {
	summary := "Repaired " + report.Counted(r.files, "file")
	if r.lines > 0 {
		summary = fmt.Sprintf("Repaired %s in %s", report.Counted(r.lines, "line"), report.Counted(r.files, "file"))
	}
	switch {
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
		notes = append(notes, "What was left has to be typed again, unless from (--from) can name a revision that has it.")
	}
	note(r.undiffed, "No room for the diffs of: %s.")
	note(r.unlisted, "No room to list what was left in: %s. Repair fewer paths to see it.")
	note(r.converted, "Restored in the rule's encoding, which is not the one that git had: %s. If the rule is wrong, `codepage-bridge convert --to ENCODING FILE` changes both file and rule.")
	note(r.unruled, "Not damage: git has only had these files in another encoding than their rule's. Add to "+rules.FileName+" (SetRule does that): %s.")
	note(r.untracked, "Wholly in another encoding, with no history to tell whether the file or its rule is wrong: %s. Name such a file to have it re-encoded, or give it a rule.")
	note(r.takenAsMeant, "Lines that look damaged were taken as meant, because of an exact rule, in: %s. Name such a file to have them repaired.")
	note(r.skipped, "Passed over: %s.")
	body := r.diffs.String() + r.left.String() + summary + "."
	notes = append(append(notes, report.LeftOut(r.binary, r.ignored)...), more...)
	return report.Text(body, report.FitNotes(notes, max(r.Bytes-len(body), report.ClosingNoteBytes))...)
}
