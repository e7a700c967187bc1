package hook

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
)

// checkUnannounced refuses a call of Claude Code's that no hook has seen, if the hook would have stopped it.
// The server cannot prompt, and knows neither the permission mode nor who calls.
func (h handler) checkUnannounced(ctx context.Context, tool bridge.Tool) ruling {
	remedy := fmt.Sprintf("`%s setup` installs them", agent.ServerName)
	hooked := h.plugin || claude.AnnouncesCalls(h.settings)
	if hooked {
		remedy = fmt.Sprintf("`%s doctor` may show why", agent.ServerName)
	}
	a := h.checkOurs(ctx, tool)
	switch {
	case a.Decision == denied:
		return a
	case a.Decision == asked && (hooked || h.isAllowListed()): // otherwise the client has asked, as it does about any tool
		return deny("%s\nThis call needs the user's approval, for which only the bridge's hooks can ask, and they did not run. "+
			"Go on without it, or tell the user: %s.", a.Reason, remedy)
	case h.mayMeanAWorktree(tool):
		return deny("This project has git worktrees, and no hook has told the bridge which one you work in. "+
			"Give %s the absolute path of what it is to change.", tool.Name)
	}
	return a
}

// mayMeanAWorktree reports whether a call writes to files that depend on where its caller works.
func (h handler) mayMeanAWorktree(tool bridge.Tool) bool {
	request, err := tool.Parse(h.Input)
	if err != nil || !tool.Writes || request.DryRun {
		return false
	}
	fromStart := len(request.Named) == 0 && tool.Name != "Undo" && !tool.AlwaysAsks
	isRelative := func(path string) bool { return !filepath.IsAbs(path) }
	return (fromStart || slices.ContainsFunc(request.Named, isRelative)) && h.workspace.Policy().HasWorktrees()
}
