package project

import (
	"errors"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
)

// TargetOf returns the target for a file of a walk, or why it has none.
func (s *Store) TargetOf(e walk.Entry) (Target, error) {
	t := Target{Path: access.Path{Path: disk.Path{Absolute: e.Path, Real: e.Real}, Name: s.Policy.Display(e.Path)}}
	if e.Err != nil {
		return t, &PassedOverError{t.Name, e.Err}
	}
	var err error
	t.Rule, err = e.Scope.Decide(e.Real)
	return t, err
}

// A Loader opens the files of a walk, to look at them only. Each goroutine needs its own.
type Loader struct{ buffer walk.Loader }

// NewLoader returns a loader with the store's size limit.
func (s *Store) NewLoader() *Loader { return &Loader{walk.Loader{Limit: s.MaxTextBytes}} }

// Load returns a file that is valid until the loader's next use. It does not read all of a binary one.
func (l *Loader) Load(t Target, e walk.Entry) (*File, error) {
	data, err := l.buffer.Load(e, t.NeverText)
	if errors.Is(err, walk.ErrBinary) {
		return &File{Target: t, Exists: true, Kind: Binary, Format: t.FormatOf(nil)}, nil
	}
	if err != nil {
		return nil, &PassedOverError{t.Name, err}
	}
	return t.Classify(data), nil
}
