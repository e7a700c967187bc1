// Package suggest turns a survey of a tree into a short rules file.
//
// Hints are what the tree's own settings say. Hints.Examine reduces one file to a File, with a shortcut
// if the tree is large (vocabulary.go). Rules then settles each file's encoding among its neighbours
// (judge.go) and how much it proves (certainty.go). It gives each kind of file a broad rule
// (broad.go), and corrects those by hint (hintrules.go), by folder (folders.go), by what a kind's
// reader needs (readers.go) and by name (names.go).
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Proposal is a rules file, with what its author should know about it.
type Proposal struct {
	Text     string
	Rules    int       // lines of Text that are rules
	Findings []Finding // one for each file, by path
	Notes    []string  // which hints were followed, which not, and whether the tree is too mixed
}

// Finding is how one file reads under the proposed rules.
type Finding struct {
	Path    string
	Codec   *codec.Codec // nil for ASCII
	BOM     bool
	Sample  string
	Damaged bool
	Doubt   string // why the choice may be wrong, or ""
}

// Rules proposes rules for the files of a tree.
func Rules(files []*File, hints *Hints) (Proposal, error) {
	files = slices.SortedFunc(slices.Values(files), func(a, b *File) int { return strings.Compare(a.path, b.path) })
	judge(files)
	notes := hints.follow(files)
	followDeclarations(files)
	preferStated(files)
	markStrays(files)
	markBundled(files)

	d := newDraft(files)
	d.addBroadRules()
	d.addHintRules(hints)
	d.addFolderRules()
	d.addReaderRules()
	d.addNameRules()
	if err := d.reapply(); err != nil {
		return Proposal{}, err
	}
	notes = append(notes, tooMixed(d.addFileRules(), files)...)
	notes = append(notes, d.addGarbledRules()...)

	// The findings come from the finished text, so they show what the tools will really do.
	if err := d.reapply(); err != nil {
		return Proposal{}, err
	}
	findings, guessed := conclude(files)
	return Proposal{Text: d.text(guessed), Rules: d.lines(), Findings: findings, Notes: notes}, nil
}

// conclude says how each file reads under the rules, and which of the rules are guesses.
func conclude(files []*File) ([]Finding, guesses) {
	backing := newBacking(files, func(f *File) *codec.Codec { return f.ruled.codec })
	findings, proven := make([]Finding, len(files)), map[int]bool{0: true}
	for i, f := range files {
		findings[i] = f.finding(backing)
		if findings[i].Doubt == "" && f.bom == nil && len(f.wants) > 0 {
			proven[f.line] = true
		}
	}
	guessed := guesses{lines: map[int]bool{}}
	for i, found := range findings {
		if found.Doubt != "" && proven[files[i].line] {
			guessed.files = append(guessed.files, found.Path)
		} else if found.Doubt != "" {
			guessed.lines[files[i].line] = true
		}
	}
	return findings, guessed
}

func (f *File) finding(b backing) Finding {
	found := Finding{Path: f.path}
	if f.isASCII() && !f.damaged {
		return found
	}
	found.Codec, found.BOM, found.Damaged = cmp.Or(f.bom, f.ruled.codec), f.bom != nil, f.damaged
	found.Sample, found.Doubt = f.readingIn(found.Codec).Sample, f.doubt(b)
	return found
}

// tooMixed is the note for a tree whose rules are mainly a list of names.
func tooMixed(named int, files []*File) []string {
	if withText := count(files, func(f *File) bool { return !f.isASCII() }); named < 10 || named < 40 && 10*named < withText {
		return nil
	}
	return []string{fmt.Sprintf("Encodings are so mixed within folders that the rules name %d files one by one, and a file that is renamed loses its rule. "+
		"`codepage-bridge convert --to ENCODING PATH…` brings files to one encoding; then run init again.", named)}
}
