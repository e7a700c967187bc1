package claude

import (
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// ToolPrefix starts the names that Claude Code gives our tools.
const ToolPrefix = "mcp__" + agent.ServerName + "__"

// BuiltIns lists the tools of Claude Code that deny mode switches off.
func BuiltIns() []string { return []string{"Read", "Grep", "Edit", "Write", "NotebookEdit"} }

// BuiltInFor names the client's own tool whose permissions apply to one of ours.
func BuiltInFor(tool bridge.Tool) string {
	switch {
	case strings.HasPrefix(tool.Name, "Write"):
		return "Write"
	case tool.Writes:
		return "Edit"
	case tool.Name == "Grep" || tool.Name == "Glob":
		return tool.Name
	}
	return "Read"
}

// Allowed lists our tools that run without asking, readers first.
func Allowed(edits Edits) []string {
	var readers, writers []string
	for _, tool := range bridge.Tools() {
		switch {
		case !tool.Writes:
			readers = append(readers, ToolPrefix+tool.Name)
		case edits == AllowEdits && !tool.AlwaysAsks:
			writers = append(writers, ToolPrefix+tool.Name)
		}
	}
	return append(readers, writers...)
}

// NamesWholeTool reports whether a list of permission rules names a built-in tool without a path. The client takes Edit(*) for Edit.
func NamesWholeTool(list []string, tool string) bool {
	return slices.Contains(list, tool) || slices.Contains(list, tool+"(*)")
}

// Covers reports whether a list of permission rules names one of our tools.
func Covers(list []string, tool string) bool {
	return slices.ContainsFunc(list, func(rule string) bool {
		prefix, wildcard := strings.CutSuffix(rule, "*")
		return rule == tool || strings.HasPrefix(tool, rule+"__") && rule != "mcp" || wildcard && strings.HasPrefix(tool, prefix)
	})
}
