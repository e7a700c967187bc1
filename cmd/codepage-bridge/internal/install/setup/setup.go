// Package setup registers the bridge with a client, and takes it away again.
//
// An installation lists the changes that it wants in the client's files. The
// record says which of them setup made earlier. A Plan reconciles the two in
// memory, so a first run, a second one, a switch of mode and an undo are the
// same operation, and nothing is written until every file has been understood.
package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// Options say which agent to set up, and how.
type Options struct {
	agent.Request
	Agent      agent.Agent
	Neighbour  agent.Agent // one whose installation in the project may have to make way; it may be nil
	Executable string      // the running program
}

// Plan is everything that one run would change.
type Plan struct {
	Options
	wanted  agent.Installation
	program string // the file that the agent will run
	adopted bool

	record     record
	recordFile *jsonfile.File
	files      []document
	steps      []step
	copy       *write   // of the program, to a stable place
	obsolete   []string // copies that no installation needs any more
	stuck      []string // those of them that could not be deleted
	created    []string // directories, by this run or an earlier one
}

type step struct {
	sign string
	madeSetting
}

// Prepare works out a plan, and changes nothing.
func Prepare(ctx context.Context, o Options) (p *Plan, err error) {
	p = &Plan{Options: o}
	p.Open = p.openJSON
	if p.wanted, err = o.Agent.Install(ctx, p.Request); err != nil {
		return nil, err
	}
	if !o.Undo && !p.wanted.AnyProject && !p.inProject() {
		return nil, fmt.Errorf("%s is a home directory or a filesystem root. Name the top directory of a project.", p.Dir)
	}
	found, installed := p.wanted.Found, ""
	if found == nil {
		installed = p.installed()
	}
	if installed == agent.ServerName && o.Scope == agent.Local { // the team's files must not get this machine's paths
		if o.Undo {
			return nil, fmt.Errorf("%s is set up for everyone in %s. To remove that, give --scope project.", o.Agent.Name(), o.Dir)
		}
		o.Scope = agent.Project
		return Prepare(ctx, o)
	}
	if installed != "" {
		found = p.wanted.Settings(installed)
	}
	if err := p.loadRecord(); err != nil {
		return nil, err
	}
	if err := p.adopt(found); err != nil {
		return nil, err
	}
	var settings []agent.Setting
	if !o.Undo {
		if err := p.placeProgram(o.Executable); err != nil {
			return nil, err
		}
		if !utf8.ValidString(p.Dir + p.program) {
			const format = "The client's files cannot hold the paths %q and %q, as one is not UTF-8. Rename that folder."
			return nil, fmt.Errorf(format, p.Dir, p.program)
		}
		program := p.program
		if p.Scope == agent.Project {
			program = agent.ServerName // which teammates have on their PATH
		}
		settings = p.wanted.Settings(program)
	}
	p.releasePrograms()
	if err := p.reconcile(settings); err != nil || p.Neighbour == nil {
		return p, err
	}
	return p, errors.Join(p.refit(ctx, agent.Local), p.refit(ctx, agent.Project))
}

// refit renews the hooks of the neighbour's installation at a scope, if what the plan has changed calls for that.
func (p *Plan) refit(ctx context.Context, scope agent.Scope) error {
	other, _ := p.Neighbour.Install(ctx, agent.Request{Machine: p.Machine, Scope: scope, Dir: p.Dir, Open: p.openJSON})
	if other.Refit == "" { // as after an error, which is for its own setup to report
		return nil
	}
	own, adopted := p.wanted, p.adopted
	own.Advice = append(own.Advice, other.Advice...)
	defer func() { p.wanted, p.adopted = own, adopted }()
	p.wanted = other
	if err := p.adopt(other.Found); err != nil {
		return err
	}
	// All go before any comes, so that they stand as a first setup would leave them.
	withoutHooks := slices.DeleteFunc(other.Settings(other.Refit), func(s agent.Setting) bool { return s.Hook != nil })
	if err := p.reconcile(withoutHooks); err != nil {
		return err
	}
	return p.reconcile(other.Settings(other.Refit))
}

// Program returns the file that the client will run.
func (p *Plan) Program() string { return p.program }

// WantsRules reports whether the plan's directory should have a rules file.
func (p *Plan) WantsRules() bool { return !p.Undo && p.inProject() }

func (p *Plan) inProject() bool {
	return filepath.Dir(p.Dir) != p.Dir && !agent.SameFile(p.Dir, p.Machine.Home)
}

func (p *Plan) loadRecord() (err error) {
	if p.recordFile, err = jsonfile.Load(filepath.Join(p.Machine.Data, agent.ServerName, "setup.json")); err != nil {
		return err
	}
	p.record.Programs = map[string][]string{}
	return p.recordFile.Decode(nil, &p.record)
}

func (p *Plan) file(name string) document {
	if i := slices.IndexFunc(p.files, func(f document) bool { return f.Loaded().Name == name }); i >= 0 {
		return p.files[i]
	}
	return nil
}

func (p *Plan) openJSON(name string) (*jsonfile.File, error) {
	file, err := p.open(name)
	asJSON, _ := file.(*jsonfile.File) // nil after an error
	return asJSON, err
}

func (p *Plan) open(name string) (document, error) {
	if file := p.file(name); file != nil {
		return file, nil
	}
	file, err := load(name)
	if err == nil {
		p.files = append(p.files, file)
	}
	return file, err
}

// Apply saves the plan and then calls finish. If either fails, every file is put back.
func (p *Plan) Apply(finish func() error) error {
	writes, err := p.writes()
	if err != nil {
		return err
	}
	p.clearLeftovers()
	saved := 0
	for err == nil && saved < len(writes) {
		err = writes[saved].save()
		if err == nil {
			saved++
		}
	}
	if err == nil {
		err = finish()
	}
	if err != nil {
		for _, w := range slices.Backward(writes[:saved]) {
			if failure := w.reverse().save(); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s could not be put back: %w", w.path, failure))
			}
		}
	} else {
		p.removeObsoletePrograms()
	}
	removeIfEmpty(p.created)
	return err
}

// writes lists the files to save. The record goes first when installing and
// last when undoing, so that an interrupted run can still be undone.
func (p *Plan) writes() (list []write, err error) {
	if p.copy != nil {
		list = append(list, *p.copy)
	}
	for _, file := range p.files {
		w := write{path: file.Loaded().Name, old: file.Loaded().Original, mode: 0o644}
		if w.new, err = file.Bytes(); err != nil {
			return nil, err
		}
		if filepath.Dir(w.path) == p.Machine.Home || !disk.Within(p.Dir, w.path) {
			w.mode = 0o600 // an agent may keep the user's account there
		}
		list = append(list, w)
	}
	list = slices.DeleteFunc(list, write.changesNothing)
	if len(list) == 0 && p.adopted {
		return nil, nil
	}
	recordWrite := write{path: p.recordFile.Name, old: p.recordFile.Original, mode: 0o600}
	for _, w := range append(list, recordWrite) {
		for _, dir := range disk.MissingDirectories(w.path) {
			p.record.Dirs = with(p.record.Dirs, dir)
		}
	}
	p.created = p.record.Dirs
	p.record.Dirs = slices.DeleteFunc(slices.Clone(p.created), func(dir string) bool { return !p.record.uses(dir, recordWrite.path) })
	recordWrite.new, err = p.record.bytes()
	if err != nil || recordWrite.changesNothing() {
		return list, err
	}
	if p.Undo {
		return append(list, recordWrite), nil
	}
	return append([]write{recordWrite}, list...), nil
}
