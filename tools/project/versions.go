package project

import (
	"io/fs"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// These make versions of a file that are not on disk, for a [Change] to stage. They check nothing.

// FromSnapshot returns the file that the target is on one side of a change from the history.
// Where the rules are broken, it counts as binary.
func (t Target) FromSnapshot(snapshot disk.Snapshot) *File {
	f := &File{Target: t, Data: snapshot.Bytes, Kind: Binary}
	switch {
	case t.Rule.Codec == nil:
	case snapshot.Exists:
		f = t.Classify(snapshot.Bytes)
	default:
		f.Kind, f.Format = Text, t.Rule.NewFormat()
	}
	f.Exists, f.snapshot = snapshot.Exists, snapshot
	return f
}

// Absent returns the file once it is deleted.
func (f *File) Absent() *File { return f.FromSnapshot(disk.Snapshot{Path: f.Real}) }

// At returns the file's bytes and mode under another name or rule.
func (f *File) At(t Target) *File {
	snapshot := f.snapshot
	snapshot.Path = t.Real
	return t.FromSnapshot(snapshot)
}

// WithBytes returns the file with other content.
func (f *File) WithBytes(data []byte) *File { return f.FromSnapshot(f.snapshot.With(data)) }

// SetMode gives the permissions with which a new file is created, before the umask.
func (f *File) SetMode(mode fs.FileMode) { f.snapshot.Mode = mode }

// ReadsLike reports whether other shows the same text as this text file.
func (f *File) ReadsLike(other *File) bool {
	return other.CheckText() == nil && other.Text().View() == f.Text().View()
}
