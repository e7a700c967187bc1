// Package past is the one way to a file's earlier versions, for the notice, check and Repair alike.
//
//   - [Past.Versions] yields them newest first, from version control, the undo history and the bridge's own copies.
//   - [Past.Base] gives the one of a revision, and [Past.Staged] the files of the next commit.
//   - [Past.FileThen] reads a version by the rule that it had.
package past

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/copies"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

// How far back version control is read: a little for a file that looks sound, and else far.
const (
	ShallowVersions, shallowCommits = 4, 50
	deepVersions, deepCommits       = 200, 20_000
)

// A Past has the earlier versions of any files, for one call. It may be used concurrently, and the caller closes it.
type Past struct {
	// StepsAfter, if set before the first use, leaves out the older part of the undo history.
	StepsAfter time.Time

	ctx      context.Context
	store    *project.Store
	revision string
	staged   bool
	copies   copies.Store

	mu         sync.Mutex
	byDir      map[string]*lazyCheckout // nil for a folder without version control
	required   []*lazyCheckout
	onlyCopies bool // they stand in for the revision
	notes      []string
	rules      sync.Map // see rulesIn
	steps      sync.Map // see Steps
}

// A lazyCheckout is one checkout, which is opened when it is first needed.
type lazyCheckout struct {
	checkout.Checkout
	opened   vcs.History
	history  func() (vcs.History, error)
	revision func() (vcs.Revision, error)
}

// New returns all of the past.
func New(ctx context.Context, store *project.Store) *Past {
	return &Past{ctx: ctx, store: store, copies: copies.Beside(store.Journal), byDir: map[string]*lazyCheckout{}}
}

// A Request is the past that a user has asked for.
type Request struct {
	Revision string // or "" for all of it
	Staged   bool   // compare the next commit with the revision, and not the work tree
	Option   string // by which they asked
}

// Open is New for the paths that a user gave. It checks that their version control works, and has the revision.
// That is one of their checkouts, and not of those nested in them.
func Open(ctx context.Context, store *project.Store, request Request, paths []access.Path) (*Past, error) {
	p := New(ctx, store)
	p.revision, p.staged = request.Revision, request.Staged
	for _, path := range paths {
		err := p.require(path.Dir())
		if err == nil {
			continue
		}
		p.Close()
		if failureOnly(err) == nil {
			err = fmt.Errorf("%s %w. Leave out %[1]s.", request.Option, err)
		}
		return nil, err
	}
	return p, nil
}

// Close ends the programs that were started.
func (p *Past) Close() {
	for dir, s := range p.byDir {
		if s != nil && s.Top == dir && s.opened != nil {
			s.opened.Close()
		}
	}
}

// An unavailableError says why a folder has no revisions. It completes a sentence that starts with the option that needs them.
type unavailableError struct {
	Dir     string
	Program string // which is not installed, or "" outside version control
}

func (e *unavailableError) Error() string {
	if e.Program != "" {
		return fmt.Sprintf("needs %s, which is not on the PATH", e.Program)
	}
	return fmt.Sprintf("needs a git work tree or a Subversion working copy, and %s is in none", e.Dir)
}

func (p *Past) require(dir string) error {
	s := p.checkoutOf(dir)
	var err error = &unavailableError{Dir: dir}
	if s != nil {
		p.required = append(p.required, s)
		_, err = s.history()
	}
	if unavailable, ok := errors.AsType[*unavailableError](err); ok && !p.staged {
		p.onlyCopies = isCheckedOut(p.revision) && p.copies.LastCommand(p.store.Policy.Scope(dir).Root) != ""
		if unavailable.Program != "" {
			p.note(fmt.Sprintf("%s is not on the PATH, so only the bridge's own copies have earlier versions.", unavailable.Program))
		}
		if p.onlyCopies {
			p.note("Without version control, the files were compared with the bridge's own copies.")
			return nil
		}
	}
	if p.revision == "" && !p.staged {
		return failureOnly(err)
	}
	if err == nil {
		_, err = s.revision()
	}
	return err
}

// isCheckedOut reports whether a revision is some system's name for the last one.
func isCheckedOut(revision string) bool {
	return slices.ContainsFunc(checkout.Systems, func(system *vcs.System) bool { return system.Head == revision })
}

// failureOnly drops an error that only says that there is no version control.
func failureOnly(err error) error {
	if _, unavailable := errors.AsType[*unavailableError](err); unavailable {
		return nil
	}
	return err
}

// SameCheckout reports whether a file belongs to the checkout of a folder, and not to one that is nested in it.
func (p *Past) SameCheckout(file, dir string) bool {
	return p.checkoutOf(filepath.Dir(file)) == p.checkoutOf(dir)
}

// IsLogged reports whether version control has a file as it is, and keeps that version through later commits.
func (p *Past) IsLogged(file *project.File) (bool, error) {
	s := p.checkoutOf(filepath.Dir(file.Real))
	if s == nil || !s.HasLog {
		return false, nil
	}
	history, err := s.history()
	if err != nil {
		return false, failureOnly(err)
	}
	return history.(vcs.Log).Has(vcs.WorkingFile{Path: file.Real, Data: file.Data})
}

