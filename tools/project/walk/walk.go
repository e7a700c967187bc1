// Package walk lists a tree and reads its files. Tools use it through project.Scan.
//
//   - [Tree] yields each [Entry] that the access policy shows, sorted by path.
//   - A [Filter] picks files by glob and type.
//   - [Each] spreads a listing over the processors, and keeps its order.
//   - A [Loader] reads files into one reused buffer.
//   - A [Stamper] tells, without reading a file, that it has not changed.
package walk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

var versionControl = []string{".git", ".hg", ".svn", ".bzr", ".jj", ".sl"}

// Options narrow or widen a walk.
type Options struct {
	NoIgnore    bool
	NoWorktrees bool // pass over the git worktrees that lie below the start
	NoLinks     bool // do not mention links
	Denied      bool // yield the denied files too, which must be neither opened nor named
	Filter      Filter
	// Only, unless it is nil, limits the walk to these files, ignored or not. They are sorted, and spelt as Entry.Rel.
	Only []string
	// Tracked, if set, lists in the same way the files below a real directory to which no ignore pattern applies.
	// It is asked once a walk meets an ignored path.
	Tracked func(dir string) []string
}

// An Entry is a file, or a path that was passed over.
type Entry struct {
	Path string // absolute, as reached from the start
	Real string
	Rel  string // below the start, with forward slashes

	Ignored       bool  // by version control
	ThoughIgnored bool  // it would be, but for [Options.Tracked]
	Denied        bool  // see [Options.Denied]
	Err           error // why a file or directory cannot be read
	// MaybeTorn is set if the file may have a recovery copy, which
	// only disk.Load can judge.
	MaybeTorn bool
	Scope     access.Scope
}

// Tree yields what the policy shows of a directory, sorted by path, or just the
// path if it is a file. An entry that is neither Ignored nor has an Err is a
// file; one reached through a link may come again under its own path. The walk
// holds only the listings of the directories that it is in. It ends early if ctx
// is cancelled, so check that afterwards.
func Tree(ctx context.Context, policy *access.Policy, top access.Path, options Options) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		scope := policy.Scope(top.Dir())
		if !top.IsDir {
			yield(Entry{Path: top.Absolute, Real: top.Real, Rel: filepath.Base(top.Absolute), MaybeTorn: true, Scope: scope})
			return
		}
		w := traversal{
			Options: options, ctx: ctx, policy: policy, yield: yield, root: scope.Root, spellings: slices.Compact(top.Spellings()),
			selects: options.Filter.selector(policy.Start(), top), unsettled: disk.Unsettled(), tracked: func() []string { return nil },
		}
		if options.Tracked != nil {
			w.tracked = sync.OnceValue(func() []string { return options.Tracked(top.Real) })
		}
		w.NoIgnore = w.NoIgnore || w.Only != nil
		var above *ignoreStack
		if !w.NoIgnore {
			above = ignoresAbove(ctx, top.Real, scope.Root)
		}
		w.directory(Entry{Path: policy.Nearer(top.Path), Real: top.Real, Scope: scope}, above)
	}
}

type traversal struct {
	Options
	ctx       context.Context
	policy    *access.Policy
	yield     func(Entry) bool
	root      string                // of the start's project
	spellings []string              // of the start
	selects   func(rel string) bool // nil for all files
	tracked   func() []string
	// unsettled finds the recovery copy that lies beside another of a file's hard links.
	unsettled func(real string) bool
}

func (w *traversal) directory(dir Entry, ignores *ignoreStack) (more bool) {
	if w.ctx.Err() != nil {
		return false
	}
	listing, err := os.ReadDir(dir.Real)
	if err != nil {
		dir.Err = unreadable(err)
		return w.yield(dir)
	}
	slices.SortFunc(listing, inPathOrder)
	marks := readMarks(listing)
	if w.NoWorktrees && dir.Rel != "" && marks.system == git.System && rules.MainCheckout(dir.Real) != "" {
		dir.Err = errWorktree
		return w.yield(dir)
	}
	if dir.Rel != "" && (marks.rules || (dir.Scope.Inherited || marks.system == git.System) && access.InheritsRules(dir.Real)) {
		dir.Scope = w.policy.Scope(dir.Real)
	}
	if !w.NoIgnore {
		ignores = ignores.enter(w.ctx, dir.Real, marks)
	}
	for _, item := range listing {
		if _, _, ours := disk.Leftover(item.Name()); ours || slices.Contains(versionControl, item.Name()) {
			continue
		}
		entry := child(dir, item.Name())
		entry.MaybeTorn = marks.interrupted || w.unsettled(entry.Real)
		if !w.visit(entry, item.Type(), ignores) {
			return false
		}
	}
	return true
}

func (w *traversal) visit(e Entry, mode fs.FileMode, ignores *ignoreStack) (more bool) {
	// Windows reports a junction, and a cloud file too, as irregular.
	maybeLink := mode&(fs.ModeSymlink|fs.ModeIrregular) != 0
	selected := mode.IsDir() || w.selects == nil || w.selects(e.Rel)
	if !selected && !maybeLink || w.Only != nil && !lists(w.Only, e.Rel, mode.IsDir()) {
		return true
	}
	e.Denied = e.Denied || w.isDenied(e.Rel, mode.IsDir())
	if e.Denied && !w.Denied {
		return true
	}
	if ignores.ignore(e.Real, mode.IsDir()) {
		e.ThoughIgnored = (mode.IsDir() || mode.IsRegular()) && lists(w.tracked(), e.Rel, mode.IsDir())
		e.Ignored = !e.ThoughIgnored
	}
	switch {
	case e.Ignored:
	case mode.IsDir() && e.ThoughIgnored:
		return w.trackedPart(e)
	case mode.IsDir():
		return w.directory(e, ignores)
	case maybeLink:
		return w.link(e, selected)
	case !mode.IsRegular():
		e.Err = errNotRegular
	}
	return !selected || w.yield(e)
}

