package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/policy"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// A Session is the server's knowledge of the client that started it.
//
// One server serves the main agent and every subagent, and no call says whose
// it is. But a hook announces each call, with the caller and an id that the call
// then carries. A call that no hook announced belongs to one nameless caller,
// and the server itself must see to the client's permissions.
type Session struct {
	Base    *tools.Workspace // guarded by mu once the server runs, as is Start
	Machine claude.Machine
	Start   string
	Grants  Grants
	Plugin  bool

	idle      atomic.Bool // the plugin has nothing to do here
	mu        sync.Mutex
	agents    map[string]*caller
	announced map[string]announcement // by the id of a call
	settings  []claude.Settings       // as they were last loaded
}

// A caller is the main agent of one conversation, or a subagent. /clear starts a new conversation.
type caller struct {
	id       string
	worktree string   // guarded by Session.mu
	told     sync.Map // what need not be said to it again
	plans    sync.Map // the files in the plans folder that it has written → whether it created them
}

// An announcement is what the hook has learnt of a call that is about to arrive.
type announcement struct {
	who     *caller
	session string
	roots   []string
	serves  []access.Folder
}

// A handler answers one event, or checks one call.
type handler struct {
	event
	workplace
	workspace *tools.Workspace // the caller's
	who       *caller
}

// isNew reports whether the caller has yet to be told of a subject, which it then counts as told.
func (h handler) isNew(subject string) bool {
	_, told := h.who.told.LoadOrStore(subject, true)
	return !told
}

func callID(from bridge.Origin) string {
	id, _ := from.Meta["claudecode/toolUseId"].(string)
	return id
}

func isClaudeCode(from bridge.Origin) bool {
	return from.Client == claude.ClientName || callID(from) != ""
}

// NeedsRoots reports whether a call is Claude Code's, and no hook has brought its working directories.
func (s *Session) NeedsRoots(from bridge.Origin) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, announced := s.announced[callID(from)]
	return isClaudeCode(from) && !announced
}

// Workspace returns the workspace of whoever makes a call.
func (s *Session) Workspace(ctx context.Context, from bridge.Origin) (*tools.Workspace, error) {
	s.mu.Lock()
	call, announced := s.announced[callID(from)]
	delete(s.announced, callID(from))
	s.mu.Unlock()
	base, _ := s.origin()
	switch {
	case announced:
	case isClaudeCode(from):
		call = announcement{who: &caller{}, session: os.Getenv("CLAUDE_CODE_SESSION_ID"), roots: from.Roots}
		h, err := s.handler(event{Tool: claude.Prefix(s.Plugin) + from.Tool.Name, Input: from.Arguments}, call)
		if err != nil {
			return nil, err
		}
		a := h.checkUnannounced(ctx, from.Tool)
		if a.Decision == denied {
			return nil, errors.New(a.Reason)
		}
		if a.Serves == nil {
			return h.workspace, nil
		}
		call.serves = a.Serves
	case s.Grants == Grants{}:
		return base.For(access.Caller{})
	default:
		return base.For(s.workplace(&caller{}).caller("", s.Grants))
	}
	h, err := s.handler(event{}, call)
	return h.workspace, err
}

// handler returns the handler for an event or call of Claude Code's, with its caller's workspace.
func (s *Session) handler(e event, call announcement) (h handler, err error) {
	h = handler{event: e, workplace: s.workplace(call.who), who: call.who}
	h.roots = call.roots
	c := h.caller(call.who.id, Grants{Folders: s.Grants.Folders, Denies: true})
	c.Folders = append(c.Folders, call.serves...)
	c.Elsewhere = "Use the built-in tools there, or ask the user to add its folder with /add-dir."
	if s.Grants.Folders {
		c.Elsewhere = fmt.Sprintf("Put temporary files in your scratchpad, %s. "+
			"For any other, ask the user to add its folder with /add-dir.",
			claude.Scratchpad(h.start, cmp.Or(call.session, agent.ServerName)))
	}
	base, _ := s.origin()
	h.workspace, err = base.For(c)
	return h, err
}

// origin returns the workspace and the directory of a caller who has entered no worktree.
func (s *Session) origin() (*tools.Workspace, string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Base, s.Start
}

// returnTo follows a client that started the server in a worktree (claude --worktree) and has now left it for dir.
func (s *Session) returnTo(dir string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if disk.Within(s.Start, dir) || !disk.Within(claude.Worktrees(dir), s.Start) {
		return nil
	}
	moved, err := s.Base.For(access.Caller{Worktree: dir, Checkout: s.Start})
	if err == nil {
		s.Base, s.Start = moved, dir
	}
	return err
}

