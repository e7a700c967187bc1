package main

import (
	"cmp"
	"errors"
	"log/slog"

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
	flags.BoolVar(&s.Grants.Folders, claude.FoldersFlag[2:], false, "also serve Claude Code's memory, plans, scratchpad, skills and tool output for this project")
	flags.BoolVar(&s.Grants.Denies, claude.DeniesFlag[2:], false, "also honour the path denies in Claude Code's settings, as they are at each call")
	flags.BoolVar(&s.Plugin, claude.PluginFlag[2:], false, "run for the plugin: honour the denies, and offer no tools in a project without rules, or where setup has run")
	return s
}

// openSession completes a session with what it needs to know of this machine.
func openSession(s *hook.Session, workspace *tools.Workspace, log *slog.Logger) (err error) {
	s.Base, s.Grants.Denies = workspace, s.Grants.Denies || s.Plugin
	machine, _ := agent.ThisMachine() // without HOME, the account's folders are the client's too
	s.Machine = claude.On(machine)
	if s.Start, err = agent.RealDir("."); err != nil || !s.Grants.Denies {
		return err
	}
	// The client, too, goes on without a file or rule that it cannot read.
	settings, unread := s.Machine.Settings(s.Start)
	if _, untranslated := s.Machine.Denies(s.Start, settings); cmp.Or(unread, untranslated) != nil {
		log.Warn("some path denies are not honoured; see `codepage-bridge doctor`", "cause", errors.Join(unread, untranslated))
	}
	return nil
}
