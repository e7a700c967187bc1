package watch

import (
	"fmt"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/op/check"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

// oneForEachFault is for findings that are known to be new. A file's own bytes and the comparison with git
// often show the same fault; it keeps the finding that names the way back.
func oneForEachFault(findings []check.Finding, file *project.File) (kept []check.Finding) {
	has := func(kinds ...string) bool {
		return slices.ContainsFunc(findings, func(f check.Finding) bool { return slices.Contains(kinds, f.Kind) })
	}
	for _, f := range findings {
		misfit := f.Kind == check.KindInvalid || f.Kind == check.KindReadsBetter
		switch {
		case misfit && has(check.KindEncodingChanged, check.KindStaleRule):
			continue
		case f.Kind == check.KindEncodingChanged && has(check.KindMixed, check.KindGarbled):
			continue
		case f.Kind == check.KindBOMChanged && has(check.KindEncodingChanged):
			continue
		case f.Kind == check.KindReplacementCharacters && has(check.KindGarbled):
			continue
		case misfit && f.Suggested == codec.UTF8().Name():
			// check's message suggests changing the rule first. Here it is more likely that the shell wrote UTF-8.
			f.Message = fmt.Sprintf("%s is utf-8, but its rule says %s. If that was not meant, Repair with its path (`codepage-bridge repair FILE`) "+
				"re-encodes it. If it was, %s.", file.Name, file.Rule.Codec.Name(), project.AddRuleAdvice(file.Rule, codec.UTF8()))
		}
		kept = append(kept, f)
	}
	return kept
}
