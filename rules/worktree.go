package rules

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/share"
)

// MainCheckout returns the checkout to which the linked git worktree at top
// belongs, or its repository if that is bare. For any other directory it returns "".
func MainCheckout(top string) string {
	private := pathIn(filepath.Join(top, ".git"), "gitdir:")
	if private == "" {
		return ""
	}
	common := pathIn(filepath.Join(private, "commondir"), "") // a submodule has none
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	// The checkout of a submodule, or of any repository that is kept elsewhere, is known if it holds the worktree.
	if _, err := os.Lstat(filepath.Join(common, "index")); common != "" && err == nil { // a bare one has no index
		for dir := filepath.Dir(top); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if pathIn(filepath.Join(dir, ".git"), "gitdir:") == common {
				return dir
			}
		}
	}
	return common
}

// Worktrees returns the tops of the linked worktrees that git has on record for a main checkout.
func Worktrees(main string) (tops []string) {
	records := filepath.Join(cmp.Or(pathIn(filepath.Join(main, ".git"), "gitdir:"), filepath.Join(main, ".git")), "worktrees")
	entries, _ := os.ReadDir(records) // most repositories have none
	for _, entry := range entries {
		if link := pathIn(filepath.Join(records, entry.Name(), "gitdir"), ""); link != "" {
			tops = append(tops, filepath.Dir(link))
		}
	}
	return tops
}

// pathIn reads one of git's files that hold a path, or returns "".
func pathIn(name, prefix string) string {
	const maxPathBytes = 1 << 15
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, err := read(name, maxPathBytes) // a part of the path leads nowhere
	if err != nil {
		return ""
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(name), path)
	}
	if !share.Reachable(name, filepath.Clean(path)) {
		return ""
	}
	return filepath.Clean(path)
}

// inherited finds the nearest rules file for dir, in the worktree at top, that
// only the main checkout has. It returns its place in each, or "".
func inherited(top, dir string) (inWorktree, inMain string) {
	main := MainCheckout(top)
	for ; main != "" && len(dir) >= len(top); dir = filepath.Dir(dir) {
		inMain = filepath.Join(main, dir[len(top):], FileName)
		if _, err := os.Lstat(inMain); err == nil {
			return filepath.Join(dir, FileName), inMain
		}
		if dir == top {
			break
		}
	}
	return "", ""
}

// source returns the file that holds the rules for path: itself or, if a worktree lacks it, the main checkout's.
func source(path string) string {
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	dir := filepath.Dir(path)
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if inWorktree, inMain := inherited(top, dir); inWorktree == path {
			return inMain
		}
	}
	return path
}
