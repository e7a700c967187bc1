package client

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/jsonfile"
)

// Registration is our entry in a client's list of servers.
type Registration struct {
	Target
	Server
	Strict bool // the registry has no comments or trailing commas
	UTF8   bool // the registry is not UTF-16, as Windows PowerShell saves files
}

// Registrations finds the entries that apply in dir, the one in force first.
// Files that cannot be read are named in the error.
func (m Machine) Registrations(name Name, dir string) (found []Registration, err error) {
	for _, target := range m.targets(name, dir) {
		file, failure := jsonfile.Load(target.Registry)
		var server *Server
		if failure == nil {
			failure = file.Decode(target.Entry, &server)
		}
		if failure != nil && (err == nil || err.Error() != failure.Error()) {
			err = errors.Join(err, failure)
		}
		if server != nil {
			found = append(found, Registration{target, *server, file.Strict(), file.UTF8()})
		}
	}
	return found, err
}

// SwitchedOff reports whether the user has disabled the server for dir in Claude Code's /mcp menu.
func (m Machine) SwitchedOff(dir string) bool {
	var disabled []string
	if file, err := jsonfile.Load(m.State); err == nil { // Registrations names a broken file
		_ = file.Decode(projectState(dir).To("disabledMcpServers"), &disabled) // of another shape, it disables nothing
	}
	return slices.Contains(disabled, ServerName)
}

// projectState is where .claude.json keeps what belongs to dir.
func projectState(dir string) jsonfile.Path {
	return jsonfile.Path{"projects", filepath.ToSlash(Repository(dir))}
}

func (m Machine) targets(name Name, dir string) (list []Target) {
	add := func(scope Scope, dir string) {
		t, err := m.Target(name, scope, dir)
		if err == nil && !slices.ContainsFunc(list, func(old Target) bool { return old.Registry == t.Registry && slices.Equal(old.Entry, t.Entry) }) {
			list = append(list, t)
		}
	}
	add(Local, dir)
	add(Project, dir)
	for above := dir; name == ClaudeCode && above != filepath.Dir(above); above = filepath.Dir(above) {
		add(Project, above) // it reads every .mcp.json above it
	}
	add(User, dir)
	return list
}
