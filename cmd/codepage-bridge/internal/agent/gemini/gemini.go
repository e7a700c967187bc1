// Package gemini is Google's Gemini CLI as an [agent.Agent].
//
// Its hooks turn the built-in file tools away from legacy files. Its shell gets no filter: that would
// take a .gemini/.env, and Gemini would then skip the .env that may hold the user's key.
package gemini

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// Agent is Gemini CLI.
type Agent struct{ agent.Places }

const name, settingsFile = "gemini", "settings.json"

var builtIns = agent.Tools{
	"read_file": agent.Reads, "grep_search": agent.Searches, "search_file_content": agent.Searches,
	"replace": agent.Edits, "write_file": agent.Writes, "run_shell_command": agent.RunsBash,
}

var places = agent.Places{
	Client: name, Project: ".gemini", User: func(m agent.Machine) string { return filepath.Join(m.Folder("GEMINI_CLI_HOME"), ".gemini") },
	File: settingsFile, Find: agent.InMCPServers,
	Own: agent.Folders{Protected: []string{".gemini"}, Worktrees: []string{".gemini/worktrees"}},
}

// New returns the agent.
func New() Agent { return Agent{places} }

// Install implements [agent.Agent].
func (Agent) Install(_ context.Context, r agent.Request) (agent.Installation, error) {
	file := places.For(r, settingsFile)
	settings := func(program string) []agent.Setting {
		hook := agent.Hook{Command: agent.Unexpanded(r.Machine.HookLine(program, name))}
		guard := hook
		// For a missing program PowerShell exits with 1, which Gemini takes for a mere warning.
		trapped := "trap { 'The hook of " + agent.ServerName + " cannot start.'; exit 2 }; " + hook.Command
		if r.Scope == agent.Project {
			guard.Command = agent.ForBothShells(hook.Command, trapped)
		} else if r.Machine.Windows {
			guard.Command = trapped
		}
		flags := append(agent.RootFlags(r.Scope), []string{"--confine"}) // as Gemini's own tools are
		return append(agent.ServerEntry(file, agent.MCPServers(), agent.Unexpanded(program), flags...),
			agent.HookSetting(file, "SessionStart", "", hook),
			agent.HookSetting(file, "BeforeTool", builtIns.Guarded(), guard),
			agent.HookSetting(file, "AfterTool", builtIns.Shells(), hook))
	}
	advice := append(agent.DoNotCommit(r, ".gemini/settings.json"),
		"Gemini asks before each of the bridge's tools, readers too. Allow Read and Grep for all future sessions when it does.")
	return agent.Installation{Owner: file, AnyProject: r.Scope == agent.User, Settings: settings, Advice: advice}, nil
}

// settings are those that concern us, as the project's file leaves the user's.
type settings struct {
	HooksConfig struct{ Enabled bool }
	Security    struct{ FolderTrust struct{ Enabled bool } }
	Context     struct {
		FileFiltering struct {
			RespectGitIgnore, RespectGeminiIgnore bool
			CustomIgnoreFilePaths                 []string
		}
	}
}

func loadSettings(m agent.Machine, dir string) (s settings) {
	s.HooksConfig.Enabled, s.Security.FolderTrust.Enabled = true, true
	s.Context.FileFiltering.RespectGitIgnore, s.Context.FileFiltering.RespectGeminiIgnore = true, true
	for _, folder := range []string{places.User(m), filepath.Join(dir, ".gemini")} {
		_ = agent.ReadSetting(filepath.Join(folder, settingsFile), nil, &s) // Gemini does not start with a broken file, and doctor names it
	}
	return s
}

// Examine implements [agent.Agent].
func (Agent) Examine(e *agent.Exam, r agent.Registration) {
	e.RequireHooks(r, r.File, "SessionStart", "BeforeTool", "AfterTool")
	s := loadSettings(e.Machine, e.Dir)
	if !s.HooksConfig.Enabled {
		e.Problem("Remove hooksConfig.enabled from Gemini's settings.", "Gemini's hooks are off, so its own tools are not guarded.")
	}
	if s.Security.FolderTrust.Enabled && !trusts(e.Machine, e.Dir) {
		e.Step("Start gemini in "+e.Dir+", and trust the folder.",
			"Gemini starts no server and runs none of a project's hooks until you trust it.")
	}
	if r.Scope != agent.User {
		r.Scope = agent.User
		const format = "Gemini does not load these settings when it starts in a subfolder, and is then not guarded. Start it here. Or: %s"
		e.Note(format, e.Rerun(r))
	}
}

// trusts goes by the deepest folder above dir on which the user has decided.
func trusts(m agent.Machine, dir string) bool {
	var folders map[string]string
	_ = agent.ReadSetting(filepath.Join(places.User(m), "trustedFolders.json"), nil, &folders) // a broken file trusts nothing
	trusted, depth := false, 0
	for folder, level := range folders {
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if len(folder) > depth && disk.Within(folder, dir) {
			trusted, depth = level != "DO_NOT_TRUST", len(folder)
		}
	}
	return trusted || m.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true"
}

// Dialect implements [agent.Hooked].
func (Agent) Dialect() agent.Dialect { return &event{} }

type event struct{ agent.CommonEvent }

func (sent event) Event(m agent.Machine, _ agent.HookOptions) agent.Event {
	var response struct {
		Display string `json:"returnDisplay"` // the output without Gemini's wrapping, unless it went to a terminal
		Content string `json:"llmContent"`
	}
	_ = json.Unmarshal(sent.Response, &response) // which leaves out what is not text
	e := m.OnShell(sent.Neutral(builtIns, "mcp_"+agent.ServerName+"_"))
	e.Output = cmp.Or(response.Display, response.Content)
	e.Vague = slices.ContainsFunc(e.Paths, func(path string) bool { return mayCorrect(e, path) })
	return e
}

func (event) Hidden(m agent.Machine, dir string) agent.PathTest { return callerIn(m, dir).Hides }

// mayCorrect reports whether Gemini may take a path for another. It searches
// the project for a file that is missing, drops a leading @ and decodes a URL.
func mayCorrect(e agent.Event, path string) bool {
	return disk.Within(e.Dir, path) && !agent.Exists(path) &&
		(e.Action != agent.Writes || strings.ContainsAny(strings.TrimPrefix(path, e.Dir), "@%:"))
}

func (sent event) Reply(e agent.Event, a agent.Answer) any {
	if a.Refusal != "" {
		return agent.Reply{"decision": "deny", "reason": a.Refusal}
	}
	return sent.CommonEvent.Reply(e, a)
}
