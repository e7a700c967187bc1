// Package walk lists a tree and reads its files. Tools use it through project.Scan.
//
//   - [Tree] yields each [Entry] that the access policy shows, sorted by path. [Tracked] adds what git tracks though ignored.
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

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

var versionControl = []string{".git", ".hg", ".svn", ".bzr", ".jj", ".sl"}

// A Walker lists the files below a directory, sorted by path.
type Walker struct {
	NoIgnore, NoWorktrees bool
	// Select, if set, picks files by their Entry.Rel.
	Select func(rel string) bool
	// Hides reports the paths that must not even be mentioned.
	Hides func(rel string, isDir bool) bool
	// Follow gives the real path and the rules of a link's target, or the
	// reason to stay away from it. An empty path hides the link.
	Follow func(link string) (real string, scope access.Scope, err error)
}

// An Entry is a file, or a path that was passed over.
type Entry struct {
	Path string // absolute, as reached from the start
	Real string
	Rel  string // below the start, with forward slashes

	Ignored bool  // by version control
	Err     error // why a file or directory cannot be read
	// MaybeTorn is set if the file may have a recovery copy, which
	// only disk.Load can judge.
	MaybeTorn bool
	Scope     access.Scope
}

// Walk yields what lies below the directory at path, whose real path is real.
// It holds only the listings of the directories that it is in, and ends early
// if ctx is cancelled.
func (w Walker) Walk(ctx context.Context, path, real string, scope access.Scope) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		var above *ignoreStack
		if !w.NoIgnore {
			above = ignoresAbove(ctx, real, scope.Root)
		}
		traversal{w, ctx, yield, disk.Unsettled()}.directory(Entry{Path: path, Real: real, Scope: scope}, above)
	}
}

type traversal struct {
	Walker
	ctx   context.Context
	yield func(Entry) bool
	// unsettled finds the recovery copy that lies beside another of a file's hard links.
	unsettled func(real string) bool
}

func (w traversal) directory(dir Entry, ignores *ignoreStack) (more bool) {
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
		dir.Scope = access.Scope{Root: dir.Real, Inherited: !marks.rules}
		dir.Scope.Rules, dir.Scope.Err = rules.Load(filepath.Join(dir.Real, rules.FileName))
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

func (w traversal) visit(e Entry, mode fs.FileMode, ignores *ignoreStack) (more bool) {
	// Windows reports a junction, and a cloud file too, as irregular.
	maybeLink := mode&(fs.ModeSymlink|fs.ModeIrregular) != 0
	selected := mode.IsDir() || w.Select == nil || w.Select(e.Rel)
	switch {
	case !selected && !maybeLink, w.Hides(e.Rel, mode.IsDir()):
		return true
	case ignores.ignore(e.Real, mode.IsDir()):
		e.Ignored = true
	case mode.IsDir():
		return w.directory(e, ignores)
	case maybeLink:
		return w.link(e, selected)
	case !mode.IsRegular():
		e.Err = errNotRegular
	}
	return !selected || w.yield(e)
}

// link follows a link to a file. One to a directory is only named, as it may
// form a loop or list the same files twice.
func (w traversal) link(e Entry, selected bool) (more bool) {
	real, scope, err := w.Follow(e.Path)
	if err != nil {
		// What it leads to may not be looked at, so go by its name.
		e.Err = err
		return !selected && filepath.Ext(e.Rel) != "" || w.yield(e)
	}
	if real == "" {
		return true
	}
	e.Real, e.Scope, e.MaybeTorn = real, scope, true
	info, err := os.Lstat(real)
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
	e := Entry{Path: strings.TrimSuffix(dir.Path, separator) + separator + name, Rel: name, Scope: dir.Scope}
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
