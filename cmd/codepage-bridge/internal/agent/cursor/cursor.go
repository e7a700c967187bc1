// Package cursor is the Cursor editor as an [agent.Agent]. It follows Cursor's published
// hooks, and has not been run under Cursor.
package cursor

import (
	"context"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// Agent is Cursor.
type Agent struct{ agent.Places }

const name, serversFile, hooksFile = "cursor", "mcp.json", "hooks.json"

var builtIns = agent.Tools{
	"Read": agent.Reads, "Grep": agent.Searches, "Shell": agent.RunsBash,
	"Write": agent.Writes, "StrReplace": agent.Edits, "ApplyPatch": agent.Patches,
}

var places = agent.Places{
	Client: name, Project: ".cursor", User: func(m agent.Machine) string { return filepath.Join(m.Home, ".cursor") },
	File: serversFile, Find: agent.InMCPServers,
	Own: agent.Folders{Protected: []string{".cursor/mcp.json", ".cursor/hooks.json", ".cursor/hooks", ".cursor/cli.json"}},
}

// New returns the agent.
func New() Agent { return Agent{places} }

// Install implements [agent.Agent].
func (Agent) Install(_ context.Context, r agent.Request) (agent.Installation, error) {
	servers, hooks, flags := places.For(r, serversFile), places.For(r, hooksFile), agent.RootFlags(r.Scope)
	if r.Scope == agent.Local {
		flags = [][]string{{"--root", r.Dir}}
	}
	settings := func(program string) []agent.Setting {
		hook := func(event string, fields agent.Reply) agent.Setting {
			fields["command"] = r.Machine.HookLine(program, name)
			return agent.Setting{File: hooks, Path: jsonfile.Path{"hooks", event}, Element: jsonfile.Marshal(fields)}
		}
		return append(agent.ServerEntry(servers, agent.MCPServers(), program, flags...),
			agent.Setting{File: hooks, Path: jsonfile.Path{"version"}, Value: jsonfile.Marshal(1)},
			hook("sessionStart", agent.Reply{}),
			hook("preToolUse", agent.Reply{"matcher": builtIns.Guarded(), "failClosed": true}),
			hook("postToolUse", agent.Reply{"matcher": builtIns.Shells()}))
	}
	advice := append(agent.DoNotCommit(r, ".cursor/mcp.json or hooks.json"),
		"These hooks follow Cursor's documentation, and have not been run under Cursor. Try an edit on a file that you can restore.")
	return agent.Installation{Owner: servers, AnyProject: r.Scope == agent.User, Settings: settings, Advice: advice}, nil
}

// Examine implements [agent.Agent].
func (Agent) Examine(e *agent.Exam, r agent.Registration) {
	e.RequireHooks(r, filepath.Join(filepath.Dir(r.File), hooksFile), "sessionStart", "preToolUse", "postToolUse")
}

// Known implements [agent.Limited].
func (Agent) Known(agent.Machine) bridge.Known {
	caller := func(bridge.Origin) (access.Caller, error) { return access.Caller{Hides: ignored()}, nil }
	return bridge.Known{Name: "cursor", Caller: caller}
}

// ignored hides what .cursorignore lists. Cursor need not start the server in the project, so any such file above a path counts.
func ignored() agent.PathTest {
	var drives sync.Map
	return func(path string, isDir bool) string {
		top := filepath.VolumeName(path) + string(filepath.Separator)
		ignores, _ := drives.LoadOrStore(top, agent.Ignores(top, ".cursorignore", true))
		return ignores.(agent.PathTest)(path, isDir)
	}
}

// Dialect implements [agent.Hooked].
func (Agent) Dialect() agent.Dialect { return &event{} }

type event struct {
	agent.CommonEvent
	Conversation string   `json:"conversation_id"`
	Roots        []string `json:"workspace_roots"`
	Output       string   `json:"tool_output"` // JSON
}

func (sent event) Event(m agent.Machine, _ agent.HookOptions) agent.Event {
	if sent.Cwd == "" && len(sent.Roots) > 0 {
		root := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(sent.Roots[0]), "/")} // it may be /c:/…
		sent.Cwd = bridge.LocalPath(root.String())
	}
	e := m.OnShell(sent.Neutral(builtIns, "the "+agent.ServerName+" server's "))
	e.Session, e.Output = sent.Conversation, sent.Output
	var printed struct{ Stdout, Output string }
	if json.Unmarshal([]byte(sent.Output), &printed) == nil {
		e.Output = printed.Stdout + printed.Output
	}
	return e
}

func (event) Hidden(agent.Machine, string) agent.PathTest { return ignored() }

func (event) Reply(e agent.Event, a agent.Answer) any {
	if a.Refusal != "" {
		return agent.Reply{"permission": "deny", "agent_message": a.Refusal, "user_message": a.Refusal}
	}
	if e.Moment == agent.BeforeTool { // Cursor takes an answer without a permission for a failure
		return agent.Reply{"permission": "allow"}
	}
	return agent.Reply{}.With("additional_context", agent.Lines(a.Context, a.Warning))
}
