// Package suggest turns a survey of a tree into a short rules file.
//
// Hints are what the tree's own settings say. Hints.Examine reduces one file to a File. Rules then
// settles each file's encoding among its neighbours (judge.go), gives each kind of file a broad
// rule (broad.go), and corrects those by hint (hintrules.go), by folder (folders.go) and by name
// (names.go).
package suggest

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

// Proposal is a rules file, with what its author should know about it.
type Proposal struct {
	Text     string
	Rules    int       // lines of Text that are rules
	Findings []Finding // one for each file, by path
	Notes    []string  // which hints were followed, and which not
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

	d := &draft{files: files}
	for _, f := range files {
		f.ruled = codec.UTF8()
	}
	d.addBroadRules()
	d.addHintRules(hints)
	d.addFolderRules("", files)
	d.addNameRules()
	d.addFileRules()

	// The findings come from the finished text, so they show what the tools will really do.
	text := d.String()
	parsed, err := rules.Parse(rules.FileName, []byte(text))
	if err != nil {
		return Proposal{}, fmt.Errorf("The tree needs rules that a rules file cannot hold. Run init on its folders one by one. %w", err)
	}
	proposal := Proposal{Text: text, Rules: d.lines(), Notes: notes}
	for _, f := range files {
		proposal.Findings = append(proposal.Findings, f.finding(parsed.Decide(filepath.FromSlash(f.path)).Codec))
	}
	return proposal, nil
}

func (f *File) finding(ruled *codec.Codec) Finding {
	found := Finding{Path: f.path}
	if f.evidence == nil && !f.damaged {
		return found
	}
	found.Codec, found.BOM, found.Damaged = cmp.Or(f.bom, ruled), f.bom != nil, f.damaged
	const sure = 0.9
	chosen := slices.IndexFunc(f.readings, func(r reading) bool { return slices.Contains(r.Codecs, found.Codec) })
	if chosen >= 0 {
		found.Sample = f.readings[chosen].Sample
	}
	rival := slices.IndexFunc(f.readings, func(r reading) bool { return r.Confidence > 0.04 && !slices.Contains(r.Codecs, found.Codec) })
	switch {
	case !f.accepts(ruled):
		found.Doubt = fmt.Sprintf("is %s, but another name differs from it only in letter case, which rules ignore", f.wants[0].Name())
	case f.evidence == nil || f.obeysHint() || chosen >= 0 && f.readings[chosen].Confidence >= sure:
	case rival >= 0 && f.readings[rival].Sample == found.Sample:
		found.Doubt = "may be " + f.readings[rival].Codec.Name()
	case rival >= 0:
		found.Doubt = fmt.Sprintf("may be %s: %s", f.readings[rival].Codec.Name(), f.readings[rival].Sample)
	default:
		found.Doubt = "reads well in no encoding"
	}
	return found
}
