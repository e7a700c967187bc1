package hook

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// The client applies its permission modes and path rules to its own file tools
// alone. This file applies them to ours. An answer without a decision leaves it
// to the client, which runs a tool that is allow-listed and asks about any other.

// checkOurs looks at a call of one of our own tools.
func (h handler) checkOurs(ctx context.Context, tool string) answer {
	definition, known := bridge.Find(tool)
	if !known {
		return answer{}
	}
	request, _ := definition.Parse(h.Input) // the tool itself refuses bad arguments
	if definition.Writes && !request.DryRun {
		isRelative := func(path string) bool { return !filepath.IsAbs(path) }
		if h.who == nil && h.worktree != "" && !h.hooksCallServer() && slices.ContainsFunc(request.Named, isRelative) {
			return deny("You are in the worktree %s, but a relative path would lead to the main checkout. Give an absolute path, "+
				"and tell the user that running `%s setup --mode %s` again mends this.", h.worktree, agent.ServerName, h.options.Mode)
		}
		preview, err := request.Preview(ctx, h.workspace)
		return h.checkWriting(definition, preview.Paths(), err == nil)
	}
	paths, all := h.named(ctx, request)
	a := h.askRule(paths, false, "Read")
	if a.Decision == "" && all && every(paths, h.inWorkspace) {
		a = h.allow()
	}
	if h.who != nil && (tool == "Read" || tool == "ReadMany") {
		a.Context = h.instructionsFor(ctx, paths)
	}
	return a
}

func (h handler) checkWriting(tool bridge.Tool, paths []tools.Path, all bool) answer {
	only := func(test func(tools.Path) bool) bool { return all && len(paths) > 0 && every(paths, test) }
	switch {
	case h.Permissions == "plan" && !only(h.isPlan):
		return deny("Plan mode is on, so nothing may be changed but the plan, in %s. Finish the plan, and call ExitPlanMode.", h.machine.Plans(h.workDir(), h.settings))
	case h.agentIsReadOnly() && !only(h.isClientsOwn):
		return deny("The %s subagent is read-only, so it may not use %s. Report the change that is needed instead.", h.AgentType, h.Tool)
	}
	if i := slices.IndexFunc(paths, h.inSharedCheckout); i >= 0 {
		return deny("You work in the worktree %s, and %s is outside it, in the shared checkout. Change the worktree's copy: a relative path leads there.", h.confiningWorktree(), paths[i].Real)
	}
	builtIn := "Edit"
	if strings.HasPrefix(tool.Name, "Write") {
		builtIn = "Write"
	}
	if a := h.askRule(paths, true, builtIn); a.Decision != "" || tool.AlwaysAsks { // not allow-listed, so the client asks
		return a
	}
	for _, path := range paths {
		if holdsRules(path) {
			return ask("%s decides how every other file's bytes are read and written.", path.Name)
		}
		part := cmp.Or(claude.Protected(path.Absolute), claude.Protected(path.Real))
		if part != "" && h.Permissions != "bypassPermissions" && !h.isClientsOwn(path) {
			return ask("This changes %s. Claude Code protects %s, because a change there can run code.", path.Name, part)
		}
	}
	if only(h.isClientsOwn) || h.Permissions != "plan" && only(h.runsUnasked(builtIn)) {
		return h.allow()
	}
	return answer{}
}

// answerPrompt lets the plan and previews through in plan mode, where the client
// asks about every tool that can write, whatever a hook has said before.
func (h handler) answerPrompt(ctx context.Context, tool string) answer {
	wantsPrompt := slices.ContainsFunc(h.settings, func(s claude.Settings) bool { return claude.Covers(s.Permissions.Ask, h.Tool) })
	if h.Permissions != "plan" || wantsPrompt || !slices.Contains(claude.Writers(), tool) || h.checkOurs(ctx, tool).Decision != "allow" {
		return answer{}
	}
	return answer{Verdict: map[string]string{"behavior": "allow"}}
}

// allow spares the user a prompt. Only the server does that: it alone knows its own flags, and so what a path means.
func (h handler) allow() answer {
	if h.who == nil {
		return answer{}
	}
	return answer{Decision: "allow"}
}

// askRule prompts if a rule under permissions.ask names the built-in tool or one of the paths.
func (h handler) askRule(paths []tools.Path, writes bool, builtIn string) answer {
	for _, s := range h.settings {
		if claude.NamesWholeTool(s.Permissions.Ask, builtIn) {
			return ask("%s has %s under permissions.ask.", s.File, builtIn)
		}
		for _, rule := range h.machine.PathRules(s, s.Permissions.Ask) {
			if rule.Problem != nil || rule.Writes != writes {
				continue
			}
			for _, path := range paths {
				if h.workspace.Covers(rule.Portable(), path) {
					return ask("%s matches %s, under permissions.ask in %s.", path.Name, rule.Rule, s.File)
				}
			}
		}
	}
	return answer{}
}

// runsUnasked returns a test for the files that the built-in tool would change without a prompt.
func (h handler) runsUnasked(builtIn string) func(tools.Path) bool {
	var allows []claude.PathRule
	for _, s := range h.settings {
		if claude.NamesWholeTool(s.Permissions.Allow, builtIn) && h.machine.Trusts(s, h.start) {
			return func(tools.Path) bool { return true }
		}
		if found := h.machine.EditAllows(s); len(found) > 0 && h.machine.Trusts(s, h.start) {
			allows = append(allows, found...)
		}
	}
	accepts := h.Permissions == "acceptEdits" || h.Permissions == "auto"
	return func(path tools.Path) bool {
		real := path
		real.Absolute, real.Links = path.Real, nil // a link must not lead out of what is allowed
		return accepts && h.inWorkspace(path) || h.isClientsOwn(path) || slices.ContainsFunc(allows, func(rule claude.PathRule) bool {
			return (rule.Absolute() || h.holds(path.Real)) && h.workspace.Covers(rule.Portable(), real)
		})
	}
}

// holdsRules reports whether a path is a rules file, or the file that its nearest rules file is a link to.
func holdsRules(path tools.Path) bool {
	nearest, _ := rules.Find(path.Dir()) // without one, the server refuses or there is nothing to change
	return path.IsRulesFile() || agent.SameFile(nearest, path.Real)
}

// agentIsReadOnly reports whether the caller was denied the built-in Edit and
// Write. The client would still let it call ours.
func (h handler) agentIsReadOnly() bool {
	if h.AgentType == "" {
		return false
	}
	for _, dir := range []string{filepath.Join(h.start, ".claude", "agents"), filepath.Join(h.machine.Claude, "agents")} {
		files, _ := claude.MarkdownFiles(dir)
		for _, path := range files {
			text, _ := os.ReadFile(path) // unreadable, it defines no agent
			if names, _ := claude.FrontMatter(string(text), "name"); slices.Contains(names, h.AgentType) {
				items, _ := claude.FrontMatter(string(text), "disallowedTools")
				withheld := strings.Fields(strings.Join(items, " "))
				return slices.Contains(withheld, "Edit") && slices.Contains(withheld, "Write")
			}
		}
	}
	return slices.Contains([]string{"Explore", "Plan", "claude-code-guide"}, h.AgentType)
}

func every(paths []tools.Path, test func(tools.Path) bool) bool {
	return !slices.ContainsFunc(paths, func(path tools.Path) bool { return !test(path) })
}
