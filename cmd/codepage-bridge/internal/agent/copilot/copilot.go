// Package copilot is GitHub's Copilot CLI as an [agent.Agent].
//
// Its hooks turn the built-in file tools away from legacy files, and mend what its shell
// prints. Its limits are on its command line (limits.go).
package copilot

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

// Agent is Copilot CLI.
type Agent struct{ agent.Places }

const name = "copilot"

var builtIns = agent.Tools{
	"view": agent.Reads, "grep": agent.Searches, "rg": agent.Searches,
	"edit": agent.Edits, "str_replace_editor": agent.Edits, "create": agent.Writes, "apply_patch": agent.Patches,
	"bash": agent.RunsBash, "read_bash": agent.RunsBash, "powershell": agent.RunsPowerShell, "read_powershell": agent.RunsPowerShell,
}

// New returns the agent.
func New() Agent {
	own := []string{".copilot", ".github/hooks", ".github/mcp.json", ".github/lsp.json", ".github/copilot", ".github/extensions"}
	return Agent{agent.Places{Client: name, User: usersFolder, Own: agent.Folders{Protected: own}}}
}

func usersFolder(m agent.Machine) string { return m.Folder("COPILOT_HOME", ".copilot") }

func usersServers(m agent.Machine) string { return filepath.Join(usersFolder(m), "mcp-config.json") }

func hooksIn(folder string) string { return filepath.Join(folder, "hooks", agent.ServerName+".json") }

func projectsHooks(dir string) string { return hooksIn(filepath.Join(checkout.GitTop(dir), ".github")) }

// IsSetUp reports whether a request's project has our hooks for Copilot.
func IsSetUp(r agent.Request) bool {
	file, err := r.Open(projectsHooks(r.Dir))
	return err == nil && strings.Contains(file.Text(jsonfile.Path{"hooks"}), `"--client"`)
}

// Install implements [agent.Agent]. A project's list of servers is Claude Code's too, so only project scope touches it.
func (Agent) Install(_ context.Context, r agent.Request) (agent.Installation, error) {
	servers, hooks := usersServers(r.Machine), projectsHooks(r.Dir)
	switch r.Scope {
	case agent.User:
		hooks = hooksIn(usersFolder(r.Machine))
	case agent.Project:
		// A new .mcp.json would hide the servers in .github/mcp.json.
		servers = filepath.Join(r.Dir, ".mcp.json")
		if other := filepath.Join(r.Dir, ".github", "mcp.json"); !agent.Exists(servers) && agent.Exists(other) {
			servers = other
		}
	}
	settings := func(program string) []agent.Setting {
		hook := func(event, matcher string) agent.Setting {
			command := agent.Reply{"type": "command", "exec": program, "args": []string{"hook", "--client", name}}.With("matcher", matcher)
			return agent.Setting{File: hooks, Path: jsonfile.Path{"hooks", event}, Element: jsonfile.Marshal(command)}
		}
		return append(agent.ServerEntry(servers, agent.MCPServers(), agent.Unexpanded(program), agent.RootFlags(r.Scope)...),
			agent.Setting{File: hooks, Path: jsonfile.Path{"version"}, Value: jsonfile.Marshal(1)},
			hook("sessionStart", ""), hook("subagentStart", ""),
			hook("preToolUse", builtIns.Guarded()), hook("postToolUse", builtIns.Shells()))
	}
	advice := agent.DoNotCommit(r, ".github/hooks/"+filepath.Base(hooks))
	in := agent.Installation{Owner: hooks, AnyProject: r.Scope == agent.User, Settings: settings, Advice: advice}
	entry, err := agent.InMCPServers(agent.Registration{File: servers})
	if r.Scope == agent.Project && len(entry) > 0 && slices.Contains(entry[0].Args, claude.DeniesFlag) {
		// A teammate's undo must leave the entry to Claude Code.
		in.Found = slices.DeleteFunc(settings(agent.ServerName), func(s agent.Setting) bool { return s.File == servers })
	}
	return in, err
}

