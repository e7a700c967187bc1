package walk

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

const maxIgnoreBytes = 4 << 20

// An ignoreStack is the ignore files in force, nearest first. It may be nil.
type ignoreStack struct {
	dir      string
	patterns *pattern.Gitignore
	outer    *ignoreStack
}

// ignoresAbove gathers the ignore files above dir, up to the top of its
// repository or, outside one, the project's root.
func ignoresAbove(dir, root string) *ignoreStack {
	var above []string
	top := dir
	for ; !isRepository(top) && filepath.Dir(top) != top; top = filepath.Dir(top) {
		above = append(above, filepath.Dir(top))
	}
	inRepository := isRepository(top)
	var stack *ignoreStack
	for _, parent := range slices.Backward(above) {
		if inRepository || disk.Within(root, parent) {
			stack = stack.enter(parent, inRepository && parent == top, true)
		}
	}
	return stack
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// enter returns the stack for the entries of dir. A repository starts afresh.
func (s *ignoreStack) enter(dir string, repository, gitignore bool) *ignoreStack {
	if repository {
		s = (*ignoreStack)(nil).push(dir, filepath.Join(".git", "info", "exclude"))
	}
	if gitignore {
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
	return &ignoreStack{dir, pattern.ParseGitignore(file.Bytes), s}
}

func (s *ignoreStack) ignore(path string, isDir bool) bool {
	for ; s != nil; s = s.outer {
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
