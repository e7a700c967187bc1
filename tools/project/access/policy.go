// Package access decides who may touch a path. It opens no file but the rules.
//
//   - A [Policy] holds the start directory, the roots and the denies.
//   - [Policy.Locate] turns a path as the caller gave it into a [Path] that may be used, or refuses it.
//   - [Policy.Scope] finds the project that a directory belongs to, and its rules.
//   - [Policy.For] fits a policy to one [Caller]: its worktree, and its client's denies and folders.
//
// errors.go has the refusals of a path.
package access

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// Config is what the user's flags say.
type Config struct {
	Start            string
	Roots, ReadRoots []string
	Deny, DenyWrite  []string
	Confine          bool
	AllowProtected   bool
	History          string // the journal's directory, or ""
	// Protected names what can run code, at any depth, besides version control's folders. A segment may have a *.
	Protected []string
	// WorktreeFolders are where agents keep git worktrees, below a project's top or the home directory.
	WorktreeFolders []string
}

// A Policy judges paths. It is safe for concurrent use.
type Policy struct {
	start          string // real path
	anchor         string // where patterns start: start, as it was before a move to a worktree
	checkout       string // after such a move, what the worktree stands in for
	grants         []grant
	barred         []grant // read roots that serve nothing, but still forbid writes
	denies         []deny
	writeDenies    []deny
	private        []string // our own directories, which are never served
	privateInReach bool
	confine        bool
	allowProtected bool
	elsewhere      string    // see [Caller]
	parsedRules    *sync.Map // path → *rules.File

	protected       [][]string
	worktreeFolders []string
	checkouts       func() checkouts
	knownLinks      *sync.Map // directory → its protected links

	hides   func(path string, isDir bool) string // as in [Caller]
	freezes func(path string) string
}

// New checks a configuration and returns its policy.
func New(config Config) (*Policy, error) {
	p := &Policy{confine: config.Confine, allowProtected: config.AllowProtected, parsedRules: &sync.Map{}}
	absolute, err := filepath.Abs(config.Start)
	if err != nil {
		return nil, fmt.Errorf("cannot find the start directory: %w", err)
	}
	start, err := disk.Resolve(absolute, ".")
	if err != nil {
		return nil, err
	}
	p.start, p.anchor = start.Real, start.Real
	p.protected, p.worktreeFolders = splitProtected(config.Protected), config.WorktreeFolders
	p.lookAgain()
	if err := p.addGrants("--root", config.Roots, true); err != nil {
		return nil, err
	}
	if err := p.addGrants("--read-root", config.ReadRoots, false); err != nil {
		return nil, err
	}
	p.hidePrivate(config.History)
	if p.denies, err = p.compileDenies("--deny", config.Deny); err != nil {
		return nil, err
	}
	if p.writeDenies, err = p.compileDenies("--deny-write", config.DenyWrite); err != nil {
		return nil, err
	}
	return p, nil
}

// Start returns the real path of the directory at which relative paths start.
func (p *Policy) Start() string { return p.start }

// NeedsClientRoots reports whether those decide what is served, or where relative paths start.
func (p *Policy) NeedsClientRoots() bool { return p.confine || !p.startsInProject() }

// A grant is a directory that is served whether or not it has a rules file.
type grant struct {
	dir      string // real path
	writable bool
	byFlag   bool
	project  bool // a --root with an absolute path
	clients  bool // a [Folder]
}

func (p *Policy) addGrants(flag string, given []string, writable bool) error {
	for _, typed := range given {
		dir, err := p.meantDirectory(typed)
		if err != nil {
			return fmt.Errorf("%s %s: %w", flag, report.Clip(typed, 200), err)
		}
		path, err := disk.Resolve(p.start, dir)
		if err != nil {
			return err
		}
		// "--root ." must not open up everything because of where the client was started.
		if filepath.IsAbs(dir) || !IsHomeOrFilesystemRoot(path.Real) {
			p.grants = append(p.grants, grant{dir: path.Real, writable: writable, byFlag: true, project: writable && filepath.IsAbs(dir)})
		} else if !writable {
			p.barred = append(p.barred, grant{dir: path.Real})
		}
	}
	return nil
}

// grantFor returns the grant that serves a real path.
func (p *Policy) grantFor(real string) (grant, bool) { return deepestGrant(p.grants, real) }

// deepestGrant returns the deepest grant that holds a real path. Of two for one
// directory the later counts, and the read-only ones come last.
func deepestGrant(grants []grant, real string) (deepest grant, found bool) {
	for _, g := range grants {
		if disk.Within(g.dir, real) && len(g.dir) >= len(deepest.dir) {
			deepest, found = g, true
		}
	}
	return deepest, found
}

// IsHomeOrFilesystemRoot reports a directory that is too wide to be a project.
func IsHomeOrFilesystemRoot(real string) bool {
	if filepath.Dir(real) == real {
		return true
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	path, err := disk.Resolve(real, home)
	return err == nil && disk.Key(path.Real) == disk.Key(real)
}

type clientRootsKey struct{}

// WithClientRoots returns a context for calls from a client that advertises
// these directories as its roots.
func WithClientRoots(ctx context.Context, dirs []string) context.Context {
	return context.WithValue(ctx, clientRootsKey{}, dirs)
}

// Roots returns the real paths of the directories that make up the workspace.
func (p *Policy) Roots(ctx context.Context) []string {
	roots := []string{p.start}
	for _, g := range p.grants {
		roots = append(roots, g.dir)
	}
	advertised, _ := p.clientRoots(ctx)
	return append(roots, advertised...)
}

// clientRoots returns the real paths of the client's roots, and whether a client was asked for them.
func (p *Policy) clientRoots(ctx context.Context) (roots []string, asked bool) {
	advertised, asked := ctx.Value(clientRootsKey{}).([]string)
	for _, dir := range advertised {
		if path, err := disk.Resolve(p.start, dir); err == nil {
			roots = append(roots, path.Real)
		}
	}
	return roots, asked
}
