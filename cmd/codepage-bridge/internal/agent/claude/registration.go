package claude

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// Registration is our entry in a client's list of servers.
type Registration struct {
	Target
	Server
	Strict bool // the registry has no comments or trailing commas
	UTF8   bool // the registry is not UTF-16, as Windows PowerShell saves files
	Whole  bool // the entry stands at every alias too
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
			whole := !slices.ContainsFunc(target.Aliases, func(alias jsonfile.Path) bool { return file.Text(alias) == "" })
			found = append(found, Registration{target, *server, file.Strict(), file.UTF8(), whole})
		}
	}
	return found, err
}

// ProjectState is what Claude Code remembers of a project.
type ProjectState struct {
	Trusted bool `json:"hasTrustDialogAccepted"`
	// Imports lets instructions come from outside the project, by @path or a link.
	Imports  bool     `json:"hasClaudeMdExternalIncludesApproved"`
	Disabled []string `json:"disabledMcpServers"` // switched off in the /mcp menu
}

// ProjectState reads the state of the project that holds dir.
func (m Machine) ProjectState(dir string) (state ProjectState) {
	if file, err := jsonfile.Load(m.State); err == nil { // Registrations names a broken file
		_ = file.Decode(projectKeys(dir)[0], &state) // of another shape, it says nothing
	}
	return state
}

// Trusts reports whether what some settings allow counts in dir. A file that came
// with the project may be anyone's, so the user must have trusted the folder.
func (m Machine) Trusts(s Settings, dir string) bool {
	if s.Scope == User || m.ProjectState(dir).Trusted {
		return true
	}
	if real, _ := RealDir(s.File); s.Scope == Project || real != s.File {
		return false
	}
	return exec.Command("git", "-c", "core.fsmonitor=false", "-C", filepath.Dir(s.File), "ls-files", "--error-unmatch", filepath.Base(s.File)).Run() != nil
}

// projectKeys lists where .claude.json keeps what belongs to dir. The terminal
// client spells a drive as C: and the VS Code extension as c:, and each looks
// only under its own spelling.
func projectKeys(dir string) []jsonfile.Path {
	key := filepath.ToSlash(Repository(dir))
	if len(key) < 2 || key[1] != ':' {
		return []jsonfile.Path{{"projects", key}}
	}
	return []jsonfile.Path{{"projects", strings.ToUpper(key[:1]) + key[1:]}, {"projects", strings.ToLower(key[:1]) + key[1:]}}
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
