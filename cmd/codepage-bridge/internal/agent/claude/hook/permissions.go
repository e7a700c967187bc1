package hook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// The client applies its permission modes and path rules to its own file tools
// alone. This file applies them to ours. A ruling without a decision leaves it
// to the client, which runs a tool that is allow-listed and asks about any other.

// The client's permission modes.
const (
	defaultMode = "default"
	acceptMode  = "acceptEdits"
	planMode    = "plan"
	autoMode    = "auto"
	bypassMode  = "bypassPermissions"
)

// A ruling is the decision about a call.
type ruling struct {
	Decision, Reason string
	Serves           []access.Folder // to the call, besides what its caller is always served
}

// The decisions.
const (
	allowed = "allow"
	asked   = "ask"
	denied  = "deny"
)

func deny(format string, args ...any) ruling {
	return ruling{Decision: denied, Reason: fmt.Sprintf(format, args...)}
}

func ask(format string, args ...any) ruling {
	return ruling{Decision: asked, Reason: fmt.Sprintf(format, args...)}
}

// checkOurs looks at a call of one of our own tools.
func (h handler) checkOurs(ctx context.Context, tool bridge.Tool) ruling {
	builtIn := claude.BuiltInFor(tool)
	s, forbidden := claude.Forbids(h.settings, builtIn)
	if forbidden && s.Managed {
		return deny("The administrator's settings in %s deny %s, so %s is denied too. Go on without it.", s.File, builtIn, h.Tool)
	}
	a := h.checkCall(ctx, tool)
	if forbidden && a.Decision == allowed { // the user may or may not have meant our tool as well
		a.Decision = ""
	}
	return a
}

func (h handler) checkCall(ctx context.Context, tool bridge.Tool) ruling {
	request, _ := tool.Parse(h.Input) // the tool itself refuses bad arguments
	named, all := h.named(ctx, request)
	if !tool.Writes {
		return h.checkReading(ctx, claude.BuiltInFor(tool), named, all)
	}
	if request.DryRun {
		return h.checkReading(ctx, "Read", named, all)
	}
	preview, err := request.Preview(ctx, h.workspace)
	a := h.checkWriting(tool, preview.Paths(), err == nil)
	// A writer may also name what it only reads, such as a patch or the folder to search.
	onlyRead := slices.DeleteFunc(named, func(path access.Path) bool {
		return slices.ContainsFunc(preview.Paths(), func(changed access.Path) bool { return changed.Real == path.Real })
	})
	if len(onlyRead) > 0 && a.Decision != denied && a.Decision != asked {
		if reading := h.checkReading(ctx, "Read", onlyRead, true); reading.Decision == denied || reading.Decision == asked {
			a = reading
		}
	}
	// Edit and Write follow a Read. The other writers could show, copy or move a file that may only be read with approval.
	if tool.Name != "Edit" && claude.BuiltInFor(tool) != "Write" && a.Decision != denied && a.Decision != asked {
		if reading := h.askRule(preview.Paths(), false, "Read"); reading.Decision == asked {
			a = reading
		}
	}
	return h.showChange(a, tool, preview)
}

// named returns the paths that a call names, and whether the tools take them all.
func (h handler) named(ctx context.Context, request bridge.Request) (paths []access.Path, all bool) {
	given := request.Reaches(h.workspace)
	for _, one := range given {
		if path, err := h.workspace.Locate(ctx, one); err == nil {
			paths = append(paths, path)
		}
	}
	return paths, len(paths) == len(given)
}

func (h handler) checkReading(ctx context.Context, builtIn string, paths []access.Path, all bool) ruling {
	if withheld, _ := h.withheld(); slices.Contains(withheld, builtIn) {
		return deny("The %s subagent may not use %s, so it may not use %s either.", h.AgentType, builtIn, h.Tool)
	}
	outside := except(paths, h.inWorkspace)
	if i := slices.IndexFunc(h.settings, func(s claude.Settings) bool { return s.Permissions.BlockOutside }); i >= 0 && len(outside) > 0 {
		return deny("%s is outside the working directories, and %s blocks reads there. Ask the user to add its folder with /add-dir.",
			outside[0].Name, h.settings[i].File)
	}
	a := h.askRule(paths, false, "Read", builtIn)
	if len(outside) > 0 {
		a.Serves = h.instructionsAmong(ctx, outside)
		outside = except(except(outside, h.allowedByRule(false, "Read", builtIn)), func(path access.Path) bool {
			return h.workspace.Policy().Granted(path) || slices.Contains(a.Serves, access.Folder{Path: path.Real})
		})
	}
	switch {
	case a.Decision != "":
	case len(outside) == 0 && all:
		a.Decision = allowed
	case len(outside) > 0 && h.Permissions != bypassMode && h.Permissions != autoMode:
		return h.askOutside(outside)
	}
	return a
}

