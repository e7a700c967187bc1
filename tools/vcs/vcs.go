// Package vcs says what the bridge asks of a version control system. It only ever reads.
//
//   - A [System] is one such program. Package checkout lists them, and finds the one for a folder.
//   - A [History] is the past of one checkout. It gives each [Version] of a file as the work tree had it.
//   - A [Revision] compares the work tree with one moment of that past.
//   - A [Stager] is a history with a staging area.
//
// All paths are real and absolute.
package vcs

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os/exec"
	"path/filepath"
	"time"
)

// A System is one version control program.
type System struct {
	Program string
	Marker  string // the name that marks the top of a checkout
	Head    string // its name for the revision that is checked out
	HasLog  bool   // a checkout holds the earlier revisions too, and its history is a [Log]
	// Open returns the history of the checkout at top. Files over maxBytes have no versions.
	Open func(ctx context.Context, top string, maxBytes int64) (History, error)
	// Ignores returns the test for the paths that the checkout at top ignores, or nil. Git has none: the walk reads its files.
	Ignores func(ctx context.Context, top string) func(path string) bool
	// Reprint returns up to maxBytes of what the program prints of files when it is run in dir with args.
	// It runs nothing, and fails, unless the command is known to change nothing and to ask no server.
	Reprint func(ctx context.Context, dir string, args []string, maxBytes int64) (out []byte, ok bool)
}

// IsInstalled reports whether the program is on the PATH.
func (s *System) IsInstalled() bool {
	_, err := exec.LookPath(s.Program)
	return err == nil
}

// Stream runs a system's program, and has its output read as it comes. If the program fails, the error is what it said.
func Stream(cmd *exec.Cmd, read func(*bufio.Reader) error) error {
	var said bytes.Buffer
	cmd.Stderr = &said
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	unreadable := read(bufio.NewReaderSize(out, 1<<16))
	_, _ = io.Copy(io.Discard, out)
	err = cmd.Wait()
	if err != nil && said.Len() > 0 {
		return fmt.Errorf("%s says: %s", cmd.Args[0], bytes.TrimSpace(said.Bytes()))
	}
	return cmp.Or(err, unreadable)
}

// Output is [Stream] for output that is wanted whole.
func Output(cmd *exec.Cmd) (out []byte, err error) {
	err = Stream(cmd, func(r *bufio.Reader) (err error) {
		out, err = io.ReadAll(r)
		return err
	})
	return out, err
}

// Rel returns a path below the top of a checkout, with forward slashes.
func Rel(top, path string) string {
	rel, _ := filepath.Rel(top, path) // which fails only for another drive
	return filepath.ToSlash(rel)
}

// A History is the past of one checkout. It may be used concurrently.
type History interface {
	// Revision opens a revision that the user has named. "" is the one that is checked out.
	Revision(name string) (Revision, error)
	// Versions yields what a file has held, newest first, through at most so many commits. It asks no server.
	Versions(file WorkingFile, commits int) iter.Seq2[Version, error]
	Close()
}

// A Revision is one moment of a history.
type Revision interface {
	// Base returns a file as it was then, through moves. It does not read a file that is known to be unchanged.
	// The version of a new file is empty.
	Base(file WorkingFile) (v Version, changed bool, err error)
	// Read returns any file as it is stored, or [ErrNoContent].
	Read(path string) ([]byte, error)
	// Pinned returns the revision that this one records for the nested checkout at top, or "".
	Pinned(top string) string
}

// A Log is a [History] that keeps a version through later commits.
type Log interface {
	// Has reports whether a checkout would give a file its bytes. It is asked of every file, and so lists none.
	Has(file WorkingFile) (bool, error)
}

// A Stager is a [History] that collects the next commit apart from the work tree.
type Stager interface {
	// Stage compares the next commit with a revision.
	Stage(revision string) (Stage, error)
}

// A Stage is the next commit. Its [Revision] compares the staged files, and gives both sides with line endings as stored.
type Stage interface {
	Revision
	// Files lists all staged files, and tells of each whether it differs from the revision.
	Files() map[string]bool
	// Staged returns a file of the next commit, or [ErrNoContent].
	Staged(path string) (Version, error)
}

// A WorkingFile is a file as it is now. Its content tells where it was moved from, and which line endings it had.
type WorkingFile struct {
	Path string
	Data []byte
}

// A Version is what a file once held.
type Version struct {
	Name string // fits "since NAME" and "from NAME"
	Path string // where the file was then
	Data []byte

	Committed bool
	// Side is set for each side of a merge. Neither is newer than the other.
	Side bool
	// Filtered is set if a filter, which is not run, would make more of Data.
	Filtered bool
	// EndingsUnknown is set if every line is stored with LF, and the working file had both kinds.
	EndingsUnknown bool
	// BeforeLastCommand is set if the last command that changed any file has changed the file from this.
	BeforeLastCommand bool

	// Time tells when the work tree got this version, as far as that is known. It may be nil.
	Time func() time.Time
	// Beside reads another file of the same revision. It may be nil.
	Beside func(path string) ([]byte, error)
}

// ErrNoContent means that the history has no such file, or only a pointer to it, or that it is over the size limit.
var ErrNoContent = errors.New("version control does not have its content")
