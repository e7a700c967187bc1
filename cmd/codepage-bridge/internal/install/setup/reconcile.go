package setup

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// reconcile makes the files hold, on the owner's behalf, the wanted changes and no others.
func (p *Plan) reconcile(wanted []agent.Setting) error {
	for _, s := range wanted {
		if err := p.claim(madeSetting{Setting: s}); err != nil {
			return err
		}
	}
	for i, c := range slices.Backward(p.record.Changes) {
		if slices.Contains(c.Owners, p.wanted.Owner) && !slices.ContainsFunc(wanted, c.same) {
			if err := p.release(i); err != nil {
				return err
			}
		}
	}
	for i, v := range slices.Backward(p.record.EmptySlots) {
		if file := p.file(v.File); file != nil && !p.record.fills(v) {
			if err := file.Reset(v.EmptySlot); err != nil {
				return err
			}
			p.record.EmptySlots = slices.Delete(p.record.EmptySlots, i, i+1)
		}
	}
	return nil
}

// claim adds a change. What the user already had stays theirs, and unrecorded.
func (p *Plan) claim(c madeSetting) error {
	file, err := p.open(c.File)
	if err != nil {
		return err
	}
	known := p.record.indexOf(c.Setting)
	if known >= 0 {
		c.Before, c.Owners = p.record.Changes[known].Before, p.record.Changes[known].Owners
	}
	at := c.locate(file)
	outdated := c.outdated(file, at)
	if outdated && known >= 0 {
		if err := c.remove(file, at); err != nil {
			return err
		}
	}
	if at == nil || outdated {
		if known < 0 && c.Server+c.Command != "" {
			c.Before = file.Text(c.Path)
		}
		for _, v := range file.EmptySlots(c.container()) {
			p.record.remember(c.File, v)
		}
		if err := c.add(file); err != nil {
			return err
		}
		p.steps = append(p.steps, step{"+", c})
	} else if known < 0 {
		return nil
	}
	c.Owners = with(c.Owners, p.wanted.Owner)
	if known >= 0 {
		p.record.Changes[known] = c
	} else {
		p.record.Changes = append(p.record.Changes, c)
	}
	return nil
}

// release gives up a recorded change, and removes it if no one else needs it.
func (p *Plan) release(i int) error {
	p.record.Changes[i].Owners = without(p.record.Changes[i].Owners, p.wanted.Owner)
	c := p.record.Changes[i]
	if len(c.Owners) > 0 {
		return nil
	}
	p.record.Changes = slices.Delete(p.record.Changes, i, i+1)
	file, err := p.open(c.File)
	if err != nil {
		return err
	}
	at := c.locate(file)
	if at == nil || c.Path.String() == "version" && p.hasGainedHooks(file) {
		return nil
	}
	p.steps = append(p.steps, step{"-", c})
	return c.remove(file, at)
}

// hasGainedHooks reports whether the user has put hooks in a file that had none before setup. They need its version too.
func (p *Plan) hasGainedHooks(file document) bool {
	hadNone := slices.ContainsFunc(p.record.EmptySlots, func(v emptySlot) bool {
		return v.File == file.Loaded().Name && v.Path.String() == "hooks"
	})
	var hooks map[string][]json.RawMessage
	_ = file.Decode(jsonfile.Path{"hooks"}, &hooks) // of another shape, there are none
	return hadNone && len(slices.Concat(slices.Collect(maps.Values(hooks))...)) > 0
}

// installed returns the program whose hooks the files have already, or "".
func (p *Plan) installed() string {
	isThere := func(s agent.Setting) bool {
		file, err := p.open(s.File) // a broken file stops the plan later
		return err == nil && (s.Hook != nil || s.Element != nil || s.Script != "") && madeSetting{Setting: s}.locate(file) != nil
	}
	entries, _ := p.Agent.Registrations(p.Machine, p.Dir) // as it does here
	for _, entry := range entries {
		if (entry.Scope == agent.User) == (p.Scope == agent.User) && slices.ContainsFunc(p.wanted.Settings(entry.Command), isThere) {
			return entry.Command
		}
	}
	return ""
}

// adopt records an installation that setup made elsewhere: by a teammate, or
// before the project moved. Without this, an undo could remove the server and
// leave the built-in tools denied.
func (p *Plan) adopt(found []agent.Setting) error {
	if p.record.owns(p.wanted.Owner) {
		return nil
	}
	for _, s := range found {
		file, err := p.open(s.File)
		if err != nil {
			return err
		}
		c := madeSetting{Setting: s, Owners: []string{p.wanted.Owner}}
		if c.Command != "" || c.locate(file) == nil || p.record.indexOf(s) >= 0 {
			continue
		}
		p.record.Changes, p.adopted = append(p.record.Changes, c), true
		for depth := range len(c.container()) + 1 {
			p.record.remember(c.File, jsonfile.EmptySlot{Path: c.Path[:depth], Missing: true})
		}
	}
	return nil
}