func (p *Past) checkoutOf(dir string) *lazyCheckout {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s, known := p.byDir[dir]; known {
		return s
	}
	c, found := checkout.Find(dir)
	if found && p.byDir[c.Top] == nil {
		p.byDir[c.Top] = p.newLazyCheckout(c)
	}
	p.byDir[dir] = p.byDir[c.Top]
	return p.byDir[dir]
}

func (p *Past) newLazyCheckout(c checkout.Checkout) *lazyCheckout {
	s := &lazyCheckout{Checkout: c}
	s.history = sync.OnceValues(func() (_ vcs.History, err error) {
		if !c.IsInstalled() {
			return nil, &unavailableError{c.Top, c.Program}
		}
		s.opened, err = c.Open(p.ctx, c.Top, p.store.MaxTextBytes)
		return s.opened, err
	})
	s.revision = sync.OnceValues(func() (vcs.Revision, error) { return p.openRevision(s) })
	return s
}

func (p *Past) openRevision(s *lazyCheckout) (vcs.Revision, error) {
	history, err := s.history()
	if err != nil {
		return nil, err
	}
	if p.staged {
		stager, ok := history.(vcs.Stager)
		if !ok {
			return nil, fmt.Errorf("%s stages nothing, so there is nothing for --staged to check in %s. Use --since %s.",
				s.Program, s.Top, s.Head)
		}
		return stager.Stage(p.revision)
	}
	for _, required := range p.required {
		if required == s {
			return history.Revision(p.revision)
		}
	}
	// A submodule is compared with the commit that the revision records for it, if it has that.
	if outer := p.checkoutOf(filepath.Dir(s.Top)); p.revision != "" && outer != nil && outer != s && outer.System == s.System {
		if revision, err := outer.revision(); err == nil {
			if pinned, err := history.Revision(revision.Pinned(s.Top)); err == nil {
				return pinned, nil
			}
		}
	}
	return history.Revision("")
}

// Base returns a file as it was at the revision, through moves, unless it is known to be unchanged.
// The version of a new file has only a name.
func (p *Past) Base(file *project.File) (v vcs.Version, changed bool, err error) {
	if p.onlyCopies {
		return p.copyAsBase(file)
	}
	s := p.checkoutOf(filepath.Dir(file.Real))
	if s == nil {
		return v, true, nil
	}
	revision, err := s.revision()
	if err != nil {
		return v, true, failureOnly(err)
	}
	v, changed, err = revision.Base(vcs.WorkingFile{Path: file.Real, Data: file.Data})
	if errors.Is(err, vcs.ErrNoContent) {
		return vcs.Version{}, false, nil
	}
	if changed && v.Path == "" && isCheckedOut(p.revision) && !p.staged { // a new file may have lost text too
		if c, _ := p.copies.Get(file.Real, copies.Sound[0]); c != nil {
			return VersionOf(c), true, err
		}
	}
	v.Name = cmp.Or(p.revision, v.Name)
	return v, changed, err
}

// Versions yields what a file has held, newest first: the last few, or with deep all that are within reach. The newest may be
// what it holds now. A content comes again only if more is known of it, such as that it was committed.
// If a revision was named, only that one counts. An error ends the sequence.
func (p *Past) Versions(file *project.File, deep bool) iter.Seq2[vcs.Version, error] {
	return func(yield func(vcs.Version, error) bool) {
		if p.revision != "" && !p.onlyCopies {
			v, changed, err := p.Base(file)
			if !changed && v.Name != "" {
				v.Path, v.Data, v.Committed = file.Real, file.Data, true
			}
			if v.Path != "" || err != nil {
				yield(v, err)
			}
			return
		}
		type identity struct {
			hash                               [sha256.Size]byte
			path                               string
			committed, side, beforeLastCommand bool
		}
		seen := map[identity]bool{}
		offer := func(v vcs.Version) bool {
			id := identity{sha256.Sum256(v.Data), v.Path, v.Committed, v.Side, v.BeforeLastCommand}
			repeated := seen[id]
			seen[id] = true
			return repeated || yield(v, nil)
		}
		own := p.own(file)
		offerOwn := func(after time.Time) bool {
			for ; len(own) > 0 && own[0].Time().After(after); own = own[1:] {
				if !offer(own[0]) {
					return false
				}
			}
			return true
		}
		for v, err := range p.controlled(file, deep) {
			var when time.Time
			if len(own) > 0 && v.Time != nil {
				when = v.Time()
			}
			if !offerOwn(when) {
				return
			}
			if err != nil {
				yield(v, err)
				return
			}
			if !offer(v) {
				return
			}
		}
		offerOwn(time.Time{})
	}
}

// controlled yields the versions that version control has.
func (p *Past) controlled(file *project.File, deep bool) iter.Seq2[vcs.Version, error] {
	room, commits := ShallowVersions, shallowCommits
	if deep {
		room, commits = deepVersions, deepCommits
	}
	return func(yield func(vcs.Version, error) bool) {
		s := p.checkoutOf(filepath.Dir(file.Real))
		if s == nil {
			return
		}
		history, err := s.history()
		if err != nil {
			if failureOnly(err) != nil {
				yield(vcs.Version{}, err)
			}
			return
		}
		for v, err := range history.Versions(vcs.WorkingFile{Path: file.Real, Data: file.Data}, commits) {
			room--
			if !yield(v, err) || room == 0 {
				return
			}
		}
	}
}
