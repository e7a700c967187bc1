package watch

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/copies"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
	"github.com/codepage-bridge/codepage-bridge/tools/op/check"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// A visit is the work on one file whose content or place has changed.
type visit struct {
	*reader
	file        *project.File
	now, before record // before is empty for a new file
	moved       bool

	ownWrite bool         // the bridge has made the whole change
	lost     *vcs.Version // what the file held before a command damaged it
}

// judge returns the damage that is new, and all that has to be remembered so that it is not new again.
func (v *visit) judge() (damaged DamagedFile, faults string) {
	known := v.before.hash != 0 && !v.before.has(unread)
	if v.moved {
		v.moveCopies()
	}
	if !v.quiet {
		v.ownWrite = v.isOwnWrite()
	}
	if !v.quiet && !v.ownWrite {
		v.commandName()
	}
	isNew, wasAlike := v.before.rel == "" && !v.looked.IsZero(), known && v.before.has(plain) && v.sameEndings()
	if v.now.has(plain) && (v.quiet || !v.moved && (isNew || wasAlike)) {
		return damaged, ""
	}
	// Asking whether a sound file reads better in another encoding is most of the cost of a check, and a first reading has many files.
	var misfits []check.Finding
	if v.file.Kind == project.Text && (!v.quiet || v.file.Malformed() != nil || v.file.Damage().Damaged()) {
		misfits = check.Misfits(v.file)
	}
	if v.quiet || v.ownWrite || v.isBroughtBack() {
		return damaged, faultsOf(misfits)
	}
	then, exact := v.versionBefore()
	old := v.before.faults
	var changes []check.Finding
	if then != nil {
		earlier := v.fileThen(*then)
		changes = check.Compare(earlier, v.file, *then)
		if earlier.Kind == project.Text && !v.moved && misfits != nil {
			old += faultsOf(check.Misfits(earlier))
		}
	}
	// Against the very version of the record, every difference is new, however the last one looked.
	faults = faultsOf(misfits)
	if !exact {
		faults += faultsOf(changes)
		changes = withoutOld(changes, old)
	}
	// A patch or a log that a command writes, where no rule expects a file, holds whatever it was given.
	isOutput := v.file.Rule.Line == 0 && (v.before.rel == "" || old != "")
	findings := slices.DeleteFunc(check.Explain(withoutOld(misfits, old), changes), func(f check.Finding) bool {
		return isOutput && f.Is(check.KindInvalid, check.KindMixed, check.KindReadsBetter) ||
			v.rulesChanged && f.Is(check.KindEncodingChanged, check.KindBOMChanged) // a conversion, with its rule
	})
	if len(findings) > 0 {
		v.lost = then
		unknown := v.before.rel != "" && !known || v.looked.IsZero()
		damaged = DamagedFile{Findings: oneForEachFault(findings, v.file), MaybeOlder: unknown && then == nil}
	}
	return damaged, faults
}

func (v *visit) sameEndings() bool {
	return v.before.ending == v.now.ending || v.before.ending == "" || v.now.ending == ""
}

// isOwnWrite reports whether the bridge's changes since the last look lead from the record's version to the present one.
func (v *visit) isOwnWrite() bool {
	hash, steps := v.now.hash, v.past.Steps(v.file)
	if len(steps) == 0 || shorten(steps[0].Hash(journal.After)) != hash {
		return v.lastWritten() == hash // by an undo
	}
	for _, step := range steps {
		if shorten(step.Hash(journal.After)) != hash {
			return false
		}
		hash = shorten(step.Hash(journal.Before))
	}
	if hash == v.before.hash || v.before.hash == 0 || v.before.has(unread) {
		return true
	}
	// Something else came first. The last word on endings and encoding was the bridge's, but lost text is still news.
	then, _ := v.versionWith(v.before.hash)
	return then == nil || !slices.ContainsFunc(v.changesSince(*then), func(f check.Finding) bool { return f.LineCount > 0 })
}

// isBroughtBack reports whether version control, and not another program, has given the file its content.
func (v *visit) isBroughtBack() bool {
	if v.command == Restores || v.command == ChecksOut && v.now.hash == v.before.earlier {
		return true
	}
	// A merge of a branch from before a conversion makes damage that neither side had.
	if v.command == ChecksOut && v.file.Rule.Was != nil && v.file.Malformed() != nil {
		return false
	}
	isFirstSight := v.before.hash == 0 && (v.looked.IsZero() || v.before.rel != "" || !v.past.SameCheckout(v.file.Real, v.Root.Real))
	return (v.command == ChecksOut || isFirstSight) && v.isCommitted()
}

