// Package hook answers Claude Code's hook events, so that the bridge costs the
// user none of the client's features.
//
//   - [Run] answers an event in a process of its own, which works without the server.
//   - A [Session] answers events inside the server, where it also learns who makes each call.
//
// Both hand the event to a handler. That briefs the model (briefing.go), applies the
// client's permissions to our tools (permissions.go, unannounced.go), mends what the built-in
// tools show of legacy text (builtin.go), attaches the
// files that the user mentions (mentions.go), and leaves the rest to package policy (neutral.go).
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/policy"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

type event struct {
	Name      string `json:"hook_event_name"`
	Session   string `json:"session_id"`
	AgentID   string `json:"agent_id"` // "" for the main agent
	AgentType string `json:"agent_type"`
	Cwd       string `json:"cwd"` // it follows the model's shell
	Prompt    string `json:"prompt"`

	Permissions string          `json:"permission_mode"`
	Tool        string          `json:"tool_name"`
	CallID      string          `json:"tool_use_id"`
	Input       json.RawMessage `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	Error       string          `json:"error"`
}

type answer struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
	Output   any    `json:"updatedToolOutput,omitempty"`
	Verdict  any    `json:"decision,omitempty"` // the answer to a permission prompt, in the user's place
	Warning  string `json:"-"`                  // for the user

	Serves []access.Folder `json:"-"` // to the call, besides what its caller is always served
}

// The decisions about a call.
const (
	allowed = "allow"
	asked   = "ask"
	denied  = "deny"
)

func deny(format string, args ...any) answer {
	return answer{Decision: denied, Reason: fmt.Sprintf(format, args...)}
}

func ask(format string, args ...any) answer {
	return answer{Decision: asked, Reason: fmt.Sprintf(format, args...)}
}

// encode returns the reply to an event, which is {} if there is nothing to say.
func (a answer) encode(name string) json.RawMessage {
	var reply struct {
		Answer  *answer `json:"hookSpecificOutput,omitempty"`
		Warning string  `json:"systemMessage,omitempty"`
	}
	a.Event, reply.Warning = name, a.Warning
	if a.Decision != "" || a.Context != "" || a.Output != nil || a.Verdict != nil {
		reply.Answer = &a
	}
	return jsonfile.Marshal(reply)
}

// A handler answers one event.
type handler struct {
	event
	workplace
	options   agent.HookOptions
	workspace *tools.Workspace // the caller's
	who       *caller          // nil outside the server
}

// Run reads one event and writes the answer.
func Run(ctx context.Context, machine claude.Machine, o agent.HookOptions, in io.Reader, out io.Writer) error {
	e, err := parseEvent(in)
	if err != nil {
		return err
	}
	h := handler{event: e, options: o}
	start, _ := agent.RealDir(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), h.Cwd)) // fails only without a working directory
	settings, _ := machine.Settings(start)                                    // the client reports broken files itself
	h.workplace = newWorkplace(machine, start, settings)
	h.worktree = claude.Worktree(start, h.Cwd)
	if o.Shell {
		h.server = policy.LimitsOfServer(start, h.Name == claude.SessionStart, machine.Registrations)
	}
	var a answer
	if !o.Plugin || h.hasRules() && !claude.IsSetUp(settings) {
		if h.workspace, err = h.open(tools.Options{Roots: []string{start}}); err != nil {
			return err
		}
		a = h.answerAfterRecovery(ctx)
	}
	_, err = fmt.Fprintf(out, "%s\n", a.encode(h.Name))
	return err
}

func (h handler) answerAfterRecovery(ctx context.Context) answer {
	if h.Name == claude.PostCompact || h.Name == claude.PermissionRequest { // whose answers the model never sees
		return h.answer(ctx)
	}
	recovered := h.workspace.Recover(ctx) // first, so that an interrupted change is not taken for damage
	a := h.answer(ctx)
	if recovered != "" {
		a.Context = strings.TrimSpace(a.Context + "\n" + recovered)
	}
	return a
}

func (h handler) answer(ctx context.Context) answer {
	switch {
	case h.options.Shell:
		return h.answerShell(ctx)
	case h.Name == claude.SessionStart, h.Name == claude.SubagentStart:
		return answer{Context: h.briefing(ctx)}
	case h.Name == claude.PreToolUse && (builtIns[h.Tool] == agent.Edits || builtIns[h.Tool] == agent.Writes):
		return h.guard(ctx)
	case h.who != nil:
		return h.answerInServer(ctx)
	case h.Name == claude.PreToolUse && (h.Tool == "Read" || h.Tool == "Grep" || strings.HasPrefix(h.Tool, h.prefix())):
		return h.refuseOutdated()
	}
	return answer{}
}

func (h handler) answerInServer(ctx context.Context) answer {
	name, prefixed := strings.CutPrefix(h.Tool, h.prefix())
	tool, ours := bridge.Find(name)
	ours = ours && prefixed
	switch {
	case h.Name == claude.UserPromptSubmit:
		return answer{Context: h.attachMentions(ctx)}
	case h.Name == claude.PreToolUse && ours:
		a := h.checkOurs(ctx, tool)
		if a.Decision != denied && strings.HasPrefix(name, "Read") {
			request, _ := tool.Parse(h.Input) // the tool itself refuses bad arguments
			files, _ := h.named(ctx, request)
			a.Context = h.instructionsFor(ctx, files)
		}
		return a
	case h.Name == claude.PermissionRequest && ours:
		return h.answerPrompt(ctx, tool)
	case h.Name == claude.PreToolUse && h.Tool == "Read":
		return h.guardMedia(ctx)
	case h.Name == claude.PostToolUse && h.Tool == "Read":
		return h.mendRead(ctx)
	case h.Name == claude.PostToolUse && h.Tool == "Grep":
		return h.mendGrep(ctx)
	}
	return answer{}
}

// refuseOutdated answers an event that only the server can judge, and that outdated settings send to a process.
func (h handler) refuseOutdated() answer {
	command := agent.ServerName + " setup"
	for _, s := range h.settings {
		for _, group := range s.Hooks.PreToolUse {
			runsUs := func(hook agent.Hook) bool { _, ours := claude.ParseHook(hook); return ours }
			if group.Sees(h.Tool) && slices.ContainsFunc(group.Hooks, runsUs) {
				command = fmt.Sprintf("%s setup --scope %s", agent.ServerName, s.Scope)
			}
		}
	}
	return deny("The bridge's hooks in Claude Code's settings are out of date, so this call cannot be checked. "+
		"Ask the user to run setup again (`%s` in %s) and to restart Claude Code.", command, h.start)
}

// prefix starts the names under which the model knows our tools.
func (h handler) prefix() string { return claude.Prefix(h.options.Plugin) }

func parseEvent(in io.Reader) (e event, err error) {
	if err := policy.ReadEvent(in, &e); err != nil {
		return e, err
	}
	if e.Name == "" && e.Tool != "" {
		e.Name = claude.PreToolUse
	}
	e.Cwd, _ = filepath.Abs(e.Cwd) // fails only without a working directory
	return e, nil
}
