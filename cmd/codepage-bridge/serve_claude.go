package main

import (
	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude/hook"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// claudeFlags adds the flags for what depends on where Claude Code starts the
// server, and so cannot be spelled out in its entry. It returns the session that they fill.
func claudeFlags(cmd *cobra.Command) *hook.Session {
	s, flags := &hook.Session{}, cmd.Flags()
	flags.BoolVar(&s.Grants.Folders, claude.FoldersFlag[2:], false,
		"also serve Claude Code's memory, plans, scratchpad, skills and tool output for this project")
	flags.BoolVar(&s.Grants.Denies, claude.DeniesFlag[2:], false,
		"honour the path denies in Claude Code's settings even if another client calls")
	flags.BoolVar(&s.Plugin, claude.PluginFlag[2:], false,
		"run for the plugin: offer no tools in a project without rules, or where setup has run")
	return s
}

// openSession completes a session with what it needs to know of this machine.
func openSession(s *hook.Session, workspace *tools.Workspace) (err error) {
	s.Base, s.Grants.Denies = workspace, s.Grants.Denies || s.Plugin
	machine, _ := agent.ThisMachine() // without HOME, the account's folders are the client's too
	s.Machine = claude.On(machine)
	if parent := agent.Ancestors(1); parent != nil {
		s.Machine.Args = parent[0]
	}
	s.Start, err = agent.RealDir(".")
	return err
}
