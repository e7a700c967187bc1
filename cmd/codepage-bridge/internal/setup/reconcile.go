package setup

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/client"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/jsonfile"
)

// reconcile makes the files hold, on the owner's behalf, the wanted changes and no others.
func (p *Plan) reconcile(wanted []change) error {
	for _, c := range wanted {
		if err := p.claim(c); err != nil {
			return err
		}
	}
	for i, c := range slices.Backward(p.record.Changes) {
		if slices.Contains(c.Owners, p.owner()) && !slices.ContainsFunc(wanted, c.same) {
			if err := p.release(i); err != nil {
				return err
			}
		}
	}
	for i, v := range slices.Backward(p.record.Vacancies) {
		if file := p.file(v.File); file != nil && !p.record.fills(v) {
			if err := file.Vacate(v.Vacancy); err != nil {
				return err
			}
			p.record.Vacancies = slices.Delete(p.record.Vacancies, i, i+1)
		}
	}
	return nil
}

// claim adds a change. What the user already had stays theirs, and unrecorded.
func (p *Plan) claim(c change) error {
	file := p.file(c.File)
	known := slices.IndexFunc(p.record.Changes, c.same)
	if known >= 0 {
		c.Before, c.Owners = p.record.Changes[known].Before, p.record.Changes[known].Owners
	}
	at := c.locate(file)
	strayed := c.strayed(file, at)
	if strayed && known >= 0 {
		if err := c.remove(file, at); err != nil {
			return err
		}
	}
	if at == nil || strayed {
		if known < 0 && c.Server+c.Command != "" {
			c.Before = file.Text(c.Path)
		}
		for _, v := range file.Vacancies(c.container()) {
			p.record.remember(c.File, v)
		}
		if err := c.add(file); err != nil {
			return err
		}
		p.steps = append(p.steps, step{"+", c})
	} else if known < 0 {
		return nil
	}
	c.Owners = with(c.Owners, p.owner())
	if known >= 0 {
		p.record.Changes[known] = c
	} else {
		p.record.Changes = append(p.record.Changes, c)
	}
	return nil
}

// release gives up a recorded change, and removes it if no one else needs it.
func (p *Plan) release(i int) error {
	p.record.Changes[i].Owners = without(p.record.Changes[i].Owners, p.owner())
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
	if at == nil {
		return nil
	}
	p.steps = append(p.steps, step{"-", c})
	return c.remove(file, at)
}

// adopt records an installation that setup made elsewhere: by a teammate, or
// before the project moved. Its three hooks give it away. Without this, an
// undo could remove the server and leave the built-in tools denied.
func (p *Plan) adopt() {
	found, ok := p.earlierInstallation()
	if !ok {
		return
	}
	for _, c := range found.changes() {
		if c.Command != "" || c.locate(p.file(c.File)) == nil || slices.ContainsFunc(p.record.Changes, c.same) {
			continue
		}
		c.Owners = []string{p.owner()}
		p.record.Changes = append(p.record.Changes, c)
		for depth := range len(c.container()) + 1 {
			p.record.remember(c.File, jsonfile.Vacancy{Path: c.Path[:depth], Missing: true})
		}
	}
	p.adopted = true
}

func (p *Plan) earlierInstallation() (found installation, ok bool) {
	if p.Settings == "" || p.record.owns(p.owner()) {
		return found, false
	}
	settings := p.file(p.Settings)
	var groups []client.HookGroup
	_ = settings.Decode(jsonfile.Path{"hooks", client.SessionStart}, &groups) // of another shape, it is not ours
	found = p.installation
	for _, group := range groups {
		for _, hook := range group.Hooks {
			if found.program, found.mode, ok = hook.Bridge(); ok {
				return found, !slices.ContainsFunc(found.hooks(found.program), func(c change) bool { return c.locate(settings) == nil })
			}
		}
	}
	return found, false
}
