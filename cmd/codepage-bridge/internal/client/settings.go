package client

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/jsonfile"
)

// BuiltIns lists the tools of Claude Code that deny mode switches off.
func BuiltIns() []string { return []string{"Read", "Grep", "Edit", "Write", "NotebookEdit"} }

// Allowed lists our tools that run without asking. SetRule is not among them:
// it changes what the bytes of every other file mean.
func Allowed() (names []string) {
	for _, name := range []string{"Read", "Grep", "Glob", "ReadMany", "Inspect", "Edit", "Write", "WriteMany"} {
		names = append(names, ToolPrefix+name)
	}
	return names
}

// Settings is one of Claude Code's settings files.
type Settings struct {
	File   string `json:"-"`
	Scope  Scope  `json:"-"` // an administrator's settings count as the user's
	Strict bool   `json:"-"` // Claude Code skips a file that is not strict JSON

	Permissions struct {
		Allow []string `json:"allow"`
		Deny  []string `json:"deny"`
	} `json:"permissions"`
	Hooks struct {
		PreToolUse, SessionStart, SubagentStart []HookGroup
	} `json:"hooks"`
	DisableAllHooks *bool    `json:"disableAllHooks"`
	DisabledServers []string `json:"disabledMcpjsonServers"`
}

// Settings loads the files that apply in dir, the weakest first. Those that
// cannot be read are left out, and named in the error.
func (m Machine) Settings(dir string) ([]Settings, error) {
	places := []Settings{
		{File: filepath.Join(m.Claude, "settings.json"), Scope: User},
		{File: filepath.Join(dir, ".claude", "settings.json"), Scope: Project},
		{File: filepath.Join(dir, ".claude", "settings.local.json"), Scope: Local},
		{File: filepath.Join(Repository(dir), ".claude", "settings.local.json"), Scope: Local},
		{File: filepath.Join(m.Managed, "managed-settings.json"), Scope: User},
	}
	dropIns, _ := os.ReadDir(filepath.Join(m.Managed, "managed-settings.d")) // rarely there
	for _, entry := range dropIns {
		if strings.HasSuffix(entry.Name(), ".json") {
			places = append(places, Settings{File: filepath.Join(m.Managed, "managed-settings.d", entry.Name()), Scope: User})
		}
	}
	var loaded []Settings
	var errs []error
	for i, s := range places {
		if slices.ContainsFunc(places[:i], func(earlier Settings) bool { return earlier.File == s.File }) {
			continue
		}
		if err := s.load(); err != nil {
			errs = append(errs, err)
		} else {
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
	return file.Decode(nil, s)
}
