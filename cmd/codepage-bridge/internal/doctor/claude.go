package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/client"
)

// policy is the sum of the settings files that Claude Code loads.
type policy struct {
	allow, deny   []string
	before, start []bridgeHook // for PreToolUse and SessionStart

	readDeniedIn, hooksOffIn, serverOffIn string // the file that says so
}

type bridgeHook struct {
	client.HookGroup
	program string
	mode    client.Mode
}

func (e *exam) claudeCode(r client.Registration) {
	settings, err := e.Machine.Settings(e.Dir)
	e.brokenFiles(err)
	e.requireStrict(r.Registry, r.Strict)
	var p policy
	for _, s := range settings {
		e.requireStrict(s.File, s.Strict)
		p.add(s)
	}
	if len(p.before) > 0 {
		e.mode = p.before[len(p.before)-1].mode
	}
	e.ourTools(p, r)
	e.builtIns(p, r)
	e.hooks(p, r)
	e.pathDenies(e.Machine.PathDenies(settings...), r)
}

func (e *exam) requireStrict(file string, strict bool) {
	if !strict {
		e.problem("Remove them.", "%s has comments or trailing commas, so Claude Code ignores the whole file.", file)
	}
}

func (p *policy) add(s client.Settings) {
	p.allow = append(p.allow, s.Permissions.Allow...)
	p.deny = append(p.deny, s.Permissions.Deny...)
	p.before = append(p.before, bridgeHooks(s.Hooks.PreToolUse)...)
	p.start = append(p.start, bridgeHooks(s.Hooks.SessionStart)...)
	if slices.Contains(s.Permissions.Deny, "Read") {
		p.readDeniedIn = s.File
	}
	if slices.Contains(s.DisabledServers, client.ServerName) {
		p.serverOffIn = s.File
	}
	if s.DisableAllHooks != nil {
		if p.hooksOffIn = ""; *s.DisableAllHooks {
			p.hooksOffIn = s.File
		}
	}
}

func bridgeHooks(groups []client.HookGroup) (found []bridgeHook) {
	for _, group := range groups {
		for _, hook := range group.Hooks {
			if program, mode, ok := hook.Bridge(); ok {
				found = append(found, bridgeHook{group, program, mode})
			}
		}
	}
	return found
}

// covers reports whether a list of permission rules names one of our tools.
func covers(list []string, tool string) bool {
	return slices.ContainsFunc(list, func(rule string) bool {
		prefix, wildcard := strings.CutSuffix(rule, "*")
		return rule == tool || rule+"__" == client.ToolPrefix || wildcard && strings.HasPrefix(tool, prefix)
	})
}

func mainTools() []string { return []string{"Read", "Grep", "Edit", "Write"} }

func (e *exam) ourTools(p policy, r client.Registration) {
	if p.serverOffIn != "" && r.Scope == client.Project {
		e.problem("Remove it from disabledMcpjsonServers.", "%s switches the server off.", p.serverOffIn)
	}
	for _, name := range mainTools() {
		if tool := client.ToolPrefix + name; covers(p.deny, tool) {
			e.problem("Remove the rule from permissions.deny.", "The settings deny %s.", tool)
		} else if !covers(p.allow, tool) {
			e.note("%s is not allow-listed, so each call asks.", tool)
		}
	}
	if covers(p.allow, client.ToolPrefix+"SetRule") {
		e.problem("Remove the rule that covers it from permissions.allow, and list the other tools by name.",
			"SetRule is allow-listed, so the model can change what files mean without asking.")
	}
}

func (e *exam) builtIns(p policy, r client.Registration) {
	exposed := slices.DeleteFunc(mainTools(), func(tool string) bool {
		return slices.Contains(p.deny, tool) ||
			slices.ContainsFunc(p.before, func(h bridgeHook) bool { return h.mode == client.Guard && h.Sees(tool) })
	})
	switch {
	case len(exposed) > 0:
		e.problem(rerun(r.Target, e.mode), "Nothing keeps the built-in %s from legacy files.", strings.Join(exposed, ", "))
	case p.readDeniedIn != "":
		e.ok("The built-in file tools are denied in %s.", p.readDeniedIn)
	default:
		e.ok("The built-in file tools are guarded.")
	}
}

func (e *exam) hooks(p policy, r client.Registration) {
	problems := e.problems
	if p.hooksOffIn != "" {
		e.problem("Remove disableAllHooks.", "%s switches all hooks off.", p.hooksOffIn)
	}
	if !slices.ContainsFunc(p.before, func(h bridgeHook) bool { return h.Sees(client.ToolPrefix + "Edit") }) {
		e.problem(rerun(r.Target, e.mode), "No hook keeps read-only subagents from writing through the bridge, or asks before the rules change.")
	}
	if p.readDeniedIn != "" && !slices.ContainsFunc(p.start, func(h bridgeHook) bool { return h.mode == client.Deny }) {
		e.problem(rerun(r.Target, client.Deny)+" Or remove Read from permissions.deny.",
			"%s denies Read, which stops CLAUDE.md from loading, and no hook hands it back.", p.readDeniedIn)
	}
	if p.readDeniedIn != "" && !slices.Contains(r.Args, client.FoldersFlag) {
		e.note("The server lacks %s, so the model cannot reach its memory, skills or long tool results.", client.FoldersFlag)
	}
	sought := map[string]bool{expand(r.Command): true} // that one is looked for before the trial
	for _, h := range slices.Concat(p.before, p.start) {
		if !sought[h.program] {
			sought[h.program] = true
			e.findProgram(h.program, rerun(r.Target, e.mode))
		}
	}
	if e.problems == problems {
		e.ok("The hooks are in place.")
	}
}

func (e *exam) pathDenies(denies []client.PathDeny, r client.Registration) {
	var honoured []string
	for _, d := range denies {
		switch {
		case d.Harmless():
			e.note("%s in %s has no effect on the bridge. %v", d.Rule, d.File, d.Problem)
		case d.Problem != nil:
			e.problem("Rewrite the rule. "+rerun(r.Target, e.mode), "The bridge cannot honour %s in %s. %v", d.Rule, d.File, d.Problem)
		case !r.Honours(d):
			e.problem(fmt.Sprintf("%s That adds %s %s to the server's arguments.", rerun(r.Target, e.mode), d.Flag, client.Quote(d.Pattern)),
				"The bridge does not yet honour %s in %s.", d.Rule, d.File)
		default:
			honoured = append(honoured, d.Rule)
		}
	}
	if len(honoured) > 0 {
		e.ok("The bridge honours %s.", strings.Join(honoured, ", "))
	}
}
