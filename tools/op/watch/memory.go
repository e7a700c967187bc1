package watch

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A memory is what a conversation knows of a project. Its file is a line of JSON and then the records, in the order of a walk,
// so that it is read and written as a stream. It holds nothing of the files' text, and what cannot be read is begun again.
type memory struct {
	Looked               time.Time // zero before the first look
	GaveUp               time.Time // when the tree last proved too large
	TrackedThoughIgnored []string
	Unfinished           bool     // the last look left changed files unread
	Troubles             []string // which came up in the background, for the next look to tell

	path string
	from string // the file that has its records, or ""
}

// A record is one file when it was last read.
type record struct {
	rel      string
	identity uint64 // of its stamp
	hash     uint64 // of its content, or 0
	earlier  uint64 // the hash before that one
	flags    flag
	ending   codec.Ending // if it has only one kind
	// faults are the kinds of finding that it had, each with its number of lines.
	faults string
}

type flag byte

const (
	unread    flag = 1 << iota // the other fields are from before its stamp
	unsettled                  // a further change may have left the stamp as it was
	plain                      // it is ASCII with one kind of line ending, so it has nothing to lose
	notText
	needsCopy // version control cannot give it back
	gone      // the record is to be deleted
)

func (r record) has(f flag) bool { return r.flags&f != 0 }

func openMemory(path string) *memory {
	m := &memory{path: path}
	m.takeOver(path)
	return m
}

// takeOver reads the memory in a file, which may be another conversation's.
func (m *memory) takeOver(from string) {
	file, err := disk.Peek(from)
	if err != nil {
		return
	}
	defer file.Close()
	header, err := bufio.NewReader(file).ReadBytes('\n')
	if err == nil && json.Unmarshal(header, m) == nil {
		m.from = from
	}
}

func (m *memory) giveUp(ctx context.Context) error {
	m.GaveUp = time.Now()
	if m.from == "" {
		m.Looked = time.Time{}
	}
	return m.save(ctx, sorted(nil))
}

// A stored record is three hashes, the flags and the lengths of three texts, and then those texts.
const fixedBytes = 3*8 + 1 + 3*2

func (r record) appendTo(data []byte) []byte {
	for _, hash := range [...]uint64{r.identity, r.hash, r.earlier} {
		data = binary.LittleEndian.AppendUint64(data, hash)
	}
	data = append(data, byte(r.flags))
	for _, text := range [...]string{r.rel, string(r.ending), r.faults} {
		data = binary.LittleEndian.AppendUint16(data, uint16(len(text)))
	}
	return append(append(append(data, r.rel...), r.ending...), r.faults...)
}

func readRecord(in *bufio.Reader) (r record, ok bool) {
	fixed, err := in.Peek(fixedBytes)
	if err != nil {
		return r, false
	}
	order := binary.LittleEndian
	r = record{identity: order.Uint64(fixed), hash: order.Uint64(fixed[8:]), earlier: order.Uint64(fixed[16:]), flags: flag(fixed[24])}
	rel, ending, faults := int(order.Uint16(fixed[25:])), int(order.Uint16(fixed[27:])), int(order.Uint16(fixed[29:]))
	whole, err := in.Peek(fixedBytes + rel + ending + faults)
	if err != nil {
		return r, false
	}
	texts := string(whole[fixedBytes:])
	r.rel, r.ending, r.faults = texts[:rel], codec.Ending(texts[rel:rel+ending]), texts[rel+ending:]
	_, _ = in.Discard(len(whole)) // it is buffered
	return r, r.rel != ""
}

// records yields the stored records, as far as they can be read.
func (m *memory) records() iter.Seq[record] {
	return func(yield func(record) bool) {
		file, err := disk.Peek(m.from)
		if err != nil {
			return
		}
		defer file.Close()
		in := bufio.NewReaderSize(file, 64<<10)
		_, _ = in.ReadBytes('\n') // the header
		for r, ok := readRecord(in); ok && yield(r); {
			r, ok = readRecord(in)
		}
	}
}

// beside pairs the stored records with others, which come in order. Where one side lacks a file, its record is empty.
func (m *memory) beside(others iter.Seq[record]) iter.Seq2[record, record] {
	return func(yield func(stored, other record) bool) {
		next, stop := iter.Pull(m.records())
		defer stop()
		stored, more := next()
		for other := range others {
			for ; more && stored.rel < other.rel; stored, more = next() {
				if !yield(stored, record{}) {
					return
				}
			}
			var same record
			if stored.rel == other.rel {
				same = stored
				stored, more = next()
			}
			if !yield(same, other) {
				return
			}
		}
		for more && yield(stored, record{}) {
			stored, more = next()
		}
	}
}

// save writes the memory, with some records replaced. They come in order. If ctx ends, the file stays as it was.
func (m *memory) save(ctx context.Context, updates iter.Seq[record]) error {
	return disk.WriteOwn(m.path, func(w *bufio.Writer) error {
		err := json.NewEncoder(w).Encode(m)
		for stored, update := range m.beside(updates) {
			if r := cmp.Or(update, stored); !r.has(gone) {
				_, _ = w.Write(r.appendTo(w.AvailableBuffer())) // Flush has the error
			}
		}
		return cmp.Or(err, ctx.Err())
	})
}

func sorted(records []record) iter.Seq[record] {
	slices.SortFunc(records, func(a, b record) int { return strings.Compare(a.rel, b.rel) })
	return slices.Values(records)
}
