package claude

import (
	"slices"
	"strings"
)

// ToolPrefix starts the names that Claude Code gives our tools.
const ToolPrefix = "mcp__" + ServerName + "__"

// BuiltIns lists the tools of Claude Code that deny mode switches off.
func BuiltIns() []string { return []string{"Read", "Grep", "Edit", "Write", "NotebookEdit"} }

// Readers lists our tools that change nothing.
func Readers() []string { return []string{"Read", "Grep", "Glob", "ReadMany", "Inspect"} }

// Writers lists our tools that change files.
func Writers() []string {
	return []string{"Edit", "Write", "WriteMany", "Replace", "Undo", "Repair", "SetRule"}
}

// Allowed lists our tools that run without asking. SetRule is never among
// them: it changes what the bytes of every other file mean.
func Allowed(edits Edits) (names []string) {
	for _, name := range slices.Concat(Readers(), Writers()) {
		if slices.Contains(Readers(), name) || edits == AllowEdits && name != "SetRule" {
			names = append(names, ToolPrefix+name)
		}
	}
	return names
}

// NamesWholeTool reports whether a list of permission rules names a built-in tool without a path. The client takes Edit(*) for Edit.
func NamesWholeTool(list []string, tool string) bool {
	return slices.Contains(list, tool) || slices.Contains(list, tool+"(*)")
}

// Covers reports whether a list of permission rules names one of our tools.
func Covers(list []string, tool string) bool {
	return slices.ContainsFunc(list, func(rule string) bool {
		prefix, wildcard := strings.CutSuffix(rule, "*")
		return rule == tool || rule+"__" == ToolPrefix || wildcard && strings.HasPrefix(tool, prefix)
	})
}
