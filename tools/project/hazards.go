package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// HazardFile describes a file to package hazard.
func (f *File) HazardFile() hazard.Surroundings {
	return hazard.Surroundings{
		Path: f.Rule.Path, Tree: os.DirFS(f.Rule.Root),
		WantsBOM: f.Rule.BOM == rules.BOMYes, Accept: f.Rule.Accept, Options: KeptOptions(f.Rule, f.Format.Codec),
	}
}

// An allowedTree is a project without its denied paths.
type allowedTree struct {
	policy *access.Policy
	root   string
}

func (t allowedTree) Open(rel string) (fs.File, error) {
	if t.policy.DeniedBy(filepath.Join(t.root, rel), false) != "" {
		return nil, fs.ErrNotExist
	}
	return os.DirFS(t.root).Open(rel)
}

// Stat opens nothing, since opening a named pipe would block.
func (t allowedTree) Stat(rel string) (fs.FileInfo, error) {
	return os.Lstat(filepath.Join(t.root, rel))
}

// CheckHazards refuses the next version of a file if it adds text that another program will misread.
// The hazards that it lets through become after's [File.HazardNotes].
func (s *Store) CheckHazards(before, after *File, how ReviseOptions) error {
	var old *codec.Text
	if before.Exists {
		old = before.Text()
	}
	file := after.HazardFile()
	file.Tree, file.ByWrite = allowedTree{s.Policy, after.Rule.Root}, how.ByWrite
	file.Memo, file.Folder = how.Memo, filepath.Dir(after.Real)
	var refused, kinds []string
	for _, h := range hazard.Added(file, old, after.Text()) {
		if h.Tolerable || how.AcceptHazards {
			after.hazardNotes = append(after.hazardNotes, h.Message(after.Name))
		} else {
			refused = append(refused, h.Message(after.Name)+" (Hazard: "+h.Kind+")")
			kinds = append(kinds, h.Kind)
		}
	}
	if refused == nil {
		return nil
	}
	return errors.New(strings.Join(refused, "\n") + "\n" + after.Name + " was not changed. Do as that says and try again. " +
		"Only if the project's tools cope with it, pass accept_hazards=true (--accept-hazards), " +
		"or add accept=" + strings.Join(slices.Compact(kinds), ",") + " to the options that the file's rule has.")
}

// HazardNotes returns a note for each hazard that [Store.Revise] let into the file.
func (f *File) HazardNotes() []string { return f.hazardNotes }