// Hook answers an event.
func (s *Session) Hook(ctx context.Context, arguments json.RawMessage, roots []string) (string, error) {
	var e event
	if err := policy.ReadEvent(bytes.NewReader(arguments), &e); err != nil || s.idle.Load() {
		return "{}", err
	}
	e.Cwd, _ = filepath.Abs(e.Cwd) // fails only without a working directory
	e.Input, e.Response = unquoted(e.Input), unquoted(e.Response)
	if e.Tool == "ExitWorktree" {
		if err := s.returnTo(e.Cwd); err != nil {
			return "", err
		}
	}
	call := announcement{who: s.agentOf(e), session: e.Session, roots: roots}
	if e.Name == claude.PostCompact {
		base, _ := s.origin()
		base.Forget(call.who.id)
		base.Forget("")
		call.who.told.Clear()
		return "{}", nil
	}
	h, err := s.handler(e, call)
	if err != nil {
		return "", err
	}
	recovered := ""
	if e.Name != claude.PermissionRequest { // whose answer the model never sees
		recovered = h.workspace.Recover(ctx)
	}
	a := s.answer(ctx, h, call)
	a.Context = agent.Lines(a.Context, recovered)
	return string(jsonfile.Marshal(a.To(e.Name))), nil
}

func (s *Session) answer(ctx context.Context, h handler, call announcement) answer {
	name, prefixed := strings.CutPrefix(h.Tool, h.prefix())
	tool, ours := bridge.Find(name)
	ours = ours && prefixed
	switch {
	case h.Name == claude.UserPromptSubmit:
		return answer{Context: h.attachMentions(ctx)}
	case h.Name == claude.PreToolUse && ours:
		return s.announce(ctx, h, tool, call)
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

// announce checks a call of one of our tools and, unless it is refused, remembers whose it is.
func (s *Session) announce(ctx context.Context, h handler, tool bridge.Tool, call announcement) answer {
	r := h.checkOurs(ctx, tool)
	a := answer{Decision: r.Decision, Reason: r.Reason}
	if r.Decision != denied && strings.HasPrefix(tool.Name, "Read") {
		request, _ := tool.Parse(h.Input) // the tool itself refuses bad arguments
		files, _ := h.named(ctx, request)
		a.Context = h.instructionsFor(ctx, files)
	}
	if r.Decision != denied && h.CallID != "" {
		call.serves = r.Serves
		s.mu.Lock()
		defer s.mu.Unlock()
		s.announced[h.CallID] = call
	}
	return a
}

// unquoted returns the object that a call from a hook carries inside a string.
func unquoted(value json.RawMessage) json.RawMessage {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return json.RawMessage(text)
	}
	return value
}

// agentOf returns the agent behind an event. Its worktree is the one in which it is first
// seen, until it enters or leaves one: in between, the event's directory follows any cd.
func (s *Session) agentOf(e event) *caller {
	id := strings.TrimSuffix(e.Session+"/"+e.AgentID, "/")
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.agents == nil {
		s.agents, s.announced = map[string]*caller{}, map[string]announcement{}
	}
	a, known := s.agents[id]
	if !known {
		a = &caller{id: id}
		s.agents[id] = a
	}
	moved := e.Tool == "EnterWorktree" || e.Tool == "ExitWorktree"
	if _, err := os.Stat(a.worktree); !known || moved || a.worktree != "" && err != nil {
		a.worktree = claude.Worktree(s.Start, e.Cwd)
	}
	return a
}

// workplace reads the settings anew, as the client does when they change. A file
// that is broken now, perhaps halfway through an edit, keeps the denies that it had.
func (s *Session) workplace(a *caller) workplace {
	_, start := s.origin()
	settings, err := s.Machine.Settings(start)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, old := range s.settings {
		if err != nil && !slices.ContainsFunc(settings, func(now claude.Settings) bool { return now.File == old.File }) {
			settings = append(settings, old)
		}
	}
	s.settings = settings
	p := workplace{machine: s.Machine, start: start, worktree: a.worktree, plugin: s.Plugin}
	p.follow(settings)
	return p
}

// Wanted returns a channel that is closed once the server has work here. For the plugin's,
// that is when the project has rules, unless setup has given it a server of its own.
func (s *Session) Wanted(ctx context.Context) <-chan struct{} {
	wanted, start := make(chan struct{}), s.Start
	decide := func() {
		if !s.Plugin || !claude.IsSetUp(s.workplace(&caller{}).settings) {
			s.idle.Store(false)
			close(wanted)
		}
	}
	s.idle.Store(true)
	if !s.Plugin || agent.HasRules(start) {
		decide()
		return wanted
	}
	go func() {
		for !agent.HasRules(start) {
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
				return
			}
		}
		decide()
	}()
	return wanted
}
