package setup

import (
	"cmp"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// earlier is what the settings file shows of an earlier run of setup, by this
// version or an older one, on this machine or another.
type earlier struct {
	installation
	ourHooks    []change
	callsServer bool // the first release had no such hooks, and none for the shell
}

// earlierInstallation returns nil unless the file has our hooks for three
// events, which every version of setup adds.
func (p *Plan) earlierInstallation() *earlier {
	if p.Settings == "" {
		return nil
	}
	found, file := &earlier{installation: p.installation}, p.file(p.Settings)
	var groups map[string][]claude.HookGroup
	_ = file.Decode(jsonfile.Path{"hooks"}, &groups) // what has another shape is not ours
	events := map[string]bool{}
	for event, list := range groups {
		for _, group := range list {
			for _, hook := range group.Hooks {
				if found.note(hook) {
					events[event] = true
					found.ourHooks = append(found.ourHooks, p.hook(event, claude.HookGroup{Matcher: group.Matcher, Hooks: []claude.Hook{hook}}))
				}
			}
		}
	}
	if !events[claude.SessionStart] || !events[claude.SubagentStart] || !events[claude.PreToolUse] {
		return nil
	}
	slices.SortStableFunc(found.ourHooks, func(a, b change) int { return slices.Compare(a.Path, b.Path) })
	var allowed []string
	_ = file.Decode(jsonfile.Path{"permissions", "allow"}, &allowed) // of another shape, it allows nothing
	if found.edits = claude.AskEdits; slices.Contains(allowed, claude.ToolPrefix+"Edit") {
		found.edits = claude.AllowEdits
	}
	return found
}

// note learns from a hook, and reports whether it is ours.
func (e *earlier) note(hook claude.Hook) bool {
	command, ours := hook.Bridge()
	switch {
	case ours && command.Mode == "":
		e.filter = command.Filter
	case ours:
		e.program, e.mode = command.Program, command.Mode
	case hook.CallsServer():
		e.callsServer, ours = true, true
	}
	return ours
}

// choose settles what the options leave open.
func (p *Plan) choose(o Options, before *earlier) (err error) {
	p.edits, p.filter = o.Edits, true
	if before != nil {
		p.edits, p.filter = cmp.Or(o.Edits, before.edits), before.filter || !before.callsServer
	}
	if o.Filter != nil {
		p.filter = *o.Filter
	}
	if p.edits == "" && p.Client == claude.ClaudeCode && o.ChooseEdits != nil {
		p.edits, err = o.ChooseEdits()
	}
	p.edits = cmp.Or(p.edits, claude.AllowEdits)
	return err
}

// adopt records an installation that setup made elsewhere: by a teammate, or
// before the project moved. Without this, an undo could remove the server and
// leave the built-in tools denied.
func (p *Plan) adopt(found *earlier) {
	if found == nil || p.record.owns(p.owner()) {
		return
	}
	changes := slices.Concat(found.changes(), found.ourHooks)
	if !found.callsServer { // the first release copied each deny into the server's arguments
		for _, d := range p.machine.PathDenies(p.settings...) {
			for _, pattern := range []string{d.Pattern, claude.PatternFrom(p.Dir, d.Pattern)} {
				changes = append(changes, change{File: p.Registry, Path: p.Entry.To("args"), Items: []string{d.Flag(), pattern}})
			}
		}
	}
	for _, c := range changes {
		if c.Command != "" || c.locate(p.file(c.File)) == nil || slices.ContainsFunc(p.record.Changes, c.same) {
			continue
		}
		c.Owners = []string{p.owner()}
		p.record.Changes = append(p.record.Changes, c)
		for depth := range len(c.container()) + 1 {
			p.record.remember(c.File, jsonfile.EmptySlot{Path: c.Path[:depth], Missing: true})
		}
	}
	p.adopted = true
}
