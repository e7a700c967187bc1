// Package project is the one way to open a file, and the one way to change files.
//
//   - A [Store] resolves a path to a [Target], which is allowed and has its rule, and loads that.
//   - A [File] is the answer to "what is this path?": its root and rule, its format, and whether it is text.
//   - A [Scan] goes through a tree, and says what it left out. A [Loader] opens its files.
//   - A [Change] changes files, all of them or none. Nothing else does.
//   - A [Project] is a rules file that is about to change.
//
// fit.go judges whether a file fits its rule, damage.go whether it is damaged, and errors.go has the typed refusals.
package project

import (
	"bytes"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/text/media"
)

// A Target is a path that a call may use, with the rule that decides it.
type Target struct {
	access.Path
	Rule rules.Decision
}

// A Kind is what a file holds.
type Kind int

// The kinds of file.
const (
	Text   Kind = iota // which need not decode
	Media              // a picture, PDF or notebook
	Binary             // anything else with a NUL in it
)

// A File is a target's content at one moment. It belongs to one goroutine.
type File struct {
	Target
	Exists bool
	Data   []byte // nil for a file that [Loader] did not read to its end
	Kind   Kind
	Media  media.Kind   // which, if Kind is Media
	Format codec.Format // of a missing file, what it would get

	snapshot     disk.Snapshot
	text         *codec.Text
	foreign      *codec.Codec
	askedForeign bool
	damage       *damage.Verdict
	hazardNotes  []string
}

// Classify returns the file that the target is if it holds data. It decodes nothing yet.
func (t Target) Classify(data []byte) *File { return t.classifyAs(data, t.FormatOf(data)) }

func (t Target) classifyAs(data []byte, format codec.Format) *File {
	f := &File{Target: t, Exists: true, Data: data, Format: format}
	f.Kind, f.Media = t.kindOf(data)
	return f
}

func (t Target) kindOf(data []byte) (Kind, media.Kind) {
	if kind := media.Detect(t.Real, data); kind != media.None {
		return Media, kind
	}
	if t.holdsNUL(data) {
		return Binary, media.None
	}
	return Text, media.None
}

// holdsNUL is false under an exact rule, by which the user says that the file is text.
func (t Target) holdsNUL(data []byte) bool {
	return !t.Rule.Exact && t.Rule.Format(data).Codec.IsBinary(data)
}

// Unsearchable reports whether a file that starts with head has no lines to search. A notebook has.
func (t Target) Unsearchable(head []byte) bool {
	kind, which := t.kindOf(head)
	return kind != Text && (which != media.Notebook || t.holdsNUL(head))
}

// NeverText reports whether a file that starts with head is text under no rule. One NUL is not
// enough for that, as it may be UTF-16 or UTF-32 without a BOM; those have no long runs of NUL.
func (t Target) NeverText(head []byte) bool {
	return media.Detect("", head) != media.None ||
		!t.Rule.Exact && bytes.Contains(bytes.TrimRight(head, "\x00"), make([]byte, 8)) && t.holdsNUL(head)
}

// Text returns the file decoded, with any bad bytes as markers, or nil if it is of another kind.
// A missing file is empty.
func (f *File) Text() *codec.Text {
	if f.text != nil || f.Kind != Text {
		return f.text
	}
	data, format := f.Data, f.Format
	if !f.Exists && format.BOM {
		data = format.Codec.BOM()
	}
	var err error
	f.text, err = codec.Open(data, format)
	if err != nil {
		format.KeepInvalid = true
		f.text, _ = codec.Open(data, format) // which then cannot fail
	}
	return f.text
}

// Malformed returns the first bad bytes of a text file, or nil.
func (f *File) Malformed() *codec.MalformedError {
	if f.Kind != Text {
		return nil
	}
	return f.Text().Malformed()
}

// CheckText refuses a file that the tools cannot show or change as text.
func (f *File) CheckText() error {
	switch {
	case f.Kind == Media:
		return fmt.Errorf("%s is %s. Read shows it, but it cannot be handled as text; use a program made for that format.", f.Name, f.Media)
	case f.Kind == Binary:
		return f.binaryError()
	case f.Malformed() != nil && !f.Format.KeepInvalid:
		return f.undecodableError()
	}
	return nil
}

// Fingerprint identifies a file from [Store.Load] or [Store.Revise] for the ledger.
func (f *File) Fingerprint() ledger.Fingerprint {
	return ledger.Fingerprint{Hash: f.snapshot.Hash, Codec: f.Format.Codec, BOM: f.Format.BOM, Escapes: f.Format.Escapes}
}

// Writable returns the error, if any, that a write is known to meet, such as a read-only file.
func (f *File) Writable() error { return disk.Writable(f.snapshot) }
