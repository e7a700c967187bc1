package git

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// A revision is a tree, with the files of the work tree or of the index that may differ from it.
type revision struct {
	*repository
	name, tree string
	staged     bool
	entries    *index
	changes    map[string]difference // by the rel now
	movedFrom  func(vcs.WorkingFile) string
}

// Revision implements [vcs.History].
func (r *repository) Revision(name string) (vcs.Revision, error) {
	if name == "" || name == "HEAD" {
		return r.head()
	}
	return r.compare(name, false)
}

// Stage implements [vcs.Stager].
func (r *repository) Stage(name string) (vcs.Stage, error) {
	return r.compare(cmp.Or(name, "HEAD"), true)
}

// treeOf returns the tree of a revision. Before the first commit, HEAD is the empty tree.
func (r *repository) treeOf(name string) (string, error) {
	tree, err := r.git.run(r.ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}")
	if err != nil && name == "HEAD" {
		tree, err = r.git.run(r.ctx, "hash-object", "-t", "tree", "--stdin")
	}
	if err != nil {
		return "", cmp.Or(r.ctx.Err(), fmt.Errorf("The repository %s has no revision %q. "+
			"Give one such as HEAD or origin/main; a shallow clone must fetch it first.", r.top, name))
	}
	return strings.TrimSpace(tree), nil
}

// compare uses diff-index rather than diff. That lists every file that was written since git last
// saw it, so also one whose changed line endings git would normalise away.
func (r *repository) compare(name string, staged bool) (*revision, error) {
	tree, err := r.treeOf(name)
	if err != nil {
		return nil, err
	}
	entries, err := r.index()
	if err != nil {
		return nil, err
	}
	args := []string{"diff-index", "-z", "--find-renames", "--diff-filter=ADMRT", "--ignore-submodules"}
	if staged {
		args = append(args, "--cached")
	}
	rev := &revision{repository: r, name: name, tree: tree, staged: staged, entries: entries, changes: map[string]difference{}}
	var deleted []string
	err = r.git.eachField(r.ctx, append(args, tree, "--"), func(header string, out *bufio.Reader) {
		switch d, _ := readDifference(header, out); {
		case d.newBlob != "":
			rev.changes[d.newPath] = d
		case d.oldBlob != "":
			deleted = append(deleted, r.path(d.oldPath))
		}
	})
	if err != nil {
		return nil, r.failure(err)
	}
	rev.movedFrom = vcs.MovedFrom(deleted, rev.Read)
	return rev, nil
}

// origin returns the rel that a file had in the tree, or "" if it is new.
func (r *revision) origin(file vcs.WorkingFile) (then string, changed bool) {
	rel := r.rel(file.Path)
	entry, tracked := r.entries.files[rel]
	d, differs := r.changes[rel]
	switch {
	case d.oldBlob != "":
		return d.oldPath, true
	case tracked && !differs:
		return rel, entry.unwatched && !r.staged
	}
	if from := r.movedFrom(file); from != "" {
		return r.rel(from), true
	}
	return "", true
}

// Base implements [vcs.Revision].
func (r *revision) Base(file vcs.WorkingFile) (v vcs.Version, changed bool, err error) {
	then, changed := r.origin(file)
	if then == "" || !changed {
		return vcs.Version{Name: r.name}, changed, nil
	}
	if r.staged {
		v, _, err = r.decoded(r.rel(file.Path), r.tree+":"+then)
	} else {
		v, err = r.checkedOut(r.rel(file.Path), r.tree+":"+then, file.Data)
	}
	v.Name, v.Path, v.Committed, v.Beside = r.name, file.Path, true, r.Read
	if then != r.rel(file.Path) {
		v.Path = r.path(then)
	}
	return v, true, err
}

// Read implements [vcs.Revision].
func (r *revision) Read(path string) ([]byte, error) { return r.readerOf(r.tree)(path) }

// Pinned returns the commit of a submodule.
func (r *revision) Pinned(top string) string {
	commit, _ := r.git.run(r.ctx, "rev-parse", "--verify", "--quiet", r.tree+":"+r.rel(top))
	return strings.TrimSpace(commit)
}

// Files implements [vcs.Stage].
func (r *revision) Files() map[string]bool {
	files := map[string]bool{}
	for rel, entry := range r.entries.files {
		if _, changed := r.changes[rel]; entry.blob != "" {
			files[r.path(rel)] = changed
		}
	}
	return files
}

// Staged implements [vcs.Stage].
func (r *revision) Staged(path string) (vcs.Version, error) {
	v, _, err := r.decoded(r.rel(path), r.entries.files[r.rel(path)].blob)
	v.Name, v.Path = indexName, path
	return v, err
}

// A difference is one record of git's raw diff format. A side that is absent, or no regular file, is empty.
type difference struct{ oldPath, oldBlob, newPath, newBlob string }

// readDifference parses ":OLDMODE NEWMODE OLDHASH NEWHASH STATUS", and reads the one or two paths that follow.
func readDifference(header string, out *bufio.Reader) (d difference, err error) {
	fields := strings.Fields(header)
	oldPath, err := field(out)
	if err != nil || len(fields) != 5 {
		return d, err
	}
	newPath := oldPath
	if status := fields[4][0]; status == 'R' || status == 'C' {
		newPath, err = field(out)
	}
	if isRegular(fields[0]) {
		d.oldPath, d.oldBlob = oldPath, fields[2]
	}
	if isRegular(fields[1]) {
		d.newPath, d.newBlob = newPath, fields[3]
	}
	return d, err
}
