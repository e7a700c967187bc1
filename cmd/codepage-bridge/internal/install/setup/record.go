package setup

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// A record says what setup has added on this machine, so that it can take
// away just that. Installations share files, and even one server entry, so
// each thing lists its owners and goes with the last of them.
type record struct {
	Changes    []madeSetting       `json:"changes"`
	EmptySlots []emptySlot         `json:"vacancies"`
	Programs   map[string][]string `json:"programs"`    // copies of the program, and their owners
	Dirs       []string            `json:"directories"` // those that setup created
}

type emptySlot struct {
	File string `json:"file"`
	jsonfile.EmptySlot
}

func (r *record) owns(owner string) bool {
	return slices.ContainsFunc(r.Changes, func(c madeSetting) bool { return slices.Contains(c.Owners, owner) })
}

func (r *record) indexOf(s agent.Setting) int {
	return slices.IndexFunc(r.Changes, func(c madeSetting) bool { return c.same(s) })
}

// remember notes an empty slot, unless the place was found empty before.
func (r *record) remember(file string, v jsonfile.EmptySlot) {
	if !slices.ContainsFunc(r.EmptySlots, func(old emptySlot) bool { return old.File == file && slices.Equal(old.Path, v.Path) }) {
		r.EmptySlots = append(r.EmptySlots, emptySlot{file, v})
	}
}

// fills reports whether a change still lies at or below an empty slot.
func (r *record) fills(v emptySlot) bool {
	return slices.ContainsFunc(r.Changes, func(c madeSetting) bool {
		return c.File == v.File && len(c.Path) >= len(v.Path) && slices.Equal(c.Path[:len(v.Path)], v.Path)
	})
}

// uses reports whether a directory holds one of the recorded files, or the record's own.
func (r *record) uses(dir, own string) bool {
	files := append(slices.Collect(maps.Keys(r.Programs)), own)
	for _, c := range r.Changes {
		files = append(files, c.File)
	}
	return slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, dir+string(filepath.Separator)) })
}

// bytes returns the record's file, or nil if there is nothing to remember.
func (r *record) bytes() ([]byte, error) {
	if len(r.Changes) == 0 && len(r.Programs) == 0 {
		return nil, nil
	}
	return json.MarshalIndent(r, "", "  ")
}

func with(owners []string, owner string) []string {
	if slices.Contains(owners, owner) {
		return owners
	}
	return append(owners, owner)
}

func without(owners []string, owner string) []string {
	return slices.DeleteFunc(owners, func(o string) bool { return o == owner })
}