func (h handler) checkWriting(tool bridge.Tool, paths []access.Path, all bool) ruling {
	only := func(test func(access.Path) bool) bool { return all && len(paths) > 0 && len(except(paths, test)) == 0 }
	builtIn := claude.BuiltInFor(tool)
	withheld, known := h.withheld()
	switch {
	case h.Permissions == planMode && !only(h.isPlan):
		return deny("Plan mode is on, so nothing may be changed but the plan, in %s. Finish the plan, and call ExitPlanMode.",
			h.machine.Plans(h.workDir(), h.settings))
	case slices.Contains(withheld, builtIn) && !only(h.isClientsOwn):
		return deny("The %s subagent is read-only, so it may not use %s. Report the change that is needed instead.", h.AgentType, h.Tool)
	}
	if i := slices.IndexFunc(paths, h.inSharedCheckout); i >= 0 {
		return deny("You work in the worktree %s, and %s is outside it, in the shared checkout. "+
			"Change the worktree's copy: a relative path leads there.", h.confiningWorktree(), paths[i].Real)
	}
	if a := h.askRule(paths, true, builtIn); a.Decision != "" || tool.AlwaysAsks { // not allow-listed, so the client asks
		return a
	}
	if i := slices.IndexFunc(paths, holdsRules); i >= 0 {
		return ask("%s decides how every other file's bytes are read and written.", paths[i].Name)
	}
	allowedByRule := h.allowedByRule(true, builtIn)
	if a := h.askAboutPlace(except(paths, h.isClientsOwn), allowedByRule); a.Decision != "" {
		return a
	}
	accepts := h.Permissions == acceptMode || h.Permissions == autoMode
	runsUnasked := func(path access.Path) bool {
		return accepts && h.inWorkspace(path) || h.isClientsOwn(path) || allowedByRule(path)
	}
	switch {
	case only(h.isClientsOwn), known && h.Permissions != planMode && only(runsUnasked):
		return ruling{Decision: allowed}
	case !known && strings.Contains(h.AgentType, ":") && h.Permissions != bypassMode:
		return ask("The definition of the subagent %s was not found, so it may be read-only.", h.AgentType)
	}
	return ruling{}
}

// askAboutPlace prompts before a write to a path that the client protects, or outside its working directories.
func (h handler) askAboutPlace(paths []access.Path, allowedByRule func(access.Path) bool) ruling {
	if h.Permissions == bypassMode {
		return ruling{}
	}
	for _, path := range paths {
		if part := cmp.Or(claude.Protected(path.Absolute), claude.Protected(path.Real)); part != "" {
			return ask("This changes %s. Claude Code protects %s, because a change there can run code.", path.Name, part)
		}
	}
	if outside := except(except(except(paths, h.inWorkspace), allowedByRule), h.workspace.Policy().Granted); len(outside) > 0 {
		return h.askOutside(outside)
	}
	return ruling{}
}

// askOutside prompts for paths outside the working directories, unless the call would be refused all the same.
func (h handler) askOutside(paths []access.Path) ruling {
	if err := h.workspace.Unserved(paths[0]); err != nil && len(paths) == 1 {
		return deny("%v", err)
	}
	return ask("%s is outside the working directories, to which /add-dir can add its folder.", paths[0].Name)
}

