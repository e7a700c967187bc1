package project

import (
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// HazardFile describes the file to package hazard.
func (f *File) HazardFile() hazard.File {
	return hazard.File{Path: filepath.ToSlash(f.Real), WantsBOM: f.Rule.BOM == rules.BOMYes}
}

// HazardNotes returns a note for each hazard that f, from [Store.Revise], has and before had not.
func (f *File) HazardNotes(before *File) (notes []string) {
	var old *codec.Text
	if before.Exists {
		old = before.Text()
	}
	for _, h := range hazard.Added(f.HazardFile(), old, f.Text()) {
		notes = append(notes, h.Message(f.Name))
	}
	return notes
}
