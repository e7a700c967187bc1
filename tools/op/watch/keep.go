package watch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/copies"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// keepCopies brings a file's copies up to date, and reports whether it needs one.
func (v *visit) keepCopies() (needed bool) {
	path := v.file.Real
	needed = !v.now.has(plain) && !v.now.has(notText) && (v.ownWrite || !v.isLogged())
	if v.copies.Off() {
		return needed
	}
	seen := v.past.Copy(v.file, copies.Seen)
	isCopied := seen != nil && bytes.Equal(seen.Data, v.file.Data)
	if isCopied && needed && v.lost == nil || !v.keepSound(seen) {
		return needed
	}
	// A copy of other text stays, since a stash may bring that text back.
	if needed {
		v.cannotCopy(v.copies.Put(path, copies.Seen, copies.Copy{Path: path, Time: v.timeOfPresent(), Data: v.file.Data}))
	} else if isCopied {
		v.copies.Drop(path, copies.Seen)
	}
	return needed
}

// keepSound keeps the versions that have something which the file has lost.
func (v *visit) keepSound(seen *copies.Copy) (ok bool) {
	var held, sound []*copies.Copy
	for _, slot := range copies.Sound {
		c := v.past.Copy(v.file, slot)
		held = append(held, c)
		if v.staysSound(c) {
			sound = append(sound, c)
		}
	}
	// An editor may have done the damage while no conversation was looking.
	if !v.ownWrite && v.staysSound(seen) {
		sound = append(sound, seen)
	}
	if v.lost != nil {
		sound = append(sound, &copies.Copy{Path: v.lost.Path, Time: v.timeOfLost(), Command: v.commandName(), Data: v.lost.Data})
	}
	// The oldest has most of what is lost, and the newest have the latest edits.
	if excess := len(sound) - len(copies.Sound); excess > 0 {
		sound = slices.Delete(sound, 1, 1+excess)
	}
	for i, slot := range copies.Sound {
		if i < len(sound) && sound[i] != held[i] && v.cannotCopy(v.copies.Put(v.file.Real, slot, *sound[i])) {
			return false
		}
		if i >= len(sound) && held[i] != nil {
			v.copies.Drop(v.file.Real, slot)
		}
	}
	return true
}

// timeOfPresent tells when the file got its content. A commit that arrives later is newer, though it was made before the copy.
func (v *visit) timeOfPresent() time.Time {
	if info, err := os.Stat(v.file.Real); v.quiet && err == nil && info.ModTime().Before(time.Now()) {
		return info.ModTime()
	}
	return time.Now()
}

func (v *visit) timeOfLost() time.Time {
	if v.lost.Time != nil && !v.lost.Committed && v.lost.Time().After(v.looked) {
		return v.lost.Time()
	}
	if v.looked.IsZero() {
		return time.Now()
	}
	return v.looked
}

// staysSound reports whether a copy has something that the file has lost, and is not about to be kept anyway.
func (v *visit) staysSound(c *copies.Copy) bool {
	if c == nil || v.lost != nil && bytes.Equal(c.Data, v.lost.Data) {
		return false
	}
	return len(v.changesSince(past.VersionOf(c))) > 0
}

// isLogged reports whether version control has the file as it is, and keeps it through later commits.
func (v *visit) isLogged() bool {
	logged, err := v.past.IsLogged(v.file)
	v.trouble(historyFails, err)
	return logged
}

// isCommitted reports whether version control has the file as it is.
func (v *visit) isCommitted() bool {
	base, changed, err := v.past.Base(v.file)
	v.trouble(historyFails, err)
	return err == nil && base.Name != "" && (!changed || base.Path == v.file.Real && bytes.Equal(base.Data, v.file.Data))
}

// lastWritten returns the hash of what the bridge has last written to the file since the last look, or 0.
func (v *visit) lastWritten() (hash uint64) {
	when := v.looked
	if steps := v.past.Steps(v.file); len(steps) > 0 {
		hash, when = shorten(steps[0].Hash(journal.After)), steps[0].Time
	}
	if written := v.past.Copy(v.file, copies.Written); written != nil && written.Time.After(when) {
		return hashOf(written.Data)
	}
	return hash
}

// moveCopies gives a moved file the copies of its old place. They stay there too, as the move may be half of a rewrite.
func (v *visit) moveCopies() {
	for _, slot := range copies.Slots {
		if c, _ := v.copies.Get(v.path(v.before.rel), slot); c != nil {
			v.cannotCopy(v.copies.Put(v.file.Real, slot, *c))
		}
	}
}

// movesAmong returns the function that finds the vanished file that a new one stands for.
func (r *reader) movesAmong(vanished []record) func(*project.File, uint64) record {
	byHash, byPath := map[uint64][]record{}, map[string]record{}
	for _, old := range vanished {
		byHash[old.hash], byPath[r.path(old.rel)] = append(byHash[old.hash], old), old
	}
	similar := vcs.MovedFrom(slices.Collect(maps.Keys(byPath)), func(path string) ([]byte, error) {
		if c, _ := r.copies.Get(path, copies.Seen); c != nil {
			return c.Data, nil
		}
		return nil, vcs.ErrNoContent
	})
	return func(file *project.File, hash uint64) record {
		same := byHash[hash]
		if len(same) == 0 || len(file.Data) == 0 {
			return byPath[similar(vcs.WorkingFile{Path: file.Real, Data: file.Data})]
		}
		return slices.MaxFunc(same, func(a, b record) int {
			return codec.SharedSuffix([]byte(a.rel), []byte(file.Rule.Path)) - codec.SharedSuffix([]byte(b.rel), []byte(file.Rule.Path))
		})
	}
}

const historyFails = "Version control cannot be read, so only the bridge's own copies have earlier versions"

func (r *reader) cannotCopy(err error) (failed bool) {
	r.trouble("No copy of uncommitted text could be kept, so Repair may not be able to restore it", err)
	return err != nil
}

// trouble keeps the first error of each cause, as a note.
func (r *reader) trouble(what string, err error) {
	if err == nil || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.troubles, func(note string) bool { return cause(note) == what }) {
		r.troubles = append(r.troubles, fmt.Sprintf("%s: %s.", what, strings.TrimSuffix(report.OneLine(err.Error()), ".")))
	}
}

// cause returns the part of a note that is the same each time.
func cause(note string) string {
	what, _, _ := strings.Cut(note, ":")
	return what
}

func (r *reader) takeTroubles() []string {
	notes := append(r.troubles, r.past.Notes()...)
	r.troubles = nil
	return notes
}
