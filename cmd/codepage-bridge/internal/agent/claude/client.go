// Package claude knows where Claude Code keeps its configuration, and what it means.
//
// A Machine holds the user's folders. A Target names one installation and its
// files. Settings are what Claude Code would load in a directory, from which
// come its path rules, its own folders and the hooks in force. A Wiring lists
// the hooks that the bridge needs.
package claude

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// ClientName is what Claude Code calls itself when it connects.
const ClientName = "claude-code"

// Mode says what becomes of Claude Code's own file tools.
type Mode string

// Edits says whether our writing tools follow the permission mode or run without asking.
type Edits string

// The values of --mode and --edits.
const (
	Deny  Mode = "deny"
	Guard Mode = "guard"

	AskEdits   Edits = "ask"
	AllowEdits Edits = "allow"
)

// Modes lists the modes.
func Modes() []Mode { return []Mode{Deny, Guard} }

// Machine holds the places in which Claude Code keeps configuration.
type Machine struct {
	Home    string
	Claude  string // Claude Code's folder
	State   string // Claude Code's .claude.json
	Managed string // Claude Code's settings from an administrator
	Windows bool
	// Policies returns the administrator's settings that the system keeps outside files. It may be nil.
	Policies func() []Policy
	// Args is the client's command line, which only the server can know.
	Args agent.CommandLine
	// NoInstructions is set where the user has told the client to load no CLAUDE.md.
	NoInstructions bool
}

// On finds those places on a machine.
func On(m agent.Machine) Machine {
	const variable = "CLAUDE_CONFIG_DIR"
	managed := map[string]string{"windows": `C:\Program Files\ClaudeCode`, "darwin": "/Library/Application Support/ClaudeCode"}
	return Machine{
		Home: m.Home, Claude: m.Folder(variable, ".claude"), State: filepath.Join(m.Folder(variable), ".claude.json"),
		Managed: cmp.Or(managed[runtime.GOOS], "/etc/claude-code"), Windows: m.Windows, Policies: systemPolicies,
		NoInstructions: slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(m.Getenv("CLAUDE_CODE_DISABLE_CLAUDE_MDS"))),
	}
}

// Target is one installation: a scope, and the files that it implies.
type Target struct {
	Scope    agent.Scope
	Dir      string          // the project's real path
	Registry string          // the file that lists MCP servers
	Entry    jsonfile.Path   // our place in it
	Aliases  []jsonfile.Path // other places at which the client may look for the entry
	Settings string          // permissions and hooks
}

// Target locates an installation for the project in dir.
func (m Machine) Target(scope agent.Scope, dir string) Target {
	t := Target{Scope: scope, Dir: dir, Registry: m.State, Entry: jsonfile.Path{"mcpServers", agent.ServerName}}
	switch scope {
	case agent.Local:
		t.Settings = filepath.Join(dir, ".claude", "settings.local.json")
		keys := projectKeys(dir)
		for _, key := range keys[1:] {
			t.Aliases = append(t.Aliases, key.To(t.Entry...))
		}
		t.Entry = keys[0].To(t.Entry...)
	case agent.Project:
		t.Registry, t.Settings = filepath.Join(dir, ".mcp.json"), filepath.Join(dir, ".claude", "settings.json")
	default:
		t.Settings = filepath.Join(m.Claude, "settings.json")
	}
	return t
}
