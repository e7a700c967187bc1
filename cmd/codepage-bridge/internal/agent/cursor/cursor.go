// Package cursor knows the Cursor editor.
package cursor

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// Agent is Cursor.
type Agent struct{}

var entry = jsonfile.Path{"mcpServers", agent.ServerName}

// Name implements [agent.Agent].
func (Agent) Name() string { return "cursor" }

func registry(dir string) string { return filepath.Join(dir, ".cursor", "mcp.json") }

// Install implements [agent.Agent].
func (Agent) Install(_ context.Context, r agent.Request) (agent.Installation, error) {
	file, flags := registry(r.Dir), [][]string(nil)
	switch r.Scope {
	case agent.Local:
		flags = [][]string{{"--root", r.Dir}}
	case agent.User:
		file, flags = registry(r.Machine.Home), [][]string{{"--root", "."}}
	}
	settings := func(program string) []agent.Setting { return agent.ServerEntry(file, entry, program, flags...) }
	return agent.Installation{Owner: file, AnyProject: r.Scope == agent.User, Settings: settings}, nil
}

// Registrations implements [agent.Agent].
func (a Agent) Registrations(m agent.Machine, dir string) ([]agent.Registration, error) {
	own, err := agent.Registration{Client: a.Name(), Scope: agent.Local, Dir: dir, File: registry(dir), Shared: true}.Find(entry)
	users, failure := agent.Registration{Client: a.Name(), Scope: agent.User, Dir: dir, File: registry(m.Home)}.Find(entry)
	return append(own, users...), errors.Join(err, failure)
}

// Examine implements [agent.Agent].
func (Agent) Examine(*agent.Exam, agent.Registration) {}