// versionBefore returns what the file held before the command, or else its nearest known version, or nil.
func (v *visit) versionBefore() (then *vcs.Version, exact bool) {
	then, exact = v.versionOfRecord()
	if v.command != ChecksOut && v.before.rel != "" {
		return then, exact
	}
	base, changed, _ := v.past.Base(v.file)
	if !changed || base.Path == "" {
		return then, exact
	}
	// The command may have kept the uncommitted text, put the committed one in its place, or brought a stash back.
	rivals := []*vcs.Version{&base}
	if exact && !then.Committed && !v.before.has(plain) {
		rivals = slices.Insert(rivals, 0, then)
	}
	if seen := v.past.Copy(v.file, copies.Seen); seen != nil && hashOf(seen.Data) == v.before.earlier {
		rivals = append(rivals, new(past.VersionOf(seen)))
	}
	nearer := func(a, b *vcs.Version) int { return distance(a.Data, v.file.Data) - distance(b.Data, v.file.Data) }
	return slices.MinFunc(rivals, nearer), false
}

// distance tells how far apart two texts are, by what damage to their non-ASCII text does not change.
func distance(then, now []byte) int {
	has := map[string]bool{}
	for line := range bytes.Lines(now) {
		has[string(bytes.TrimSpace(line))] = true
	}
	missing, longer := 0, bytes.Count(then, []byte("\n"))-bytes.Count(now, []byte("\n"))
	for line := range bytes.Lines(then) {
		if codec.IsASCII(line) && !has[string(bytes.TrimSpace(line))] {
			missing++
		}
	}
	return missing + max(longer, -longer)
}

// versionOfRecord is versionBefore for a command that has left version control alone.
func (v *visit) versionOfRecord() (then *vcs.Version, exact bool) {
	if v.moved && v.before.hash == v.now.hash {
		return v.standIn(v.file.Data), true
	}
	want := v.before.hash
	if v.before.has(unread) {
		want = 0
	}
	if written := v.lastWritten(); written != 0 && written != v.now.hash {
		want = written
	}
	then, exact = v.versionWith(want)
	if !exact && want == v.before.hash && v.before.has(plain) {
		return v.standIn(v.plainLines()), true
	}
	return then, exact
}

// versionWith looks for the version with a hash. Failing that it returns the newest that is not the present one.
func (v *visit) versionWith(hash uint64) (found *vcs.Version, exact bool) {
	if seen := v.past.Copy(v.file, copies.Seen); seen != nil && hashOf(seen.Data) == hash { // which saves starting a program
		return new(past.VersionOf(seen)), true
	}
	for version, err := range v.past.Versions(v.file, false) {
		switch {
		case err != nil:
			v.trouble(historyFails, err)
		case hashOf(version.Data) == hash:
			return &version, true
		case found == nil && !bytes.Equal(version.Data, v.file.Data):
			found = &version
		}
	}
	return found, false
}

func (v *visit) changesSince(then vcs.Version) []check.Finding {
	return check.Compare(v.fileThen(then), v.file, then)
}

// fileThen reads a version by today's rules, at the place that it had.
func (v *visit) fileThen(version vcs.Version) *project.File {
	if version.Path == v.file.Real {
		return v.file.Classify(version.Data)
	}
	version.Beside = nil
	return v.past.FileThen(v.file, version)
}

func (v *visit) standIn(data []byte) *vcs.Version {
	return &vcs.Version{Name: "the command before", Path: v.path(v.before.rel), Data: data}
}

// plainLines stand for an ASCII version of which no copy was kept: they are the ASCII lines of now, with the endings of then.
func (v *visit) plainLines() (lines []byte) {
	text := v.file.Data
	if v.file.Kind == project.Text && (v.file.Format.BOM || !v.file.Format.Codec.ASCIICompatible()) {
		text = v.file.Format.Codec.AppendDecoded(nil, text[v.file.Text().Whole().Start:])
	}
	for line := range bytes.Lines(text) {
		content := bytes.TrimRight(line, "\r\n")
		if !codec.IsASCII(content) || bytes.IndexByte(content, 0) >= 0 {
			continue
		}
		lines = append(lines, content...)
		if len(content) < len(line) {
			lines = append(lines, cmp.Or(v.before.ending, v.now.ending, codec.LF)...)
		}
	}
	return lines
}

// faultsOf spells findings as a record has them: "KIND=LINES " for each.
func faultsOf(findings []check.Finding) (faults string) {
	for _, f := range findings {
		faults += fmt.Sprintf("%s=%d ", f.Kind, f.LineCount)
	}
	return faults
}

// withoutOld leaves out the findings that are no worse than a known fault.
func withoutOld(findings []check.Finding, faults string) []check.Finding {
	return slices.DeleteFunc(findings, func(f check.Finding) bool {
		return slices.ContainsFunc(strings.Fields(faults), func(fault string) bool {
			kind, count, _ := strings.Cut(fault, "=")
			lines, _ := strconv.Atoi(count)
			return kind == f.Kind && lines >= f.LineCount
		})
	})
}
