// Package checkout gives the earlier versions of a git work tree's files.
//
// Git itself writes them into a temporary directory, from a temporary index,
// so that autocrlf, eol and working-tree-encoding act exactly as in a real
// checkout. The user's index and work tree are only read.
package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Tree holds the earlier version of each file that may have changed.
type Tree struct {
	// Dir stands for the top of the work tree as it was.
	Dir string

	top, scratch string
	earlier      map[string]string // path now → path then; "" for a new file
}

// Top returns the top of the work tree that holds dir.
func Top(ctx context.Context, dir string) (string, error) {
	out, err := git{dir: dir}.run(ctx, "rev-parse", "--show-toplevel")
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("--since needs git, which is not on the PATH. Install it, or leave out --since.")
	}
	if err != nil {
		return "", fmt.Errorf("--since needs a git work tree, and %s is in none (%w). Leave out --since.", dir, err)
	}
	return filepath.Clean(strings.TrimSuffix(out, "\n")), nil
}

// Open checks out, as of rev, the files under top that may have changed since,
// and also every file with the name companion. The caller closes the result.
func Open(ctx context.Context, top, rev, companion string) (*Tree, error) {
	tree, err := git{dir: top}.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("The repository %s has no revision %q. Give one such as HEAD or origin/main; a shallow clone must fetch it first.", top, rev)
	}
	scratch, err := os.MkdirTemp("", "codepage-bridge-since-")
	if err != nil {
		return nil, fmt.Errorf("Cannot make a directory for the earlier files: %w. Check the temporary directory.", err)
	}
	c := &Tree{Dir: filepath.Join(scratch, "tree"), top: top, scratch: scratch, earlier: map[string]string{}}
	tree = strings.TrimSpace(tree)
	if err = c.listChanges(ctx, tree); err == nil {
		err = c.write(ctx, tree, companion)
	}
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("Cannot check out %s of %s: %w. Check the repository with git status.", rev, top, err)
	}
	return c, nil
}

// listChanges uses diff-index rather than diff. It lists every file that was
// written since git last saw it, so also one whose changed line endings git
// would normalise away.
func (c *Tree) listChanges(ctx context.Context, tree string) error {
	out, err := git{dir: c.top}.run(ctx, "diff-index", "-z", "--find-renames", "--diff-filter=AMR", "--ignore-submodules", tree, "--")
	if err != nil {
		return err
	}
	// A record is ":oldmode newmode oldhash newhash status", then one or two paths.
	for fields := splitNUL(out); len(fields) >= 2; {
		header, then, now := strings.Fields(fields[0]), fields[1], fields[1]
		if fields = fields[2:]; strings.HasPrefix(header[len(header)-1], "R") && len(fields) > 0 {
			now, fields = fields[0], fields[1:]
		}
		if !strings.HasPrefix(header[0], ":100") { // absent, or no regular file
			then = ""
		}
		c.earlier[now] = then
	}
	out, err = git{dir: c.top}.run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, untracked := range splitNUL(out) {
		c.earlier[untracked] = ""
	}
	return err
}

func (c *Tree) write(ctx context.Context, tree, companion string) error {
	gitDir, err := git{dir: c.top}.run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	if err := os.Mkdir(c.Dir, 0o700); err != nil {
		return err
	}
	g := git{dir: c.Dir, env: []string{
		"GIT_DIR=" + strings.TrimSuffix(gitDir, "\n"),
		"GIT_WORK_TREE=" + c.Dir,
		"GIT_INDEX_FILE=" + filepath.Join(c.scratch, "index"),
		"GIT_LFS_SKIP_SMUDGE=1",
	}}
	if _, err := g.run(ctx, "-c", "core.splitIndex=false", "-c", "core.hooksPath="+c.scratch, "read-tree", tree); err != nil {
		return err
	}
	if g.stdin, err = g.run(ctx, "ls-files", "-z", "--", ":(glob)**/"+companion); err != nil {
		return err
	}
	var paths strings.Builder
	for _, then := range c.earlier {
		if then != "" {
			paths.WriteString(then + "\x00")
		}
	}
	g.stdin += paths.String()
	_, err = g.run(ctx, "-c", "core.symlinks=false", "checkout-index", "--force", "-z", "--stdin")
	return err
}

// Earlier returns where the earlier version of the file at path is, or "" if
// the file is new. If changed is false, git has not seen it change.
func (c *Tree) Earlier(path string) (earlier string, changed bool) {
	rel, err := filepath.Rel(c.top, path)
	if err != nil {
		return "", false
	}
	then, changed := c.earlier[filepath.ToSlash(rel)]
	if then == "" {
		return "", changed
	}
	return filepath.Join(c.Dir, then), true
}

// Close removes the checkout.
func (c *Tree) Close() { _ = os.RemoveAll(c.scratch) }

type git struct {
	dir, stdin string
	env        []string
}

func (g git) run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	// A git hook inherits these, and they hold only in its own directory.
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = g.dir, append(inherited, g.env...), strings.NewReader(g.stdin), &stderr
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		err = fmt.Errorf("git says: %s", bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), err
}

func splitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
