package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// This file classifies paths as the client does: working directories, its own folders, the plan and worktrees.

// inWorkspace reports whether the client counts a path among its working directories, or sends the model there.
func (h handler) inWorkspace(path access.Path) bool {
	within := func(dir string) bool { return disk.Within(h.realPath(h.pathFrom(h.start, dir)), path.Real) }
	if h.holds(path.Real) || slices.ContainsFunc(h.roots, within) {
		return true
	}
	_, own := h.ownFolder(path)
	return own || slices.ContainsFunc(h.settings, func(s claude.Settings) bool {
		return slices.ContainsFunc(s.Permissions.Directories, within) && h.machine.Trusts(s, h.start)
	})
}

// ownFolder returns the deepest of the client's own folders that holds a path.
func (h handler) ownFolder(path access.Path) (deepest access.Folder, found bool) {
	folders, _, _ := h.machine.Folders(h.start, h.workDir(), h.settings)
	for _, folder := range folders {
		folder.Path = h.realPath(folder.Path)
		if disk.Within(folder.Path, path.Real) && len(folder.Path) > len(deepest.Path) {
			deepest, found = folder, true
		}
	}
	return deepest, found
}

// isClientsOwn reports whether a file is the plan, memory or in the scratchpad, which the client has the model write without asking.
func (h handler) isClientsOwn(path access.Path) bool {
	folder, _ := h.ownFolder(path)
	if h.holds(folder.Path) && h.isPlansFolder(folder.Path) {
		return h.Permissions == planMode && h.isPlan(path) && h.created(path) // the project's own documents may lie there too
	}
	isScratch := slices.Contains(strings.Split(filepath.ToSlash(path.Real), "/"), "scratchpad") && !h.holds(path.Real)
	return folder.Writable && (filepath.Ext(path.Real) == ".md" || isScratch)
}

// isPlan reports whether a file may be the plan. The client tells no hook its name.
func (h handler) isPlan(path access.Path) bool {
	return filepath.Ext(path.Real) == ".md" && h.isPlansFolder(filepath.Dir(path.Real))
}

func (h handler) isPlansFolder(real string) bool {
	return slices.ContainsFunc([]string{h.start, h.workDir()}, func(dir string) bool {
		rel, _ := filepath.Rel(h.realPath(h.machine.Plans(dir, h.settings)), real) // which ignores case where Windows does
		return rel == "."
	})
}

// created reports whether a file did not exist when the caller first set out to write it.
func (h handler) created(path access.Path) bool {
	was, _ := h.who.plans.LoadOrStore(path.Real, !agent.IsRegular(path.Real))
	return was.(bool)
}

// confiningWorktree returns the worktree to which the client confines the caller's writes, or "".
func (h handler) confiningWorktree() string {
	if top := claude.Checkout(h.start); h.worktree == "" && disk.Within(claude.Worktrees(top), top) {
		return top // started with --worktree
	}
	return h.worktree
}

// inSharedCheckout reports whether the caller is confined to a worktree, and a file lies in the checkout outside it.
func (h handler) inSharedCheckout(path access.Path) bool {
	worktree := h.confiningWorktree()
	if worktree == "" || disk.Within(h.realPath(worktree), path.Real) || h.isClientsOwn(path) {
		return false
	}
	return disk.Within(claude.Checkout(h.start), path.Real) || disk.Within(claude.MainCheckout(h.start), path.Real)
}
