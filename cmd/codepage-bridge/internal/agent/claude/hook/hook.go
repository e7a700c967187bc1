// Package hook answers Claude Code's hook events, so that the bridge costs the
// user none of the client's features.
//
//   - A [Dialect] hands an event to package policy, in a process that works without the server.
//     It adds the project's instructions to the briefing (briefing.go).
//   - A [Session] answers events inside the server, where it also learns who makes each call. Its handlers apply the
//     client's permissions to our tools (permissions.go, unannounced.go), mend what the built-in tools show of
//     legacy text (builtin.go), and attach the files that the user mentions (mentions.go).
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
)

type (
	event  = agent.CommonEvent // whose Cwd follows the model's shell
	answer = agent.CommonAnswer
)

var builtIns = agent.Tools{
	"Read": agent.Reads, "Grep": agent.Searches, "Edit": agent.Edits, "MultiEdit": agent.Edits, "Write": agent.Writes,
	"Bash": agent.RunsBash, "PowerShell": agent.RunsPowerShell,
}

// neutral returns an event as package policy takes it.
func (p workplace) neutral(sent event) agent.Event {
	e := sent.Neutral(builtIns, p.prefix())
	e.Start, e.Dir = p.start, p.workDir() // which no cd changes
	return e
}

// Dialect implements [agent.Dialect].
type Dialect struct {
	event
	outdated string // the refusal of an event that should not have come here
}

// Event implements [agent.Dialect].
func (d *Dialect) Event(m agent.Machine, o agent.HookOptions) agent.Event {
	return d.on(claude.On(m), o)
}

func (d *Dialect) on(machine claude.Machine, o agent.HookOptions) agent.Event {
	if d.Name == "" && d.Tool != "" {
		d.Name = claude.PreToolUse
	}
	d.Cwd, _ = filepath.Abs(d.Cwd) // fails only without a working directory
	p := workplace{machine: machine, plugin: o.Plugin}
	p.start, _ = agent.RealDir(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), d.Cwd)) // likewise
	p.worktree = claude.Worktree(p.start, d.Cwd)
	settings, _ := machine.Settings(p.start) // the client reports broken files itself
	if o.Plugin && (!p.hasRules() || claude.IsSetUp(settings)) {
		return agent.Event{}
	}
	p.follow(settings)
	if d.Name == claude.PreToolUse && (d.Tool == "Read" || d.Tool == "Grep" || strings.HasPrefix(d.Tool, p.prefix())) {
		d.outdated = p.outdated(d.Tool)
		return agent.Event{}
	}
	var response struct{ Stdout string }      // which holds both streams
	_ = json.Unmarshal(d.Response, &response) // other tools answer in other shapes
	e := p.neutral(d.event)
	e.Output, e.Replaceable = cmp.Or(d.Error, response.Stdout, string(d.Response)), d.Name == claude.PostToolUse && response.Stdout != ""
	e.Caller, e.EnvFile, e.TakesContext = p.caller("", Grants{Denies: true}), os.Getenv("CLAUDE_ENV_FILE"), true
	// The briefing can fill all the room that one hook has, so another attends to the shell.
	e.SkipsShell = !o.Shell
	e.Briefing = func(ctx context.Context, usual string) string {
		if o.Shell {
			return ""
		}
		return p.briefing(ctx, claude.Mode(o.Mode), usual)
	}
	return e
}

// Hidden implements [agent.Dialect]. The client's denies are patterns, which the event's caller has.
func (*Dialect) Hidden(agent.Machine, string) agent.PathTest { return nil }

// Reply implements [agent.Dialect].
func (d *Dialect) Reply(_ agent.Event, a agent.Answer) any {
	a.Refusal = cmp.Or(d.outdated, a.Refusal)
	reply := a.InCommon()
	var response map[string]any
	if a.Output != "" && json.Unmarshal(d.Response, &response) == nil {
		response["stdout"] = a.Output
		reply.Output = response
	}
	return reply.To(d.Name)
}

// outdated refuses a call that only the server can judge, and that outdated settings send to a process.
func (p workplace) outdated(tool string) string {
	command := agent.ServerName + " setup"
	for _, s := range p.settings {
		for _, hook := range claude.OwnHooks(s.Hooks.PreToolUse) {
			if hook.Program != "" && hook.Sees(tool) {
				command = fmt.Sprintf("%s setup --scope %s", agent.ServerName, s.Scope)
			}
		}
	}
	return fmt.Sprintf("The bridge's hooks in Claude Code's settings are out of date, so this call cannot be checked. "+
		"Ask the user to run setup again (`%s` in %s) and to restart Claude Code.", command, p.start)
}
