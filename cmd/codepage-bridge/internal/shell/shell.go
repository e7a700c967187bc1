// Package shell attends to the tools with which agents run commands, in bash or PowerShell.
//
//   - When a conversation starts, it puts the filter in front of bash (filter.go) and notes the state of the project's files (watch.go).
//   - After a command it mends garbled output (ungarble.go), reports the damage that was done, and gives hints (hints.go).
//
// Each hook is another process, so package cache has what must be remembered.
package shell

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/cache"
)

// A Hook answers one event.
type Hook struct {
	agent.Event
	Program   string           // the absolute path of this binary
	Filter    bool             // false after `setup --shell off`
	Workspace *tools.Workspace // with the user's denies
}

// Answer prepares the shell when a conversation starts, and follows each command.
func (h Hook) Answer(ctx context.Context) (a agent.Answer) {
	switch {
	case h.Moment == agent.SessionStart:
		if err := h.start(ctx); err != nil {
			a.Warning = err.Error()
		}
		a.Context = h.guidance()
	case h.Moment == agent.SubagentStart:
		a.Context = h.guidance()
	case h.Action == agent.RunsBash || h.Action == agent.RunsPowerShell:
		text := h.ungarbled(ctx) // first, so that the hints speak only of what is left
		if text != h.Output && h.Replaceable {
			a.Output = text
		} else if text != h.Output {
			a.Context = corrections(h.Output, text)
		}
		h.Output = text
		a.Context = agent.Lines(a.Context, h.after(ctx))
	}
	return a
}

func (h Hook) start(ctx context.Context) (err error) {
	if !agent.HasRules(h.Dir) {
		return nil
	}
	h.conversation().Forget() // after a compaction the model has lost its hints
	if h.Filter && h.EnvFile != "" {
		err = InstallFilter(h.EnvFile, h.Program)
		if err == nil {
			h.conversation().Add(filterInstalled)
		}
	}
	if failure := h.beginWatch(ctx); failure != nil {
		err = errors.Join(err, fmt.Errorf("Files will not be checked for damage after shell commands: %w", failure))
	}
	return err
}

// after returns what to tell the model after a command that has ended or gone to the background, or "".
func (h Hook) after(ctx context.Context) string {
	if !agent.HasRules(h.Dir) {
		return ""
	}
	lines := h.notice(ctx)
	for _, hint := range hints(h.Event, h.invocation(h.Action), h.Action == agent.RunsBash && h.filtering()) {
		if agent.HasLegacyRule(h.Dir, h.Dir) && h.conversation().Add(h.Subagent+"\x00"+hint.cause) {
			lines = append(lines, hint.text)
		}
	}
	return strings.Join(lines, "\n")
}

// filtering reports whether the Bash tool's output is decoded. It is not if the rules came after the conversation began.
func (h Hook) filtering() bool { return h.Filter && h.conversation().Has(filterInstalled) }

func (h Hook) conversation() cache.Conversation { return cache.Conversation(h.Session) }

// filterInstalled is one of a conversation's facts. The others are what each agent has been told.
const filterInstalled = "filter"

// guidance tells the model how the shell and legacy text go together. It is "" without a legacy rule.
func (h Hook) guidance() string {
	if !agent.HasLegacyRule(h.Dir, h.Dir) {
		return ""
	}
	where, tool := "If a command's output has U+FFFD,", agent.RunsBash
	if h.filtering() {
		where, tool = "The Bash tool's output is decoded for you. If PowerShell's has U+FFFD,", agent.RunsPowerShell
	}
	return fmt.Sprintf("%s put `%s run --` before a program such as git or a compiler to read what it prints. "+
		"Inside a pipeline text keeps its legacy bytes; `%s cat FILE` and its `grep PATTERN` give a pipeline UTF-8.",
		where, h.invocation(tool), h.invocation(agent.RunsBash))
}

// invocation is how a command of the given tool starts this binary.
func (h Hook) invocation(tool agent.Action) string {
	if _, err := exec.LookPath(agent.ServerName); err == nil || h.Program == "" {
		return agent.ServerName
	}
	if tool == agent.RunsPowerShell {
		return agent.QuoteForPowerShell(h.Program)
	}
	return agent.Quote(filepath.ToSlash(h.Program))
}
