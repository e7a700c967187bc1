package tools

import (
	"context"
	"errors"

	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// For returns the workspace for one call. Each caller's ID has its own record of what it was shown.
func (w *Workspace) For(caller access.Caller) (*Workspace, error) {
	policy, err := w.files.Policy.For(caller)
	if err != nil {
		return nil, err
	}
	record, _ := w.ledgers.LoadOrStore(caller.ID, &ledger.Ledger{})
	view := w.with(policy, record.(*ledger.Ledger))
	view.files.Caller = caller.ID
	return view, nil
}

// Forget voids the record of what a caller was shown, from the next [Workspace.For] on.
func (w *Workspace) Forget(id string) { w.ledgers.Delete(id) }

// Rehearsal returns a workspace for one call whose result the caller will not see, so that it counts for
// nothing. With a preview, the call writes nothing and adds to that what it would have changed.
func (w *Workspace) Rehearsal(preview *project.Preview) *Workspace {
	view := w.with(w.files.Policy, &ledger.Ledger{})
	view.files.Preview = preview
	return view
}

// Previewing is like [Workspace.Rehearsal] with a preview, for a call that depends on what the caller has read.
func (w *Workspace) Previewing(preview *project.Preview) *Workspace {
	view := w.Rehearsal(preview)
	view.files.Ledger = w.files.Ledger
	return view
}

func (w *Workspace) with(policy *access.Policy, record *ledger.Ledger) *Workspace {
	view, files := *w, *w.files
	files.Policy, files.Ledger, view.files = policy, record, &files
	return &view
}

// Policy returns what decides the caller's access to paths.
func (w *Workspace) Policy() *access.Policy { return w.files.Policy }

// Locate returns the path that a tool would use, or the refusal of it.
func (w *Workspace) Locate(ctx context.Context, path string) (access.Path, error) {
	return w.files.Policy.Locate(ctx, path, access.Reading)
}

// SearchRoot returns where a search of a path starts, which its glob can move elsewhere.
func (w *Workspace) SearchRoot(path, glob string) string {
	root, _ := walk.Rebase(w.files.Policy.Start(), path, report.AsPattern(glob))
	return root
}

// Unserved returns the refusal of a file that neither a rules file nor a root stands above, or nil.
func (w *Workspace) Unserved(path access.Path) error {
	_, err := w.files.Policy.Decide(path)
	if refusal, ok := errors.AsType[*access.RefusedError](err); ok && !path.IsDir {
		return refusal
	}
	return nil
}
