package hook

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// A Session is the server's knowledge of the client that started it.
//
// One server serves the main agent and every subagent, and no call says whose
// it is. But a hook announces each call, with the caller and an id that the call
// then carries. A call that no hook announced belongs to one nameless caller.
type Session struct {
	Base    *tools.Workspace // guarded by mu once the server runs, as is Start
	Machine claude.Machine
	Start   string
	Grants  Grants
	Plugin  bool

	idle      atomic.Bool // the plugin has nothing to do here
	mu        sync.Mutex
	agents    map[string]*caller
	announced map[string]*caller // by the id of a call
	settings  []claude.Settings  // as they were last loaded
}

// A caller is the main agent of one conversation, or a subagent. /clear starts a new conversation.
type caller struct {
	id       string
	worktree string   // guarded by Session.mu
	told     sync.Map // what need not be said to it again
	plans    sync.Map // the files in the plans folder that it has written → whether it created them
}

// isNew reports whether the caller has yet to be told of a subject, which it then counts as told.
func (h handler) isNew(subject string) bool {
	if h.who == nil {
		return true
	}
	_, told := h.who.told.LoadOrStore(subject, true)
	return !told
}

// Workspace returns the workspace of whoever makes a call.
func (s *Session) Workspace(_ context.Context, from bridge.Origin) (*tools.Workspace, error) {
	id, _ := from.Meta["claudecode/toolUseId"].(string)
	s.mu.Lock()
	who, announced := s.announced[id]
	delete(s.announced, id)
	s.mu.Unlock()
	base, _ := s.origin()
	switch {
	case announced:
		return base.For(s.project(who).caller(who.id, s.Grants))
	case s.Grants == Grants{}: // perhaps another client
		return base.For(tools.Caller{})
	}
	return base.For(s.project(&caller{}).caller("", s.Grants))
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
	if agent.Within(s.Start, dir) || !agent.Within(claude.Worktrees(dir), s.Start) {
		return nil
	}
	moved, err := s.Base.For(tools.Caller{Worktree: dir, Checkout: s.Start})
	if err == nil {
		s.Base, s.Start = moved, dir
	}
	return err
}

// Hook answers an event.
func (s *Session) Hook(ctx context.Context, arguments json.RawMessage, roots []string) (string, error) {
	e, err := parseEvent(arguments)
	if err != nil || s.idle.Load() {
		return "{}", err
	}
	e.Input, e.Response = unquoted(e.Input), unquoted(e.Response)
	if e.Tool == "ExitWorktree" {
		if err := s.returnTo(e.Cwd); err != nil {
			return "", err
		}
	}
	base, _ := s.origin()
	h := handler{event: e, who: s.agentOf(e), roots: roots, options: Options{Mode: claude.Guard, Plugin: s.Plugin}}
	if e.Name == claude.PostCompact {
		base.Forget(h.who.id)
		base.Forget("")
		h.who.told.Clear()
	}
	h.project = s.project(h.who)
	if h.workspace, err = base.For(h.caller(h.who.id, s.Grants)); err != nil {
		return "", err
	}
	a := h.answerAfterRecovery(ctx)
	if e.Name == claude.PreToolUse && e.CallID != "" && strings.HasPrefix(e.Tool, h.prefix()) && a.Decision != "deny" {
		s.mu.Lock()
		s.announced[e.CallID] = h.who
		s.mu.Unlock()
	}
	return string(a.encode(e.Name)), nil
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
		s.agents, s.announced = map[string]*caller{}, map[string]*caller{}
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

// project reads the settings anew, as the client does when they change. A file
// that is broken now, perhaps halfway through an edit, keeps the denies that it had.
func (s *Session) project(a *caller) project {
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
	return project{machine: s.Machine, start: start, worktree: a.worktree, settings: settings}
}

// Wanted returns a channel that is closed once the server has work here. For the plugin's,
// that is when the project has rules, unless setup has given it a server of its own.
func (s *Session) Wanted(ctx context.Context) <-chan struct{} {
	wanted, here := make(chan struct{}), project{start: s.Start}
	decide := func() {
		if !s.Plugin || !claude.IsSetUp(s.project(&caller{}).settings) {
			s.idle.Store(false)
			close(wanted)
		}
	}
	s.idle.Store(true)
	if !s.Plugin || here.hasRules() {
		decide()
		return wanted
	}
	go func() {
		for !here.hasRules() {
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
