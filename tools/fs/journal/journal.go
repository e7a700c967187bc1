// Package journal makes a change to several files all or nothing, through a kill too, and keeps
// finished changes so that they can be taken back. It works on real paths and bytes, and leaves
// permissions to its caller.
//
//   - A [Draft] collects one change in a record on disk, and commits it.
//   - [Journal.Recover] ends the changes whose writer died.
//   - [Journal.History] lists finished changes. Undoing one is a change like any other.
//
// A record is one file, whose name is its state:
//
//	open/ID.staged   still being collected; no user's file has been touched
//	open/ID.writing  complete, and synced if it has several files; they are being replaced
//	open/ID.untold   taken back after a kill, of which its project has not been told
//	done/ID          finished, and part of the history
//
// Its writer holds a claim on it throughout, so an open record that can be claimed has lost its
// writer. No file is ever written unless its hash shows it to be on the other side of the change,
// and the result has the hash of the side that is wanted. docs/contributing.md describes the format.
package journal

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

const (
	openDir, doneDir            = "open", "done"
	stagedSuffix, writingSuffix = ".staged", ".writing"
	untoldSuffix                = ".untold"
)

// Bounds say how much history is kept. The oldest changes go first.
type Bounds struct {
	Age     time.Duration
	Bytes   int64
	Changes int
}

// DefaultBounds are those of every journal.
var DefaultBounds = Bounds{Age: 30 * 24 * time.Hour, Bytes: 512 << 20, Changes: 5000}

// A Journal is a directory of records, which any number of processes may share.
type Journal struct {
	dir    string // "" if no history is kept
	bounds Bounds
	// A spare directory holds the open records that dir cannot. Tests bring their own.
	newSpare       func() (string, error)
	existingSpares func() []string

	mu         sync.Mutex
	lastID     int64
	untilPrune int64    // bytes that may still be added before the bounds are applied again
	leftOpen   sync.Map // from the path of a record that this process could not end to its [Recovery]
}

// New returns the journal in dir. With "" it keeps no history, and changes are still all or nothing.
func New(dir string) *Journal {
	return &Journal{dir: dir, bounds: DefaultBounds, newSpare: disk.PrivateDirectory, existingSpares: disk.ExistingPrivateDirectories}
}

// Dir returns the directory of the history, or "" if none is kept.
func (j *Journal) Dir() string { return j.dir }

// DefaultDir returns the directory that the user has chosen, or "" if they have turned the history off.
func DefaultDir() (string, error) {
	const variable = "CODEPAGE_BRIDGE_HISTORY"
	switch value := strings.TrimSpace(os.Getenv(variable)); { // cmd's set keeps a space before &&
	case value == "":
		return stateDir(), nil
	case filepath.IsAbs(value):
		return filepath.Clean(value), nil
	case strings.EqualFold(value, "off"):
		return "", nil
	default:
		return "", fmt.Errorf("%s is %q; it must be off, or an absolute path", variable, value)
	}
}

// stateDir lies where the system keeps a program's state for this user. Without a home directory it is "".
func stateDir() string {
	variable, belowHome := "XDG_STATE_HOME", ".local/state"
	switch runtime.GOOS {
	case "windows":
		variable, belowHome = "LOCALAPPDATA", "AppData/Local"
	case "darwin":
		belowHome = "Library/Application Support"
	}
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(home, belowHome)
	}
	return filepath.Join(base, "codepage-bridge", "history")
}

// NewID returns a name that sorts after every earlier one, on a coarse clock too.
func (j *Journal) NewID() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lastID = max(j.lastID+1, time.Now().UnixNano())
	return fmt.Sprintf("%016x-%s", j.lastID, rand.Text()[:8])
}

func (j *Journal) donePath(id string) string { return filepath.Join(j.dir, doneDir, id) }
