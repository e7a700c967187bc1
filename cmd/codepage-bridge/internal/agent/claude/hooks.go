package claude

import (
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// The hook events that the bridge answers.
const (
	PreToolUse         = "PreToolUse"
	PermissionRequest  = "PermissionRequest"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
	UserPromptSubmit   = "UserPromptSubmit"
	SessionStart       = "SessionStart"
	SubagentStart      = "SubagentStart"
	PostCompact        = "PostCompact"
)

// NewHook returns the hook that runs program's hook command with some flags.
func NewHook(program string, flags ...string) agent.Hook {
	args := append([]string{"hook"}, flags...)
	if strings.Contains(program, `\`) {
		// Windows may use Git Bash or PowerShell, and no quoting suits both.
		return agent.Hook{Command: program, Args: args}
	}
	return agent.Hook{Command: agent.Quote(program) + " " + strings.Join(args, " ")}
}

// HookCommand is what a hook that runs this program says.
type HookCommand struct {
	Program string
	Mode    Mode // "" for the hook that attends to the shell
	Filter  bool // that hook has the shell's output decoded
}

// ParseHook parses a hook, if it runs this program.
func ParseHook(h agent.Hook) (c HookCommand, ok bool) {
	program, args := h.Command, agent.CommandLine(h.Args)
	if args == nil {
		at := strings.LastIndex(h.Command, " hook")
		if at < 0 {
			return c, false
		}
		program, args = unquote(h.Command[:at]), strings.Fields(h.Command[at:])
	}
	c = HookCommand{Program: program, Mode: Guard}
	if shell := args.Values("--shell"); shell != nil {
		c.Mode, c.Filter = "", slices.Contains(shell, "on")
	} else if slices.Contains(args.Values("--mode"), string(Deny)) {
		c.Mode = Deny
	}
	return c, agent.IsBridge(program) && len(args) > 0 && args[0] == "hook"
}

func unquote(word string) string {
	if inner, ok := strings.CutPrefix(word, "'"); ok {
		return strings.ReplaceAll(strings.TrimSuffix(inner, "'"), `'\''`, "'")
	}
	return strings.ReplaceAll(word, `"`, "")
}

// An OwnHook is one of the bridge's, with its group.
type OwnHook struct {
	agent.HookGroup
	HookCommand      // zero for a call into the server
	Expands     bool // a shell fills in ~ and variables in Program
}

// OwnHooks finds ours among one event's hooks.
func OwnHooks(groups []agent.HookGroup) (found []OwnHook) {
	for _, group := range groups {
		for _, hook := range group.Hooks {
			if command, ok := ParseHook(hook); ok {
				found = append(found, OwnHook{group, command, hook.Args == nil && !strings.HasPrefix(hook.Command, "'")})
			} else if hook.CallsServer() {
				found = append(found, OwnHook{HookGroup: group})
			}
		}
	}
	return found
}

// AnnouncesCalls reports whether the settings have the hook that tells the server of each call of our tools.
func AnnouncesCalls(settings []Settings) bool {
	callsServer := func(g agent.HookGroup) bool { return slices.ContainsFunc(g.Hooks, agent.Hook.CallsServer) }
	return slices.ContainsFunc(settings, func(s Settings) bool { return slices.ContainsFunc(s.Hooks.PreToolUse, callsServer) })
}
