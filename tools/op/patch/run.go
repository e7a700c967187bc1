package patch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

// A Run applies one patch. It stages the files, and commits nothing.
type Run struct {
	Store         *project.Store
	Change        *project.Change
	AcceptHazards bool
	Shown         bool // the caller has seen the patch's lines

	patch        *Patch
	isText       bool
	showsEndings func() bool
	base         string   // where the patch's names start
	bounds       []string // the directories that it may change
	names        disk.Names
	byKey        map[string]*entry
	entries      []*entry
	rules        map[string]*rules.File // by root, where the run has changed them
	notes        []string
}

// An entry is one path, as it is on disk and as the sections so far have left it.
type entry struct {
	number        int // of the first line of the patch that names it
	original, now *project.File
	renamedFrom   *entry
	last          *section // that changed or created it
}

// Stage takes the patch through the tree in memory, and adds the files that differ in the end to the change.
func (r *Run) Stage(ctx context.Context, p *Patch) error {
	r.patch, r.isText, r.notes = p, p.isText(), p.notes
	r.byKey, r.rules = map[string]*entry{}, map[string]*rules.File{}
	r.findBase(ctx)
	r.showsEndings = sync.OnceValue(func() bool { return r.hasRealEndings(ctx) })
	// The rules go first, since they decide the other files.
	sections := slices.Clone(p.sections)
	rank := func(s *section) int {
		if filepath.Base(s.newName) == rules.FileName {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(sections, func(a, b *section) int { return rank(a) - rank(b) })
	for _, s := range sections {
		if err := cmp.Or(ctx.Err(), r.apply(ctx, s)); err != nil {
			r.previewRead(r.entries...)
			return atLine(s.number, err)
		}
	}
	if err := r.checkEncodings(); err != nil {
		return err
	}
	for _, e := range r.entries {
		if err := r.stage(e); err != nil {
			return atLine(e.number, err)
		}
	}
	return nil
}

func atLine(number int, err error) error {
	if _, located := errors.AsType[*Error](err); located {
		return err
	}
	return &Error{number, err}
}

// previewRead tells whoever approves the call of files whose lines it may quote or copy.
func (r *Run) previewRead(entries ...*entry) {
	for _, e := range entries {
		if r.Store.Preview != nil {
			r.Store.Preview.AddPath(e.original.Path)
		}
	}
}

func (r *Run) apply(ctx context.Context, s *section) error {
	name, err := r.nameOf(s)
	if err != nil {
		return err
	}
	e, err := r.open(ctx, s, name)
	switch {
	case err != nil:
		return err
	case s.action == create && e.now.Exists && (len(e.now.Data) > 0 || len(s.hunks) == 0):
		return fmt.Errorf("%s exists already, so the patch cannot create it. Patch its text instead, or delete it earlier in the patch.",
			e.now.Name)
	case s.action == create && e.original.Exists && filepath.Base(name) != filepath.Base(e.original.Absolute):
		return sameFile(e.original.Name, name)
	case s.action != create && !e.now.Exists && !s.fillsEmptyFile():
		return r.Store.Missing(e.now.Target, "Check the path in the patch.")
	case s.action == remove:
		return r.remove(ctx, s, e)
	case s.action == rename || s.action == duplicate:
		return r.move(ctx, s, e)
	}
	file := r.underNewRules(e.now)
	// To delete a file and add it again is a model's way to rewrite it. As under Write, its line endings and BOM stay.
	if was := r.underNewRules(e.original); !file.Exists && was.Exists && !s.generated && len(s.hunks) > 0 && was.CheckText() == nil {
		file, s.rewrites = was, true
	}
	if err := file.CheckEditable(); err != nil {
		return err
	}
	if e.now, err = r.revise(ctx, s, file, r.AcceptHazards); err != nil {
		return err
	}
	if e.now != file {
		r.notes = append(r.notes, e.now.HazardNotes()...)
	}
	r.setMode(s, e)
	e.last = s
	if e.now.IsRulesFile() {
		r.rules[e.now.Rule.Root], err = rules.Parse(e.now.Real, e.now.Data)
	}
	return err
}

// fillsEmptyFile reports a section that creates its file without saying so, as `@@ -0,0` does in some diffs.
func (s *section) fillsEmptyFile() bool {
	return s.action == modify && len(s.hunks) == 1 && s.hunks[0].numbered && s.hunks[0].oldStart == 0 && len(s.hunks[0].side(added)) == 0
}

// revise returns a file with a section's hunks in it, after the checks of an Edit.
func (r *Run) revise(ctx context.Context, s *section, file *project.File, acceptHazards bool) (*project.File, error) {
	if len(s.hunks) == 0 && file.Exists {
		return file, nil
	}
	if err := file.CheckText(); err != nil {
		return nil, err
	}
	if len(file.Data) == 0 && s.fromGit && file.Rule.EOL != "" && r.showsEndings() {
		t := file.Target
		t.Rule.EOL = ""
		file = file.At(t)
	}
	text, err := patched(ctx, s, file, r.isText)
	if err != nil {
		return nil, err
	}
	how := project.ReviseOptions{AcceptHazards: acceptHazards}
	if format := text.Format(); file.Rule.BOM == rules.BOMYes && format.Codec == codec.UTF8() {
		bare := bytes.TrimPrefix(text.Bytes(), format.Codec.BOM())
		how.KeepBOM = isBlob(s.newBlob, bare)
		if how.KeepBOM && !file.Exists { // the commit does without the rule's BOM
			format.BOM = false
			text, _ = codec.Open(bare, format) // as valid as it was
		}
	}
	return r.Store.Revise(file, text, how)
}

// hasRealEndings reports whether an LF in the patch is known to be an LF in the tree that it was made in: it has CRs
// elsewhere, or changes only files with LF. Under core.autocrlf it is not, and a new file's rule knows better.
func (r *Run) hasRealEndings(ctx context.Context) bool {
	if r.patch.hasLine(func(l line) bool { return l.crlf }) {
		return true
	}
	var total codec.Endings
	for _, s := range r.patch.sections {
		if s.action != modify {
			continue
		}
		if e, err := r.open(ctx, s, s.oldName); err == nil && e.original.Kind == project.Text {
			endings := e.original.Text().Endings()
			total.LF, total.CRLF = total.LF+endings.LF, total.CRLF+endings.CRLF
		}
	}
	return total.LF > 0 && total.CRLF == 0
}

// setMode gives a new file its mode. One that exists keeps its own, as through every other write.
func (r *Run) setMode(s *section, e *entry) {
	switch {
	case s.newMode == 0 || s.newMode == s.oldMode:
	case !e.original.Exists:
		e.now.SetMode(s.newMode)
	case s.newMode&0o100 != 0:
		r.notes = append(r.notes, fmt.Sprintf("The patch also makes %s executable. Do that with chmod +x.", e.now.Name))
	case s.oldMode != 0:
		r.notes = append(r.notes, fmt.Sprintf("The patch also makes %s not executable. Do that with chmod -x.", e.now.Name))
	}
}

func (r *Run) remove(ctx context.Context, s *section, e *entry) error {
	if err := checkRemovable(e.now); err != nil {
		return err
	}
	empty := len(e.now.Data) == 0
	if len(s.hunks) > 0 {
		if err := e.now.CheckText(); err != nil {
			return err
		}
		left, err := patched(ctx, s, e.now, r.isText)
		if err != nil {
			return err
		}
		empty = left.Lines() == 0
	}
	if !empty && !s.anyText {
		return fmt.Errorf("The patch deletes %s, which has text that the patch does not remove. Read the file, and remove all its lines.",
			e.now.Name)
	}
	e.now, e.renamedFrom = e.now.Absent(), nil
	return nil
}

func checkRemovable(f *project.File) error {
	if f.IsRulesFile() {
		return fmt.Errorf("%s decides what is served, so a patch neither deletes, moves nor creates one. Ask the user to do that.", f.Name)
	}
	if info, err := os.Lstat(f.Absolute); err == nil && info.Mode()&os.ModeSymlink != 0 {
		return fmt.Errorf("%s is a link, which a patch neither deletes nor moves. Leave it out, and do that with a command.", f.Name)
	}
	return nil
}

// move renames or copies a file. Its hunks apply before it moves, so that it keeps its encoding.
func (r *Run) move(ctx context.Context, s *section, from *entry) error {
	to, err := r.open(ctx, s, s.newName)
	switch {
	case err != nil:
		return err
	case to == from && respells(s.oldName, s.newName):
		return sameFile(from.now.Name, s.newName)
	case to != from && to.now.Exists:
		return fmt.Errorf("%s exists already, so %s cannot take that name. Delete it earlier in the patch.", to.now.Name, from.now.Name)
	}
	if err := cmp.Or(checkRemovable(from.now), checkRemovable(to.now)); err != nil {
		return err
	}
	before := from.now
	file, err := r.revise(ctx, s, before, true) // its new name decides what is a hazard
	if err != nil {
		return err
	}
	if s.action == rename && to != from {
		from.now, to.renamedFrom = from.now.Absent(), cmp.Or(from.renamedFrom, from)
	}
	if to.now, err = r.keepEncoding(ctx, s, file, r.underNewRules(to.now).Target); err != nil {
		return err
	}
	r.setMode(s, to)
	if len(s.hunks) == 0 || to.now.CheckText() != nil {
		return nil
	}
	err = r.Store.CheckHazards(before, to.now, project.ReviseOptions{AcceptHazards: r.AcceptHazards})
	r.notes = append(r.notes, to.now.HazardNotes()...)
	return err
}

// respells reports whether two paths of one file differ in its name, or in the letter case of a folder.
func respells(a, b string) bool {
	a, b = filepath.Clean(a), filepath.Clean(b)
	return filepath.Base(a) != filepath.Base(b) || a != b && strings.EqualFold(a, b)
}

func sameFile(name, other string) error {
	return fmt.Errorf("%s and %s are one file here, as with names that differ only in letter case. "+
		"Rename it with version control, or by way of a third name in two patches.", name, other)
}

func (r *Run) stage(e *entry) error {
	switch {
	case !e.changed():
		r.previewRead(e)
	case e.now.Exists:
		return r.Change.Add(e.original, e.now, r.Shown && e.renamedFrom == nil)
	case e.original.Exists:
		return r.Change.Remove(e.original, r.parentsBelowBase(e.original.Real))
	}
	return nil
}

// parentsBelowBase counts the directories that go with a file if it was their last, as under git.
func (r *Run) parentsBelowBase(real string) (parents int) {
	for dir := filepath.Dir(real); disk.Within(r.base, dir) && !disk.Within(dir, r.Store.Policy.Start()); dir = filepath.Dir(dir) {
		parents++
	}
	return parents
}

func (e *entry) changed() bool {
	return e.original.Exists != e.now.Exists || !bytes.Equal(e.original.Data, e.now.Data)
}
