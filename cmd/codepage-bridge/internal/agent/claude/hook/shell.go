package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/shell"
)

// answerShell hands an event to the package that knows the client's shell tools.
func (h handler) answerShell(ctx context.Context) (a answer) {
	program, _ := os.Executable() // without it there is no filter
	session := shell.Session{ID: h.Session, Agent: h.AgentID, Dir: h.workDir(), Program: program, Filter: h.options.Filter && program != "", Workspace: h.workspace}
	switch h.Name {
	case claude.SessionStart:
		if err := session.Start(ctx, os.Getenv("CLAUDE_ENV_FILE")); err != nil {
			a.Warning = err.Error()
		}
		a.Context = session.Guidance()
	case claude.SubagentStart:
		a.Context = session.Guidance()
	case claude.PostToolUse, claude.PostToolUseFailure:
		var input struct{ Command string }
		_ = json.Unmarshal(h.Input, &input) // the client refuses arguments of the wrong shape
		a.Context = session.After(ctx, shell.Call{Tool: h.Tool, Command: input.Command, Output: cmp.Or(h.Error, string(h.Response))})
	}
	return a
}
