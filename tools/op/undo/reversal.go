package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

const (
	mostDiffBytes = 8_000
	// A change to more files than this was seen when it was made, and their names are enough.
	mostFilesWithDiffs = 3
)

// A Reversal is the way back from one call.
type Reversal struct {
	store   *project.Store
	latest  *visibleEntry
	entries []*journal.Entry

	files                      int
	diffs                      strings.Builder
	diffRoom                   int
	restored, removed, already report.List
}

// Latest returns the way back from the caller's newest change. The caller closes it.
func (h *History) Latest(ctx context.Context, resultBytes int) (*Reversal, error) {
	c, entries, err := h.latest(ctx)
	names := report.List{Room: resultBytes / 12}
	r := &Reversal{store: h.store, latest: c, entries: entries, restored: names, removed: names, already: names}
	if err != nil {
		r.Close()
		return nil, err
	}
	// After a conversion the rules change too, so one encoding cannot show both sides.
	if c.names.Count <= mostFilesWithDiffs && len(entries) <= mostFilesWithDiffs && (!c.hasRules || c.names.Count == 1) {
		r.diffRoom = min(resultBytes/3, mostDiffBytes)
	}
	return r, nil
}

// Close releases the history.
func (r *Reversal) Close() {
	for _, entry := range r.entries {
		entry.Close()
	}
}

// IDs returns the changes that the reversal takes out of the history.
func (r *Reversal) IDs() (ids []string) {
	for _, entry := range r.entries {
		ids = append(ids, entry.ID)
	}
	return ids
}

func (r *Reversal) what() string { return fmt.Sprintf("%s of %s", r.latest.Label, r.latest.When()) }

// Stage adds every file to the change. It refuses if any cannot go back.
func (r *Reversal) Stage(ctx context.Context, change *project.Change) error {
	changed, missing := report.List{Room: 2_000}, report.List{Room: 2_000}
	for c, err := range journal.Inverse(r.entries) {
		var t project.Target
		if c.Before.Path != "" {
			var refusal error
			t, refusal = r.target(ctx, c.Before.Path)
			if refusal != nil {
				return r.refuse(refusal)
			}
		}
		if errors.Is(err, disk.ErrChanged) {
			if _, err := os.Lstat(t.Real); errors.Is(err, fs.ErrNotExist) {
				missing.Add(t.Name)
			} else {
				changed.Add(t.Name)
			}
			continue
		}
		if err == nil && changed.Count+missing.Count == 0 {
			err = r.stageFile(ctx, t, c, change)
		}
		err = cmp.Or(err, ctx.Err())
		if errors.Is(err, journal.ErrDamaged) {
			err = fmt.Errorf("Its record in the history is damaged. Use version control. To go further back, ask the user to delete %s.",
				r.latest.Path)
		}
		if err != nil {
			return r.refuse(err)
		}
	}
	var causes []string
	if missing.Count > 0 {
		causes = append(causes, fmt.Sprintf("Missing since then: %s. Put back what was deleted or moved, as all files go back together.",
			missing.Names()))
	}
	if changed.Count > 0 {
		causes = append(causes, fmt.Sprintf("Later changes to %s would be lost. If codepage-bridge made them, take those back first, "+
			"by naming the file. Otherwise change the text back with Edit or Replace.", changed.Names()))
	}
	if causes != nil {
		return r.refuse(fmt.Errorf("%s To take back an earlier change to another file, name that file (file_path, or `undo PATH`).",
			strings.Join(causes, " ")))
	}
	return nil
}

func (r *Reversal) refuse(cause error) error {
	return fmt.Errorf("%s was not taken back. %w", r.what(), cause)
}

// target applies the policy. Broken rules are no obstacle, as the bytes that go back need no encoding.
func (r *Reversal) target(ctx context.Context, real string) (project.Target, error) {
	path, err := r.store.Policy.Locate(ctx, real, access.Reading)
	if _, hidden := errors.AsType[*access.RefusedError](err); hidden {
		return project.Target{}, errors.New("It also changed a file that is denied to these tools, and its files only go back together. " +
			"Ask the user to run `codepage-bridge undo`.")
	}
	t := project.Target{Path: path}
	if err == nil {
		t.Rule, err = r.store.Policy.Decide(path)
	}
	if _, broken := errors.AsType[*access.BrokenRulesError](err); broken {
		err = nil
	}
	return t, err
}

func (r *Reversal) stageFile(ctx context.Context, t project.Target, c journal.Transition, change *project.Change) error {
	r.files++
	now, restored := t.FromSnapshot(c.Before), t.FromSnapshot(c.After)
	if t.IsRulesFile() && now.Exists && r.latest.names.Count > 1 {
		if err := r.checkStranded(ctx, now, restored); err != nil {
			return err
		}
	}
	switch {
	case c.IsEmpty():
		r.already.Add(t.Name)
		return nil
	case !restored.Exists:
		r.removed.Add(t.Name)
		return change.Remove(now, c.Directories)
	}
	shown := r.addDiff(now, restored)
	if !shown {
		r.restored.Add(t.Name)
	}
	return change.Add(now, restored, shown)
}

// addDiff reports whether the result will show all of a file's way back.
func (r *Reversal) addDiff(now, restored *project.File) bool {
	room := r.diffRoom - r.diffs.Len()
	if room <= 0 || now.Rule.Codec == nil || now.CheckText() != nil || restored.CheckText() != nil {
		return false
	}
	diff, cutAt, shortened := report.Diff(now.Name, now.Text(), restored.Text(), room)
	r.diffs.WriteString(diff)
	return diff != "" && cutAt == 0 && !shortened
}

// Report says what went back, or would.
func (r *Reversal) Report(dryRun bool, notes []string) report.Result {
	verbs := []string{"Took back", "Restored", "Removed"}
	if dryRun {
		verbs, notes = []string{"Would take back", "Would restore", "Would remove"}, append(notes, "Dry run: nothing was written.")
	}
	body := fmt.Sprintf("%s %s (%s).\n%s", verbs[0], r.what(), report.Counted(r.files, "file"), &r.diffs)
	body += r.restored.After(verbs[1]) + r.removed.After(verbs[2]) + r.already.After("As before already:")
	return report.Text(body, notes...)
}
