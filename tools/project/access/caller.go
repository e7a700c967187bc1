package access

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A Caller is an agent that calls a tool, as far as its client tells.
type Caller struct {
	// ID stays the same from call to call. It is "" if the client does not say who calls.
	ID string
	// Worktree is the top of the git worktree that the caller has moved to, or "".
	// It stands in for Checkout, the top of the one that holds the start directory.
	Worktree, Checkout string
	Deny, DenyWrite    []PathRule
	Folders            []Folder
	// Hides and Freezes are limits that no pattern can express. Each says why an absolute path may not be
	// seen, or changed, or else returns "". They may be nil, and are called concurrently.
	Hides   func(path string, isDir bool) string
	Freezes func(path string) string
	// Roots are served as if by --root: the user has added them in the client.
	Roots []string
	// Elsewhere says what to do about a path that is not served, in place of the advice to run init.
	Elsewhere string
}

// A PathRule is a pattern in the syntax of --deny, and the patterns that are taken out of it.
type PathRule struct {
	Pattern string
	Except  []string
}

// A Folder is one of the client's own, or a single file. It is served without
// rules, and its Markdown files are UTF-8 under any but an exact rule, since
// the client reads them itself.
type Folder struct {
	Path     string
	Writable bool
}

// For returns the policy for one call, which finds worktrees and links as they are then.
func (p *Policy) For(c Caller) (*Policy, error) {
	view := *p
	view.grants = slices.Clone(p.grants)
	if c.Worktree != "" {
		if err := view.moveTo(c.Worktree, c.Checkout); err != nil {
			return nil, err
		}
	}
	view.lookAgain()
	view.elsewhere, view.hides, view.freezes = c.Elsewhere, c.Hides, c.Freezes
	for _, root := range c.Roots {
		if path, err := disk.Resolve(p.start, root); err == nil {
			view.addFolder(grant{dir: path.Real, writable: true})
		}
	}
	for _, folder := range c.Folders {
		// One that cannot be reached must not stop the work on the project.
		if path, err := disk.Resolve(p.start, folder.Path); err == nil && !IsHomeOrFilesystemRoot(path.Real) {
			view.addFolder(grant{dir: path.Real, writable: folder.Writable, clients: true})
		}
	}
	denies, err := p.compileRules(c.Deny)
	if err != nil {
		return nil, err
	}
	writeDenies, err := p.compileRules(c.DenyWrite)
	view.denies, view.writeDenies = slices.Concat(p.denies, denies), slices.Concat(p.writeDenies, writeDenies)
	return &view, err
}

// addFolder serves a folder, but never opens what a flag keeps read-only.
func (p *Policy) addFolder(folder grant) {
	if g, granted := p.grantFor(folder.dir); granted && !g.clients && !g.writable {
		folder.writable = false
	}
	p.grants = append(p.grants, folder)
}

// isClientsNote reports whether a real path is Markdown in one of the client's own folders.
func (p *Policy) isClientsNote(real string) bool {
	g, _ := p.grantFor(real)
	return g.clients && g.writable && strings.EqualFold(filepath.Ext(real), ".md")
}

// Covers reports whether a rule matches a path under any of its spellings.
func (p *Policy) Covers(rule PathRule, t Path) bool {
	compiled, err := p.compileRules([]PathRule{rule})
	return err == nil && slices.ContainsFunc(t.Spellings(), func(path string) bool { return p.firstMatch(compiled, path, t.IsDir) != "" })
}

// Granted reports whether a --root or --read-root holds a path. The user has then named that place for the tools.
func (p *Policy) Granted(t Path) bool {
	return slices.ContainsFunc(p.grants, func(g grant) bool { return g.byFlag && disk.Within(g.dir, t.Real) })
}