// showChange puts the files and the start of the diff in the prompt of a call whose arguments show neither.
func (h handler) showChange(a ruling, tool bridge.Tool, preview *project.Preview) ruling {
	diff := preview.Diff()
	if diff == "" || tool.AlwaysAsks {
		return a
	}
	clientAsks := a.Decision == "" && (h.Permissions == defaultMode || h.Permissions == acceptMode) && !h.isAllowListed()
	if a.Decision != asked && !clientAsks {
		return a
	}
	files := report.List{Room: 600}
	for _, path := range preview.Paths() {
		files.Add(path.Name)
	}
	changes := tool.Name + " changes " + report.Counted(files.Count, "file") + ": " + files.Names()
	return ask("%s", strings.TrimSpace(a.Reason+"\n"+changes+"\n"+diff))
}

// answerPrompt lets the plan and previews through in plan mode, where the client
// asks about every tool that can write, whatever a hook has said before.
func (h handler) answerPrompt(ctx context.Context, tool bridge.Tool) answer {
	wantsPrompt := slices.ContainsFunc(h.settings, func(s claude.Settings) bool { return claude.Covers(s.Permissions.Ask, h.Tool) })
	if h.Permissions != planMode || wantsPrompt || !tool.Writes || h.checkOurs(ctx, tool).Decision != allowed {
		return answer{}
	}
	return answer{Verdict: map[string]string{"behavior": "allow"}}
}

// isAllowListed reports whether the settings let the client run the called tool without asking.
func (h handler) isAllowListed() bool {
	return slices.ContainsFunc(h.settings, func(s claude.Settings) bool {
		return claude.Covers(s.Permissions.Allow, h.Tool) && h.machine.Trusts(s, h.start)
	})
}

// askRule prompts if a rule under permissions.ask names one of the built-in tools or one of the paths.
func (h handler) askRule(paths []access.Path, writes bool, builtIns ...string) ruling {
	for _, s := range h.limits {
		for _, builtIn := range builtIns {
			if claude.NamesWholeTool(s.Permissions.Ask, builtIn) {
				return ask("%s has %s under permissions.ask.", s.File, builtIn)
			}
		}
		for _, rule := range h.machine.PathLimits(s, s.Permissions.Ask) {
			if rule.Problem != nil || rule.Writes != writes {
				continue
			}
			for _, path := range paths {
				if h.workspace.Policy().Covers(rule.PathRule, path) {
					return ask("%s matches %s, under permissions.ask in %s.", path.Name, rule.Rule, s.File)
				}
			}
		}
	}
	return ruling{}
}

// allowedByRule returns a test for the paths that permissions.allow opens to the built-in tools. What may be edited may be read.
func (h handler) allowedByRule(writes bool, builtIns ...string) func(access.Path) bool {
	var allows []claude.PathRule
	for _, s := range h.settings {
		whole := slices.ContainsFunc(builtIns, func(builtIn string) bool { return claude.NamesWholeTool(s.Permissions.Allow, builtIn) })
		found := slices.DeleteFunc(h.machine.PathAllows(s), func(rule claude.PathRule) bool { return writes && !rule.Writes })
		if !whole && len(found) == 0 || !h.machine.Trusts(s, h.start) {
			continue
		}
		if whole {
			return func(access.Path) bool { return true }
		}
		allows = append(allows, found...)
	}
	return func(path access.Path) bool {
		path.Absolute, path.Links = path.Real, nil // a link must not lead out of what is allowed
		return slices.ContainsFunc(allows, func(rule claude.PathRule) bool {
			return (rule.Absolute() || h.holds(path.Real)) && h.workspace.Policy().Covers(rule.PathRule, path)
		})
	}
}

// holdsRules reports whether a path is a rules file, or the file that its nearest rules file is a link to.
func holdsRules(path access.Path) bool {
	nearest, _ := rules.Find(path.Dir()) // without one, the server refuses or there is nothing to change
	return path.IsRulesFile() || agent.SameFile(nearest, path.Real)
}

// withheld lists the built-in tools that the caller may not use, if that is known. The client would still let it call ours.
func (h handler) withheld() (builtIns []string, known bool) {
	if h.AgentType == "" {
		return nil, true
	}
	return h.machine.Withheld(h.AgentType, h.start, h.roots)
}

// except returns the paths that fail a test.
func except(paths []access.Path, test func(access.Path) bool) []access.Path {
	return slices.DeleteFunc(slices.Clone(paths), test)
}
