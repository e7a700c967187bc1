package grep

import (
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// warnings gathers the files that were searched, but are not as their rules promised.
type warnings struct {
	undecodable, likeUTF8, foreign, damaged, decodedByBOM report.List
	// seeksNonASCII is set if damaged text can hide a match.
	seeksNonASCII bool
}

// newWarnings shares out the room for notes among the lists of names. Those that can hide a match get the most.
func newWarnings(query Query) *warnings {
	share := func(parts int) report.List { return report.List{Room: query.NoteBytes / parts} }
	return &warnings{
		undecodable: share(4), likeUTF8: share(8), foreign: share(16), damaged: share(8), decodedByBOM: share(100),
		seeksNonASCII: nonASCII().MatchString(query.Pattern),
	}
}

// damageMatters reports whether damage could hide a match in a searched file, or garble a line that is shown.
func (w *warnings) damageMatters(f *searchedFile) bool { return w.seeksNonASCII || f.Matching > 0 }

// addMismatches records the ways in which a searched file is not as its rule says.
func (w *warnings) addMismatches(f *searchedFile) {
	if f.damage != nil && (f.undecodable || w.damageMatters(f)) {
		w.damaged.Add(fmt.Sprintf("%s (%v)", f.Name, f.damage))
	}
	if f.undecodable && f.damage == nil {
		w.undecodable.Add(fmt.Sprintf("%s (%s)", f.Name, f.codec.Name()))
	}
	if f.likeUTF8 {
		w.likeUTF8.Add(fmt.Sprintf("%s (`%s`)", f.Name, rules.ExactLine(f.Rule.Path, codec.UTF8().Name())))
	}
	if f.foreign != nil && !f.undecodable && (w.seeksNonASCII || f.foreign.EBCDIC()) {
		w.foreign.Add(fmt.Sprintf("%s (`%s`)", f.Name, rules.ExactLine(f.Rule.Path, f.foreign.Name())))
	}
}

// addBOM records a file whose lines are shown as its BOM says, against its rule.
func (w *warnings) addBOM(f *searchedFile) {
	if f.codec != f.Rule.Codec {
		w.decodedByBOM.Add(fmt.Sprintf("%s (%s)", f.Name, f.codec.Name()))
	}
}

func (w *warnings) notes() (notes []string) {
	note := func(files *report.List, noun, what, advice string) {
		if files.Count > 0 {
			notes = append(notes, fmt.Sprintf("%s %s: %v.%s", report.Counted(files.Count, noun), what, files, advice))
		}
	}
	const addRule = " If so, add that line to " + rules.FileName + " (SetRule does that)."
	note(&w.undecodable, "file", "did not decode",
		" Searched anyway, with bad bytes as markers like ⟦E4⟧, but if the rule is wrong, matches are missed. Inspect shows what fits.")
	note(&w.likeUTF8, "file", "decoded by a legacy rule, but valid UTF-8 and reading better that way, so matches may be missed", addRule)
	note(&w.foreign, "file", "looking like ISO-2022-JP or EBCDIC against the rule, so matches may be missed", addRule)
	note(&w.damaged, "file", "damaged, so matches on these lines may be missed", " "+project.RepairAdvice+".")
	note(&w.decodedByBOM, "matching file", "decoded as the BOM says, which wins over the rule", "")
	return notes
}
