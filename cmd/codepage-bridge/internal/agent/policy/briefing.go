package policy

import (
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/rules"
)

// MoreTools ends every briefing.
const MoreTools = "Its Replace changes many files at once, Undo takes your last change back, and Repair mends damaged text. " +
	"Never read, edit or convert file content with shell commands such as cat, sed or iconv, even if an error suggests it."

// Briefing tells a model whose own file tools are on which to use instead. It is "" in a project without rules.
func (p Policy) Briefing() string {
	if !HasRules(p.Start) {
		return ""
	}
	return fmt.Sprintf("Files here may be in legacy encodings, as %s says, even those that look like ASCII. "+
		"The built-in tools that edit and write damage them: use %sRead, Grep, Edit and Write, which work on UTF-8 files too. %s",
		rules.FileName, p.Prefix, MoreTools)
}

// HasRules reports whether a rules file holds in a directory.
func HasRules(dir string) bool {
	path, _ := rules.Find(dir) // unreadable rules are reported when a file is opened
	return path != ""
}
