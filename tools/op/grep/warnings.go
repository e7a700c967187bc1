package grep

import (
	"errors"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// Warnings gathers all that could make a walk's result incomplete or misread.
type Warnings struct {
	// Not searched.
	ignored, binary, belowBrokenRules  int
	passedOver, oversized, brokenRules report.List
	// Searched, but not as the rules promised.
	undecodable, likeUTF8, foreign, damaged, decodedByBOM report.List
	// seeksNonASCII is set if damaged text can hide a match.
	seeksNonASCII bool

	lastBroken error // so that a rules file is named once for all its files
	textMiB    int64
}

// NewWarnings shares out a result of the given size among the lists of names.
// Those that can hide a match get the most.
func NewWarnings(store *project.Store, resultBytes int) *Warnings {
	share := func(parts int) report.List { return report.List{Room: resultBytes / parts} }
	return &Warnings{
		undecodable: share(4), likeUTF8: share(8), foreign: share(16), damaged: share(8), passedOver: share(8),
		oversized: share(16), brokenRules: share(16), decodedByBOM: share(100),
		textMiB: store.MaxTextBytes >> 20,
	}
}

// Skip records why a file or directory was not searched.
func (w *Warnings) Skip(name string, e walk.Entry, cause error) {
	switch {
	case e.Ignored:
		w.ignored++
	case errors.Is(cause, walk.ErrBinary):
		w.binary++
	case errors.Is(cause, walk.ErrTooLarge):
		w.oversized.Add(name)
	case errors.Is(cause, e.Scope.Err):
		w.belowBrokenRules++
		if !errors.Is(cause, w.lastBroken) {
			first, _, _ := strings.Cut(cause.Error(), "\n")
			w.brokenRules.Add(report.Clip(strings.TrimSuffix(first, "."), 600))
			w.lastBroken = cause
		}
	default:
		w.passedOver.Add(fmt.Sprintf("%s (%v)", name, cause))
	}
}

// damageMatters reports whether damage could hide a match in a searched file, or garble a line that is shown.
func (w *Warnings) damageMatters(f *searchedFile) bool { return w.seeksNonASCII || f.Matching > 0 }

// addMismatches records the ways in which a searched file is not as its rule says.
func (w *Warnings) addMismatches(f *searchedFile) {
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
func (w *Warnings) addBOM(f *searchedFile) {
	if f.codec != f.Rule.Codec {
		w.decodedByBOM.Add(fmt.Sprintf("%s (%s)", f.Name, f.codec.Name()))
	}
}

// Notes words the warnings.
func (w *Warnings) Notes() (notes []string) {
	note := func(count int, noun, format string, args ...any) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf(format, append([]any{report.Counted(count, noun)}, args...)...))
		}
	}
	note(w.undecodable.Count, "file", "%s did not decode: %v. Searched anyway, with bad bytes as markers like ⟦E4⟧, but if the rule is wrong, matches are missed. Inspect shows what fits.", &w.undecodable)
	note(w.likeUTF8.Count, "file", "%s decoded by a legacy rule, but valid UTF-8 and reading better that way, so matches may be missed: %v. If so, add that line to "+rules.FileName+" (SetRule does that).", &w.likeUTF8)
	note(w.foreign.Count, "file", "%s looking like ISO-2022-JP or EBCDIC against the rule, so matches may be missed: %v. If so, add that line to "+rules.FileName+" (SetRule does that).", &w.foreign)
	note(w.damaged.Count, "file", "%s damaged, so matches on these lines may be missed: %v. "+project.RepairAdvice+".", &w.damaged)
	note(w.belowBrokenRules, "file", "%s not searched, because their rules are broken: %v. Read and Edit the rules file to repair it.", &w.brokenRules)
	note(w.passedOver.Count, "path", "%s passed over: %v.", &w.passedOver)
	note(w.oversized.Count, "file", "%s over the limit of %d MiB not searched: %v. CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB raises it.", w.textMiB, &w.oversized)
	note(w.decodedByBOM.Count, "matching file", "%s decoded as the BOM says, which wins over the rule: %v.", &w.decodedByBOM)
	note(w.binary, "binary file", "%s not searched.")
	note(w.ignored, "gitignored path", "%s left out; no_ignore includes them.")
	return notes
}
