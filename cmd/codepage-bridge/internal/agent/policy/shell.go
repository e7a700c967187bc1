package policy

import (
	"context"
	"os"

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
		a.Context = session.After(ctx, shell.Call{Tool: shell.Bash, Command: e.Command, Output: e.Output})
	case e.Moment == agent.AfterTool && e.Action == agent.RunsPowerShell:
		a.Context = session.After(ctx, shell.Call{Tool: shell.PowerShell, Command: e.Command, Output: e.Output})
	}
	return a
}
