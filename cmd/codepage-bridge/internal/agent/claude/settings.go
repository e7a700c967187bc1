package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

// Settings is one of Claude Code's settings files.
type Settings struct {
	Origin `json:"-"`

	Permissions struct {
		Allow        []string `json:"allow"`
		Ask          []string `json:"ask"`
		Deny         []string `json:"deny"`
		Directories  []string `json:"additionalDirectories"`
		BlockOutside bool     `json:"blockReadsOutsideWorkingDirectories"`
	} `json:"permissions"`
	Hooks struct {
		PreToolUse, PostToolUse, SessionStart, SubagentStart []agent.HookGroup
	} `json:"hooks"`
	DisableAllHooks *bool          `json:"disableAllHooks"`
	DisabledServers []string       `json:"disabledMcpjsonServers"`
	Plugins         map[string]any `json:"enabledPlugins"`

	// These count only in managed settings.
	OnlyMarketplaces []pluginSource `json:"strictKnownMarketplaces"`
	NoMarketplaces   []pluginSource `json:"blockedMarketplaces"`
	OnlyManagedRules bool           `json:"allowManagedPermissionRulesOnly"`
	OnlyManagedHooks bool           `json:"allowManagedHooksOnly"`

	MemoryDirectory string   `json:"autoMemoryDirectory"`
	PlansDirectory  string   `json:"plansDirectory"`
	Excludes        []string `json:"claudeMdExcludes"`
}

type pluginSource struct{ Source string }

// An Origin says where some settings come from.
type Origin struct {
	File    string
	Scope   agent.Scope // an administrator's settings count as the user's
	Managed bool
	Strict  bool   // Claude Code skips a file that is not strict JSON
	top     string // where path rules start, if that is above the start directory
	named   bool   // by --settings
}

// A Policy is managed settings from the Windows registry or a macOS profile.
type Policy struct {
	Source string
	JSON   []byte
}

// DeniesRead reports whether any of the settings switches the built-in Read
// off. The client then loads no project instructions and attaches no @file.
func DeniesRead(settings []Settings) bool {
	return slices.ContainsFunc(settings, func(s Settings) bool { return NamesWholeTool(s.Permissions.Deny, "Read") })
}

// Forbids returns the strongest settings that deny a built-in tool for their own reasons, and not to put the bridge in its place.
func Forbids(settings []Settings, builtIn string) (strongest Settings, found bool) {
	for _, s := range settings {
		allowsBridge := slices.ContainsFunc(s.Permissions.Allow, func(rule string) bool { return strings.Contains(rule, agent.ServerName) })
		if NamesWholeTool(s.Permissions.Deny, builtIn) && !allowsBridge && !AnnouncesCalls([]Settings{s}) && !strongest.Managed {
			strongest, found = s, true
		}
	}
	return strongest, found
}

// RulesVoidedBy names the managed settings that make the client ignore all other permission rules, or returns "".
func RulesVoidedBy(settings []Settings) string {
	for _, s := range settings {
		if s.Managed && s.OnlyManagedRules {
			return s.File
		}
	}
	return ""
}

// BarsHooksPlugin names the managed settings that keep the client from loading [HooksPlugin], or returns "".
func BarsHooksPlugin(settings []Settings) string {
	own := pluginSource{"skills-dir"}
	for _, s := range settings {
		if s.Managed && (s.OnlyMarketplaces != nil && !slices.Contains(s.OnlyMarketplaces, own) || slices.Contains(s.NoMarketplaces, own)) {
			return s.File
		}
	}
	return ""
}

