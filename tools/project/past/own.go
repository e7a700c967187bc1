package past

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/copies"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// The undo history is followed through a file's latest changes, as far as these allow.
const maxSteps, maxStepBytes = 32, 64 << 20

// Copy returns the bridge's copy of a file in one slot, or nil. It drops one that cannot be read, with a note.
func (p *Past) Copy(file *project.File, slot copies.Slot) *copies.Copy {
	c, err := p.copies.Get(file.Real, slot)
	if err != nil {
		p.note(fmt.Sprintf("A copy that the bridge kept of a file cannot be read, and was dropped: %s.", report.OneLine(err.Error())))
		p.copies.Drop(file.Real, slot)
	}
	return c
}

// Steps returns what the bridge's own changes have done to a file, newest first.
func (p *Past) Steps(file *project.File) []journal.Step {
	if p.copies.Off() {
		return nil
	}
	root := file.Rule.Root
	load, _ := p.steps.LoadOrStore(root, sync.OnceValue(func() map[string][]journal.Step {
		return p.store.Journal.Steps(root, p.StepsAfter)
	}))
	return load.(func() map[string][]journal.Step)()[disk.Key(file.Real)]
}

// own returns the other versions that the bridge itself keeps, newest first.
func (p *Past) own(file *project.File) (versions []vcs.Version) {
	for _, slot := range copies.Slots {
		if c := p.Copy(file, slot); c != nil {
			v := VersionOf(c)
			v.BeforeLastCommand = p.copies.IsLastCommand(c.Command)
			versions = append(versions, v)
		}
	}
	versions = append(versions, p.fromUndoHistory(file, versions)...)
	versions = slices.DeleteFunc(versions, func(v vcs.Version) bool { return v.Path == file.Real && bytes.Equal(v.Data, file.Data) })
	slices.SortStableFunc(versions, func(a, b vcs.Version) int { return b.Time().Compare(a.Time()) })
	return versions
}

// copyAsBase is [Past.Base] without version control: the oldest version that was damaged afterwards, or else the newest.
func (p *Past) copyAsBase(file *project.File) (v vcs.Version, changed bool, err error) {
	if c, _ := p.copies.Get(file.Real, copies.Sound[0]); c != nil {
		return VersionOf(c), true, nil
	}
	if seen, _ := p.copies.Get(file.Real, copies.Seen); seen != nil && bytes.Equal(seen.Data, file.Data) {
		return v, false, nil
	}
	if own := p.own(file); len(own) > 0 {
		return own[0], true, nil
	}
	return v, false, nil
}

// VersionOf returns the version that a copy holds.
func VersionOf(c *copies.Copy) vcs.Version { return ownVersion("the copy of", c.Time, c.Path, c.Data) }

func ownVersion(what string, when time.Time, path string, data []byte) vcs.Version {
	name := what + " " + when.Local().Format(time.DateTime)
	return vcs.Version{Name: name, Path: path, Data: data, Time: func() time.Time { return when }}
}

// fromUndoHistory works out both sides of the file's changes. A record holds only what differs, so one side
// must be known: from the file, a copy, version control or the neighbouring change.
func (p *Past) fromUndoHistory(file *project.File, copied []vcs.Version) (versions []vcs.Version) {
	steps := p.Steps(file)
	steps = steps[:min(len(steps), maxSteps, 1+maxStepBytes/(1+len(file.Data)))]
	if len(steps) == 0 {
		return nil
	}
	known := map[[sha256.Size]byte][]byte{sha256.Sum256(file.Data): file.Data}
	for _, v := range copied {
		known[sha256.Sum256(v.Data)] = v.Data
	}
	derive := func(step journal.Step, side journal.Side) {
		if _, done := known[step.Hash(side)]; done {
			return
		}
		if data, ok := step.Derive(side, known); ok {
			known[step.Hash(side)] = data
		}
	}
	follow := func() (complete bool) {
		for _, step := range slices.Backward(steps) {
			derive(step, journal.After)
		}
		for _, step := range steps {
			derive(step, journal.Before)
		}
		return !slices.ContainsFunc(steps, func(step journal.Step) bool { return known[step.Hash(journal.After)] == nil })
	}
	if !follow() {
		for v := range p.controlled(file, false) { // which fails again for the caller
			known[sha256.Sum256(v.Data)] = v.Data
		}
		follow()
	}
	for _, step := range steps {
		if data, ok := known[step.Hash(journal.After)]; ok {
			versions = append(versions, ownVersion("the "+step.Label+" of", step.Time, file.Real, data))
		}
		if data, ok := known[step.Hash(journal.Before)]; ok {
			versions = append(versions, ownVersion("the version before the "+step.Label+" of", step.Time.Add(-1), file.Real, data))
		}
	}
	return versions
}

// note keeps the first thing that went wrong without ending the call.
func (p *Past) note(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.notes == nil {
		p.notes = []string{text}
	}
}

// Notes returns what the caller should know about versions that could not be had.
func (p *Past) Notes() []string { return p.notes }
