package claudecode

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/copilot"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// An installation describes the configuration that a target should have.
type installation struct {
	claude.Target
	mode   claude.Mode
	edits  claude.Edits
	filter bool

	besideCopilot bool
}

// Install implements [agent.Agent].
func (Agent) Install(_ context.Context, r agent.Request) (agent.Installation, error) {
	machine := claude.On(r.Machine)
	in := installation{Target: machine.Target(r.Scope, r.Dir)}
	if _, err := r.Open(in.Registry); err != nil {
		return agent.Installation{}, err
	}
	file, err := r.Open(in.Settings)
	if err != nil {
		return agent.Installation{}, err
	}
	settings, err := machine.Settings(r.Dir)
	if err != nil && !r.Undo {
		return agent.Installation{}, err // a file that cannot be read may hold denies
	}
	before := in.earlierIn(file)
	in.choose(r, before)
	in.besideCopilot = r.Scope != agent.User && (copilot.IsSetUp(r) || wouldLoseHooks(r, file, settings))
	var advice []string
	if in.besideCopilot {
		advice = []string{"Copilot CLI would reject Claude Code's settings for some of the bridge's hooks, " +
			"so those are in .claude/skills/" + claude.HooksPluginName + "."}
	}
	if in.besideCopilot && r.Scope == agent.Local {
		advice = append(advice, "Do not commit that folder. If you start Claude Code in a subfolder, set it up with --scope user.")
	}
	refit := ""
	if before != nil && before.besideCopilot != in.besideCopilot {
		refit = before.program
	}
	return agent.Installation{
		Owner:      in.Settings,
		AnyProject: r.Scope == agent.User,
		Settings:   in.wanted,
		Found:      before.found(machine.PathDenies(settings...)),
		Refit:      refit,
		Advice:     advice,
		Notes:      report{in, r, settings}.notes,
	}, nil
}

// wouldLoseHooks reports whether the file has hooks of the user's that a Copilot, perhaps a teammate's, would drop because of ours.
func wouldLoseHooks(r agent.Request, file *jsonfile.File, settings []claude.Settings) bool {
	if r.Scope == agent.Local && !copilot.New().Present(r.Machine) || claude.BarsHooksPlugin(settings) != "" {
		return false
	}
	for _, s := range hooksIn(file) {
		hook := s.Hook.Hooks[0]
		if _, runsUs := claude.ParseHook(hook); !runsUs && !hook.CallsServer() {
			return true
		}
	}
	return false
}

// hooksIn lists each hook of a settings file, in the order of the events' names.
func hooksIn(file *jsonfile.File) (list []agent.Setting) {
	var groups map[string][]agent.HookGroup
	_ = file.Decode(jsonfile.Path{"hooks"}, &groups) // the client runs none of another shape
	for _, event := range slices.Sorted(maps.Keys(groups)) {
		for _, group := range groups[event] {
			for _, hook := range group.Hooks {
				list = append(list, agent.HookSetting(file.Name, event, group.Matcher, hook))
			}
		}
	}
	return list
}

// choose settles what the request leaves open.
func (in *installation) choose(r agent.Request, before *earlier) {
	in.mode, in.edits, in.filter = claude.Mode(r.Mode), claude.Edits(r.Edits), true
	if before != nil {
		in.mode, in.edits = cmp.Or(in.mode, before.mode), cmp.Or(in.edits, before.edits)
		in.filter = before.filter || !before.callsServer
	}
	if r.Filter != nil {
		in.filter = *r.Filter
	}
	in.mode, in.edits = cmp.Or(in.mode, claude.Deny), cmp.Or(in.edits, claude.AskEdits)
}

func (in installation) wanted(program string) (list []agent.Setting) {
	for _, entry := range append([]jsonfile.Path{in.Entry}, in.Aliases...) {
		list = append(list, agent.ServerEntry(in.Registry, entry, agent.Unexpanded(program), in.flags()...)...)
	}
	list = append(list, in.permissions()...)
	list = append(list, claude.Wiring{Program: program, Mode: in.mode, Filter: in.filter}.Hooks(in.Settings)...)
	if in.besideCopilot {
		return in.outOfCopilotsWay(list)
	}
	return list
}

// outOfCopilotsWay adapts the hooks to Copilot, which reads the same settings. It rejects the
// whole file, with the user's own hooks, if one calls a server. And it would run our commands.
func (in installation) outOfCopilotsWay(list []agent.Setting) []agent.Setting {
	plugin := filepath.Join(filepath.Dir(in.Settings), claude.HooksPlugin)
	for i, s := range list {
		if s.Hook == nil {
			continue
		}
		if hook := &s.Hook.Hooks[0]; hook.CallsServer() {
			list[i].File = plugin
		} else {
			hook.Bash, hook.PowerShell = "exit", "exit"
		}
	}
	name := agent.Setting{File: plugin, Path: jsonfile.Path{"name"}, Value: jsonfile.Marshal(claude.HooksPluginName)}
	return append(list, name)
}

func (in installation) flags() [][]string {
	flags := agent.RootFlags(in.Scope)
	if in.mode == claude.Deny {
		flags = append(flags, []string{claude.FoldersFlag})
	}
	return append(flags, []string{claude.DeniesFlag})
}

func (in installation) permissions() (list []agent.Setting) {
	add := func(path jsonfile.Path, items ...string) {
		for _, item := range items {
			list = append(list, agent.Setting{File: in.Settings, Path: path, Items: []string{item}})
		}
	}
	add(jsonfile.Path{"permissions", "allow"}, claude.Allowed(in.edits)...)
	if in.mode == claude.Deny {
		add(jsonfile.Path{"permissions", "deny"}, claude.BuiltIns()...)
	}
	if in.Scope == agent.Project {
		add(jsonfile.Path{"enabledMcpjsonServers"}, agent.ServerName)
	}
	return list
}
