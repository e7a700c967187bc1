package policy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// A Dialect is how one agent words its hooks. In is the JSON that it sends.
type Dialect[In any] struct {
	Prefix string // starts the names under which its model knows our tools
	Event  func(In) agent.Event
	Reply  func(In, agent.Event, agent.Answer) any
	// Limits gives the agent's own. The hooks around commands neither copy nor name what those hide.
	Limits func(sent In, dir string) access.Caller
}

// Hook reads one event and writes the answer.
func (d Dialect[In]) Hook(ctx context.Context, o agent.HookOptions, in io.Reader, out io.Writer) error {
	var sent In
	if err := ReadEvent(in, &sent); err != nil {
		return err
	}
	e := d.Event(sent)
	var server ServerLimits
	if e.Moment != agent.BeforeTool {
		server = LimitsOfServer(e.Dir, e.Moment == agent.SessionStart, o.Registrations)
	}
	workspace, err := server.Open(tools.Options{Start: e.Dir, Roots: []string{e.Dir}})
	if err == nil && e.Moment != agent.BeforeTool { // the guard must see every file
		workspace, err = workspace.For(access.Caller{Hides: d.Limits(sent, e.Dir).Hides})
	}
	if err != nil {
		return err
	}
	a := Policy{Workspace: workspace, Start: e.Dir, Prefix: d.Prefix, Filter: o.Filter}.answer(ctx, e)
	_, err = fmt.Fprintf(out, "%s\n", jsonfile.Marshal(d.Reply(sent, e, a)))
	return err
}

func (p Policy) answer(ctx context.Context, e agent.Event) agent.Answer {
	if e.Moment == agent.BeforeTool {
		return p.Guard(ctx, e)
	}
	recovered, briefing := p.Workspace.Recover(ctx), "" // first, so that an interrupted change is not taken for damage
	if e.Moment == agent.SessionStart || e.Moment == agent.SubagentStart {
		briefing = p.Briefing()
	}
	a := p.Shell(ctx, e)
	a.Context = strings.TrimSpace(strings.Join([]string{briefing, a.Context, recovered}, "\n"))
	return a
}

// ReadEvent decodes the JSON that an agent hands a hook.
func ReadEvent(in io.Reader, event any) error {
	const maxMiB = 64
	data, err := io.ReadAll(io.LimitReader(in, maxMiB<<20+1))
	if err != nil {
		return err
	}
	if len(data) > maxMiB<<20 {
		return fmt.Errorf("The hook's input is over the limit of %d MiB. Write the file in smaller parts.", maxMiB)
	}
	// PowerShell puts a BOM before what it pipes.
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), event)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "an event"), mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("The hook expects one of the agent's events, as JSON on standard input: %w.", err)
	}
	return nil
}
