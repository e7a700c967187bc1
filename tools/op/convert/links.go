package convert

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// A linkedFile has several hard links. Each name has a rule of its own, and all share the bytes,
// so one that is not converted with the others would be left under the wrong rule.
type linkedFile struct {
	name    string
	info    fs.FileInfo
	missing int // names that are not in the conversion
}

// hardLinks holds them by content, which their names share, so that few need comparing.
type hardLinks struct {
	byHash map[[32]byte][]*linkedFile
	all    []*linkedFile
}

func (h *hardLinks) add(name, real string, hash [32]byte, names int) error {
	info, err := os.Stat(real)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(h.byHash[hash], func(f *linkedFile) bool { return os.SameFile(f.info, info) }); i >= 0 {
		h.byHash[hash][i].missing--
		return nil
	}
	if h.byHash == nil {
		h.byHash = map[[32]byte][]*linkedFile{}
	}
	f := &linkedFile{name, info, names - 1}
	h.byHash[hash], h.all = append(h.byHash[hash], f), append(h.all, f)
	return nil
}

func (h *hardLinks) faults() (faults []error) {
	for _, f := range h.all {
		if f.missing > 0 {
			faults = append(faults, fmt.Errorf("%s has another hard link, which would get the new bytes and keep its old rule. "+
				"Convert all its names in one run, or first replace it with a copy of itself.", f.name))
		}
	}
	return faults
}
