package claude

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// Settings is one of Claude Code's settings files.
type Settings struct {
	File   string      `json:"-"`
	Scope  agent.Scope `json:"-"` // an administrator's settings count as the user's
	Strict bool        `json:"-"` // Claude Code skips a file that is not strict JSON

	Permissions struct {
		Allow       []string `json:"allow"`
		Ask         []string `json:"ask"`
		Deny        []string `json:"deny"`
		Directories []string `json:"additionalDirectories"`
	} `json:"permissions"`
	Hooks struct {
		PreToolUse, PostToolUse, SessionStart, SubagentStart []agent.HookGroup
	} `json:"hooks"`
	DisableAllHooks *bool          `json:"disableAllHooks"`
	DisabledServers []string       `json:"disabledMcpjsonServers"`
	Plugins         map[string]any `json:"enabledPlugins"`

	MemoryDirectory string   `json:"autoMemoryDirectory"`
	PlansDirectory  string   `json:"plansDirectory"`
	Excludes        []string `json:"claudeMdExcludes"`
}

// DeniesRead reports whether any of the settings switches the built-in Read
// off. The client then loads no project instructions and attaches no @file.
func DeniesRead(settings []Settings) bool {
	return slices.ContainsFunc(settings, func(s Settings) bool { return NamesWholeTool(s.Permissions.Deny, "Read") })
}

// Settings loads the files that apply in dir, the weakest first. The error names those that are
// broken. They are left out, except for any deny and ask rules that could still be read.
func (m Machine) Settings(dir string) ([]Settings, error) {
	places := []Settings{
		{File: filepath.Join(m.Claude, "settings.json"), Scope: agent.User},
		{File: filepath.Join(dir, ".claude", "settings.json"), Scope: agent.Project},
		{File: filepath.Join(dir, ".claude", "settings.local.json"), Scope: agent.Local},
	}
	if !m.Windows { // on Windows, only the start directory's file counts
		places = append(places, Settings{File: filepath.Join(Repository(dir), ".claude", "settings.local.json"), Scope: agent.Local})
	}
	places = append(places, Settings{File: filepath.Join(m.Managed, "managed-settings.json"), Scope: agent.User})
	dropIns, _ := os.ReadDir(filepath.Join(m.Managed, "managed-settings.d")) // rarely there
	for _, entry := range dropIns {
		if strings.HasSuffix(entry.Name(), ".json") {
			places = append(places, Settings{File: filepath.Join(m.Managed, "managed-settings.d", entry.Name()), Scope: agent.User})
		}
	}
	var loaded []Settings
	var errs []error
	for i, s := range places {
		if slices.ContainsFunc(places[:i], func(earlier Settings) bool { return earlier.File == s.File }) {
			continue
		}
		err := s.load()
		if errs = append(errs, err); err == nil || len(s.Permissions.Deny)+len(s.Permissions.Ask) > 0 {
			loaded = append(loaded, s)
		}
	}
	return loaded, errors.Join(errs...)
}

func (s *Settings) load() error {
	file, err := jsonfile.Load(s.File)
	if err != nil {
		return err
	}
	s.Strict = file.Strict()
	if err = file.Decode(nil, s); err != nil {
		// After a value of the wrong type, the client skips that value or the whole file. Here its deny and ask rules hold either way.
		kept := Settings{File: s.File, Scope: s.Scope, Strict: s.Strict}
		kept.Permissions.Deny, kept.Permissions.Ask = s.Permissions.Deny, s.Permissions.Ask
		*s = kept
	}
	return err
}
