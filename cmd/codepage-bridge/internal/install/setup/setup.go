// Package setup registers the bridge with a client, and takes it away again.
//
// An installation lists the changes that it wants in the client's files. The
// record says which of them setup made earlier. A Plan reconciles the two in
// memory, so a first run, a second one, a switch of mode and an undo are the
// same operation, and nothing is written until every file has been understood.
package setup

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// Options say what to install, or with Undo, to remove.
type Options struct {
	Machine    claude.Machine
	Target     claude.Target
	Mode       claude.Mode
	Edits      claude.Edits // "" keeps an earlier choice, or else takes ChooseEdits' answer
	Filter     *bool        // for the shell's output; nil keeps an earlier choice, and is true without one
	Undo       bool
	Executable string // the running program

	// ChooseEdits asks the user. If it is nil, edits are allowed.
	ChooseEdits func() (claude.Edits, error)
}

// Plan is everything that one run would change.
type Plan struct {
	installation
	machine claude.Machine
	undo    bool
	adopted bool

	record     record
	recordFile *jsonfile.File
	files      []*jsonfile.File
	settings   []claude.Settings // all that apply, as they were found
	steps      []step
	copy       *write   // of the program, to a stable place
	obsolete   []string // copies that no installation needs any more
	stuck      []string // those of them that could not be deleted
	created    []string // directories, by this run or an earlier one
}

type step struct {
	sign string
	change
}

// Prepare works out a plan, and changes nothing.
func Prepare(o Options) (*Plan, error) {
	p := &Plan{installation: installation{Target: o.Target, mode: o.Mode}, machine: o.Machine, undo: o.Undo}
	if servesAny := p.Scope == claude.User && p.startsInProject(); !o.Undo && !servesAny && !p.inProject() {
		return nil, fmt.Errorf("%s is a home directory or a filesystem root. Name the top directory of a project.", p.Dir)
	}
	if err := p.load(); err != nil {
		return nil, err
	}
	earlier := p.earlierInstallation()
	p.adopt(earlier)
	var wanted []change
	if !o.Undo {
		if err := p.choose(o, earlier); err != nil {
			return nil, err
		}
		if err := p.placeProgram(o.Executable); err != nil {
			return nil, err
		}
		if !utf8.ValidString(p.Dir + p.program) {
			return nil, fmt.Errorf("The client's files cannot hold the paths %q and %q, as one is not UTF-8. Rename that folder.", p.Dir, p.program)
		}
		wanted = p.changes()
	}
	p.releasePrograms()
	return p, p.reconcile(wanted)
}

// Program returns the file that the client will run.
func (p *Plan) Program() string { return p.program }

// WantsRules reports whether the plan's directory should have a rules file.
func (p *Plan) WantsRules() bool { return !p.undo && p.inProject() }

func (p *Plan) inProject() bool {
	return filepath.Dir(p.Dir) != p.Dir && !claude.SameFile(p.Dir, p.machine.Home)
}

func (p *Plan) load() (err error) {
	if p.recordFile, err = jsonfile.Load(filepath.Join(p.machine.Data, claude.ServerName, "setup.json")); err != nil {
		return err
	}
	p.record.Programs = map[string][]string{}
	if err := p.recordFile.Decode(nil, &p.record); err != nil {
		return err
	}
	if _, err := p.open(p.Registry); err != nil || p.Client != claude.ClaudeCode {
		return err
	}
	if _, err := p.open(p.Settings); err != nil {
		return err
	}
	p.settings, err = p.machine.Settings(p.Dir)
	if p.undo {
		return nil
	}
	return err // a file that cannot be read may hold denies
}

func (p *Plan) file(name string) *jsonfile.File {
	if i := slices.IndexFunc(p.files, func(f *jsonfile.File) bool { return f.Name == name }); i >= 0 {
		return p.files[i]
	}
	return nil
}

func (p *Plan) open(name string) (*jsonfile.File, error) {
	if file := p.file(name); file != nil {
		return file, nil
	}
	file, err := jsonfile.Load(name)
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
		if err = writes[saved].save(); err == nil {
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
		w := write{path: file.Name, old: file.Original, mode: 0o644}
		if w.new, err = file.Bytes(); err != nil {
			return nil, err
		}
		if file.Name == p.machine.State {
			w.mode = 0o600
		}
		list = append(list, w)
	}
	if list = slices.DeleteFunc(list, write.changesNothing); len(list) == 0 && p.adopted {
		return nil, nil
	}
	recordWrite := write{path: p.recordFile.Name, old: p.recordFile.Original, mode: 0o600}
	for _, w := range append(list, recordWrite) {
		for _, dir := range missingDirs(w.path) {
			p.record.Dirs = with(p.record.Dirs, dir)
		}
	}
	p.created = p.record.Dirs
	p.record.Dirs = slices.DeleteFunc(slices.Clone(p.created), func(dir string) bool { return !p.record.uses(dir, recordWrite.path) })
	if recordWrite.new, err = p.record.bytes(); err != nil || recordWrite.changesNothing() {
		return list, err
	}
	if p.undo {
		return append(list, recordWrite), nil
	}
	return append([]write{recordWrite}, list...), nil
}
