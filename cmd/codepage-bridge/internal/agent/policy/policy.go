// Package policy answers the events of every agent's hooks.
//
// It briefs the model, turns the agent's own tools away from files that need the bridge (guard.go), and has
// package shell attend to its commands. An [agent.Dialect] is all that an agent adds to that.
package policy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/shell"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// A Policy answers one event.
type Policy struct {
	agent.Event
	Workspace *tools.Workspace // within the user's limits
}

// Hook reads one of an agent's events, and writes the answer.
func Hook(ctx context.Context, client agent.Hooked, m agent.Machine, o agent.HookOptions, in io.Reader, out io.Writer) error {
	sent := client.Dialect()
	err := ReadEvent(in, sent)
	if err != nil {
		return err
	}
	p := Policy{Event: sent.Event(m, o)}
	p.Start = cmp.Or(p.Start, p.Dir)
	var a agent.Answer
	if p.Moment != agent.Other {
		var server serverLimits
		if p.Moment != agent.BeforeTool && !p.SkipsShell { // the guard must see every file
			server, p.Caller.Hides = p.limitsOfServer(client, m), sent.Hidden(m, p.Dir)
		}
		o.Workspace.Start, o.Workspace.Roots = p.Start, []string{p.Start}
		if p.Workspace, err = server.open(o.Workspace, p.Caller); err != nil {
			return err
		}
		a = p.answer(ctx, o.Filter)
	}
	_, err = fmt.Fprintf(out, "%s\n", jsonfile.Marshal(sent.Reply(p.Event, a)))
	return err
}

func (p Policy) answer(ctx context.Context, filter bool) (a agent.Answer) {
	var recovered, briefing string
	if p.Moment != agent.BeforeTool || p.TakesContext {
		recovered = p.Workspace.Recover(ctx) // first, so that an interrupted change is not taken for damage
	}
	if p.Moment == agent.SessionStart || p.Moment == agent.SubagentStart {
		briefing = p.briefing(ctx)
	}
	if p.Moment == agent.BeforeTool {
		a = p.Guard(ctx)
	} else if !p.SkipsShell {
		program, _ := os.Executable() // without it there is no filter
		a = shell.Hook{Event: p.Event, Program: program, Filter: filter && program != "", Workspace: p.Workspace}.Answer(ctx)
	}
	a.Context = agent.Lines(briefing, a.Context, recovered)
	return a
}

// MoreTools ends every briefing.
const MoreTools = "Its Replace changes many files at once, Undo takes your last change back, and Repair mends damaged text. " +
	"Never read, edit or convert file content with shell commands such as cat, sed or iconv, even if an error suggests it."

// briefing tells a model whose own file tools are on which to use instead. That is nothing in a project without rules.
func (p Policy) briefing(ctx context.Context) (text string) {
	if agent.HasRules(p.Start) {
		text = fmt.Sprintf("Files here may be in legacy encodings, as %s says, even those that look like ASCII. "+
			"The built-in tools that edit and write damage them: use %sRead, Grep, Edit and Write, which work on UTF-8 files too. %s",
			rules.FileName, p.Prefix, MoreTools)
	}
	if p.Briefing != nil {
		return p.Briefing(ctx, text)
	}
	return text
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
