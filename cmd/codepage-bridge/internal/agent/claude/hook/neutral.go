package hook

import (
	"cmp"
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
	actions = map[string]agent.Action{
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
	var input struct{ Command string }
	_ = json.Unmarshal(h.Input, &input) // the client refuses arguments of the wrong shape
	return agent.Event{
		Moment: moments[h.Name], Session: h.Session, Subagent: h.AgentID, Dir: h.workDir(), EnvFile: os.Getenv("CLAUDE_ENV_FILE"),
		Tool: h.Tool, Action: actions[h.Tool], Command: input.Command, Output: cmp.Or(h.Error, string(h.Response)),
	}
}

// answerFrom puts the policy's answer in the client's words.
func answerFrom(a agent.Answer) answer {
	if a.Refusal != "" {
		return deny("%s", a.Refusal)
	}
	return answer{Context: a.Context, Warning: a.Warning}
}