// lists reports whether a sorted list of files has a file, or one below a directory.
func lists(files []string, rel string, isDir bool) bool {
	if isDir {
		rel += "/"
	}
	i, found := slices.BinarySearch(files, rel)
	return found || isDir && i < len(files) && strings.HasPrefix(files[i], rel)
}

func (w *traversal) isDenied(rel string, isDir bool) bool {
	return w.policy.HasDenies() && slices.ContainsFunc(w.spellings, func(dir string) bool {
		return w.policy.DeniedBy(filepath.Join(dir, rel), isDir) != ""
	})
}

// trackedPart yields the tracked files of an ignored directory, and then the directory if it holds others.
func (w *traversal) trackedPart(dir Entry) (more bool) {
	inner := *w
	inner.NoIgnore, dir.ThoughIgnored = true, false
	inner.yield = func(e Entry) bool {
		e.ThoughIgnored = lists(w.tracked(), e.Rel, false)
		dir.Ignored = dir.Ignored || !e.ThoughIgnored
		return !e.ThoughIgnored || w.yield(e)
	}
	return inner.directory(dir, nil) && (!dir.Ignored || w.yield(dir))
}

// link follows a link to a file. One to a directory is only named, as it may
// form a loop or list the same files twice.
func (w *traversal) link(e Entry, selected bool) (more bool) {
	path, err := disk.Resolve(w.policy.Start(), e.Path)
	isHidden := func(isDir bool) bool { return w.policy.CheckDenies(access.Path{Path: path, IsDir: isDir}) != nil }
	if w.NoLinks && path.Real != e.Real || err == nil && (isHidden(false) || isHidden(true)) {
		return true
	}
	if err == nil {
		if _, refusal := w.policy.Locate(w.ctx, e.Path, access.Reading); refusal != nil || !disk.Within(w.root, path.Real) {
			err = fmt.Errorf("it is a link that leads out of its project or the workspace, to %s", w.policy.Display(path.Real))
		}
	}
	if err != nil {
		// What it leads to may not be looked at, so go by its name.
		e.Err = err
		return !selected && filepath.Ext(e.Rel) != "" || w.yield(e)
	}
	e.Real, e.Scope, e.MaybeTorn = path.Real, w.policy.Scope(filepath.Dir(path.Real)), true
	info, err := os.Lstat(e.Real)
	switch {
	case err != nil:
		e.Err = errors.New("it is a link that leads nowhere")
	case info.IsDir():
		e.Err, selected = errors.New("it is a link to a directory; give it as the path to look there"), true
	case info.Mode().Type()&^fs.ModeIrregular != 0:
		e.Err = errNotRegular
	}
	return !selected || w.yield(e)
}

func child(dir Entry, name string) Entry {
	const separator = string(filepath.Separator)
	e := Entry{Path: strings.TrimSuffix(dir.Path, separator) + separator + name, Rel: name, Denied: dir.Denied, Scope: dir.Scope}
	e.Real = e.Path
	if dir.Real != dir.Path {
		e.Real = filepath.Join(dir.Real, name)
	}
	if dir.Rel != "" {
		e.Rel = filepath.ToSlash(e.Path[len(e.Path)-len(dir.Rel)-len(separator)-len(name):]) // which on Unix copies nothing
	}
	return e
}

// inPathOrder sorts a directory as if its name ended in a slash, so that the
// walk as a whole is in the order of the full paths.
func inPathOrder(a, b fs.DirEntry) int {
	x, y := a.Name(), b.Name()
	shared := min(len(x), len(y))
	byteAfterShared := func(name string, entry fs.DirEntry) int {
		if len(name) > shared {
			return int(name[shared])
		}
		if entry.IsDir() {
			return '/'
		}
		return -1
	}
	return cmp.Or(strings.Compare(x[:shared], y[:shared]), byteAfterShared(x, a)-byteAfterShared(y, b))
}

// marks are the names in a directory that bear on its other entries.
type marks struct {
	rules, gitignore, interrupted bool
	system                        *vcs.System // if the directory is the top of a checkout
}

func readMarks(listing []fs.DirEntry) (m marks) {
	for _, item := range listing {
		name := item.Name()
		if name[0] != '.' {
			continue
		}
		_, recovery, _ := disk.Leftover(name)
		m.interrupted = m.interrupted || recovery
		m.rules = m.rules || disk.Key(name) == disk.Key(rules.FileName)
		m.gitignore = m.gitignore || name == ".gitignore"
		for _, system := range checkout.Systems {
			if m.system == nil && name == system.Marker {
				m.system = system
			}
		}
	}
	return m
}

var (
	errNotRegular = errors.New("it is a pipe, socket or device")
	errWorktree   = errors.New("a separate git worktree, which is changed only if it is given as the path")
)

// unreadable gives a system error as a clause, without the path.
func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("it cannot be read: %w", err)
}