// Settings loads what applies in dir, the weakest first. The error names the files that are
// broken. They are left out, except for any deny and ask rules that could still be read.
func (m Machine) Settings(dir string) (loaded []Settings, err error) {
	keep := func(s Settings, failure error) {
		if failure != nil {
			// After a value of the wrong type, the client skips that value or the whole file. Here the limits hold either way.
			limits := Settings{Origin: s.Origin}
			limits.Permissions.Deny, limits.Permissions.Ask = s.Permissions.Deny, s.Permissions.Ask
			s, err = limits, errors.Join(err, failure)
		}
		if failure == nil || len(s.Permissions.Deny)+len(s.Permissions.Ask) > 0 {
			loaded = append(loaded, s)
		}
	}
	files := m.settingsFiles(dir)
	for i, origin := range files {
		if !slices.ContainsFunc(files[:i], func(earlier Origin) bool { return earlier.File == origin.File }) {
			keep(origin.load())
		}
	}
	if given := m.Args.Values("--settings"); given != nil {
		keep(commandLineSettings(given[0], dir))
	}
	if m.Args != nil {
		keep(m.commandLineRules(), nil)
	}
	if m.Policies != nil {
		for _, policy := range m.Policies() {
			keep(policy.load())
		}
	}
	if RulesVoidedBy(loaded) != "" {
		voidRules(loaded)
	}
	return loaded, err
}

func (m Machine) settingsFiles(dir string) []Origin {
	files := []Origin{
		{File: filepath.Join(m.Claude, "settings.json"), Scope: agent.User},
		{File: filepath.Join(dir, ".claude", HooksPlugin), Scope: agent.Project}, // whose hooks have the same shape
		{File: filepath.Join(dir, ".claude", "settings.json"), Scope: agent.Project},
		{File: filepath.Join(dir, ".claude", "settings.local.json"), Scope: agent.Local},
	}
	if !m.Windows { // on Windows, only the start directory's file counts
		files = append(files, Origin{File: filepath.Join(Repository(dir), ".claude", "settings.local.json"), Scope: agent.Local})
	}
	addManaged := func(names ...string) {
		files = append(files, Origin{File: filepath.Join(names...), Scope: agent.User, Managed: true})
	}
	addManaged(m.Managed, "managed-settings.json")
	dropIns, _ := os.ReadDir(filepath.Join(m.Managed, "managed-settings.d")) // rarely there
	for _, entry := range dropIns {
		if strings.HasSuffix(entry.Name(), ".json") {
			addManaged(m.Managed, "managed-settings.d", entry.Name())
		}
	}
	addManaged(m.Claude, "remote-settings.json") // the client's copy of what the organisation's server sends
	return files
}

func (o Origin) load() (Settings, error) {
	s := Settings{Origin: o}
	file, err := jsonfile.Load(o.File)
	if err != nil {
		return s, err
	}
	s.Strict = file.Strict()
	err = file.Decode(nil, &s)
	return s, err
}

func (p Policy) load() (Settings, error) {
	s := Settings{Origin: Origin{File: p.Source, Scope: agent.User, Managed: true, Strict: true}}
	if err := json.Unmarshal(p.JSON, &s); err != nil {
		return s, fmt.Errorf("The managed settings in %s are not valid: %w. Ask your administrator to mend them.", p.Source, err)
	}
	return s, nil
}

// voidRules drops what the user's and the project's settings allow, and their denies of
// built-in tools. Their other limits stay: to keep more from the bridge harms nobody.
func voidRules(settings []Settings) {
	for i, s := range settings {
		if !s.Managed {
			settings[i].Permissions.Allow = nil
			settings[i].Permissions.Deny = slices.DeleteFunc(s.Permissions.Deny, func(rule string) bool {
				_, path := splitRule(rule)
				return path == "" || path == "*"
			})
		}
	}
}

// SettingsAround loads the settings of the project around dir that a client started in dir does not load:
// those at the project's top and, in a worktree that lacks them, the main checkout's. Only their deny and ask rules count.
func (m Machine) SettingsAround(dir string) (around []Settings, err error) {
	m.Args = nil // its rules start in dir alone
	own := Checkout(dir)
	tops := []string{own}
	if file, _ := rules.Find(dir); file != "" { // the tools report a failure
		tops = slices.Compact(append(tops, filepath.Dir(file)))
	}
	for _, top := range tops {
		if top == dir {
			continue
		}
		settings, failure := m.Settings(top)
		for i := range settings {
			settings[i].top = top
		}
		around, err = append(around, settings...), errors.Join(err, failure)
	}
	const shared = ".claude/settings.json"
	if main := rules.MainCheckout(own); main != "" && !agent.Exists(filepath.Join(own, shared)) {
		s, failure := Origin{File: filepath.Join(main, shared), top: own}.load()
		around, err = append(around, s), errors.Join(err, failure)
	}
	return around, err
}
