package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

// Repository returns the directory under which Claude Code files what it knows of dir.
// That is its [MainCheckout] or, for a worktree of a submodule, the submodule's git directory.
func Repository(dir string) string {
	main := MainCheckout(dir)
	if link := filepath.Join(main, ".git"); main != Checkout(dir) && agent.IsRegular(link) {
		text, _ := os.ReadFile(link) // MainCheckout has just read it
		return agent.Absolute(main, strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:")))
	}
	return main
}

// MainCheckout returns the main checkout of the git repository that holds dir, or else dir itself.
func MainCheckout(dir string) string {
	top := Checkout(dir)
	return cmp.Or(rules.MainCheckout(top), top)
}

// Worktrees returns the folder in which the client makes the worktrees of dir's repository.
func Worktrees(dir string) string { return filepath.Join(MainCheckout(dir), ".claude", "worktrees") }

// Checkout returns the top of the git checkout that holds dir, or else dir itself.
func Checkout(dir string) string { return checkout.GitTop(dir) }

// Worktree returns the top of the linked worktree that holds cwd, if that is
// another checkout of the repository in which the client started. Otherwise it returns "".
func Worktree(start, cwd string) string {
	own := Checkout(start)
	for top := cwd; top != filepath.Dir(top) && !agent.SameFile(top, own); top = filepath.Dir(top) {
		if main := rules.MainCheckout(top); main != "" && agent.SameFile(main, MainCheckout(start)) {
			return top
		}
	}
	return ""
}
