package check

import (
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// hazards returns what other programs will misread in a file that fits its rule. Unless all are asked
// for, that is only a declaration by which the bytes do not decode.
func hazards(file *project.File, all bool) (findings []Finding) {
	if file.Kind != project.Text {
		return nil
	}
	find := hazard.Undecodable
	if all {
		find = hazard.In
	}
	for _, h := range find(file.HazardFile(), file.Text()) {
		finding := Finding{Path: file.Name, Kind: h.Kind, Line: h.Lines[0], LineCount: len(h.Lines), Message: h.Message(file.Name)}
		findings = append(findings, finding)
	}
	return findings
}
