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
			found = append(found, Registration{target, *server, file.Strict()})
		}
	}
	return found, err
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
