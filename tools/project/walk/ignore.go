package walk

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

const maxIgnoreBytes = 4 << 20

// An ignoreStack is what says which paths are ignored, nearest first. It may be nil.
type ignoreStack struct {
	dir      string
	patterns *pattern.Gitignore
	ignores  func(path string) bool // in place of patterns, for a checkout that is not git's
	outer    *ignoreStack
}

// ignoresAbove gathers what is in force above dir, up to the top of its checkout or, outside one, the project's root.
func ignoresAbove(ctx context.Context, dir, root string) (stack *ignoreStack) {
	c, inCheckout := checkout.Find(dir)
	if inCheckout {
		root = c.Top
	}
	var above []string
	for ; dir != root && disk.Within(root, filepath.Dir(dir)) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		above = append(above, filepath.Dir(dir))
	}
	for _, parent := range slices.Backward(above) {
		m := marks{gitignore: true}
		if parent == c.Top {
			m.system = c.System
		}
		stack = stack.enter(ctx, parent, m)
	}
	return stack
}

// enter returns the stack for the entries of dir. A checkout starts afresh.
func (s *ignoreStack) enter(ctx context.Context, dir string, m marks) *ignoreStack {
	if m.system != nil {
		s = nil
	}
	if m.system == git.System {
		s = s.push(dir, filepath.Join(".git", "info", "exclude"))
	} else if m.system != nil {
		if ignores := m.system.Ignores(ctx, dir); ignores != nil {
			s = &ignoreStack{ignores: ignores}
		}
	}
	if m.gitignore {
		s = s.push(dir, ".gitignore")
	}
	return s
}

// push passes over a file that it cannot read: then more is searched, not less.
func (s *ignoreStack) push(dir, name string) *ignoreStack {
	file, err := disk.Load(filepath.Join(dir, name), func([]byte) int64 { return maxIgnoreBytes })
	if err != nil || !file.Exists {
		return s
	}
	return &ignoreStack{dir: dir, patterns: pattern.ParseGitignore(file.Bytes), outer: s}
}

func (s *ignoreStack) ignore(path string, isDir bool) bool {
	for ; s != nil; s = s.outer {
		if s.ignores != nil {
			return s.ignores(path)
		}
		rel := path[len(s.dir):]
		if rel[0] == filepath.Separator {
			rel = rel[1:]
		}
		if ignored, decided := s.patterns.Match(filepath.ToSlash(rel), isDir); decided {
			return ignored
		}
	}
	return false
}
