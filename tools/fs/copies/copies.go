// Package copies keeps whole versions of files beside the undo history, for text that version control cannot give back.
//
// A file has one [Copy] in each [Slot] at most. A copy is the file copies/KEY.SLOT, where KEY is a hash of the path. It holds a
// line with the format's name, a line of JSON, and the content. One that fails its checksum is an error, and never a version.
package copies

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
)

const signature = "codepage-bridge copy 1\n"

// A Slot says why a copy is kept.
type Slot string

// The slots that the next copy of their kind takes over.
const (
	Seen    Slot = "seen"    // the file after the last command
	Written Slot = "written" // the file as the bridge last wrote it
)

// Sound are the slots for versions that were damaged afterwards, oldest first.
var Sound = []Slot{"sound1", "sound2", "sound3"}

// Slots are all of them.
var Slots = append([]Slot{Seen, Written}, Sound...)

// A Copy is one version of a file.
type Copy struct {
	Path string    // where the file was then
	Time time.Time // when the file is known to have held it
	// Command is set if a command damaged this version: see [Store.NewCommand].
	Command  string `json:",omitempty"`
	Checksum uint32
	Data     []byte `json:"-"`
}

// A Store is the copies of all projects. Any number of processes may share it.
type Store struct {
	dir    string // "" if the history is off
	bounds journal.Bounds
	opened time.Time
}

// Beside returns the copies that go with a history.
func Beside(history *journal.Journal) Store {
	if history == nil || history.Dir() == "" {
		return Store{}
	}
	return Store{filepath.Join(history.Dir(), "copies"), journal.DefaultBounds, time.Now()}
}

// Off reports whether no copies are kept.
func (s Store) Off() bool { return s.dir == "" }

func (s Store) place(path string, slot Slot) string {
	key := sha256.Sum256([]byte(disk.Key(path)))
	return filepath.Join(s.dir, fmt.Sprintf("%x.%s", key[:16], slot))
}

// Has reports whether a slot is taken.
func (s Store) Has(path string, slot Slot) bool {
	_, err := os.Lstat(s.place(path, slot))
	return !s.Off() && err == nil
}

// Get returns the copy in a slot, or nil.
func (s Store) Get(path string, slot Slot) (*Copy, error) {
	if s.Off() {
		return nil, nil
	}
	stored, err := os.ReadFile(s.place(path, slot))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	header, data, _ := bytes.Cut(bytes.TrimPrefix(stored, []byte(signature)), []byte("\n"))
	c := &Copy{Data: data}
	if json.Unmarshal(header, c) != nil || crc32.ChecksumIEEE(data) != c.Checksum {
		return nil, fmt.Errorf("%s %w", s.place(path, slot), journal.ErrDamaged)
	}
	return c, nil
}

// Put fills a slot.
func (s Store) Put(path string, slot Slot, c Copy) error {
	if s.Off() {
		return nil
	}
	c.Checksum = crc32.ChecksumIEEE(c.Data)
	// Pruning looks at every copy, and no process sees all that is added. So it goes by lot, about once for each fiftieth of the bound.
	if int64(c.Checksum)%(s.bounds.Bytes/50) < int64(len(c.Data)) {
		if err := s.Prune(); err != nil {
			return err
		}
	}
	return disk.WriteOwn(s.place(path, slot), func(w *bufio.Writer) error {
		_, _ = w.WriteString(signature) // Flush has the error
		err := json.NewEncoder(w).Encode(c)
		_, _ = w.Write(c.Data)
		return err
	})
}

// Drop empties a slot.
func (s Store) Drop(path string, slot Slot) {
	if !s.Off() {
		_ = os.Remove(s.place(path, slot)) // or it expires
	}
}

const lastCommand Slot = "command"

// NewCommand notes that a command has changed files below root, or that a conversation has begun there.
// It returns a name for [Copy.Command].
func (s Store) NewCommand(root string) (string, error) {
	name := fmt.Sprint(time.Now().UnixNano(), " ", root)
	return name, s.Put(root, lastCommand, Copy{Command: name})
}

// LastCommand returns the last name from [Store.NewCommand], or "" if no hook has kept the copies of a project.
func (s Store) LastCommand(root string) string {
	if last, _ := s.Get(root, lastCommand); last != nil {
		return last.Command
	}
	return ""
}

// IsLastCommand reports whether no later command has changed a file of the same project.
func (s Store) IsLastCommand(command string) bool {
	_, root, _ := strings.Cut(command, " ")
	return command != "" && s.LastCommand(root) == command
}

// Prune removes the expired copies, and the oldest of those that the undo history leaves no room for.
// It fails if that would take copies that were just made.
func (s Store) Prune() error {
	if s.Off() {
		return nil
	}
	room := s.bounds.Bytes
	for _, record := range list(journal.FinishedIn(filepath.Dir(s.dir))) {
		room -= record.size
	}
	var full error
	for _, c := range list(s.dir) {
		room -= c.size
		if room < 0 && c.time.After(s.opened) {
			full = fmt.Errorf("the %d MiB that the history may take are full", s.bounds.Bytes>>20)
		}
		if room < 0 || time.Since(c.time) > s.bounds.Age {
			_ = os.Remove(filepath.Join(s.dir, c.name))
		}
	}
	return full
}

type listed struct {
	name string
	size int64
	time time.Time
}

// list returns the files of a folder, newest first.
func list(dir string) (files []listed) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	for err == nil {
		var some []fs.FileInfo
		some, err = folder.Readdir(256)
		for _, info := range some {
			files = append(files, listed{info.Name(), info.Size(), info.ModTime()})
		}
	}
	slices.SortFunc(files, func(a, b listed) int { return b.time.Compare(a.time) })
	return files
}
