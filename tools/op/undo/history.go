// Package undo takes back the changes that the journal has kept.
//
//   - A [History] is the part of the journal that one caller may see. It lists changes and finds the latest.
//   - A [Reversal] stages the way back from one call, and reports it.
package undo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A History is the changes to one project, or to one path.
type History struct {
	store      *project.Store
	project    string
	path       *access.Path // or nil
	unreadable report.List
	damaged    error // the newest such record
}

// NewHistory returns the changes to a file or below a directory or, with "", those of the caller's project.
func NewHistory(ctx context.Context, store *project.Store, given string) (*History, error) {
	if store.Journal.Dir() == "" {
		return nil, errors.New("No history is kept (CODEPAGE_BRIDGE_HISTORY is off, or there is no home directory), " +
			"so nothing can be taken back. Use version control, or change the text back with Edit.")
	}
	h := &History{store: store, project: store.ProjectRoot(), unreadable: report.List{Room: 300}}
	if given == "" {
		return h, nil
	}
	path, err := store.Policy.Locate(ctx, given, access.Reading)
	h.path = &path
	return h, err
}

// A visibleEntry is an entry of the journal, as the caller may see it.
type visibleEntry struct {
	*journal.Entry
	names      report.List // of the files that are not hidden
	hasRules   bool
	unreadable error
}

// changes yields the history's changes, newest first, without those whose files are all hidden.
func (h *History) changes(ctx context.Context) iter.Seq[*visibleEntry] {
	return func(yield func(*visibleEntry) bool) {
		for entry, err := range h.store.Journal.History() {
			if err != nil {
				h.unreadable.Add(err.Error())
				if h.damaged == nil && errors.Is(err, journal.ErrDamaged) {
					h.damaged = err
				}
			} else if h.includes(entry) {
				if c := h.examine(ctx, entry); (c.names.Count > 0 || c.unreadable != nil) && !yield(c) {
					return
				}
			}
		}
	}
}

func (h *History) includes(entry *journal.Entry) bool {
	top := h.project
	switch {
	case h.path != nil:
		top = h.path.Real
	case disk.Key(entry.Project) == disk.Key(h.project):
		return true
	case access.IsHomeOrFilesystemRoot(h.project): // which is no project, though it holds them all
		return false
	}
	for f, err := range entry.Files() {
		if err == nil && disk.Within(top, f.Path) {
			return true
		}
	}
	return false
}

func (h *History) examine(ctx context.Context, entry *journal.Entry) *visibleEntry {
	c := &visibleEntry{Entry: entry, names: report.List{Room: 200}}
	for f, err := range entry.Files() {
		c.unreadable = err
		if err != nil {
			break
		}
		path, err := h.store.Policy.Locate(ctx, f.Path, access.Reading)
		if _, refused := errors.AsType[*access.RefusedError](err); refused {
			continue
		}
		c.names.Add(h.store.Policy.Display(f.Path))
		c.hasRules = c.hasRules || path.IsRulesFile()
	}
	return c
}

func (h *History) isCallers(c *visibleEntry) bool {
	return h.store.Caller == "" || c.Caller == h.store.Caller
}

// latest finds the caller's newest change, and opens all the entries of its call.
func (h *History) latest(ctx context.Context) (*visibleEntry, []*journal.Entry, error) {
	others := 0
	for c := range h.changes(ctx) {
		if h.damaged != nil && h.path == nil {
			return nil, nil, fmt.Errorf("Nothing was taken back, since the latest change may be one whose record cannot be read (%w). "+
				"Name a file to take back its latest change, or ask the user to delete that record.", h.damaged)
		}
		if h.isCallers(c) {
			entries, err := h.store.Journal.OpenCall(c.Entry)
			return c, entries, err
		}
		others++
	}
	where := "in this project"
	if h.path != nil {
		where = "to " + h.path.Name
	}
	refusal := fmt.Sprintf("There is no change %s to take back. The history has only what codepage-bridge wrote, not what an editor or a "+
		"shell command did.", where)
	if others > 0 {
		refusal = fmt.Sprintf("You have made no change %s that is left to take back. Other agents, sessions or commands made %s; "+
			"the user can take those back with `codepage-bridge undo`.",
			where, report.Counted(others, "change"))
	}
	return nil, nil, errors.New(report.WithNotes(refusal, h.Notes()))
}

// List prints a line for each entry, and reports whether there was any.
func (h *History) List(ctx context.Context, out io.Writer) (found bool, err error) {
	call := ""
	for c := range h.changes(ctx) {
		when, label := c.When(), c.Label
		if c.Call != "" && c.Call == call { // it goes back together with the line above
			when, label = "", ""
		}
		if _, err := fmt.Fprintf(out, "%-19s  %-9s  %s\n", when, label, c.names.Names()); err != nil {
			return true, err
		}
		found, call = true, c.Call
	}
	return found, ctx.Err()
}

// Notes names the records that were passed over.
func (h *History) Notes() []string {
	if h.unreadable.Count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s of the history could not be read, so a later change may have been passed over: %s. "+
		"The user can delete such a record.",
		report.Counted(h.unreadable.Count, "record"), h.unreadable.Names())}
}
