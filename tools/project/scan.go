package project

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// A Scan goes through the files at and below some paths, in the order of their paths, and
// keeps the account of what it left out. Its caller adds to that with [LeftOut.Skip].
type Scan struct {
	Tops []access.Path
	ScanOptions
	LeftOut
	store *Store
	files int // yielded so far
}

// ScanOptions narrow or widen a scan. With none, it covers what version control holds or would add, each file once.
type ScanOptions struct {
	walk.Options
	// AsRipgrep starts no other program, and so leaves out an ignored file even if it is tracked.
	// A file that two tops or a link lead to comes twice.
	AsRipgrep bool
	// ConflictSides reads the files that Subversion leaves beside a conflict by the rule of the file in conflict.
	ConflictSides bool
	// Root limits the scan to the files that the rules of this directory decide.
	Root     string
	Rules    map[string]*rules.File // by root, in place of those on disk
	Progress func(files int)        // if set, hears how many files are done
}

// A Listed file is one that a scan has come to.
type Listed struct {
	Target
	Entry        walk.Entry
	Named        bool // it is one of the tops
	ConflictSide bool // see [ScanOptions]
	// Err says why it could not be looked at: a [PassedOverError], or the error of its broken rules.
	Err error
}

// NewScan prepares a scan, which runs by [Scan.Files], [Examine] or [Each].
func (s *Store) NewScan(options ScanOptions, tops ...access.Path) *Scan {
	options.NoLinks = options.NoLinks || options.Root != "" // or a link could stand in for its target
	return &Scan{Tops: tops, ScanOptions: options, LeftOut: NewLeftOut(commandNoteBytes), store: s}
}

// Files yields the files without opening them. It ends early if ctx is cancelled, so check that afterwards.
func (s *Scan) Files(ctx context.Context) iter.Seq[Listed] {
	return func(yield func(Listed) bool) {
		for e := range s.Entries(ctx) {
			if f := s.list(e); s.admit(f) && !yield(f) {
				return
			}
		}
	}
}

// Examine opens the files in parallel, and yields each with what examine made of it.
// The file that examine gets is valid only during the call.
func Examine[T any](ctx context.Context, s *Scan, examine func(Listed, *File) T) iter.Seq2[Listed, T] {
	return Each(ctx, s, func(context.Context) func(Listed) (T, error) {
		loader := s.store.NewLoader()
		return func(f Listed) (none T, err error) {
			file, err := loader.Load(f.Target, f.Entry)
			if err != nil {
				return none, err
			}
			return examine(f, file), nil
		}
	})
}

// Each is [Examine] for work that reads the files in its own way. Each goroutine gets its own
// function from newWorker. An error of that function becomes the file's Err.
func Each[T any](ctx context.Context, s *Scan, newWorker func(context.Context) func(Listed) (T, error)) iter.Seq2[Listed, T] {
	type result struct {
		file  Listed
		value T
	}
	results := walk.Each(ctx, s.Entries(ctx), func(ctx context.Context) func(walk.Entry) result {
		work := newWorker(ctx)
		return func(e walk.Entry) result {
			r := result{file: s.list(e)}
			if r.file.Err == nil && !e.Ignored && !e.Denied && !s.inDeeperProject(e) {
				r.value, r.file.Err = work(r.file)
			}
			return r
		}
	})
	return func(yield func(Listed, T) bool) {
		for r := range results {
			if s.admit(r.file) && !yield(r.file, r.value) {
				return
			}
		}
	}
}

// Entries yields the bare listing, for a caller that has no time to decide each rule. It keeps no account.
func (s *Scan) Entries(ctx context.Context) iter.Seq[walk.Entry] {
	options := s.Options
	if options.Tracked == nil && !s.AsRipgrep {
		options.Tracked = func(dir string) []string { return git.Tracked(ctx, dir) }
	}
	dropsRepeats := !s.AsRipgrep && (len(s.Tops) > 1 || !s.NoLinks) // which takes memory for each file
	return func(yield func(walk.Entry) bool) {
		var seen disk.Names
		for _, top := range s.Tops {
			for e := range walk.Tree(ctx, s.store.Policy, top, options) {
				// Rules go by real paths, so they say nothing of a link. Nor do they of their own file.
				undecided := s.Root != "" && (e.Real != filepath.Join(s.Root, e.Rel) || e.Rel == rules.FileName)
				if undecided || seen.Has(e.Real) {
					continue
				}
				if dropsRepeats && !e.Ignored && e.Err == nil {
					seen.Add(e.Real)
				}
				if !yield(e) {
					return
				}
			}
		}
	}
}

func (s *Scan) list(e walk.Entry) Listed {
	root := cmp.Or(s.Root, e.Scope.Root) // which need not have a rules file yet
	if next := s.Rules[root]; next != nil && !s.inDeeperProject(e) {
		e.Scope.Root, e.Scope.Rules = root, next
	}
	t, err := s.store.TargetOf(e)
	named := slices.ContainsFunc(s.Tops, func(top access.Path) bool { return !top.IsDir && top.Real == e.Real })
	f := Listed{Target: t, Entry: e, Named: named, Err: err}
	if s.ConflictSides && err == nil && !t.Rule.Exact {
		if original := conflictOriginal(e.Real); original != "" {
			f.ConflictSide = true
			f.Rule, f.Err = e.Scope.Decide(original)
		}
	}
	return f
}

var conflictSuffix = lazy.Regexp(`^\.(mine|working|r\d+)$`)

// conflictOriginal returns a.c, if that is there, for the likes of a.c.mine, a.c.r1 and a.c.merge-left.r1. Otherwise it gives "".
func conflictOriginal(path string) string {
	suffix := filepath.Ext(path)
	if !conflictSuffix().MatchString(suffix) {
		return ""
	}
	path = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(path, suffix), ".merge-left"), ".merge-right")
	if _, err := os.Lstat(path); err != nil {
		return ""
	}
	return path
}

func (s *Scan) inDeeperProject(e walk.Entry) bool {
	return s.Root != "" && e.Scope.Root != s.Root && disk.Within(s.Root, e.Scope.Root)
}

// admit reports whether the caller gets to see a path, and accounts for it if not.
func (s *Scan) admit(f Listed) bool {
	switch e := f.Entry; {
	case s.inDeeperProject(e):
		s.addProject(s.store.Policy.Display(e.Scope.Root))
	case e.Ignored:
		if !s.store.Policy.IsToolSetting(e.Rel) { // or every result would tell of the agent's own settings
			s.Ignored++
		}
	case e.Err != nil && !errors.Is(e.Err, fs.ErrPermission): // a link that is not followed, a pipe or a worktree
		s.Skip(f.Err)
	default:
		s.files++
		if s.Progress != nil {
			s.Progress(s.files)
		}
		return true
	}
	return false
}
