// Package codex is OpenAI's Codex CLI as an [agent.Agent].
//
// Its hooks turn apply_patch away from legacy files. It reads by shell, so the
// filter serves that. Each call brings its sandbox along (sandbox.go).
package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/tomlfile"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// Agent is Codex.
type Agent struct{ agent.Places }

const name, configFile, hooksFile = "codex", "config.toml", "hooks.json"

var (
	builtIns = agent.Tools{"apply_patch": agent.Patches, "Bash": agent.RunsBash}
	entry    = jsonfile.Path{"mcp_servers", agent.ServerName}
	bashEnv  = jsonfile.Path{"shell_environment_policy", "set", "BASH_ENV"}
	// Codex keeps these from a server but not from a hook, and the two must agree on the limits and on where history and copies lie.
	passedOn = []string{"CODEPAGE_BRIDGE_HISTORY", "CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB", "XDG_STATE_HOME", "XDG_CACHE_HOME"}
)

var places = agent.Places{
	Client: name, Project: ".codex", User: func(m agent.Machine) string { return m.Folder("CODEX_HOME", ".codex") },
	File: configFile, Find: find, Above: true,
	Own: agent.Folders{Protected: []string{".codex", ".cache/codepage-bridge"}, Worktrees: []string{".codex/worktrees"}},
}

// New returns the agent.
func New() Agent { return Agent{places} }

// Install implements [agent.Agent].
func (Agent) Install(_ context.Context, r agent.Request) (agent.Installation, error) {
	config, hooks := places.For(r, configFile), places.For(r, hooksFile)
	other, err := find(agent.Registration{File: config})
	if err != nil {
		return agent.Installation{}, err
	}
	if !r.Undo && len(other) > 0 && !agent.IsBridge(other[0].Command) {
		const format = "%s already has [%s], which runs %q. Remove that table first."
		return agent.Installation{}, fmt.Errorf(format, config, entry, other[0].Command)
	}
	filter := r.Filters(hooks) && canFilter(r.Machine, config)
	settings := func(program string) []agent.Setting {
		list := agent.ServerEntry(config, entry, program)
		set := func(path jsonfile.Path, value any) {
			list = append(list, agent.Setting{File: config, Path: path, Value: jsonfile.Marshal(value)})
		}
		for _, flags := range agent.RootFlags(r.Scope) {
			set(entry.To("args"), flags)
		}
		set(entry.To("omit_tools_from"), []string{"deferred", "code_mode"}) // so that the model sees them from the start
		set(entry.To("env_vars"), passedOn)
		if filter {
			set(bashEnv, agent.BashEnv)
			set(bashEnv[:2].To("SHLVL"), "2") // or bash takes Codex for a remote login, and skips BASH_ENV
		}
		guard := agent.Hook{Command: r.Machine.HookLine(program, name), OnFailure: "block"}
		hook := agent.Hook{Command: r.Machine.HookLine(program, name, agent.ShellFlags(filter)...)}
		return append(list,
			agent.HookSetting(hooks, "SessionStart", "", hook),
			agent.HookSetting(hooks, "SubagentStart", "", hook),
			agent.HookSetting(hooks, "PreToolUse", builtIns.Guarded(), guard),
			agent.HookSetting(hooks, "PreToolUse", builtIns.Shells(), hook),
			agent.HookSetting(hooks, "PostToolUse", builtIns.Shells(), hook))
	}
	advice := agent.DoNotCommit(r, ".codex")
	return agent.Installation{Owner: config, AnyProject: r.Scope == agent.User, Settings: settings, Advice: advice}, nil
}

// canFilter reports whether a file has room for our BASH_ENV, and that would not displace one of the user's.
func canFilter(m agent.Machine, config string) bool {
	value := cmp.Or(m.Getenv("BASH_ENV"), agent.BashEnv)
	_ = agent.ReadSetting(filepath.Join(places.User(m), configFile), bashEnv, &value) // doctor names a broken file
	file, err := tomlfile.Load(config)
	if err != nil || value != agent.BashEnv || file.Decode(bashEnv, &value) != nil || value != agent.BashEnv {
		return false
	}
	return file.Set(bashEnv, jsonfile.Marshal(value)) == nil
}

func find(r agent.Registration) ([]agent.Registration, error) {
	var server *agent.Server
	err := agent.ReadSetting(r.File, entry, &server)
	if server == nil {
		return nil, err
	}
	r.Server = *server
	return []agent.Registration{r}, err
}

// Examine reports what the user has yet to trust.
func (Agent) Examine(e *agent.Exam, r agent.Registration) {
	hooks := filepath.Join(filepath.Dir(r.File), hooksFile)
	e.RequireHooks(r, hooks, "SessionStart", "PreToolUse", "PostToolUse")
	e.RequirePlain(r, hooks)
	requireOn(e, jsonfile.Path{"features", "hooks"})
	requireOn(e, entry.To("enabled"))
	var users struct {
		Projects map[string]struct {
			Trust string `json:"trust_level"`
		}
		Hooks struct {
			State map[string]struct {
				Enabled *bool
				Hash    string `json:"trusted_hash"`
			}
		}
	}
	e.BrokenFiles(agent.ReadSetting(filepath.Join(places.User(e.Machine), configFile), nil, &users))
	folderTrusted, guardTrusted := r.Scope == agent.User, false
	for dir, project := range users.Projects {
		folderTrusted = folderTrusted || project.Trust == "trusted" && disk.Within(dir, r.Dir)
	}
	for key, state := range users.Hooks.State {
		isOn := state.Hash != "" && (state.Enabled == nil || *state.Enabled)
		guardTrusted = guardTrusted || isOn && strings.HasPrefix(key, hooks+":pre_tool_use:")
	}
	if !folderTrusted {
		e.Step("Start codex in "+r.Dir+", and trust the folder.", "Codex ignores %s until you trust the project.", r.File)
	}
	if !guardTrusted {
		e.Step("Run /hooks in Codex, and trust the bridge's hooks.",
			"Codex runs no hook that you have not trusted, so apply_patch is not guarded.")
	}
}

// requireOn reports a switch that the strongest file to name it turns off.
func requireOn(e *agent.Exam, key jsonfile.Path) {
	for _, layer := range places.Layers(e.Machine, e.Dir, configFile) {
		var on *bool
		if agent.ReadSetting(layer.File, key, &on) != nil || on == nil { // Registrations names a broken file
			continue
		}
		if !*on {
			e.Problem("Remove that setting.", "%s sets %s to false, so the bridge cannot work in Codex.", layer.File, key)
		}
		return
	}
}

// Dialect implements [agent.Hooked].
func (Agent) Dialect() agent.Dialect { return &event{} }

type event struct{ agent.CommonEvent }

func (sent event) Event(m agent.Machine, o agent.HookOptions) agent.Event {
	e := sent.Neutral(builtIns, "mcp__codepage_bridge__")
	_ = json.Unmarshal(sent.Response, &e.Output) // a shell's is a string
	if e.Moment == agent.SessionStart && o.Filter {
		e.EnvFile = m.BashEnvFile()
	}
	if e.Moment == agent.BeforeTool && e.Action == agent.RunsBash && strings.Contains(e.Command, "apply_patch") {
		// That is a program too, which a script may run in any directory.
		e = builtIns.Call(e, "apply_patch", sent.Input)
		e.Vague = slices.ContainsFunc(e.Paths, func(path string) bool { return !strings.Contains(e.Command, path) })
	}
	return m.OnShell(e)
}
