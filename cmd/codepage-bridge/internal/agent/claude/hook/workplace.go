package hook

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/share"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// A workplace is where a caller works, and the client's settings for it at this moment.
type workplace struct {
	machine  claude.Machine
	start    string   // where the client was started
	worktree string   // the one that the caller has moved to, or ""
	roots    []string // the client's working directories, if it has been asked for them
	settings []claude.Settings
	limits   []claude.Settings // those and the ones around the start directory, whose deny and ask rules hold too
	plugin   bool              // the plugin has started us
}

// follow takes the settings that the client has loaded.
func (p *workplace) follow(settings []claude.Settings) {
	around, _ := p.machine.SettingsAround(p.start) // doctor names broken files
	p.settings, p.limits = settings, slices.Concat(settings, around)
}

// prefix starts the names under which the model knows our tools.
func (p workplace) prefix() string { return claude.Prefix(p.plugin) }

// workDir is where the caller's relative paths start.
func (p workplace) workDir() string { return cmp.Or(p.worktree, p.start) }

func (p workplace) hasRules() bool { return agent.HasRules(p.start) }
func (p workplace) isFile(path string) bool {
	return share.Reachable(p.start, path) && agent.IsRegular(path)
}
func (p workplace) realPath(path string) string { return agent.RealPath(p.start, path) }

// pathFrom makes a path absolute that the user has written, in settings, instructions or a prompt.
func (p workplace) pathFrom(dir, path string) string {
	return agent.Absolute(dir, agent.InHome(p.machine.Home, path))
}

// Grants say how much of the client's configuration the tools follow.
type Grants struct {
	Folders bool // serve its own folders outside the project too
	Denies  bool
}

// caller describes a caller in this project to the tools.
func (p workplace) caller(id string, grants Grants) access.Caller {
	c := access.Caller{ID: id, Worktree: p.worktree, Checkout: claude.Checkout(p.start)}
	c.Folders, c.Deny, c.DenyWrite = p.machine.Folders(p.start, p.workDir(), p.settings)
	if grants.Folders {
		c.Folders = append(c.Folders, p.linkedRules(p.workDir())...)
	} else {
		c.Deny, c.DenyWrite = nil, nil
		c.Folders = slices.DeleteFunc(c.Folders, func(f access.Folder) bool { return !f.Writable || !p.holds(f.Path) || !p.hasRules() })
	}
	for _, root := range p.roots {
		if !agent.SameFile(root, p.start) { // there, the rules file or --root decides
			c.Roots = append(c.Roots, root)
		}
	}
	for _, d := range p.machine.PathDenies(p.limits...) {
		switch {
		case !grants.Denies || d.Problem != nil: // doctor reports it
		case d.Writes:
			c.DenyWrite = append(c.DenyWrite, d.PathRule)
		default:
			c.Deny = append(c.Deny, d.PathRule)
		}
	}
	return c
}

// holds reports whether a path lies in the start directory or the caller's worktree.
func (p workplace) holds(path string) bool {
	return disk.Within(p.start, path) || disk.Within(p.workDir(), path)
}

// linkedRules lists the places outside dir from which links bring instructions into it.
// The client follows such links once the user has approved of imports from outside.
func (p workplace) linkedRules(dir string) (folders []access.Folder) {
	folder, usersOwn := filepath.Join(dir, ".claude", "rules"), dir == p.machine.Claude
	if usersOwn {
		folder = filepath.Join(dir, "rules")
	}
	_, links := claude.MarkdownFiles(folder)
	for _, link := range links {
		if target := p.realPath(link); !disk.Within(dir, target) && !disk.Within(target, dir) && !p.holds(target) {
			folders = append(folders, access.Folder{Path: target})
		}
	}
	if len(folders) > 0 && !usersOwn && !p.machine.ProjectState(p.start).Imports {
		return nil
	}
	return folders
}
