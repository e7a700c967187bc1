package journal

import (
	"crypto/sha256"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// FinishedIn returns the folder of the finished changes of the history in dir.
func FinishedIn(dir string) string { return filepath.Join(dir, doneDir) }

// A Step is what one finished change did to one file. It keeps no record open.
type Step struct {
	Time  time.Time
	Label string

	record       string
	versions     [2]fingerprint
	offset, size int64 // of the hunks
}

// Steps returns what the changes after a moment did to the files at and below dir, by [disk.Key] and newest first.
// It passes over records that cannot be read.
func (j *Journal) Steps(dir string, after time.Time) map[string][]Step {
	steps := map[string][]Step{}
	for entry, err := range j.History() {
		if err != nil {
			continue
		}
		hex, _, _ := strings.Cut(entry.ID, "-")
		nanoseconds, _ := strconv.ParseInt(hex, 16, 64)
		when := time.Unix(0, nanoseconds)
		if !when.After(after) {
			break
		}
		for f, err := range entry.Files() {
			if err == nil && disk.Within(dir, f.Path) {
				_, offset, size := f.hunks.Outer()
				steps[disk.Key(f.Path)] = append(steps[disk.Key(f.Path)], Step{when, entry.Label, entry.Path, f.versions, offset, size})
			}
		}
	}
	return steps
}

// Hash returns the SHA-256 of one side, or zeros if there is no file on it.
func (s Step) Hash(side Side) [sha256.Size]byte { return s.versions[side].hash }

// Derive works out one side from the other, if that is among the known contents. A missing file is always known.
func (s Step) Derive(side Side, known map[[sha256.Size]byte][]byte) (_ []byte, ok bool) {
	other := s.versions[side.other()]
	from, isKnown := known[other.hash]
	if !s.versions[side].exists || other.exists && !isKnown {
		return nil, false
	}
	entry, err := openEntry(s.record)
	if err != nil {
		return nil, false
	}
	defer entry.Close()
	f := Delta{versions: s.versions, hunks: frame{io.NewSectionReader(entry.files, s.offset, s.size)}}
	derived, err := f.Version(side, disk.Snapshot{Exists: other.exists, Bytes: from, Hash: other.hash})
	return derived.Bytes, err == nil
}
