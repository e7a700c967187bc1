// Package desktop knows the applications that have a list of MCP servers and no hooks.
package desktop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// An App has one list of servers for the user, and does not start them in a project.
type App struct {
	name, file string
	registry   func(agent.Machine) string
}

// Claude is Claude Desktop.
func Claude() App { return App{"claude-desktop", "claude_desktop_config.json", claudeRegistry} }

// Windsurf is the editor of that name.
func Windsurf() App {
	const file = ".codeium/windsurf/mcp_config.json"
	return App{"windsurf", file, func(m agent.Machine) string { return filepath.Join(m.Home, file) }}
}

// claudeRegistry prefers the private copy of AppData that the packaged
// Windows application reads in place of the real one.
func claudeRegistry(m agent.Machine) string {
	const file = "claude_desktop_config.json"
	packages, _ := os.ReadDir(filepath.Join(m.Data, "Packages")) // only Windows has it
	for _, p := range packages {
		private := filepath.Join(m.Data, "Packages", p.Name(), "LocalCache", "Roaming", "Claude")
		if strings.HasPrefix(p.Name(), "Claude_") && agent.Exists(private) {
			return filepath.Join(private, file)
		}
	}
	return filepath.Join(m.Config, "Claude", file)
}

// Folders implements [agent.Agent].
func (a App) Folders() agent.Folders { return agent.Folders{Protected: []string{a.file}} }

// Name implements [agent.Agent].
func (a App) Name() string { return a.name }

// Install adds the project to those that the one entry serves.
func (a App) Install(_ context.Context, r agent.Request) (agent.Installation, error) {
	if r.Scope == agent.Project {
		return agent.Installation{}, fmt.Errorf("%s keeps no configuration in a project. Leave out --scope.", a.name)
	}
	registry := a.registry(r.Machine)
	in := agent.Installation{
		Owner: registry + " for " + r.Dir,
		Settings: func(program string) []agent.Setting {
			return agent.ServerEntry(registry, agent.MCPServers(), program, []string{"--root", r.Dir})
		},
	}
	const note = "Setup cannot switch off the file tools of %s. Tell the model, in its rules, to use those of %s."
	in.Advice = []string{fmt.Sprintf(note, a.name, agent.ServerName)}
	return in, nil
}

// Registrations implements [agent.Agent].
func (a App) Registrations(m agent.Machine, dir string) ([]agent.Registration, error) {
	return agent.Registration{Client: a.name, Scope: agent.Local, Dir: dir, File: a.registry(m)}.Find(agent.MCPServers())
}

// Examine has nothing to add.
func (App) Examine(*agent.Exam, agent.Registration) {}
