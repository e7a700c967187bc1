// Package inspect tells how files are stored, without showing their content.
//
//   - An [Inspection] describes one file, with a [Candidate] for each likely encoding.
//   - [Paths] makes one for each file at or below some paths.
package inspect

import (
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// An Inspection is how one file is stored, and why it is read the way it is.
type Inspection struct {
	Path  string `json:"path"`
	Error string `json:"error,omitempty"` // if set, the rest is not known

	Root     string `json:"root,omitempty"`
	Rule     string `json:"rule,omitempty"` // the deciding line
	RuleLine int    `json:"rule_line,omitempty"`
	Kind     string `json:"kind,omitempty"` // text, binary, missing or directory

	Encoding    string      `json:"encoding,omitempty"` // for a missing file, what it would get
	BOM         bool        `json:"bom"`
	LineEndings string      `json:"line_endings,omitempty"`
	Size        int         `json:"size"`
	Lines       int         `json:"lines"`
	Valid       bool        `json:"valid"`
	Invalid     string      `json:"invalid,omitempty"` // the first bad bytes
	ASCII       bool        `json:"ascii"`
	Candidates  []Candidate `json:"candidates,omitempty"` // best first
	Notes       []string    `json:"notes,omitempty"`

	reason string
}

// A Candidate is an encoding that a file may be in.
type Candidate struct {
	Encoding   string  `json:"encoding"`
	Confidence float64 `json:"confidence"` // from 0 to 1
	Sample     string  `json:"sample"`     // one line, decoded that way
}

// String lays the inspection out for reading. It leaves out the notes.
func (in Inspection) String() string {
	lines := []string{in.Path}
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, fmt.Sprintf("  %-14s%s", label+":", value))
		}
	}
	add("refused", in.Error)
	add("root", in.Root)
	add("decided by", in.reason)
	switch in.Kind {
	case "directory":
		add("kind", "directory")
	case "binary":
		add("kind", "binary")
		add("size", report.Counted(in.Size, "byte"))
	case "missing":
		add("kind", "does not exist; a new file would get")
	}
	if in.Encoding != "" {
		add("encoding", in.Encoding)
		add("BOM", map[bool]string{true: "yes", false: "no"}[in.BOM])
		add("line endings", in.LineEndings)
	}
	if in.Kind == "text" {
		add("size", report.Counted(in.Size, "byte")+", "+report.Counted(in.Lines, "line"))
		add("valid", in.validity())
	}
	for i, c := range in.Candidates {
		add(fmt.Sprint("candidate ", i+1), fmt.Sprintf("%-14s %3.0f%%  %s", c.Encoding, c.Confidence*100, c.Sample))
	}
	return strings.Join(lines, "\n")
}

func (in Inspection) validity() string {
	switch {
	case !in.Valid:
		return "no, " + in.Invalid
	case in.ASCII:
		return "yes, all ASCII"
	}
	return "yes"
}
