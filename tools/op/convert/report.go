package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// Report lists the files and the rules that change.
func (c *Plan) Report(dryRun bool, more []string) report.Result {
	var lines []string
	converted := 0
	for _, file := range c.files {
		if !file.sameBytes {
			converted++
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", file.Name, project.FormatName(file.from), project.FormatName(c.to)))
		}
	}
	for _, plan := range c.rules {
		for _, change := range plan.changes {
			lines = append(lines, plan.File.Name+": "+change)
		}
	}
	verb := "Converted"
	if dryRun {
		verb = "Dry run, nothing written. Would convert"
	}
	lines = append(lines, fmt.Sprintf("%s %s to %s.", verb, report.Counted(converted, "file"), project.FormatName(c.to)))
	return report.Text(strings.Join(lines, "\n"), slices.Concat(c.notes(len(c.files)-converted), c.skipped, c.declarations, c.hazardNotes(), more)...)
}

func (c *Plan) notes(sameBytes int) (notes []string) {
	if sameBytes > 0 {
		notes = append(notes, fmt.Sprintf("Only the rule changes for %s whose bytes are the same in both encodings.", report.Counted(sameBytes, "file")))
	}
	if c.already > 0 {
		notes = append(notes, fmt.Sprintf("Already %s, and left as it is, BOM or none: %s.", c.to.Codec.Name(), report.Counted(c.already, "file")))
	}
	return append(notes, report.LeftOut(c.binary, c.ignored)...)
}

// staleDeclaration is the note on a file that states another encoding, as in <meta charset=gbk> or #pragma code_page(936).
func staleDeclaration(file *project.File, to *codec.Codec) []string {
	text := file.Data[file.Text().Whole().Start:]
	if !file.Format.Codec.ASCIICompatible() {
		text = []byte(file.Text().View())
	}
	for _, d := range declared.Find(file.Name, text) {
		if d.Codec != nil && d.Codec != to {
			return []string{fmt.Sprintf("%s still names %s in its text. Update that if it declares the file's encoding.", file.Name, d.Label)}
		}
	}
	return nil
}

// newHazards returns notes on what other programs will misread in the converted bytes, declarations aside.
func newHazards(file *project.File, converted []byte, to codec.Format) (notes []string) {
	to.KeepInvalid = true
	text, _ := codec.Open(converted, to) // which then cannot fail
	for _, h := range hazard.Added(hazard.File{Path: file.Name}, file.Text(), text) {
		if h.Kind != hazard.Declaration {
			notes = append(notes, h.Message(file.Name))
		}
	}
	return notes
}

// hazardNotes cuts a long list short.
func (c *Plan) hazardNotes() []string {
	const most = 10
	if len(c.hazards) <= most {
		return c.hazards
	}
	return append(c.hazards[:most:most], fmt.Sprintf("There are %d more such hazards, which `codepage-bridge check --hazards` lists after the conversion.", len(c.hazards)-most))
}
