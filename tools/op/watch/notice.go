package watch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/op/check"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// betterKinds say the same as a kind of finding, and more.
var betterKinds = map[string][]string{
	check.KindInvalid:               {check.KindEncodingChanged},
	check.KindReadsBetter:           {check.KindEncodingChanged},
	check.KindBOMChanged:            {check.KindEncodingChanged},
	check.KindEncodingChanged:       {check.KindMixed, check.KindGarbled},
	check.KindReplacementCharacters: {check.KindGarbled},
}

// oneForEachFault is for findings that are known to be new. A file's own bytes and the comparison with its past
// often show the same fault; it keeps the finding that names the way back.
func oneForEachFault(findings []check.Finding, file *project.File) (kept []check.Finding) {
	for _, f := range findings {
		switch {
		case check.Has(findings, betterKinds[f.Kind]...):
			continue
		case f.Is(check.KindInvalid, check.KindReadsBetter) && f.Suggested == codec.UTF8().Name():
			// check's message suggests changing the rule first. Here it is more likely that the shell wrote UTF-8.
			f.Message = fmt.Sprintf("%s is utf-8, but its rule says %s. If that was not meant, Repair with its path "+
				"(`codepage-bridge repair FILE`) re-encodes it. If it was, %s.",
				file.Name, file.Rule.Codec.Name(), project.AddRuleAdvice(file.Rule, codec.UTF8()))
		}
		kept = append(kept, f)
	}
	return kept
}

// Lines returns the notice, or nil.
func (news News) Lines() (lines []string) {
	const inFull = 5
	others := report.List{Room: 4000} // a hook's text is cut at 10,000
	for i, file := range news.Files {
		if i >= inFull {
			others.Add(file.Findings[0].Path)
			continue
		}
		var messages []string
		for _, f := range file.Findings {
			messages = append(messages, f.Message)
		}
		line := report.Clip(strings.Join(messages, " "), 800)
		if file.MaybeOlder {
			line += " (This may be older: the file had not been read before.)"
		}
		lines = append(lines, line)
	}
	if others.Count > 0 {
		lines = append(lines, fmt.Sprintf("Damaged too: %s. `codepage-bridge check` says how.", others.Names()))
	}
	if lines != nil {
		heading := fmt.Sprintf("This command, or something since the one before, damaged %s:", report.Counted(len(news.Files), "file"))
		lines = slices.Insert(lines, 0, heading)
	}
	if news.Unread > 0 {
		lines = append(lines, fmt.Sprintf("There was no time to check %s for damage. They are checked after the next command.",
			report.Counted(news.Unread, "changed file")))
	}
	return append(lines, news.Notes...)
}
