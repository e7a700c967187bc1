package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

// A Report is the outcome of a check.
type Report struct {
	Findings []Finding `json:"findings"`
	Checked  int       `json:"checked"` // text files
	Binary   int       `json:"binary"`
	Ignored  int       `json:"ignored"` // paths that version control ignores
	Skipped  []string  `json:"skipped"` // links and special files, each with the reason

	leftOut   *project.LeftOut
	staged    bool
	pastNotes []string
}

// The kinds of finding. Hazards have theirs in package hazard.
const (
	KindInvalid     = "invalid"
	KindReadsBetter = "reads-better"
	KindMixed       = string(damage.Mixed)
	KindGarbled     = string(damage.Garbled)
	KindUnreadable  = "unreadable"

	// Against a revision.
	KindEncodingChanged       = "encoding-changed"
	KindBOMChanged            = "bom-changed"
	KindEndingChanged         = "line-ending-changed"
	KindReplacementCharacters = string(damage.Replaced)
	KindTextLost              = string(damage.Dropped)
	KindStaleRule             = "stale-rule"
)

// A Finding is one fault of one file.
type Finding struct {
	Path string `json:"path"`
	// Kind is invalid, reads-better, mixed, garbled or unreadable; against a revision also
	// encoding-changed, bom-changed, line-ending-changed, replacement-characters, text-lost or stale-rule.
	// A hazard is declaration, trail-backslash, reader or column-72.
	Kind      string `json:"kind"`
	Line      int    `json:"line,omitempty"`
	Suggested string `json:"suggested_encoding,omitempty"`
	Message   string `json:"message"`
	LineCount int    `json:"line_count,omitempty"` // how many lines have the fault, where that is known
}

// Is reports whether the finding is of one of some kinds.
func (f Finding) Is(kinds ...string) bool { return slices.Contains(kinds, f.Kind) }

// Has reports whether any finding is.
func Has(findings []Finding, kinds ...string) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Is(kinds...) })
}

func (r *Report) add(file outcome) error {
	r.Findings = append(r.Findings, file.findings...)
	if file.isText {
		r.Checked++
	} else {
		r.leftOut.Binary++
	}
	return file.err
}

// String gives a line for each of the first findings of a kind, names the files of the others,
// and then says what was checked and what was not.
func (r Report) String() string {
	const inFull, nameBytes = 20, 2000
	var body strings.Builder
	var kinds []string
	counts, others := map[string]int{}, map[string]*report.List{}
	for _, finding := range r.Findings {
		counts[finding.Kind]++
		if counts[finding.Kind] <= inFull {
			body.WriteString(finding.Message + "\n")
			continue
		}
		if others[finding.Kind] == nil {
			kinds, others[finding.Kind] = append(kinds, finding.Kind), &report.List{Room: nameBytes}
		}
		others[finding.Kind].Add(finding.Path)
	}
	for _, kind := range kinds {
		fmt.Fprintf(&body, "%s of the kind %s, which --json gives in full: %s.\n",
			report.Counted(others[kind].Count, "more finding"), kind, others[kind].Names())
	}
	fmt.Fprintf(&body, "Checked %s: %s.", report.Counted(r.Checked, "text file"), report.Counted(len(r.Findings), "finding"))
	var advice []string
	if r.staged && len(r.Findings) > 0 {
		advice = []string{"These are the files as they are staged. After you mend one, git add it again."}
	}
	return report.WithNotes(body.String(), slices.Concat(advice, r.pastNotes, r.leftOut.Notes()))
}
