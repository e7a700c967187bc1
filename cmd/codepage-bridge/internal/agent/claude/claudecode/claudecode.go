// Package claudecode is Claude Code as an [agent.Agent]: what setup writes for it, and what doctor checks.
package claudecode

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude/hook"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/copilot"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// Agent is Claude Code.
type Agent struct{}

// Folders implements [agent.Agent].
func (Agent) Folders() agent.Folders {
	return agent.Folders{
		Protected: []string{
			".mcp.json", ".claude.json", ".claude/settings*.json", ".claude/hooks", ".claude/skills/" + claude.HooksPluginName,
		},
		Worktrees: []string{".claude/worktrees"},
	}
}

// Name implements [agent.Agent].
func (Agent) Name() string { return agent.Default }

// Registrations ends with the plugin's, if that is enabled and there is no other.
func (a Agent) Registrations(m agent.Machine, dir string) ([]agent.Registration, error) {
	machine := claude.On(m)
	found, err := machine.Registrations(dir)
	settings, _ := machine.Settings(dir) // Examine names broken files
	if !agent.Exists(machine.State) && copilot.IsSetUp(agent.Request{Dir: dir, Open: jsonfile.Load}) {
		// The user has never started Claude Code, and an entry without its flag is for Copilot.
		found = slices.DeleteFunc(found, func(r agent.Registration) bool { return !slices.Contains(r.Args, claude.DeniesFlag) })
	}
	if len(found) == 0 && claude.PluginEnabled(settings) {
		found = append(found, agent.Registration{Client: a.Name(), Scope: agent.Local, Dir: dir})
	}
	return found, err
}

// Dialect implements [agent.Hooked].
func (Agent) Dialect() agent.Dialect { return &hook.Dialect{} }
