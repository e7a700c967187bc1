package claude

import (
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// HooksPlugin is a file below a project's .claude, which Claude Code loads as a plugin once the folder is trusted.
// It has the hooks that call the server if the settings cannot have them.
const HooksPlugin = "skills/" + HooksPluginName + "/.claude-plugin/plugin.json"

// HooksPluginName differs from the name of the whole plugin, which a user may have too.
const HooksPluginName = agent.ServerName + "-hooks"

// Wiring says which hooks an installation needs.
//
// Some run this program, because they must work before the server has started
// or when it is down. The others call into the server, which must learn who
// calls and remember what each caller was shown.
type Wiring struct {
	Program string
	Mode    Mode
	Filter  bool // decode what shell commands print
	Plugin  bool
}

// Hooks lists the hooks for a file. The built-in tools are guarded in deny mode too, since an administrator can void the denies.
func (w Wiring) Hooks(file string) (list []agent.Setting) {
	add := func(event, tools string, hook agent.Hook) {
		if tools != "" {
			tools = "^(" + tools + ")$"
		}
		list = append(list, agent.HookSetting(file, event, tools, hook))
	}
	const toolCall = "tool_name tool_input "
	files, ours := w.command("--mode", string(w.Mode)), Prefix(w.Plugin)+".+"
	add(SessionStart, "", files)
	add(SubagentStart, "", files)
	add(PreToolUse, "Read|"+ours, w.call(toolCall+"tool_use_id agent_type permission_mode"))
	guard := files
	guard.OnFailure = "block"
	add(PreToolUse, "Edit|MultiEdit|Write", guard)
	add(PermissionRequest, ours, w.call(toolCall+"agent_type permission_mode"))
	add(PostToolUse, "Read|Grep|EnterWorktree|ExitWorktree", w.call(toolCall+"tool_response"))
	add(UserPromptSubmit, "", w.call("prompt"))
	add(PostCompact, "", w.call(""))
	shell := w.command(agent.ShellFlags(w.Filter)...)
	add(SessionStart, "", shell)
	add(SubagentStart, "", shell)
	add(PostToolUse, "Bash|PowerShell", shell)
	add(PostToolUseFailure, "Bash|PowerShell", shell)
	return list
}

func (w Wiring) command(flags ...string) agent.Hook {
	if w.Plugin {
		flags = append(flags, "--plugin")
	}
	return NewHook(w.Program, flags...)
}

// call returns a hook that hands the server who calls, and some more of the event's fields.
func (w Wiring) call(fields string) agent.Hook {
	hook := agent.Hook{Type: "mcp_tool", Server: agent.ServerName, Tool: bridge.HookTool, Input: map[string]any{}}
	if w.Plugin {
		hook.Server = pluginServer
	}
	for field := range strings.FieldsSeq("hook_event_name session_id agent_id cwd " + fields) {
		hook.Input[field] = "${" + field + "}"
	}
	return hook
}
