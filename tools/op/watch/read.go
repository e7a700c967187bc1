package watch

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/check"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
)

const (
	// maxWatchedBytes leaves out the logs and dumps that would take a look's whole time.
	maxWatchedBytes = 16 << 20
	// longestCommand is how far back a first look goes, if it has neither a memory nor git.
	longestCommand = 10 * time.Minute
)

// A reader judges the changed files of one look. It does not change the memory.
type reader struct {
	Watch
	memory *memory
	list   listing
	begin  bool
	moved  map[int64][]fault // the faults of vanished files, by size
	past   *past.Past
}

type reading struct {
	record record
	faults []fault
	DamagedFile
}

// readChanged brings the memory up to date, and returns what it did not know.
func (w Watch) readChanged(ctx context.Context, m *memory, list listing, begin bool) (news News) {
	ctx, cancel := context.WithTimeout(ctx, w.Limit)
	defer cancel()
	earlier := past.New(ctx, w.Store, "")
	defer earlier.Close()
	r := reader{Watch: w, memory: m, list: list, begin: begin, moved: map[int64][]fault{}, past: earlier}
	for _, key := range list.vanished {
		size := m.Files[key].Size
		r.moved[size] = append(r.moved[size], m.Faults[key]...)
	}
	// If time runs out, let it be on the files that were only touched, or that a build has written in bulk.
	rank := func(file stamped) int {
		if before := m.Files[file.key]; before.Content != 0 && before.Size != file.stamp.Size {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(list.changed, func(a, b stamped) int { return rank(a) - rank(b) })
	readings := slices.Collect(walk.Each(ctx, slices.Values(list.changed), func(context.Context) func(stamped) reading {
		loader := w.Store.NewLoader()
		return func(file stamped) reading { return r.read(loader, file) }
	}))

	keepsTimes := walk.KeepsChangeTimes(w.Root.Real)
	for i, file := range list.changed {
		switch {
		case i < len(readings):
			one := readings[i]
			one.record.Identity, one.record.Size, one.record.Unsettled = file.stamp.Sum(), file.stamp.Size, keepsTimes && !file.stamp.Reliable
			if m.Files[file.key], m.Faults[file.key] = one.record, one.faults; one.faults == nil {
				delete(m.Faults, file.key)
			}
			if one.Findings != nil {
				news.Files = append(news.Files, one.DamagedFile)
			}
		case begin || !m.Begun:
			m.Files[file.key] = record{Identity: file.stamp.Sum()}
			delete(m.Faults, file.key)
		default:
			news.Unread++
		}
	}
	for _, key := range list.vanished {
		delete(m.Files, key)
		delete(m.Faults, key)
	}
	m.Begun = true
	return news
}

func (r reader) read(loader *project.Loader, s stamped) (one reading) {
	before := r.memory.Files[s.key]
	t, err := r.Store.TargetOf(s.Entry)
	var file *project.File
	if err == nil {
		file, err = loader.Load(t, s.Entry)
	}
	if err != nil || file.Kind != project.Text { // the tools name what cannot be read, when it is needed
		return reading{record: record{Content: notText}}
	}
	if one.record = summarize(file); one.record.Content == before.Content {
		return reading{record: one.record, faults: r.memory.Faults[s.key]}
	}
	// Asking whether a sound file reads better in another encoding is most of the cost of a check. A file
	// whose first non-ASCII line is as it was has not been converted, so the answer would be old.
	var findings []check.Finding
	maybeConverted := !r.begin && (one.record.FirstLine != before.FirstLine || before.Content == 0)
	if maybeConverted || file.Malformed() != nil || file.Damage().Damaged() {
		findings = check.Misfits(file)
	}
	var changes []check.Finding
	v, changed, err := r.past.Base(file) // a repository that cannot be read leaves the file's own faults
	tracked, base := err == nil && (!changed || v.Path != ""), fmt.Sprint(keyOf(string(v.Data)))
	if err == nil && changed && v.Name != "" {
		changes = check.Compare(r.past.FileThen(file, v), file, v)
	}
	if !tracked && findings == nil && before.Content > notText {
		changes = append(changes, one.record.changesFrom(before, file.Name)...)
	}
	for _, f := range findings {
		one.faults = append(one.faults, fault{Kind: f.Kind, Lines: f.LineCount})
	}
	for _, f := range changes {
		one.faults = append(one.faults, fault{f.Kind, f.LineCount, base})
	}
	if findings = append(findings, changes...); !r.begin && findings != nil {
		one.DamagedFile = r.newAmong(findings, s, file, base)
	}
	return one
}

// newAmong leaves out the findings that are old, or no damage. base is the file's committed blob.
func (r reader) newAmong(findings []check.Finding, s stamped, file *project.File, base string) (damaged DamagedFile) {
	before, existed := r.memory.Files[s.key]
	known := r.memory.Faults[s.key]
	unknown := existed && before.Content == 0 || !r.memory.Begun
	if !existed {
		known = r.moved[s.stamp.Size]
	}
	// A difference from an earlier commit has been committed since, so the same finding now is more damage.
	known = slices.DeleteFunc(slices.Clone(known), func(old fault) bool { return old.Base != "" && old.Base != base })
	if unknown || r.FromGit {
		committed, ok := r.committedFaults(file)
		known, unknown = slices.Concat(known, committed), unknown && !ok
	}
	if info, err := os.Stat(s.Real); unknown && !r.memory.Begun && err == nil && time.Since(info.ModTime()) > longestCommand {
		return damaged
	}
	// A patch or a log that a command writes, where no rule expects a file, holds whatever it was given.
	isOutput := file.Rule.Line == 0 && (!existed || len(known) > 0)
	for _, f := range findings {
		switch {
		case slices.ContainsFunc(known, func(old fault) bool { return old.Kind == f.Kind && old.Lines >= f.LineCount }):
		case isOutput && slices.Contains([]string{check.KindInvalid, check.KindMixed, check.KindReadsBetter}, f.Kind):
		case r.list.rulesChanged && (f.Kind == check.KindEncodingChanged || f.Kind == check.KindBOMChanged): // a conversion, with its rule
		default:
			damaged.Findings, damaged.MaybeOlder = append(damaged.Findings, f), unknown
		}
	}
	damaged.Findings = oneForEachFault(damaged.Findings, file)
	return damaged
}

// committedFaults returns the faults that a file has in the revision, if it is there.
func (r reader) committedFaults(file *project.File) (faults []fault, ok bool) {
	v, changed, err := r.past.Base(file)
	if err != nil || changed && v.Path == "" {
		return nil, false
	}
	if changed {
		file = file.Classify(v.Data)
	}
	for _, f := range check.Misfits(file) {
		faults = append(faults, fault{Kind: f.Kind, Lines: f.LineCount})
	}
	return faults, true
}

// changesFrom stands in for a comparison where git has no earlier version, as far as two records can.
func (now record) changesFrom(before record, name string) (findings []check.Finding) {
	add := func(kind, what string, args ...any) {
		message := fmt.Sprintf("%s %s. If that was not meant, change it back; git has no copy to restore.", name, fmt.Sprintf(what, args...))
		findings = append(findings, check.Finding{Path: name, Kind: kind, Message: message})
	}
	if now.Endings != before.Endings && before.Endings != "" && now.Endings != "" && before.Endings != mixedEndings {
		add(check.KindEndingChanged, "had %s line endings, and has %s ones now", before.Endings, now.Endings)
	}
	if now.BOM != before.BOM && now.BOM == "" {
		add(check.KindBOMChanged, "lost its %s BOM", before.BOM)
	} else if now.BOM != before.BOM {
		add(check.KindBOMChanged, "is %s with a BOM now", now.BOM)
	}
	// One ? stands for a character of up to three bytes.
	if lost := before.NonASCII - now.NonASCII; now.BOM == before.BOM && 2*lost > before.NonASCII && 3*(now.QuestionMarks-before.QuestionMarks) >= lost {
		add(check.KindReplacementCharacters, "has had non-ASCII text replaced by ?")
	}
	return findings
}
