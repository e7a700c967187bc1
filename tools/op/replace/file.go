package replace

import (
	"errors"

	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

// A FileChange is what a substitution does to one file.
type FileChange struct {
	Before, After *project.File
	Blocks        []Block
	Replacements  int
}

// Lines returns how many lines change.
func (c *FileChange) Lines() (n int) {
	for _, b := range c.Blocks {
		n += b.Lines()
	}
	return n
}

// ChangeFile loads a file and works out its change, with the checks of an Edit. It returns nil if there is none.
func (f *Finder) ChangeFile(store *project.Store, t project.Target, how project.ReviseOptions) (*FileChange, error) {
	before, err := store.LoadExisting(t)
	if err == nil {
		err = before.CheckText()
	}
	if err != nil {
		return nil, err
	}
	// No codec stores text in less than a third of its UTF-8 size.
	changes, err := f.Changes(before.Text(), 3*store.MaxTextBytes)
	if errors.Is(err, ErrTooLarge) {
		err = store.GrowthError(t.Name)
	}
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	text, _, err := before.Splice(before.Text(), changes, t.Rule.EOL)
	if err != nil {
		return nil, err
	}
	after, err := store.Revise(before, text, how)
	if err != nil {
		return nil, err
	}
	return &FileChange{Before: before, After: after, Blocks: Blocks(before.Text().View(), changes), Replacements: len(changes)}, nil
}
