package access

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

// A git worktree holds copies of the project's files, so a deny that starts at the project's top holds from each worktree's too.

// checkouts are the real paths of the tops of the start directory's repository.
type checkouts struct {
	own string
	all []string
}

// lookAgain forgets what the policy has learnt of worktrees and links.
func (p *Policy) lookAgain() {
	start, folders := p.start, p.worktreeFolders
	p.checkouts = sync.OnceValue(func() checkouts { return findCheckouts(start, folders) })
	p.knownLinks = &sync.Map{}
}

func findCheckouts(start string, worktreeFolders []string) checkouts {
	found := checkouts{own: checkout.GitTop(start)}
	main := cmp.Or(rules.MainCheckout(found.own), found.own)
	tops := append(rules.Worktrees(main), main, found.own)
	// Git loses track of these when the project is moved.
	for _, folder := range worktreeFolders {
		if path, err := disk.Resolve(main, folder); err == nil {
			for _, name := range namesMatching(path.Real, "*") {
				tops = append(tops, filepath.Join(path.Real, name))
			}
		}
	}
	for _, top := range tops {
		if path, err := disk.Resolve(start, top); err == nil && !slices.Contains(found.all, path.Real) {
			if _, err := os.Stat(path.Real); err == nil {
				found.all = append(found.all, path.Real)
			}
		}
	}
	return found
}

// HasWorktrees reports whether the start directory's repository has more than one checkout.
func (p *Policy) HasWorktrees() bool { return len(p.checkouts().all) > 1 }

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
// another checkout counts as the same file of the one in which the patterns start.
func (p *Policy) anchoredForms(path string) []string {
	forms := []string{path}
	if p.checkout != "" && disk.Within(p.start, path) {
		// A deny of the folder in which the checkout keeps its worktrees is not meant for the caller's own.
		if disk.Within(p.checkout, p.start) {
			forms = nil
		}
		rest := path[len(p.start):]
		forms = slices.Compact(append(forms, filepath.Join(p.checkout, rest), filepath.Join(p.anchor, rest)))
	}
	known, holder := p.checkouts(), ""
	for _, top := range known.all {
		if len(top) > len(holder) && disk.Within(top, path) {
			holder = top
		}
	}
	if holder != "" && holder != known.own {
		forms = append(forms, filepath.Join(cmp.Or(p.checkout, known.own), path[len(holder):]))
	}
	return forms
}
