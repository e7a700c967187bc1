package policy

import (
	"context"
	"os"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/shell"
)

// Shell prepares the agent's shell when a conversation starts, and reports what a command has damaged.
func (p Policy) Shell(ctx context.Context, e agent.Event) (a agent.Answer) {
	program, _ := os.Executable() // without it there is no filter
	session := shell.Session{
		ID: e.Session, Agent: e.Subagent, Dir: e.Dir, Program: program, Filter: p.Filter && program != "", Workspace: p.Workspace,
	}
	switch {
	case e.Moment == agent.SessionStart:
		if err := session.Start(ctx, e.EnvFile); err != nil {
			a.Warning = err.Error()
		}
		a.Context = session.Guidance()
	case e.Moment == agent.SubagentStart:
		a.Context = session.Guidance()
	case e.Moment == agent.AfterTool && e.Action == agent.RunsBash:
		a = afterCommand(ctx, session, shell.Bash, e)
	case e.Moment == agent.AfterTool && e.Action == agent.RunsPowerShell:
		a = afterCommand(ctx, session, shell.PowerShell, e)
	}
	return a
}

// afterCommand mends what it can of a command's output first, so that the hints speak only of what is left.
func afterCommand(ctx context.Context, session shell.Session, tool string, e agent.Event) (a agent.Answer) {
	call := shell.Call{Tool: tool, Command: e.Command, Output: e.Output}
	text, changed := session.Ungarble(ctx, call)
	if changed && e.Replaceable {
		a.Output = text
	} else if changed {
		a.Context = shell.Corrections(e.Output, text)
	}
	call.Output = text
	a.Context = strings.TrimSpace(a.Context + "\n" + session.After(ctx, call))
	return a
}
