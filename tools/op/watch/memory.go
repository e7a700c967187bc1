package watch

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc64"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

// A memory is what a Watch knows of a project. It lies in the user's cache folder, because each look may be
// another process. It holds nothing of the files' text, and one that cannot be read is begun again.
type memory struct {
	Files                map[uint64]record // by the key of the path
	Faults               map[uint64][]fault
	TrackedThoughIgnored []string
	Begun                bool

	GaveUp time.Time // when the tree last proved too large
	SaidSo bool      // the session has been told of GaveUp

	dirty bool
}

// A record is one file at the last look.
type record struct {
	Identity  uint64
	Size      int64 // by which it is recognised after a move
	Unsettled bool  // a further change may have left the identity as it was
	// Content is a hash of all that a finding depends on, which leaves out ASCII lines. It is 0 if the file was not read.
	Content   uint64
	FirstLine uint64 // a hash of the first line that is not ASCII

	BOM, Endings            string
	NonASCII, QuestionMarks int
}

const (
	notText      = 1 // as Content
	mixedEndings = "mixed"
)

// A fault is what is remembered of a finding.
type fault struct {
	Kind  string
	Lines int
	Base  string // the committed blob that the file was compared with, if it was
}

func keyOf(text string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return hash.Sum64() | 1
}

func summarize(file *project.File) record {
	r, endings := record{QuestionMarks: bytes.Count(file.Data, []byte("?"))}, file.Text().Endings()
	if file.Format.BOM {
		r.BOM = file.Format.Codec.Name()
	}
	if endings.Mixed() {
		r.Endings = mixedEndings
	} else if endings.Dominant() != "" {
		r.Endings = endings.Dominant().Name()
	}
	hashed := fmt.Append(nil, file.Format.Codec.Name(), r.BOM, r.Endings)
	for line := range bytes.Lines(file.Data) {
		if file.Format.Codec.ASCIICompatible() && codec.IsASCII(line) {
			continue
		}
		if r.NonASCII == 0 {
			r.FirstLine = keyOf(string(bytes.TrimRight(line, "\r\n")))
		}
		for _, b := range line {
			r.NonASCII += int(b >> 7)
		}
		hashed = append(hashed, line...)
	}
	r.Content = crc64.Checksum(hashed, crc64.MakeTable(crc64.ECMA)) | 2
	return r
}

const (
	keptSessions = 8 // for each project
	keptFor      = 30 * 24 * time.Hour
)

func memoryPath(root, session string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(cache, "codepage-bridge", "watch", fmt.Sprintf("%016x-%016x", keyOf(root), keyOf(session))), nil
}

// loadMemory reads a session's memory. A new session that begins takes over the project's latest,
// so that it need not read every file again.
func loadMemory(path string, begin bool) *memory {
	m := &memory{}
	file, err := os.Open(path)
	if err != nil && begin {
		file, err = os.Open(tidyAndFindLatest(path))
	}
	if err == nil {
		if gob.NewDecoder(bufio.NewReaderSize(file, 64<<10)).Decode(m) != nil {
			m = &memory{}
		}
		file.Close()
	}
	if m.Files == nil {
		m.Files = map[uint64]record{}
	}
	if m.Faults == nil {
		m.Faults = map[uint64][]fault{}
	}
	if begin {
		m.SaidSo, m.dirty = false, true
	}
	return m
}

// tidyAndFindLatest removes old memories, and returns the newest of the project that path is for, or "".
func tidyAndFindLatest(path string) string {
	dir, name := filepath.Split(path)
	project, _, _ := strings.Cut(name, "-")
	entries, _ := os.ReadDir(dir) // there is none before the first look
	var own []os.FileInfo
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil:
		case time.Since(info.ModTime()) > keptFor:
			_ = os.Remove(filepath.Join(dir, info.Name()))
		case strings.HasPrefix(info.Name(), project):
			own = append(own, info)
		}
	}
	if own == nil {
		return ""
	}
	slices.SortFunc(own, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range own[min(len(own), keptSessions-1):] {
		_ = os.Remove(filepath.Join(dir, info.Name()))
	}
	return filepath.Join(dir, own[0].Name())
}

func (m *memory) saveIfDirty(path string) error {
	if !m.dirty {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(gob.NewEncoder(file).Encode(m), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
