package claudecode

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// inForce is the sum of the settings files that Claude Code loads.
type inForce struct {
	allow, deny          []string
	before, after, start []claude.OwnHook // for PreToolUse, PostToolUse and SessionStart

	readDeniedIn, hooksOffIn, serverOffIn string // the file that says so
}

type exam struct {
	*agent.Exam
	machine claude.Machine
}

// Examine implements [agent.Agent].
func (Agent) Examine(general *agent.Exam, r agent.Registration) {
	e := &exam{general, claude.On(general.Machine)}
	settings, err := e.machine.Settings(e.Dir)
	e.administration(settings, r)
	if r.File == "" { // the plugin brings its own hooks
		return
	}
	e.registry(r)
	for _, s := range settings {
		e.requireStrict(s.File, s.Strict)
	}
	if err != nil {
		e.BrokenFiles(err)
		return // what else is missing may stand in that file
	}
	p := settingsInForce(settings)
	e.switchedOn(p, r)
	e.ourTools(p)
	e.builtIns(p, r)
	e.hooks(p, r)
	e.pathDenies(e.machine.PathDenies(settings...))
}

// administration reports managed settings that void ours.
func (e *exam) administration(settings []claude.Settings, r agent.Registration) {
	if file := claude.RulesVoidedBy(settings); file != "" {
		e.Note("%s has allowManagedPermissionRulesOnly, so setup can neither switch off the built-in tools nor allow the bridge's.", file)
	}
	if file := claude.BarsHooksPlugin(settings); file != "" && agent.Exists(filepath.Join(e.Dir, ".claude", claude.HooksPlugin)) {
		e.Problem(e.rerunEverywhere(r), "%s bars plugins in .claude/skills, so the bridge's hooks there do not run.", file)
	}
	managed := slices.DeleteFunc(slices.Clone(settings), func(s claude.Settings) bool { return !s.Managed })
	if r.File == "" && claude.PluginEnabled(managed) || claude.AnnouncesCalls(managed) {
		return
	}
	for _, s := range managed {
		if s.OnlyManagedHooks {
			e.Problem("Ask your administrator to add the hooks of settings.example.json there.",
				"%s has allowManagedHooksOnly, so none of the bridge's hooks runs.", s.File)
		}
	}
}

func (e *exam) registry(r agent.Registration) {
	file, err := jsonfile.Load(r.File)
	if err != nil {
		return // it has just been read
	}
	e.requireStrict(r.File, file.Strict())
	if slices.ContainsFunc(e.machine.Target(r.Scope, r.Dir).Aliases, func(alias jsonfile.Path) bool { return file.Text(alias) == "" }) {
		e.Problem(e.Rerun(r), "The entry is missing under the lower-case drive letter, where the VS Code extension looks for it.")
	}
}

func (e *exam) requireStrict(file string, strict bool) {
	if !strict {
		e.Problem("Remove them.", "%s has comments or trailing commas, so Claude Code ignores the whole file.", file)
	}
}

func settingsInForce(settings []claude.Settings) (p inForce) {
	for _, s := range settings {
		p.allow = append(p.allow, s.Permissions.Allow...)
		p.deny = append(p.deny, s.Permissions.Deny...)
		p.before = append(p.before, claude.OwnHooks(s.Hooks.PreToolUse)...)
		p.after = append(p.after, claude.OwnHooks(s.Hooks.PostToolUse)...)
		p.start = append(p.start, claude.OwnHooks(s.Hooks.SessionStart)...)
		if claude.NamesWholeTool(s.Permissions.Deny, "Read") {
			p.readDeniedIn = s.File
		}
		if slices.Contains(s.DisabledServers, agent.ServerName) {
			p.serverOffIn = s.File
		}
		if s.DisableAllHooks != nil && *s.DisableAllHooks {
			p.hooksOffIn = s.File
		} else if s.DisableAllHooks != nil {
			p.hooksOffIn = ""
		}
	}
	return p
}

// serverSees reports whether one of the hooks tells the running server of a tool's calls.
func serverSees(hooks []claude.OwnHook, tool string) bool {
	return slices.ContainsFunc(hooks, func(h claude.OwnHook) bool { return h.Program == "" && h.Sees(tool) })
}

// exposed lists the built-in tools that are neither denied nor guarded by a hook.
func (p inForce) exposed() []string {
	return slices.DeleteFunc(mainTools(), func(tool string) bool {
		return claude.NamesWholeTool(p.deny, tool) || (tool == "Read" || tool == "Grep") && serverSees(p.after, tool) ||
			slices.ContainsFunc(p.before, func(h claude.OwnHook) bool { return h.Mode != "" && h.Sees(tool) })
	})
}

// hookProgram is the program of a hook as the client's shell would spell it out.
func (e *exam) hookProgram(h claude.OwnHook) string {
	if !h.Expands {
		return h.Program
	}
	program := os.Expand(h.Program, func(name string) string {
		if name == "CLAUDE_PROJECT_DIR" {
			return e.Dir
		}
		return os.Getenv(name)
	})
	return agent.InHome(e.machine.Home, program)
}

func mainTools() []string { return []string{"Read", "Grep", "Edit", "Write"} }

