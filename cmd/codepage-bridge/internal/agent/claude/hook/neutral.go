package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/policy"
)

var (
	moments = map[string]agent.Moment{
		claude.SessionStart: agent.SessionStart, claude.SubagentStart: agent.SubagentStart,
		claude.PreToolUse: agent.BeforeTool, claude.PostToolUse: agent.AfterTool, claude.PostToolUseFailure: agent.AfterTool,
	}
	builtIns = agent.Tools{
		"Read": agent.Reads, "Grep": agent.Searches, "Edit": agent.Edits, "MultiEdit": agent.Edits, "Write": agent.Writes,
		"Bash": agent.RunsBash, "PowerShell": agent.RunsPowerShell,
	}
)

// policy returns what all agents share.
func (h handler) policy() policy.Policy {
	return policy.Policy{Workspace: h.workspace, Start: h.start, Prefix: h.prefix(), Filter: h.options.Filter}
}

// neutral returns the event as the policy takes it.
func (h handler) neutral() agent.Event {
	var response struct{ Stdout string }      // which holds both streams
	_ = json.Unmarshal(h.Response, &response) // other tools answer in other shapes
	e := builtIns.Call(agent.Event{
		Moment: moments[h.Name], Session: h.Session, Subagent: h.AgentID, Dir: h.Cwd, EnvFile: os.Getenv("CLAUDE_ENV_FILE"),
		Output: cmp.Or(h.Error, response.Stdout, string(h.Response)), Replaceable: h.Name == claude.PostToolUse && response.Stdout != "",
	}, h.Tool, h.Input)
	e.Dir = h.workDir() // which no cd changes
	return e
}

// guard turns one of the client's own tools away from a file that needs the bridge.
func (h handler) guard(ctx context.Context) answer {
	return answerFrom(h.policy().Guard(ctx, h.neutral()))
}

// answerShell attends to the Bash and PowerShell tools.
func (h handler) answerShell(ctx context.Context) answer {
	neutral := h.policy().Shell(ctx, h.neutral())
	a := answerFrom(neutral)
	var response map[string]any
	if neutral.Output != "" && json.Unmarshal(h.Response, &response) == nil {
		response["stdout"] = neutral.Output
		a.Output = response
	}
	return a
}

// answerFrom puts the policy's answer in the client's words.
func answerFrom(a agent.Answer) answer {
	if a.Refusal != "" {
		return deny("%s", a.Refusal)
	}
	return answer{Context: a.Context, Warning: a.Warning}
}
