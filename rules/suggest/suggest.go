// Package suggest turns a survey of a tree into a short rules file.
//
// There are three values, and no step changes the one that it is given.
//
//   - A [File] is what one file's bytes say, with the project's [Hints] for it. [Hints.Examine] makes it.
//   - A tree has a verdict for each file: the encodings that read it right, and whether it speaks for the project.
//   - A draft is the rules so far, and the tree as it reads under them.
//
// [Rules] lists the steps from one to the next.
package suggest

import (
	"cmp"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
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
	t := newTree(files)
	for _, step := range []func(tree) tree{
		readAmongNeighbours,
		readAmongNeighbours, // whose readings the first round has changed
		chooseEncodings,
		preferTheTreesPage,
		followHints,
		followDeclarations,
		spreadStated,
		keepToStated,
		markStrays,
		setCMakeApart,
		markBundled,
	} {
		t = step(t)
	}
	d, notes := draft{files: t}, hints.notes(t)
	for _, step := range []func(draft) []*rule{
		kindRules,
		hints.copiedRules,
		folderRules,
		scriptRules,
		nameRules,
		fileRules,
		garbledRules,
	} {
		d = d.with(step(d))
	}

	findings := d.findings()
	text := d.text(findings)
	if _, err := rules.Parse(rules.FileName, []byte(text)); err != nil {
		return Proposal{}, fmt.Errorf("The tree needs rules that a rules file cannot hold. Run init on its folders one by one. %w", err)
	}
	return Proposal{text, len(d.rules), findings, append(notes, d.notes()...)}, nil
}

func (d draft) findings() []Finding {
	backing := newBacking(d.files, func(f *verdict) *codec.Codec { return f.rule.codec })
	findings := make([]Finding, len(d.files))
	for i, f := range d.files {
		findings[i].Path = f.Path
		if !f.isASCII() || f.damaged {
			c := cmp.Or(f.bom, f.rule.codec)
			findings[i] = Finding{f.Path, c, f.bom != nil, f.readingIn(c).Sample, f.damaged, f.doubt(backing)}
		}
	}
	return findings
}

func (d draft) notes() (notes []string) {
	named := d.files.count(func(f *verdict) bool { return f.rule.heading == fileHeading })
	if named >= 40 || named >= 10 && 10*named >= d.files.count((*verdict).hasText) {
		notes = append(notes, fmt.Sprintf(
			"Encodings are so mixed within folders that the rules name %d files one by one, and a file that is renamed loses its rule. "+
				"`codepage-bridge convert --to ENCODING PATH…` brings files to one encoding; then run init again.", named))
	}
	if lost := d.files.where(func(f *verdict) bool { return f.rule.heading == garbledHeading }); lost != nil {
		notes = append(notes, fmt.Sprintf(
			"Text was lost to U+FFFD in %d of the files, such as %s. To restore one from its history in its neighbours' encoding, "+
				"take it out of the last section of the rules and run `codepage-bridge repair` on it.", len(lost), lost[0].Path))
	}
	return notes
}
