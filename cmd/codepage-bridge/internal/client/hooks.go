package client

import (
	"regexp"
	"slices"
	"strings"
)

// The hook events that the bridge answers.
const (
	PreToolUse    = "PreToolUse"
	SessionStart  = "SessionStart"
	SubagentStart = "SubagentStart"
)

// HookGroup is an entry of one event's list in Claude Code's settings.
type HookGroup struct {
	Matcher string `json:"matcher,omitempty"`
	Hooks   []Hook `json:"hooks"`
}

// Hook is a command that Claude Code runs: by a shell, or directly if it has Args.
type Hook struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
}

// NewHook returns the hook that runs program in a mode.
func NewHook(program string, mode Mode) Hook {
	args := []string{"hook", "--mode", string(mode)}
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

// Bridge returns the program and mode of a hook, if it is one of ours.
func (h Hook) Bridge() (program string, mode Mode, ok bool) {
	program, args := h.Command, h.Args
	if args == nil {
		at := strings.LastIndex(h.Command, " hook")
		if at < 0 {
			return "", "", false
		}
		program, args = unquote(h.Command[:at]), strings.Fields(h.Command[at:])
	}
	mode = Guard
	if slices.Contains(Server{Args: args}.Values("--mode"), string(Deny)) {
		mode = Deny
	}
	return program, mode, IsBridge(program) && len(args) > 0 && args[0] == "hook"
}

func unquote(word string) string {
	if inner, ok := strings.CutPrefix(word, "'"); ok {
		return strings.ReplaceAll(strings.TrimSuffix(inner, "'"), `'\''`, "'")
	}
	return strings.ReplaceAll(word, `"`, "")
}

// Writers lists our tools that change files.
func Writers() []string { return []string{"Edit", "Write", "WriteMany", "SetRule"} }

// Matcher returns the pattern of the tools that the hook must see in a mode.
func Matcher(mode Mode) string {
	names := ToolPrefix + "(" + strings.Join(Writers(), "|") + ")"
	if mode == Guard {
		names = "Read|Grep|Edit|MultiEdit|Write|" + names
	}
	return "^(" + names + ")$"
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
