// Package claude knows the programs that use the bridge: where they keep
// their configuration, and what it means.
//
// A Machine holds the user's folders. A Target names one installation and its
// files. Settings are what Claude Code would load in a directory, from which
// come its path rules, its own folders and the hooks in force. A Wiring lists
// the hooks that the bridge needs.
package claude

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// ServerName is the name of the program, and the one it is registered under.
const ServerName = "codepage-bridge"

// Name is a supported client.
type Name string

// Scope says who gets an installation, as in `claude mcp add`.
type Scope string

// Mode says what becomes of Claude Code's own file tools.
type Mode string

// Edits says whether our writing tools follow the permission mode or run without asking.
type Edits string

// The values of --client, --scope, --mode and --edits.
const (
	ClaudeCode    Name = "claude-code"
	ClaudeDesktop Name = "claude-desktop"
	Cursor        Name = "cursor"
	Windsurf      Name = "windsurf"

	Local   Scope = "local"
	Project Scope = "project"
	User    Scope = "user"

	Deny  Mode = "deny"
	Guard Mode = "guard"

	AskEdits   Edits = "ask"
	AllowEdits Edits = "allow"
)

// Names lists the clients.
func Names() []Name { return []Name{ClaudeCode, ClaudeDesktop, Cursor, Windsurf} }

// Scopes lists the scopes, the one that takes precedence first.
func Scopes() []Scope { return []Scope{Local, Project, User} }

// Modes lists the modes.
func Modes() []Mode { return []Mode{Deny, Guard} }

// Machine holds the folders in which configuration is kept.
type Machine struct {
	Home    string
	Config  string // applications' settings
	Data    string // applications' data that stays on this machine
	Claude  string // Claude Code's folder
	State   string // Claude Code's .claude.json
	Managed string // Claude Code's settings from an administrator
	Windows bool
}

// ThisMachine reads the folders from the environment. If that names no home
// directory, it returns an error together with the folders of the user's
// account, where the client then looks: good enough to read, but not to write.
func ThisMachine() (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		err = fmt.Errorf("The home directory is unknown: %w. Set that variable.", err)
		home = string(filepath.Separator)
		if account, failure := user.Current(); failure == nil {
			home = cmp.Or(account.HomeDir, home)
		}
	}
	m := Machine{Home: home, Claude: filepath.Join(home, ".claude"), State: filepath.Join(home, ".claude.json")}
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		m.Claude, _ = filepath.Abs(dir) // fails only without a working directory
		m.State = filepath.Join(m.Claude, ".claude.json")
	}
	switch runtime.GOOS {
	case "windows":
		m.Windows = true
		m.Config = cmp.Or(os.Getenv("APPDATA"), filepath.Join(home, "AppData", "Roaming"))
		m.Data = cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local"))
		m.Managed = `C:\Program Files\ClaudeCode`
	case "darwin":
		m.Config = filepath.Join(home, "Library", "Application Support")
		m.Data = m.Config
		m.Managed = "/Library/Application Support/ClaudeCode"
	default:
		m.Config = cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
		m.Data = cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
		m.Managed = "/etc/claude-code"
	}
	return m, err
}

// Target is one installation: a client, a scope, and the files they imply.
type Target struct {
	Client   Name
	Scope    Scope
	Dir      string          // the project's real path
	Registry string          // the file that lists MCP servers
	Entry    jsonfile.Path   // our place in it
	Aliases  []jsonfile.Path // other places at which the client may look for the entry
	Settings string          // Claude Code's permissions and hooks; "" for other clients
}

// Target locates an installation for the project in dir.
func (m Machine) Target(name Name, scope Scope, dir string) (Target, error) {
	t := Target{Client: name, Scope: scope, Dir: dir, Entry: jsonfile.Path{"mcpServers", ServerName}}
	switch {
	case name == ClaudeCode && scope == Local:
		t.Registry, t.Settings = m.State, filepath.Join(dir, ".claude", "settings.local.json")
		keys := projectKeys(dir)
		for _, key := range keys[1:] {
			t.Aliases = append(t.Aliases, key.To(t.Entry...))
		}
		t.Entry = keys[0].To(t.Entry...)
	case name == ClaudeCode && scope == Project:
		t.Registry, t.Settings = filepath.Join(dir, ".mcp.json"), filepath.Join(dir, ".claude", "settings.json")
	case name == ClaudeCode:
		t.Registry, t.Settings = m.State, filepath.Join(m.Claude, "settings.json")
	case name == Cursor && scope == User:
		t.Registry = filepath.Join(m.Home, ".cursor", "mcp.json")
	case name == Cursor:
		t.Registry = filepath.Join(dir, ".cursor", "mcp.json")
	case scope == Project:
		return t, fmt.Errorf("%s keeps no configuration in a project. Leave out --scope.", name)
	case name == Windsurf:
		t.Registry = filepath.Join(m.Home, ".codeium", "windsurf", "mcp_config.json")
	default:
		t.Registry = m.desktopRegistry()
	}
	return t, nil
}

// desktopRegistry prefers the private copy of AppData that the packaged
// Windows application reads in place of the real one.
func (m Machine) desktopRegistry() string {
	const file = "claude_desktop_config.json"
	packages, _ := os.ReadDir(filepath.Join(m.Data, "Packages")) // only Windows has it
	for _, p := range packages {
		private := filepath.Join(m.Data, "Packages", p.Name(), "LocalCache", "Roaming", "Claude")
		if strings.HasPrefix(p.Name(), "Claude_") && exists(private) {
			return filepath.Join(private, file)
		}
	}
	return filepath.Join(m.Config, "Claude", file)
}

// Server is an entry in a client's list of MCP servers.
type Server struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

// Values returns what the server's arguments give for a flag.
func (s Server) Values(flag string) (values []string) {
	for i, arg := range s.Args {
		if value, ok := strings.CutPrefix(arg, flag+"="); ok {
			values = append(values, value)
		} else if arg == flag && i+1 < len(s.Args) {
			values = append(values, s.Args[i+1])
		}
	}
	return values
}

// Honours reports whether the server's arguments carry a path deny.
func (s Server) Honours(d PathRule) bool {
	return slices.Contains(s.Args, DeniesFlag) ||
		slices.Contains(s.Values("--deny"), d.Pattern) || slices.Contains(s.Values(d.Flag()), d.Pattern)
}

// IsBridge reports whether a command names this program.
func IsBridge(command string) bool { return ProgramName(command) == ServerName }

// ProgramName is the name that a command runs, in lower case and without its folder and .exe.
func ProgramName(command string) string {
	return strings.TrimSuffix(strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:]), ".exe")
}
