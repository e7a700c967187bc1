package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"math"
	"path/filepath"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A record is the signature and then frames: the header, two for each file (its description and
// its hunks), and an empty one that marks the end. A frame is a length, that many bytes, and their CRC-32.
const (
	signatureStem = "codepage-bridge history "
	signature     = signatureStem + "1\n"

	lengthBytes, checksumBytes = 8, 4
)

var (
	// ErrDamaged means that a record is cut short or fails its checksums.
	ErrDamaged = errors.New("is damaged")
	// ErrOtherVersion means that a record is in a format that this release does not know.
	ErrOtherVersion = errors.New("was written by another version of codepage-bridge")
)

// A Header says where a change came from.
type Header struct {
	Time    time.Time
	Label   string   // the tool or command
	Project string   // the real path of the directory that the caller worked in
	Caller  string   // the agent, or "" if unknown
	Call    string   // if set, an ID from before all changes of one call, which they share
	Undoes  []string // the IDs of the changes that this one takes back
	several bool     // it has more than one file
}

// When returns the change's local time, to the second.
func (h Header) When() string { return h.Time.Format(time.DateTime) }

func (h Header) writeTo(w io.Writer) {
	data := appendFlag(binary.AppendUvarint(nil, uint64(h.Time.Unix())), h.several)
	for _, text := range append([]string{h.Label, h.Project, h.Caller, h.Call}, h.Undoes...) {
		data = appendText(data, text)
	}
	_, _ = io.WriteString(w, signature)
	writeFrame(w, writing(data))
}

func (f Delta) writeTo(w io.Writer, hunks []hunk) {
	data := binary.AppendUvarint(appendText(nil, f.Path), uint64(f.Directories))
	for _, v := range f.versions {
		data = append(binary.AppendUvarint(appendFlag(data, v.exists), uint64(v.size)), v.hash[:]...)
	}
	if f.mode != 0 {
		data = binary.AppendUvarint(data, uint64(f.mode))
	}
	writeFrame(w, writing(data))
	writeFrame(w, func(w io.Writer) { writeHunks(w, hunks) })
}

func writeEnd(w io.Writer) { writeFrame(w, writing(nil)) }

func writing(data []byte) func(io.Writer) { return func(w io.Writer) { _, _ = w.Write(data) } }

// writeFrame calls content twice, first to measure it, so that large content needs no copy.
func writeFrame(w io.Writer, content func(io.Writer)) {
	var m measure
	content(&m)
	_, _ = w.Write(binary.LittleEndian.AppendUint64(nil, m.length))
	content(w)
	_, _ = w.Write(binary.LittleEndian.AppendUint32(nil, m.checksum))
}

type measure struct {
	length   uint64
	checksum uint32
}

func (m *measure) Write(data []byte) (int, error) {
	m.length, m.checksum = m.length+uint64(len(data)), crc32.Update(m.checksum, crc32.IEEETable, data)
	return len(data), nil
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

func appendFlag(data []byte, flag bool) []byte {
	if flag {
		return append(data, 1)
	}
	return append(data, 0)
}

// A record is the stored form of one change.
type record struct {
	Header
	files     *io.SectionReader // all that follows the header
	movedFrom string            // if set, where the project was when the record was written
}

func readRecord(source io.ReaderAt, size int64) (record, error) {
	all := io.NewSectionReader(source, 0, size)
	start := make([]byte, len(signature))
	if _, err := io.ReadFull(all, start); err != nil || !bytes.HasPrefix(start, []byte(signatureStem)) {
		return record{}, ErrDamaged
	} else if string(start) != signature {
		return record{}, ErrOtherVersion
	}
	frames := frameReader{all, int64(len(signature))}
	d := frames.next().decode()
	h := Header{Time: time.Unix(d.number(), 0), several: d.number() != 0}
	h.Label, h.Project, h.Caller, h.Call = d.text(), d.text(), d.text(), d.text()
	for len(d.rest) > 0 {
		id := d.text()
		h.Undoes, d.failed = append(h.Undoes, id), d.failed || !isID(id)
	}
	if d.failed {
		return record{}, ErrDamaged
	}
	return record{Header: h, files: io.NewSectionReader(source, frames.at, size-frames.at)}, nil
}

func isID(id string) bool { return filepath.IsLocal(id) && id != "." && id == filepath.Base(id) }

// Files yields the change's files in order. If the record is damaged, the last that it yields is an error.
func (r record) Files() iter.Seq2[Delta, error] {
	return func(yield func(Delta, error) bool) {
		frames := frameReader{source: r.files}
		for index := 0; ; index++ {
			d := frames.next().decode()
			if !d.failed && len(d.rest) == 0 {
				return
			}
			f := Delta{Path: d.text(), Directories: int(d.number()), hunks: frames.next(), index: index}
			for side := range f.versions {
				v := &f.versions[side]
				v.exists, v.size = d.number() != 0, d.number()
				copy(v.hash[:], d.take(int64(len(v.hash))))
			}
			if len(d.rest) > 0 {
				f.mode = fs.FileMode(d.number()).Perm()
			}
			if d.failed || f.hunks.SectionReader == nil || !filepath.IsAbs(f.Path) {
				yield(Delta{}, ErrDamaged)
				return
			}
			if r.movedFrom != "" && disk.Within(r.movedFrom, f.Path) {
				f.Path = filepath.Join(r.Project, f.Path[min(len(r.movedFrom), len(f.Path)):])
			}
			if !yield(f, nil) {
				return
			}
		}
	}
}

type frameReader struct {
	source *io.SectionReader
	at     int64
}

// A frame is content and checksum, not yet read. It is empty if the record ends too early.
type frame struct{ *io.SectionReader }

func (r *frameReader) next() frame {
	var prefix [lengthBytes]byte
	room := r.source.Size() - r.at - lengthBytes - checksumBytes
	if _, err := r.source.ReadAt(prefix[:], r.at); err != nil || room < 0 || binary.LittleEndian.Uint64(prefix[:]) > uint64(room) {
		return frame{}
	}
	start, size := r.at+lengthBytes, int64(binary.LittleEndian.Uint64(prefix[:]))+checksumBytes
	r.at = start + size
	return frame{io.NewSectionReader(r.source, start, size)}
}

func (f frame) decode() *decoder {
	if f.SectionReader == nil {
		return &decoder{failed: true}
	}
	data := make([]byte, f.Size())
	n, _ := f.ReadAt(data, 0)
	content, checksum := data[:len(data)-checksumBytes], data[len(data)-checksumBytes:]
	if n < len(data) || crc32.ChecksumIEEE(content) != binary.LittleEndian.Uint32(checksum) {
		return &decoder{failed: true}
	}
	return &decoder{rest: content}
}

// A decoder reads a frame's fields. After a failure it gives only zero values.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) number() int64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > math.MaxInt64 {
		*d = decoder{failed: true}
		return 0
	}
	d.rest = d.rest[size:]
	return int64(n)
}

func (d *decoder) take(n int64) (data []byte) {
	if n > int64(len(d.rest)) {
		*d = decoder{failed: true}
		return nil
	}
	data, d.rest = d.rest[:n], d.rest[n:]
	return data
}

func (d *decoder) text() string { return string(d.take(d.number())) }
