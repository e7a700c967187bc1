// Package hazard finds text that is saved rightly, but that another program will misread.
//
// The table in this file lists the checks. Each looks at one source (source.go) and reports on one
// cause: a trail byte that passes for a backslash (backslash.go), a declaration of another encoding
// (declared.go), what the reader of a kind of file expects (readers.go, standards.go), or a long
// fixed-form line (columns.go). [In] runs them on a file, and [Added] on a change.
package hazard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A Hazard is one cause of misreading in one file.
type Hazard struct {
	Kind    string
	Lines   []int  // where it arises
	Problem string // at the first of them, with the way out
}

// The kinds of hazard.
const (
	TrailBackslash = "trail-backslash"
	Declaration    = "declaration"
	Reader         = "reader"
	Column72       = "column-72"
)

// Message is one line about the hazard in the file with this name.
func (h Hazard) Message(name string) string {
	const most = 8
	message := fmt.Sprintf("%s line %d: %s", name, h.Lines[0], h.Problem)
	if others := h.Lines[1:]; len(others) > 0 {
		list := strings.Trim(strings.ReplaceAll(fmt.Sprint(others[:min(len(others), most)]), " ", ", "), "[]")
		switch {
		case len(others) == 1:
			return message + " Also line " + list + "."
		case len(others) > most:
			list += fmt.Sprintf(" and %d more", len(others)-most)
		}
		message += " Also lines " + list + "."
	}
	return message
}

// A finding is one place where a check fires.
type finding struct {
	offset  int    // in the source's bytes
	cause   string // a finding with the same cause before a change was not added by it
	problem string
}

type check struct {
	kind       string
	extensions string // of the files that it is for, or "" for all
	find       func(*source) []finding
}

var checks = []check{
	{TrailBackslash, cExtensions, cSyntax.swallowedLines},
	{TrailBackslash, cExtensions, cSyntax.brokenStrings},
	{TrailBackslash, ".php .phtml", phpSyntax.brokenStrings},
	{TrailBackslash, ".pl .pm", perlSyntax.brokenStrings},
	{TrailBackslash, ".lua", luaSyntax.brokenStrings},
	{TrailBackslash, ".mk .mak makefile gnumakefile", continuedMakeLines},
	{Declaration, "", contradictedDeclaration},
	{Reader, pythonExtensions, pythonWithoutCoding},
	{Reader, xmlExtensions, xmlWithoutEncoding},
	{Reader, pythonExtensions + " " + xmlExtensions, beyondTheDeclaredStandard},
	{Reader, ".go .rs .toml", legacyWhereOnlyUTF8},
	{Reader, ".ps1 .psm1 .psd1", powerShellWithoutBOM},
	{Reader, cExtensions + " .pas .dpr .iss .nsi", withoutTheRulesBOM},
	{Reader, ".bat .cmd", batchWithBOM},
	{Reader, ".bat .cmd", batchWithLF},
	{Reader, ".bat .cmd", batchInUTF8},
	{Reader, ".properties", rawTextAmongEscapes},
	{Column72, ".cbl .cob .cpy .pco", cobol.longLines},
	{Column72, ".f .for .ftn .f77", fortran.longLines},
}

func (c check) run(s *source) []finding {
	if c.extensions != "" && !s.isOneOf(c.extensions) {
		return nil
	}
	return c.find(s)
}

// A File is what the checks need to know besides the text.
type File struct {
	Path     string // with forward slashes
	WantsBOM bool   // its rule gives new files a BOM
}

// In returns all the hazards in a file.
func In(file File, text *codec.Text) []Hazard { return Added(file, nil, text) }

// Added returns the hazards that a change brings into a file. Before is nil for a new file.
func Added(file File, before, after *codec.Text) (hazards []Hazard) {
	var old *source
	current := newSource(file, after)
	if before != nil {
		old = newSource(file, before)
		current.before = old
	}
	for _, c := range checks {
		found := c.run(current)
		if len(found) > 0 && old != nil {
			found = withoutOld(found, current, c.run(old), old)
		}
		if len(found) > 0 {
			hazards = append(hazards, Hazard{c.kind, current.lineNumbers(found), found[0].problem})
		}
	}
	return hazards
}

// withoutOld lets each old finding cancel a new one with its cause: first one on a line that reads
// the same, then one on a line that was changed.
func withoutOld(found []finding, s *source, oldFound []finding, old *source) []finding {
	type place struct{ cause, line string }
	places, causes := map[place]int{}, map[string]int{}
	for _, f := range oldFound {
		places[place{f.cause, old.lineStart(f.offset)}]++
		causes[f.cause]++
	}
	found = slices.DeleteFunc(found, func(f finding) bool {
		p := place{f.cause, s.lineStart(f.offset)}
		if places[p] == 0 {
			return false
		}
		places[p]--
		causes[f.cause]--
		return true
	})
	return slices.DeleteFunc(found, func(f finding) bool {
		causes[f.cause]--
		return causes[f.cause] >= 0
	})
}
