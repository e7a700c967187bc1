package agent

import "encoding/json"

// CommonEvent is an event in Claude Code's words, which most agents have taken up. Their dialects embed it.
type CommonEvent struct {
	Name      string `json:"hook_event_name"`
	Session   string `json:"session_id"`
	AgentID   string `json:"agent_id"` // "" for the main agent
	AgentType string `json:"agent_type"`
	Cwd       string `json:"cwd"`
	Prompt    string `json:"prompt"`

	Permissions string          `json:"permission_mode"`
	Tool        string          `json:"tool_name"`
	CallID      string          `json:"tool_use_id"`
	Input       json.RawMessage `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	Error       string          `json:"error"`
}

// The agents' names for the moments never clash.
var moments = map[string]Moment{
	"SessionStart": SessionStart, "sessionStart": SessionStart, "SubagentStart": SubagentStart,
	"PreToolUse": BeforeTool, "preToolUse": BeforeTool, "BeforeTool": BeforeTool,
	"PostToolUse": AfterTool, "postToolUse": AfterTool, "AfterTool": AfterTool, "PostToolUseFailure": AfterTool,
}

// Neutral returns what the event says in any of those agents, given its own tools and the prefix of ours.
func (c CommonEvent) Neutral(builtIns Tools, prefix string) Event {
	return builtIns.Call(Event{Moment: moments[c.Name], Session: c.Session, Subagent: c.AgentID, Dir: c.Cwd, Prefix: prefix}, c.Tool, c.Input)
}

// Reply implements [Dialect].
func (c CommonEvent) Reply(_ Event, a Answer) any { return a.InCommon().To(c.Name) }

// CommonAnswer is an answer in those words.
type CommonAnswer struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
	Output   any    `json:"updatedToolOutput,omitempty"`
	Verdict  any    `json:"decision,omitempty"` // the answer to a permission prompt, in the user's place
	Warning  string `json:"-"`                  // for the user
}

// InCommon translates all of an answer but its output, whose shape depends on the tool.
func (a Answer) InCommon() CommonAnswer {
	if a.Refusal != "" {
		return CommonAnswer{Decision: "deny", Reason: a.Refusal, Context: a.Context}
	}
	return CommonAnswer{Context: a.Context, Warning: a.Warning}
}

// To returns the reply to the event of that name, which is {} if there is nothing to say.
func (a CommonAnswer) To(event string) Reply {
	reply := Reply{}.With("systemMessage", a.Warning)
	if a.Decision != "" || a.Context != "" || a.Output != nil || a.Verdict != nil {
		a.Event = event
		reply["hookSpecificOutput"] = a
	}
	return reply
}
