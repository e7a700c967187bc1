// Package shell holds what is known about Claude Code's Bash and PowerShell tools.
//
//   - [Session.Start] puts the filter in front of the Bash tool, and notes the state of the project's files.
//   - [Session.After] reports the damage that a command did, and gives hints.
//   - [Session.Guidance] is the part of the model's instructions that is about the shell.
//
// Each hook is another process, so package cache has what must be remembered.
package shell

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/cache"
)

// The client's tools that run commands.
const (
	Bash       = "Bash"
	PowerShell = "PowerShell"
)

// A Session is one conversation of the client.
type Session struct {
	ID        string           // the hook's session_id
	Agent     string           // the hook's agent_id, which is "" for the main agent
	Dir       string           // where the client was started, or the worktree that the caller is in
	Program   string           // the absolute path of this binary
	Filter    bool             // false after `setup --shell off`
	Workspace *tools.Workspace // with the user's denies
}

// A Call is a command that has ended, or gone to the background.
type Call struct {
	Tool    string // Bash or PowerShell
	Command string
	Output  string // what the model is shown: tool_response, as text or JSON, or error
}

// Start prepares a conversation. envFile is $CLAUDE_ENV_FILE, which only a SessionStart hook has, or "".
func (s Session) Start(ctx context.Context, envFile string) (err error) {
	if !s.hasRules() {
		return nil
	}
	s.conversation().Forget() // after a compaction the model has lost its hints
	if s.Filter && envFile != "" {
		err = InstallFilter(envFile, s.Program)
		if err == nil {
			s.conversation().Add(filterInstalled)
		}
	}
	if failure := s.beginWatch(ctx); failure != nil {
		err = errors.Join(err, fmt.Errorf("Files will not be checked for damage after shell commands: %w", failure))
	}
	return err
}

// After returns what to tell the model after a command, or "".
func (s Session) After(ctx context.Context, call Call) string {
	if !s.hasRules() {
		return ""
	}
	lines := s.notice(ctx, call)
	for _, h := range hints(call, s.invocation(call.Tool), call.Tool == Bash && s.filtering()) {
		if s.hasLegacyRule() && s.conversation().Add(s.Agent+"\x00"+h.cause) {
			lines = append(lines, h.text)
		}
	}
	return strings.Join(lines, "\n")
}

// filtering reports whether the Bash tool's output is decoded. It is not if the rules came after the conversation began.
func (s Session) filtering() bool { return s.Filter && s.conversation().Has(filterInstalled) }

func (s Session) conversation() cache.Conversation { return cache.Conversation(s.ID) }

// filterInstalled is one of a conversation's facts. The others are what each agent has been told.
const filterInstalled = "filter"

// Guidance tells the model how the shell and legacy text go together. It is "" without a legacy rule.
func (s Session) Guidance() string {
	if !s.hasLegacyRule() {
		return ""
	}
	where, tool := "If a command's output has U+FFFD,", Bash
	if s.filtering() {
		where, tool = "The Bash tool's output is decoded for you. If PowerShell's has U+FFFD,", PowerShell
	}
	return fmt.Sprintf("%s put `%s run --` before a program such as git or a compiler to read what it prints. "+
		"Inside a pipeline text keeps its legacy bytes; `%s cat FILE` and its `grep PATTERN` give a pipeline UTF-8.",
		where, s.invocation(tool), s.invocation(Bash))
}

func (s Session) hasRules() bool {
	path, _ := rules.Find(s.Dir)
	return path != ""
}

// hasLegacyRule reports whether some of the project's files are in another encoding than UTF-8.
// Rules that cannot be read are reported when a file is opened.
func (s Session) hasLegacyRule() bool {
	path, _ := rules.Find(s.Dir)
	if path == "" {
		return false
	}
	file, err := rules.Load(path)
	return err == nil && slices.ContainsFunc(file.Codecs(), func(c *codec.Codec) bool { return c != codec.UTF8() })
}

// invocation is how a command of the given tool starts this binary.
func (s Session) invocation(tool string) string {
	if _, err := exec.LookPath(agent.ServerName); err == nil || s.Program == "" {
		return agent.ServerName
	}
	if tool == PowerShell {
		return agent.QuoteForPowerShell(s.Program)
	}
	return agent.Quote(filepath.ToSlash(s.Program))
}
