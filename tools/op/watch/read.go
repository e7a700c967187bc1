package watch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/copies"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
)

// A reader judges changed files, and keeps their copies. It does not change the memory.
type reader struct {
	Watch
	past    *past.Past
	copies  copies.Store
	command Command
	looked  time.Time // when the records were true, or zero if there are none
	quiet   bool      // it reports nothing

	rulesChanged bool
	movedFrom    func(*project.File, uint64) record // the record of a vanished file that a new one stands for
	commandName  func() string                      // which also notes that a command has changed files

	// What it has found so far.
	records []record
	damaged []DamagedFile

	mu       sync.Mutex
	troubles []string
}

// A reading is the outcome for one file.
type reading struct {
	record
	DamagedFile
}

func (w Watch) newReader(ctx context.Context, command Command, looked time.Time) *reader {
	r := &reader{Watch: w, past: past.New(ctx, w.Store), copies: copies.Beside(w.Store.Journal), command: command, looked: looked}
	r.past.StepsAfter = looked
	r.commandName = sync.OnceValue(func() string {
		name, err := r.copies.NewCommand(w.Root.Real)
		r.cannotCopy(err)
		return name
	})
	return r
}

// readChanges returns what is new in some files, and their records.
func (w Watch) readChanges(ctx context.Context, changes []changedFile, command Command, m *memory) (News, []record) {
	ctx, cancel := context.WithTimeout(ctx, w.Limit)
	defer cancel()
	r := w.newReader(ctx, command, m.Looked)
	defer r.past.Close()
	if last := r.copies.LastCommand(w.Root.Real); m.Unfinished && last != "" {
		r.commandName = func() string { return last }
	}
	var known, added, later []changedFile
	var vanished []record
	for _, c := range changes {
		r.rulesChanged = r.rulesChanged || path.Base(c.rel) == rules.FileName && c.before.rel != "" && c.before.identity != c.identity
		switch {
		case c.identity == 0:
			vanished, r.records = append(vanished, c.before), append(r.records, c.unread())
		case m.Looked.IsZero() && !isRecent(w.path(c.rel)):
			later = append(later, c)
		case c.before.rel == "":
			added = append(added, c)
		default:
			known = append(known, c)
		}
	}
	r.movedFrom = r.movesAmong(vanished)
	// If time runs out, let it be on the files that a build has written in bulk.
	rest := slices.Concat(r.readAll(ctx, known), r.readAll(ctx, added))
	if m.Looked.IsZero() {
		later, rest = append(later, rest...), nil
	}
	for _, c := range later {
		r.records = append(r.records, c.unread())
	}
	slices.SortFunc(r.damaged, func(a, b DamagedFile) int { return cmp.Compare(a.Findings[0].Path, b.Findings[0].Path) })
	return News{Files: r.damaged, Notes: r.takeTroubles(), Unread: len(rest), Behind: later != nil}, r.records
}

func isRecent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) < longestCommand
}

// readAll reads some files, which are in order, and returns those that ctx has left no time for.
func (r *reader) readAll(ctx context.Context, changes []changedFile) (rest []changedFile) {
	if len(changes) == 0 {
		return nil
	}
	rels, keepsTimes := make([]string, len(changes)), walk.KeepsChangeTimes(r.Root.Real)
	for i, c := range changes {
		rels[i] = c.rel
	}
	newWorker := func(context.Context) func(project.Listed) (reading, error) {
		loader := r.Store.NewLoader()
		var stamper walk.Stamper
		return func(f project.Listed) (reading, error) {
			i, _ := slices.BinarySearch(rels, f.Entry.Rel)
			stamp, err := stamper.Stamp(f.Real)
			if err != nil || r.quiet && stamp.Sum() != changes[i].identity {
				return reading{}, err // the next look deals with it
			}
			one := r.read(loader, f, changes[i])
			one.rel, one.identity = rels[i], stamp.Sum()
			if keepsTimes && !stamp.Reliable {
				one.flags |= unsettled
			}
			return one, nil
		}
	}
	last := ""
	for f, one := range project.Each(ctx, r.scan(walk.Options{Only: rels}), newWorker) {
		last = f.Entry.Rel
		if one.rel != "" {
			r.records = append(r.records, one.record)
		}
		if one.Findings != nil {
			r.damaged = append(r.damaged, one.DamagedFile)
		}
	}
	return slices.DeleteFunc(changes, func(c changedFile) bool { return ctx.Err() == nil || c.rel <= last })
}

func (r *reader) read(loader *project.Loader, f project.Listed, c changedFile) (one reading) {
	file, err := loader.Load(f.Target, f.Entry)
	before := c.before
	wasText := before.hash != 0 && !before.has(notText)
	if err != nil || file.Kind != project.Text && !wasText { // the tools name what cannot be read, when it is needed
		return reading{record: record{hash: 1, flags: notText}}
	}
	one.record = summarize(file)
	if before.rel == "" {
		before = r.movedFrom(file, one.hash)
	}
	unchanged := one.hash == before.hash && before.rel == c.rel
	if unchanged && !before.has(unread) {
		before.flags &^= unsettled
		return reading{record: before}
	}
	one.earlier = before.hash
	if unchanged {
		one.earlier = before.earlier
	}
	v := visit{reader: r, file: file, now: one.record, before: before, moved: before.rel != "" && before.rel != c.rel}
	one.DamagedFile, one.faults = v.judge()
	if v.keepCopies() {
		one.flags |= needsCopy
	}
	return one
}

func summarize(file *project.File) record {
	r := record{hash: hashOf(file.Data)}
	if file.Kind != project.Text {
		r.flags = notText
		return r
	}
	endings := file.Text().Endings()
	if endings.Mixed() || !file.Format.Codec.ASCIICompatible() {
		return r
	}
	r.ending = endings.Dominant()
	escapes := file.Rule.Escapes
	if codec.IsASCII(file.Data) && bytes.IndexByte(file.Data, 0) < 0 && (escapes == "" || !escapes.In(string(file.Data))) {
		r.flags = plain
	}
	return r
}

func hashOf(data []byte) uint64 { return shorten(sha256.Sum256(data)) }

func shorten(hash [sha256.Size]byte) uint64 { return binary.LittleEndian.Uint64(hash[:]) }
