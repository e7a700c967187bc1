package project

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// previewBytes of a diff fit in a permission prompt.
const previewBytes = 1_500

// A Preview is what the changes of one call would do, for whoever has to approve it.
type Preview struct {
	Room int // for the diff, in bytes, if not what fits in a prompt

	paths []access.Path
	diff  strings.Builder
	cut   bool
}

// Paths returns every file that would be changed, created or deleted.
func (p *Preview) Paths() []access.Path { return p.paths }

// Diff returns the start of a unified diff of those files. If there is more, its last line is "…".
func (p *Preview) Diff() string {
	if p.cut {
		return p.diff.String() + "…\n"
	}
	return p.diff.String()
}

// AddPath adds a file without a diff.
func (p *Preview) AddPath(path access.Path) { p.paths = append(p.paths, path) }

func (p *Preview) add(before *File, next disk.Snapshot) {
	p.AddPath(before.Path)
	room := cmp.Or(p.Room, previewBytes) - p.diff.Len()
	if p.cut || room < len(before.Name)*2+100 {
		p.cut = true
		return
	}
	switch after := before.FromSnapshot(next); {
	case !after.Exists:
		fmt.Fprintf(&p.diff, "%s is deleted.\n", before.Name)
	case before.Kind != Text || after.Kind != Text:
		fmt.Fprintf(&p.diff, "%s is not text, and changes.\n", before.Name)
	default:
		diff, cutAt, _ := report.Diff(before.Name, before.Text(), after.Text(), room)
		p.diff.WriteString(diff)
		p.cut = cutAt > 0
	}
}
