package shell

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/op/watch"
)

// CatchUpCommand is the subcommand that finishes the first reading of a project. Its arguments are the folder and the conversation.
const CatchUpCommand = "catch-up"

// beginWatch notes the state of the project's files.
func (h Hook) beginWatch(ctx context.Context) error {
	files, err := h.Workspace.Watch(ctx, h.Dir, h.conversation())
	if err != nil {
		return err
	}
	news, err := files.Begin(ctx)
	h.catchUp(news)
	return err
}

// notice returns the lines that name the files which a command has damaged. start has told the user if this cannot work.
func (h Hook) notice(ctx context.Context) []string {
	files, err := h.Workspace.Watch(ctx, h.Dir, h.conversation())
	if err != nil {
		return nil
	}
	news, _ := files.Look(ctx, kindOf(split(h.Command, h.Action)))
	h.catchUp(news)
	return news.Lines()
}

// catchUp leaves the unread files to a process of its own, so that the conversation can go on.
func (h Hook) catchUp(news watch.News) {
	if !news.Behind || h.Program == "" {
		return
	}
	cmd := exec.Command(h.Program, CatchUpCommand, "--", h.Dir, h.Session)
	cmd.Dir, cmd.SysProcAttr = os.TempDir(), detached() // on Windows it would keep its folder from being renamed
	if cmd.Start() == nil {                             // or the next conversation goes on with them
		go func() { _ = cmd.Wait() }()
	}
}

// The verbs of git and svn, by what they do to the work tree.
const (
	restoring   = " stash worktree "
	checkingOut = restoring + "checkout co switch sw restore reset pull update up merge rebase revert cherry-pick bisect submodule clone "
	reading     = " status st diff log list "
)

// kindOf tells whether commands bring files from version control, and commit nothing of their own.
func kindOf(commands []command) watch.Command {
	checksOut, onlyRestores := false, true
	for _, c := range commands {
		program := c.program()
		has := func(verbs string) bool {
			return (program == "git" || program == "svn") &&
				slices.ContainsFunc(c.words, func(word string) bool { return word != "" && strings.Contains(verbs, " "+word+" ") })
		}
		if has(" commit ci ") {
			return watch.Any
		}
		checksOut = checksOut || has(checkingOut)
		trimsOutput := c.piped && (program == "head" || program == "tail")
		onlyRestores = onlyRestores && (has(restoring) || has(reading) && !has(checkingOut) || program == "cd" || trimsOutput)
	}
	switch {
	case !checksOut:
		return watch.Any
	case onlyRestores:
		return watch.Restores
	}
	return watch.ChecksOut
}
