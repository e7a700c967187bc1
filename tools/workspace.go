// Package tools is the behaviour and wording of every tool, free of any
// protocol, shared by the server and the command line.
//
// A [Workspace] owns the access policy and the record of what has been read.
// Each tool is a method on it, in a file of its own, and returns a [Result] or
// an error. An error is a refusal: nothing has changed, and its text names the
// cause and the next step.
//
// Every tool goes the same way. A path is resolved to a target (access.go),
// the target's bytes are opened as a document (document.go), and any change is
// committed (commit.go).
package tools

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/tools/internal/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/media"
)

const (
	defaultResultBytes = 48_000
	leastResultBytes   = 1_000
	defaultTextMiB     = 256
)

// Options configures a [Workspace]. The zero value serves the projects that
// have a rules file, from the current directory.
type Options struct {
	Start          string   // what relative paths resolve against
	Roots          []string // served even without a rules file
	ReadRoots      []string // likewise, but never written to
	Deny           []string // patterns of paths that no tool may see
	DenyWrite      []string // patterns of paths that no tool may change
	Confine        bool     // serve nothing outside the workspace
	AllowProtected bool     // allow writes to files that can run code
	MaxResultBytes int
	MaxTextFileMiB int
	// ClientTokens is where the client cuts a result that has pictures, if it does.
	ClientTokens int
}

// Workspace serves the tools to one caller. It is safe for concurrent use.
type Workspace struct {
	start          string // real path
	grants         []grant
	barred         []grant // read roots that serve nothing, but still forbid writes
	denies         []deny
	writeDenies    []deny
	confine        bool
	allowProtected bool
	resultBytes    int
	textBytes      int64
	clientTokens   int
	ledger         ledger.Ledger
	pdfs           *media.Renderer
}

// New checks the options and returns their workspace.
func New(options Options) (*Workspace, error) {
	w := &Workspace{
		confine:        options.Confine,
		allowProtected: options.AllowProtected,
		resultBytes:    cmp.Or(options.MaxResultBytes, defaultResultBytes),
		textBytes:      int64(cmp.Or(options.MaxTextFileMiB, defaultTextMiB)) << 20,
		clientTokens:   options.ClientTokens,
		pdfs:           media.NewRenderer(),
	}
	if w.resultBytes < leastResultBytes {
		return nil, fmt.Errorf("--max-result-bytes is %d; it must be at least %d", w.resultBytes, leastResultBytes)
	}
	absolute, err := filepath.Abs(options.Start)
	if err != nil {
		return nil, fmt.Errorf("cannot find the start directory: %w", err)
	}
	start, err := disk.Resolve(absolute, ".")
	if err != nil {
		return nil, err
	}
	w.start = start.Real
	if err := w.addGrants(options.Roots, true); err != nil {
		return nil, err
	}
	if err := w.addGrants(options.ReadRoots, false); err != nil {
		return nil, err
	}
	if w.denies, err = w.compileDenies("--deny", options.Deny); err != nil {
		return nil, err
	}
	if w.writeDenies, err = w.compileDenies("--deny-write", options.DenyWrite); err != nil {
		return nil, err
	}
	return w, nil
}

// MaxResultBytes returns the most text that one result holds.
func (w *Workspace) MaxResultBytes() int { return w.resultBytes }

// Confined reports whether every call depends on the client's roots.
func (w *Workspace) Confined() bool { return w.confine }

// A grant is a directory that is served whether or not it has a rules file.
type grant struct {
	dir      string // real path
	writable bool
}

func (w *Workspace) addGrants(dirs []string, writable bool) error {
	for _, dir := range dirs {
		path, err := disk.Resolve(w.start, dir)
		if err != nil {
			return err
		}
		// "--root ." must not open up everything because of where the client was
		// started.
		if filepath.IsAbs(dir) || !isHomeOrFilesystemRoot(path.Real) {
			w.grants = append(w.grants, grant{path.Real, writable})
		} else if !writable {
			w.barred = append(w.barred, grant{dir: path.Real})
		}
	}
	return nil
}

// grantFor returns the grant that serves a real path.
func (w *Workspace) grantFor(real string) (grant, bool) { return deepestGrant(w.grants, real) }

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

func isHomeOrFilesystemRoot(real string) bool {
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

// roots returns the real paths of the directories that make up the workspace.
func (w *Workspace) roots(ctx context.Context) []string {
	roots := []string{w.start}
	for _, g := range w.grants {
		roots = append(roots, g.dir)
	}
	advertised, _ := ctx.Value(clientRootsKey{}).([]string)
	for _, dir := range advertised {
		if path, err := disk.Resolve(w.start, dir); err == nil {
			roots = append(roots, path.Real)
		}
	}
	return roots
}
