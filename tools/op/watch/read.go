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

	mu       sync.Mutex
	troubles []string
}

// A reading is the outcome for one file.
type reading struct {
	record
	DamagedFile
}

func (w Watch) newReader(ctx context.Context, command Command, looked time.Time) *reader {
	r := &reader{Watch: w, past: past.New(ctx, w.Store, ""), copies: copies.Beside(w.Store.Journal), command: command, looked: looked}
	r.past.StepsAfter = looked
	r.commandName = sync.OnceValue(func() string {
		name, err := r.copies.NewCommand(w.Root.Real)
		r.cannotCopy(err)
		return name
	})
	return r
}

// readChanges returns what is new in some files, and their records.
func (w Watch) readChanges(ctx context.Context, changes []changedFile, command Command, m *memory) (news News, records []record) {
	ctx, cancel := context.WithTimeout(ctx, w.Limit)
	defer cancel()
	looked := m.Looked
	r := w.newReader(ctx, command, looked)
	defer r.past.Close()
	if last := r.copies.LastCommand(w.Root.Real); m.Unfinished && last != "" {
		r.commandName = func() string { return last }
	}
	var known, added []changedFile
	var vanished []record
	for _, c := range changes {
		r.rulesChanged = r.rulesChanged || path.Base(c.rel) == rules.FileName && c.before.rel != "" && c.before.identity != c.stamp.Sum()
		switch {
		case c.isGone():
			vanished, records = append(vanished, c.before), append(records, c.unread())
		case looked.IsZero() && !isRecent(c.entry.Real):
			records, news.Behind = append(records, c.unread()), true
		case c.before.rel == "":
			added = append(added, c)
		default:
			known = append(known, c)
		}
	}
	r.movedFrom = r.movesAmong(vanished)
	// If time runs out, let it be on the files that a build has written in bulk.
	changes = slices.Concat(known, added)
	readings := r.readAll(ctx, changes)
	for _, one := range readings {
		records = append(records, one.record)
		if one.Findings != nil {
			news.Files = append(news.Files, one.DamagedFile)
		}
	}
	slices.SortFunc(news.Files, func(a, b DamagedFile) int { return cmp.Compare(a.Findings[0].Path, b.Findings[0].Path) })
	for _, c := range changes[len(readings):] {
		if looked.IsZero() {
			records, news.Behind = append(records, c.unread()), true
		} else {
			news.Unread++
		}
	}
	news.Notes = r.takeTroubles()
	return news, records
}

func isRecent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) < longestCommand
}

// readAll reads the first of the files, as many as ctx leaves time for.
func (r *reader) readAll(ctx context.Context, changes []changedFile) []reading {
	keepsTimes := walk.KeepsChangeTimes(r.Root.Real)
	return slices.Collect(walk.Each(ctx, slices.Values(changes), func(context.Context) func(changedFile) reading {
		loader := r.Store.NewLoader()
		var stamper walk.Stamper
		var last walk.Entry
		return func(c changedFile) reading {
			if r.quiet {
				last = r.entry(c.rel, last)
				c.entry = last
				c.stamp, _ = stamper.Stamp(c.entry.Real)
				if c.stamp.Sum() != c.before.identity { // the next look deals with it
					return reading{record: c.before}
				}
			}
			one := r.read(loader, c)
			one.rel, one.identity = c.rel, c.stamp.Sum()
			if keepsTimes && !c.stamp.Reliable {
				one.flags |= unsettled
			}
			return one
		}
	}))
}

func (r *reader) read(loader *project.Loader, c changedFile) (one reading) {
	t, err := r.Store.TargetOf(c.entry)
	var file *project.File
	if err == nil {
		file, err = loader.Load(t, c.entry)
	}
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
