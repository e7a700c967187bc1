package claude

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// Registrations finds the entries that apply in dir, the one in force first.
// Files that cannot be read are named in the error.
func (m Machine) Registrations(dir string) (found []agent.Registration, err error) {
	targets := []Target{m.Target(agent.Local, dir)}
	for _, above := range agent.Upwards(dir) {
		targets = append(targets, m.Target(agent.Project, above)) // it reads every .mcp.json above it
	}
	for _, t := range append(targets, m.Target(agent.User, dir)) {
		place := agent.Registration{
			Client: agent.Default, Scope: t.Scope, Dir: t.Dir, File: t.Registry, Shared: t.Scope == agent.Project, DeniesFlag: DeniesFlag,
		}
		entries, failure := place.Find(t.Entry)
		if failure != nil && (err == nil || err.Error() != failure.Error()) {
			err = errors.Join(err, failure)
		}
		for _, r := range entries {
			r.Server = expanded(r.Server)
			found = append(found, r)
		}
	}
	return found, err
}

// expanded fills in ${NAME} and ${NAME:-default}, as Claude Code does.
func expanded(s agent.Server) agent.Server {
	expand := func(text string) string {
		return regexp.MustCompile(`\$\{[^}]+\}`).ReplaceAllStringFunc(text, func(reference string) string {
			name, fallback, hasFallback := strings.Cut(reference[2:len(reference)-1], ":-")
			if value, ok := os.LookupEnv(name); ok {
				return value
			} else if hasFallback {
				return fallback
			}
			return reference
		})
	}
	s.Command = expand(s.Command)
	for i, arg := range s.Args {
		s.Args[i] = expand(arg)
	}
	for name, value := range s.Env {
		s.Env[name] = expand(value)
	}
	return s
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
	_ = agent.ReadSetting(m.State, projectKeys(dir)[0], &state) // Registrations names a broken file
	return state
}

// Trusts reports whether what some settings allow counts in dir. A file that came
// with the project may be anyone's, so the user must have trusted the folder.
func (m Machine) Trusts(s Settings, dir string) bool {
	if s.Scope == agent.User || m.ProjectState(dir).Trusted {
		return true
	}
	if real, _ := agent.RealDir(s.File); s.Scope == agent.Project || real != s.File {
		return false
	}
	return !git.Tracks(s.File)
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
