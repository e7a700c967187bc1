package claude

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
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

// HookGroup is an entry of one event's list in Claude Code's settings.
type HookGroup struct {
	Matcher string `json:"matcher,omitempty"`
	Hooks   []Hook `json:"hooks"`
}

// Hook is what Claude Code does at an event. It runs Command, by a shell or
// directly if there are Args, or it calls a Tool of a running Server.
type Hook struct {
	Type    string   `json:"type"`
	Command string   `json:"command,omitempty"`
	Args    []string `json:"args,omitempty"`

	Server string         `json:"server,omitempty"`
	Tool   string         `json:"tool,omitempty"`
	Input  map[string]any `json:"input,omitempty"`
}

// NewHook returns the hook that runs program's hook command with some flags.
func NewHook(program string, flags ...string) Hook {
	args := append([]string{"hook"}, flags...)
	if strings.Contains(program, `\`) {
		// Windows may use Git Bash or PowerShell, and no quoting suits both.
		return Hook{Type: "command", Command: program, Args: args}
	}
	return Hook{Type: "command", Command: Quote(program) + " " + strings.Join(args, " ")}
}

// Quote makes one word of text for a POSIX shell.
func Quote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// HookCommand is what a hook that runs this program says.
type HookCommand struct {
	Program string
	Mode    Mode // "" for the hook that attends to the shell
	Filter  bool // that hook has the shell's output decoded
}

// Bridge parses a hook, if it runs this program.
func (h Hook) Bridge() (c HookCommand, ok bool) {
	program, args := h.Command, h.Args
	if args == nil {
		at := strings.LastIndex(h.Command, " hook")
		if at < 0 {
			return c, false
		}
		program, args = unquote(h.Command[:at]), strings.Fields(h.Command[at:])
	}
	c = HookCommand{Program: program, Mode: Guard}
	if shell := (Server{Args: args}).Values(shellFlag); shell != nil {
		c.Mode, c.Filter = "", slices.Contains(shell, "on")
	} else if slices.Contains(Server{Args: args}.Values("--mode"), string(Deny)) {
		c.Mode = Deny
	}
	return c, IsBridge(program) && len(args) > 0 && args[0] == "hook"
}

// CallsServer reports whether the hook calls into our running server.
func (h Hook) CallsServer() bool { return h.Server == ServerName && h.Tool == bridge.HookTool }

// Equal reports whether two hooks do the same.
func (h Hook) Equal(other Hook) bool {
	return h.Command == other.Command && slices.Equal(h.Args, other.Args) &&
		h.Server == other.Server && h.Tool == other.Tool && reflect.DeepEqual(h.Input, other.Input)
}

func unquote(word string) string {
	if inner, ok := strings.CutPrefix(word, "'"); ok {
		return strings.ReplaceAll(strings.TrimSuffix(inner, "'"), `'\''`, "'")
	}
	return strings.ReplaceAll(word, `"`, "")
}

// Sees reports whether the group's hooks run for a tool. A matcher is a list
// of whole names, unless it has other characters: then it is a pattern.
func (g HookGroup) Sees(tool string) bool {
	if regexp.MustCompile(`^[\w|, -]+$`).MatchString(g.Matcher) {
		return slices.Contains(strings.FieldsFunc(g.Matcher, func(r rune) bool { return strings.ContainsRune("|, ", r) }), tool)
	}
	matched, _ := regexp.MatchString(g.Matcher, tool) // a bad pattern matches nothing
	return matched || g.Matcher == "*"
}
