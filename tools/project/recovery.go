package project

import (
	"context"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
)

// Recover ends the changes whose process was killed, and returns a note for each that the caller should know of.
func (s *Store) Recover(ctx context.Context) (notes []string) {
	if s.Journal.IsIdle() {
		return nil
	}
	for _, recovery := range s.Journal.Recover(ctx, s.ProjectRoot()) {
		notes = append(notes, s.describeRecovery(recovery))
	}
	return notes
}

func (s *Store) describeRecovery(r journal.Recovery) string {
	what := "An earlier change to several files"
	if r.Label != "" {
		what = fmt.Sprintf("An earlier %s of several files (%s)", r.Label, r.When())
	}
	switch remains := s.describeRollback(r.Rollback); {
	case r.Finished:
		return what + " was interrupted after its last write, and stands."
	case len(remains) == 0:
		return what + " was interrupted, and has been taken back: every file is as it was before."
	default:
		return what + " was interrupted, and has been taken back as far as possible. " + strings.Join(remains, " ")
	}
}

// describeRollback has a sentence for each kind of file that was not restored. It names none that is denied.
func (s *Store) describeRollback(r journal.Rollback) (sentences []string) {
	if r.ChangedCount > 0 {
		var names []string
		for _, path := range r.Changed {
			if s.Policy.DeniedBy(path, false) == "" {
				names = append(names, s.Policy.Display(path))
			}
		}
		if others := r.ChangedCount - len(names); others > 0 {
			names = append(names, fmt.Sprintf("%d not named", others))
		}
		sentences = append(sentences, fmt.Sprintf("Files that someone has changed since were left as they are, "+
			"and may hold that change: %s.", strings.Join(names, ", ")))
	}
	if r.Damaged {
		sentences = append(sentences, "Its record is damaged, so some files may still hold that change. Compare with version control, "+
			"and run `codepage-bridge check`.")
	}
	if r.Stuck == nil {
		return sentences
	}
	cause := r.Stuck.Error()
	if s.Policy.DeniedBy(r.StuckPath, false) != "" {
		cause = "One is denied to these tools; `codepage-bridge undo --list` shows the user which."
	}
	nextStep := "Restore them from version control."
	if r.Record != "" {
		nextStep = fmt.Sprintf("Each call tries again, and until that succeeds nothing else is written here. "+
			"To keep the files as they are instead, ask the user to delete %s.", r.Record)
	}
	return append(sentences, "Some files still hold that change.", cause, nextStep)
}
