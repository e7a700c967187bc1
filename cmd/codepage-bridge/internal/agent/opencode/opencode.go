// Package opencode is opencode as an [agent.Agent].
//
// Its permissions know nothing of the paths that an MCP tool is given. So setup writes a plugin
// (plugin.js), which starts the server itself and has opencode judge each call as it does its own tools'.
package opencode

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// Agent is opencode.
type Agent struct{ agent.Places }

const name = "opencode"

var (
	//go:embed plugin.js
	plugin     string
	pluginFile = filepath.Join("plugins", agent.ServerName+".js")
	serverLine = lazy.Regexp(`(?m)^const server = (\{.*\})\r?$`)

	builtIns = agent.Tools{
		"read": agent.Reads, "grep": agent.Searches, "bash": agent.RunsBash,
		"edit": agent.Edits, "multiedit": agent.Edits, "write": agent.Writes, "apply_patch": agent.Patches, "patch": agent.Patches,
	}
)

var places = agent.Places{
	Client: name, Project: ".opencode",
	User: func(m agent.Machine) string { return filepath.Join(m.Folder("XDG_CONFIG_HOME", ".config"), name) },
	File: pluginFile, Find: find, Above: true,
	Own: agent.Folders{Protected: []string{".opencode", "opencode.json", "opencode.jsonc", ".config/opencode"}},
}

// New returns the agent.
func New() Agent { return Agent{places} }

// Install implements [agent.Agent].
func (Agent) Install(_ context.Context, r agent.Request) (agent.Installation, error) {
	file := places.For(r, pluginFile)
	if _, err := find(agent.Registration{File: file}); err != nil && !r.Undo {
		return agent.Installation{}, err
	}
	hook := append([]string{"hook", "--client", name}, agent.ShellFlags(r.Filters(file))...)
	settings := func(program string) []agent.Setting {
		server := jsonfile.Marshal(agent.Reply{
			"command": program, "args": append([]string{"serve"}, slices.Concat(agent.RootFlags(r.Scope)...)...), "hook": hook,
			"guarded": builtIns.Matcher(agent.Edits, agent.Writes, agent.Patches),
		})
		script := serverLine().ReplaceAllLiteralString(strings.ReplaceAll(plugin, "\r\n", "\n"), "const server = "+string(server))
		return []agent.Setting{{File: file, Path: jsonfile.Path{"plugin"}, Script: script}}
	}
	advice := agent.DoNotCommit(r, ".opencode/"+filepath.ToSlash(pluginFile))
	return agent.Installation{Owner: file, AnyProject: r.Scope == agent.User, Settings: settings, Advice: advice}, nil
}

func find(r agent.Registration) ([]agent.Registration, error) {
	source, err := jsonfile.Read(r.File)
	if source.Original == nil {
		return nil, err
	}
	match := serverLine().FindSubmatch(source.Original)
	if match == nil || json.Unmarshal(match[1], &r.Server) != nil {
		return nil, fmt.Errorf("%s is not as setup wrote it. Move it out of the way, and run setup with --client %s.", r.File, name)
	}
	return []agent.Registration{r}, nil
}

// Examine reports a plugin of another version, and an entry that would offer the tools without it.
func (Agent) Examine(e *agent.Exam, r agent.Registration) {
	body := func(script string) string {
		return serverLine().ReplaceAllString(strings.ReplaceAll(script, "\r\n", "\n"), "")
	}
	if source, _ := jsonfile.Read(r.File); body(string(source.Original)) != body(plugin) {
		e.Problem(e.Rerun(r), "%s is not the plugin of this version.", r.File)
	}
	for _, folder := range []string{r.Dir, filepath.Join(r.Dir, ".opencode"), places.User(e.Machine)} {
		for _, config := range []string{"opencode.json", "opencode.jsonc"} {
			file, err := jsonfile.Load(filepath.Join(folder, config))
			e.BrokenFiles(err)
			if err == nil && file.Text(jsonfile.Path{"mcp", agent.ServerName}) != "" {
				const format = "The plugin switches off mcp.%s in %s, which no path rule would bind. Remove that entry."
				e.Note(format, agent.ServerName, file.Name)
			}
		}
	}
}

// An event is what plugin.js sends.
type event struct {
	Moment             string // start, before or after
	Session, Directory string
	Tool               string
	Args               json.RawMessage
	Output             string
	Worktree           string
	Reads              [][2]string // the user's permissions to read, each a pattern and its action
}

// Dialect implements [agent.Hooked].
func (Agent) Dialect() agent.Dialect { return &event{} }

func (sent event) Event(m agent.Machine, o agent.HookOptions) agent.Event {
	e := agent.Event{Moment: agent.BeforeTool, Session: sent.Session, Dir: sent.Directory, Prefix: agent.ServerName + "_"}
	switch {
	case sent.Moment == "start":
		e.Moment = agent.SessionStart
		if o.Filter {
			e.EnvFile = m.BashEnvFile()
		}
	case sent.Tool == "bash":
		e.Moment, e.Output, e.Replaceable = agent.AfterTool, sent.Output, true
	}
	return m.OnShell(builtIns.Call(e, sent.Tool, sent.Args))
}

// Reply has a read or search served, not refused: opencode has allowed it by then, and a subagent may lack our tools.
func (sent event) Reply(e agent.Event, a agent.Answer) any {
	var args struct {
		Pattern, Include string
		Offset, Limit    int
	}
	_ = json.Unmarshal(sent.Args, &args) // opencode has checked them
	switch {
	case a.Refusal != "" && e.Action == agent.Reads:
		read := agent.Reply{"file_path": e.Paths[0], "offset": max(args.Offset, 1), "limit": cmp.Or(args.Limit, 2000)}
		_, instructions, _ := strings.Cut(sent.Output, "\n</content>")
		return agent.Reply{"instead": agent.Reply{"name": "Read", "arguments": read}}.With("context", strings.TrimSpace(instructions))
	case a.Refusal != "" && e.Action == agent.Searches:
		grep := agent.Reply{"pattern": args.Pattern, "path": e.Paths[0], "output_mode": "content"}.With("glob", args.Include)
		return agent.Reply{"instead": agent.Reply{"name": "Grep", "arguments": grep}}
	}
	return agent.Reply{}.With("refusal", a.Refusal).With("output", a.Output).With("bashEnv", e.EnvFile).
		With("context", agent.Lines(a.Context, a.Warning))
}
