package claudecode

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// earlier is what the settings file shows of an earlier run of setup, by this
// version or an older one, on this machine or another.
type earlier struct {
	installation
	program     string
	ourHooks    []agent.Setting
	callsServer bool // settings in format 1 may have no such hooks, and none for the shell
}

// earlierIn returns nil unless the settings file has our hooks for three
// events, which every version of setup adds.
func (in installation) earlierIn(file *jsonfile.File) *earlier {
	found := &earlier{installation: in}
	events := map[string]bool{}
	for _, s := range hooksIn(file) {
		if found.note(s.Hook.Hooks[0]) {
			events[s.Path[1]], found.ourHooks = true, append(found.ourHooks, s)
		}
	}
	if !events[claude.SessionStart] || !events[claude.SubagentStart] || !events[claude.PreToolUse] {
		return nil
	}
	var allowed []string
	_ = file.Decode(jsonfile.Path{"permissions", "allow"}, &allowed) // of another shape, it allows nothing
	found.edits = claude.AskEdits
	if slices.Contains(allowed, claude.ToolPrefix+"Edit") {
		found.edits = claude.AllowEdits
	}
	return found
}

// note learns from a hook, and reports whether it is ours.
func (e *earlier) note(hook agent.Hook) bool {
	command, ours := claude.ParseHook(hook)
	switch {
	case ours && command.Mode == "":
		e.filter = command.Filter
	case ours:
		e.program, e.mode, e.besideCopilot = command.Program, command.Mode, hook.Bash != ""
		e.callsServer = e.callsServer || e.besideCopilot // from another file
	case hook.CallsServer():
		e.callsServer, ours = true, true
	}
	return ours
}

// found lists what that run may have added.
func (e *earlier) found(denies []claude.PathRule) []agent.Setting {
	if e == nil {
		return []agent.Setting{} // a single hook is the user's own work
	}
	program := e.program
	if e.Scope == agent.Project {
		program = agent.ServerName
	}
	list := slices.Concat(e.wanted(program), e.ourHooks)
	if !e.callsServer { // such a setup copied each deny into the server's arguments
		for _, d := range denies {
			for _, pattern := range []string{d.Pattern, claude.PatternFrom(e.Dir, d.Pattern)} {
				list = append(list, agent.Setting{File: e.Registry, Path: e.Entry.To("args"), Items: []string{d.Flag(), pattern}})
			}
		}
	}
	return list
}
