// Package tools has every tool and command, free of any protocol, for the
// server and the command line alike.
//
// Each is a method of [Workspace], in a file of its own that reads as its steps;
// the work is done by the packages in op. A tool returns a [report.Result] or an
// error. An error is a refusal: nothing has changed, and its text names the
// cause and the next step.
package tools

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
	"github.com/codepage-bridge/codepage-bridge/tools/op/replace"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/media"
)

const (
	defaultResultBytes = 48_000
	defaultTextMiB     = 256
	defaultHookSeconds = 3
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
	// Protected names those files, besides version control's folders: such as .github/hooks or .claude/settings*.json.
	Protected []string
	// WorktreeFolders are where agents keep git worktrees, such as .claude/worktrees.
	WorktreeFolders []string
	MaxResultBytes  int
	MaxTextFileMiB  int
	// HookSeconds is how long each step of a hook may take, such as listing the files or reading the changed ones.
	HookSeconds int
	// ClientTokens is where the client cuts a result that has pictures, if it does.
	ClientTokens int
	// History is the directory that keeps changes for Undo, such as [journal.DefaultDir]. With "" none are kept.
	History string
}

// Workspace serves the tools; [Workspace.For] gives each caller its own view. It is safe for concurrent use.
type Workspace struct {
	files        *project.Store
	ledgers      *sync.Map // a caller's ID → its *ledger.Ledger
	previews     *replace.Previews
	pdfs         *media.Renderer
	resultBytes  int
	clientTokens int
	hookLimit    time.Duration
}

// New checks the options and returns their workspace.
func New(options Options) (*Workspace, error) {
	resultBytes := cmp.Or(options.MaxResultBytes, defaultResultBytes)
	if resultBytes < report.MinBytes {
		return nil, fmt.Errorf("--max-result-bytes is %d; it must be at least %d", resultBytes, report.MinBytes)
	}
	policy, err := access.New(access.Config{
		Start: options.Start, Roots: options.Roots, ReadRoots: options.ReadRoots, Deny: options.Deny, DenyWrite: options.DenyWrite,
		Confine: options.Confine, AllowProtected: options.AllowProtected, History: options.History,
		Protected: options.Protected, WorktreeFolders: options.WorktreeFolders,
	})
	if err != nil {
		return nil, err
	}
	files := &project.Store{
		Policy: policy, Journal: journal.New(options.History), Ledger: &ledger.Ledger{},
		MaxTextBytes: int64(cmp.Or(options.MaxTextFileMiB, defaultTextMiB)) << 20,
	}
	return &Workspace{
		files:        files,
		ledgers:      &sync.Map{},
		previews:     &replace.Previews{},
		pdfs:         media.NewRenderer(),
		resultBytes:  resultBytes,
		clientTokens: options.ClientTokens,
		hookLimit:    time.Duration(cmp.Or(options.HookSeconds, defaultHookSeconds)) * time.Second,
	}, nil
}

// MaxResultBytes returns the most text that one result holds.
func (w *Workspace) MaxResultBytes() int { return w.resultBytes }

// MaxTextBytes returns the size of the largest text file that is served.
func (w *Workspace) MaxTextBytes() int64 { return w.files.MaxTextBytes }

// WithResultsUpTo returns the workspace for a client that passes on no more text than this.
func (w *Workspace) WithResultsUpTo(bytes int) *Workspace {
	view := *w
	view.resultBytes = min(w.resultBytes, bytes)
	return &view
}