func (e *exam) switchedOn(p inForce, r agent.Registration) {
	if p.serverOffIn != "" && r.Scope == agent.Project {
		e.Problem("Remove it from disabledMcpjsonServers.", "%s switches the server off.", p.serverOffIn)
	}
	if slices.Contains(e.machine.ProjectState(e.Dir).Disabled, agent.ServerName) {
		e.Problem("Enable it with /mcp in the client, or remove it from disabledMcpServers.",
			"%s switches the server off for this project.", e.machine.State)
	}
}

func (e *exam) ourTools(p inForce) {
	var denied, asking []string
	for _, name := range mainTools() {
		if tool := claude.ToolPrefix + name; claude.Covers(p.deny, tool) {
			denied = append(denied, tool)
		} else if !claude.Covers(p.allow, tool) && !serverSees(p.before, tool) {
			asking = append(asking, tool)
		}
	}
	if len(denied) > 0 {
		e.Problem("Remove what covers them from permissions.deny.", "The settings deny %s.", strings.Join(denied, ", "))
	}
	if len(asking) > 0 {
		e.Note("Each call of %s asks first. Add them to permissions.allow to stop that.", strings.Join(asking, ", "))
	}
	if claude.Covers(p.allow, claude.ToolPrefix+"SetRule") {
		e.Problem("Remove the rule that covers it from permissions.allow, and list the other tools by name.",
			"SetRule is allow-listed, so the model can change what files mean without asking.")
	}
}

func (e *exam) builtIns(p inForce, r agent.Registration) {
	exposed := p.exposed()
	switch {
	case len(exposed) > 0 && e.protectedAbove() != "":
		e.Problem(fmt.Sprintf("Start the client in %s. Or: %s", e.protectedAbove(), e.rerunEverywhere(r)),
			"A client that starts in this subfolder does not load the project's settings, "+
				"so nothing keeps the built-in %s from legacy files.",
			strings.Join(exposed, ", "))
	case len(exposed) > 0:
		e.Problem(e.Rerun(r), "Nothing keeps the built-in %s from legacy files.", strings.Join(exposed, ", "))
	case p.readDeniedIn != "":
		e.OK("The built-in file tools are denied in %s.", p.readDeniedIn)
	default:
		e.OK("The built-in file tools are guarded.")
	}
	if len(exposed) == 0 && !e.protected(filepath.Join(e.Dir, "subfolder")) {
		e.Note("A client that starts in a subfolder does not load these settings, and is not protected. Start it here. Or: %s",
			e.rerunEverywhere(r))
	}
}

// protected reports whether a client that starts in dir keeps its own tools from legacy files.
func (e *exam) protected(dir string) bool {
	settings, _ := e.machine.Settings(dir) // a broken file protects nothing
	return len(settingsInForce(settings).exposed()) == 0
}

// protectedAbove returns the nearest directory above this one in which a client is protected, or "".
func (e *exam) protectedAbove() string {
	for _, dir := range agent.Upwards(e.Dir)[1:] {
		if e.protected(dir) {
			return dir
		}
	}
	return ""
}

func (e *exam) rerunEverywhere(r agent.Registration) string {
	r.Scope = agent.User
	return e.Rerun(r)
}

func (e *exam) hooks(p inForce, r agent.Registration) {
	problems := e.Problems
	if p.hooksOffIn != "" {
		e.Problem("Remove disableAllHooks.", "%s switches all hooks off.", p.hooksOffIn)
	}
	unseen := func(tool bridge.Tool) bool { return !serverSees(p.before, claude.ToolPrefix+tool.Name) }
	if slices.ContainsFunc(bridge.Tools(), unseen) {
		e.Problem(e.Rerun(r), "No hook keeps read-only subagents from writing through the bridge, or tells it of plan mode and worktrees.")
	}
	if p.readDeniedIn != "" && !slices.ContainsFunc(p.start, func(h claude.OwnHook) bool { return h.Mode == claude.Deny }) {
		e.Problem(e.Rerun(r, "--mode", string(claude.Deny))+" Or remove Read from permissions.deny.",
			"%s denies Read, which stops CLAUDE.md from loading, and no hook hands it back.", p.readDeniedIn)
	}
	if p.readDeniedIn != "" && !slices.Contains(r.Args, claude.FoldersFlag) {
		e.Note("The server lacks %s, so the model cannot reach its memory, skills or long tool results. "+
			"Add it to the arguments in %s.", claude.FoldersFlag, r.File)
	}
	sought := map[string]bool{"": true, r.Command: true} // doctor itself looks for the server's own program
	for _, h := range slices.Concat(p.before, p.after, p.start) {
		if program := e.hookProgram(h); !sought[program] {
			sought[program] = true
			e.FindProgram(program, e.Rerun(r))
		}
	}
	if e.Problems == problems {
		e.OK("The hooks are in place.")
	}
}

func (e *exam) pathDenies(denies []claude.PathRule) {
	var honoured []string
	for _, d := range denies {
		switch {
		case d.Harmless():
			e.Note("%s in %s has no effect on the bridge. %v", d.Rule, d.File, d.Problem)
		case d.Problem != nil:
			e.Problem("Rewrite the rule.", "The bridge cannot honour %s in %s. %v", d.Rule, d.File, d.Problem)
		default:
			honoured = append(honoured, d.Rule)
		}
	}
	if len(honoured) > 0 {
		e.OK("The bridge honours %s.", strings.Join(slices.Compact(honoured), ", "))
	}
}
