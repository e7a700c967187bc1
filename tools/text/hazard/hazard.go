// Package hazard finds text that is saved rightly, but that another program will misread.
//
// The table in this file lists the checks. Each looks at one subject (subject.go), with the help of its
// language's syntax (syntax.go, languages.go), and reports on one cause: a trail byte that passes for a
// backslash (backslash.go), a declaration of another encoding (declared.go), what the reader of a kind
// of file expects (readers.go, scripts.go, standards.go), or a long fixed-form line (columns.go).
// [In] runs them on a file, and [Added] on a change.
//
// A write is refused for a hazard, so a check fires only on what breaks the file for the tools that
// the tree shows or, where it shows none, for the usual ones.
package hazard

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Hazard is one cause of misreading in one file.
type Hazard struct {
	Kind    string
	Lines   []int  // where it arises
	Problem string // at the first of them, with the way out
	// Tolerable means that it is no reason to refuse a change: the file had one like it already, or
	// only the user can know whether it matters.
	Tolerable bool
}

// The kinds of hazard, as the rule option accept= names them.
const (
	TrailBackslash        = "trail-backslash"
	Declaration           = "declaration"
	Reader                = "reader"
	Column72              = "column-72"
	ReplacementCharacters = "replacement-characters"
)

// Message is one line about the hazard in the file with this name.
func (h Hazard) Message(name string) string {
	message := fmt.Sprintf("%s line %d: %s", name, h.Lines[0], h.Problem)
	const most = 8
	if others := h.Lines[1:]; len(others) > 0 {
		message += " Also " + report.Lines(others[:min(len(others), most)], len(others)) + "."
	}
	return message
}

// A finding is one place where a check fires.
type finding struct {
	offset   int    // in the subject's bytes
	cause    string // a finding with the same cause before a change was not added by it
	problem  string
	doubtful bool // only the user can know whether it matters
}

type check struct {
	kind       string
	extensions string // of the files that it is for, or "" for all
	find       func(*subject) []finding
}

var checks = []check{
	{TrailBackslash, cExtensions, swallowedLines},
	{TrailBackslash, "", brokenStrings},
	{TrailBackslash, "", shiftedStrings},
	{TrailBackslash, makeExtensions, continuedMakeLines},
	{Declaration, "", contradictedDeclaration},
	{Declaration, cExtensions + " .java", contradictedCompiler},
	{Reader, pythonExtensions, pythonWithoutCoding},
	{Reader, ".rb", rubyWithoutCoding},
	{Reader, xmlExtensions, xmlWithoutEncoding},
	{Reader, pythonExtensions + " " + xmlExtensions, beyondTheDeclaredStandard},
	{Reader, ".java", beyondTheCompilersStandard},
	{Reader, ".java .php .phtml .sh .bash", bomAsContent},
	{Reader, ".sh .bash", shellScriptWithCRLF},
	{Reader, ".go .rs .toml .yml .yaml .json", legacyWhereOnlyUTF8},
	{Reader, powerShellExtensions, powerShellWithoutBOM},
	{Reader, cExtensions + " .pas .dpr .iss .nsi", withoutTheRulesBOM},
	{Reader, batchExtensions, batchWithBOM},
	{Reader, batchExtensions, batchWithLF},
	{Reader, batchExtensions, batchInUTF8},
	{Reader, propertiesExtensions, rawTextInProperties},
	{Reader, formExtensions, rawTextInForm},
	{Column72, ".cbl .cob .cpy .pco", cobol.longLines},
	{Column72, ".f .for .ftn .f77", fortran.longLines},
	{ReplacementCharacters, "", replacementCharacters},
}

func (c check) run(s *subject) []finding {
	if s == nil || c.extensions != "" && !s.kind.In(c.extensions) || s.accepts(c.kind) {
		return nil
	}
	return c.find(s)
}

// isLike reports whether a file that has one check's hazard evidently lives with the other's too.
// What readers expect has nothing in common but the name.
func (c check) isLike(other check) bool { return c.kind == other.kind && c.kind != Reader }

// Surroundings are what the checks need to know of a file besides its text.
type Surroundings struct {
	Tree     fs.FS    // the project, for its build settings; or nil
	Path     string   // in Tree, with forward slashes
	WantsBOM bool     // its rule has bom=yes
	Accept   string   // its rule's accept=
	Options  []string // of its rule, which a way out that changes the rule has to repeat
	ByWrite  bool     // the change comes from Write, whose arguments can be a way out
	Memo     *Memo    // or nil
	Folder   string   // its real path, by which Memo knows it
}

// In returns all the hazards in a file. Characters that were lost before it was saved are damage, and not among them.
func In(file Surroundings, text *codec.Text) []Hazard {
	file.Accept += "," + ReplacementCharacters
	s := newSubject(file, text)
	s.saved = s
	return s.hazards()
}

// Added returns the hazards that a change brings into a file. Before is nil for a new file.
func Added(file Surroundings, before, after *codec.Text) []Hazard {
	s := newSubject(file, after)
	if before != nil {
		s.before = newSubject(file, before)
		s.saved, s.before.settings = s.before, s.settings
	}
	return s.hazards()
}

func (s *subject) hazards() (hazards []Hazard) {
	for _, c := range checks {
		found := c.run(s)
		if len(found) == 0 {
			continue
		}
		found = withoutOld(found, s, c.run(s.before))
		if len(found) == 0 {
			continue
		}
		hadOne := c.isCertainIn(s.before) ||
			slices.ContainsFunc(checks, func(other check) bool { return c.isLike(other) && other.isCertainIn(s.before) })
		hazards = append(hazards, Hazard{c.kind, s.lineNumbers(found), found[0].problem, hadOne || found[0].doubtful})
	}
	return hazards
}

func (c check) isCertainIn(s *subject) bool {
	return slices.ContainsFunc(c.run(s), func(f finding) bool { return !f.doubtful })
}

// withoutOld lets each old finding cancel a new one with its cause: first one on a line that reads
// the same, then one on a line that was changed.
func withoutOld(found []finding, s *subject, old []finding) []finding {
	type place struct{ cause, line string }
	places, causes := map[place]int{}, map[string]int{}
	for _, f := range old {
		places[place{f.cause, s.before.lineStart(f.offset)}]++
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

func (f Surroundings) accepts(kind string) bool {
	return strings.Contains(","+f.Accept+",", ","+kind+",")
}
