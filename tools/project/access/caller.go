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

// For returns the policy for one call.
func (p *Policy) For(c Caller) (*Policy, error) {
	view := *p
	view.grants = slices.Clone(p.grants)
	if c.Worktree != "" {
		if err := view.moveTo(c.Worktree, c.Checkout); err != nil {
			return nil, err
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

// moveTo makes a worktree the start directory, and gives it the roots of the checkout that it stands in for.
func (p *Policy) moveTo(worktree, checkout string) error {
	to, err := disk.Resolve(p.start, worktree)
	if err != nil {
		return err
	}
	from, err := disk.Resolve(p.start, checkout)
	if err != nil {
		return err
	}
	for _, g := range p.grants {
		if disk.Within(from.Real, g.dir) {
			p.grants = append(p.grants, grant{dir: filepath.Join(to.Real, g.dir[len(from.Real):]), writable: g.writable})
		}
	}
	p.start, p.checkout = to.Real, from.Real
	return nil
}

// anchoredForms returns the paths that anchored patterns are tried on. A file in
// the caller's worktree counts as the same file of the checkout, and of the first start directory.
func (p *Policy) anchoredForms(path string) []string {
	if p.checkout == "" || !disk.Within(p.start, path) {
		return []string{path}
	}
	rest := path[len(p.start):]
	forms := slices.Compact([]string{filepath.Join(p.checkout, rest), filepath.Join(p.anchor, rest)})
	// A deny of the folder in which the checkout keeps its worktrees is not meant for their files.
	if !disk.Within(p.checkout, p.start) {
		forms = append(forms, path)
	}
	return forms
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