// Registrations implements [agent.Agent].
func (a Agent) Registrations(m agent.Machine, dir string) (found []agent.Registration, err error) {
	if !a.Present(m) && !agent.Exists(projectsHooks(dir)) {
		return nil, nil // an entry in .mcp.json is for Claude Code
	}
	for _, top := range agent.Upwards(dir) {
		own := agent.Registration{Client: name, Scope: agent.Project, Dir: top, File: filepath.Join(top, ".mcp.json"), Shared: true}
		if !agent.Exists(own.File) {
			own.File = filepath.Join(top, ".github", "mcp.json")
		}
		entries, failure := agent.InMCPServers(own)
		found, err = append(found, entries...), errors.Join(err, failure)
		if top == checkout.GitTop(dir) {
			break
		}
	}
	users := agent.Registration{Client: name, Scope: agent.Local, Dir: dir, File: usersServers(m)}
	if agent.Exists(hooksIn(usersFolder(m))) {
		users.Scope = agent.User
	}
	entries, failure := agent.InMCPServers(users)
	return append(found, entries...), errors.Join(err, failure)
}

// Examine implements [agent.Agent].
func (Agent) Examine(e *agent.Exam, r agent.Registration) {
	top := checkout.GitTop(e.Dir)
	hooks, isUsers := hooksIn(usersFolder(e.Machine)), true
	if !agent.Exists(hooks) {
		hooks, isUsers = projectsHooks(e.Dir), false
	}
	e.RequireHooks(r, hooks, "sessionStart", "preToolUse", "postToolUse")
	e.RequirePlain(r, hooks)
	var config struct {
		TrustedFolders  []string
		DisableAllHooks bool
	}
	for _, file := range []string{"config.json", "settings.json"} {
		e.BrokenFiles(agent.ReadSetting(filepath.Join(usersFolder(e.Machine), file), nil, &config))
	}
	if config.DisableAllHooks {
		e.Problem("Remove disableAllHooks from its settings.", "Copilot's hooks are off, so its own tools are not guarded.")
	}
	if !isUsers && !slices.ContainsFunc(config.TrustedFolders, func(folder string) bool { return disk.Within(folder, e.Dir) }) {
		e.Step("Start copilot in "+e.Dir+", and have it remember that you trust the folder.",
			"Copilot runs none of a project's hooks until you trust it.")
	}
	for _, file := range []string{"settings.json", "settings.local.json"} {
		examineClaudesHooks(e, filepath.Join(top, ".claude", file))
	}
}

// examineClaudesHooks looks at a file of Claude Code's that Copilot reads too, and skips if it has hooks that call a server.
func examineClaudesHooks(e *agent.Exam, file string) {
	loaded, err := jsonfile.Load(file) // it is for Claude Code's checks to report
	if err == nil && strings.Contains(loaded.Text(jsonfile.Path{"hooks"}), `"mcp_tool"`) {
		e.Note("Copilot rejects %s, with all its hooks, for those of the type mcp_tool. To move the bridge's out of it: %s",
			file, e.Rerun(agent.Registration{Client: name, Scope: agent.Local, Dir: e.Dir}))
	}
}

// An event does not name its moment, which shows in the fields that it has.
type event struct {
	Session  string          `json:"sessionId"`
	Subagent string          `json:"agentName"`
	Cwd      string          `json:"cwd"`
	Tool     string          `json:"toolName"`
	Args     json.RawMessage `json:"toolArgs"`
	Result   *result         `json:"toolResult"`
}

type result struct {
	Type string `json:"resultType"`
	Text string `json:"textResultForLlm"`
}

// Dialect implements [agent.Hooked].
func (Agent) Dialect() agent.Dialect { return &event{} }

func (event) Hidden(_ agent.Machine, dir string) agent.PathTest {
	return callerWith(commandLine(), agent.RealPath(dir, dir)).Hides
}

func (sent event) Event(agent.Machine, agent.HookOptions) agent.Event {
	e := agent.Event{Moment: agent.SessionStart, Session: sent.Session, Subagent: sent.Subagent, Dir: sent.Cwd}
	e.Prefix = agent.ServerName + "-"
	switch {
	case sent.Result != nil:
		e.Moment, e.Output, e.Replaceable = agent.AfterTool, sent.Result.Text, true
	case sent.Tool != "":
		e.Moment = agent.BeforeTool
	case sent.Subagent != "":
		e.Moment = agent.SubagentStart
	}
	return builtIns.Call(e, sent.Tool, sent.Args)
}

func (sent event) Reply(_ agent.Event, a agent.Answer) any {
	if a.Refusal != "" {
		return agent.Reply{"permissionDecision": "deny", "permissionDecisionReason": a.Refusal}
	}
	answer := agent.Reply{}.With("additionalContext", agent.Lines(a.Context, a.Warning))
	if a.Output != "" {
		answer["modifiedResult"] = result{sent.Result.Type, a.Output}
	}
	return answer
}
