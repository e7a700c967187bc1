package git

import (
	"bytes"
	"crypto/sha256"
	"path"
	"strings"
	"sync"
)

// Changes are the files that may differ from a tree.
type Changes struct {
	Tree  string
	Files map[string]Change // by the path now

	repository *Repository
	deleted    []Change
	// moved finds a deleted file by its content or its base name. An entry is empty if several share it.
	moved func() map[string]Change
}

// A Change says what a file was.
type Change struct {
	Path, Blob string // then; empty for a new file
	Staged     string // the blob now, among staged changes
}

// Changes compares the work tree, or with staged the index, with a tree. It may leave out
// the untracked files that are not at or below one of paths.
//
// It uses diff-index rather than diff. That lists every file that was written since git last
// saw it, so also one whose changed line endings git would normalise away.
func (r *Repository) Changes(tree string, staged bool, paths []string) (*Changes, error) {
	args := []string{"diff-index", "-z", "--find-renames", "--diff-filter=ADMRT", "--ignore-submodules"}
	if staged {
		args = append(args, "--cached")
	}
	out, err := r.git.run(r.ctx, append(args, tree, "--")...)
	if err != nil {
		return nil, r.failure(err)
	}
	c := &Changes{Tree: tree, Files: map[string]Change{}, repository: r}
	c.moved = sync.OnceValue(func() map[string]Change { return r.byContentAndName(c.deleted) })
	fields := splitNUL(out)
	next := func() (field string, _ error) {
		if len(fields) > 0 {
			field, fields = fields[0], fields[1:]
		}
		return field, nil
	}
	for len(fields) > 0 {
		header, _ := next()
		switch d, _ := readDifference(header, next); {
		case d.newBlob != "":
			c.Files[d.newPath] = Change{d.oldPath, d.oldBlob, d.newBlob}
		case d.oldBlob != "":
			c.deleted = append(c.deleted, Change{Path: d.oldPath, Blob: d.oldBlob})
		}
	}
	if staged {
		return c, nil
	}
	const commandLineBytes = 8000
	if args = []string{"--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--"}; len(strings.Join(paths, " ")) < commandLineBytes {
		args = append(args, paths...)
	}
	if out, err = r.git.run(r.ctx, args...); err != nil {
		return nil, r.failure(err)
	}
	for _, untracked := range splitNUL(out) {
		c.Files[untracked] = Change{}
	}
	return c, nil
}

// Of returns what the file at a path was, if it may have changed. Git does not know of a move until it
// is staged, so a new file stands for a deleted one with the same content, or else with the same name and most of its lines.
func (c *Changes) Of(rel string, data []byte) (_ Change, changed bool) {
	change, changed := c.Files[rel]
	if !changed || change.Blob != "" || len(c.deleted) == 0 || len(data) == 0 {
		return change, changed
	}
	from := c.moved()[contentKey(data)]
	if from.Blob == "" && change.Staged == "" {
		namesake := c.moved()[path.Base(rel)]
		if old, err := c.repository.Blob(namesake.Blob); err == nil && sharesMostLines(old, data) {
			from = namesake
		}
	}
	change.Path, change.Blob = from.Path, from.Blob
	return change, true
}

func (r *Repository) byContentAndName(deleted []Change) map[string]Change {
	found := map[string]Change{}
	add := func(key string, change Change) {
		if _, taken := found[key]; taken {
			change = Change{}
		}
		found[key] = change
	}
	for _, change := range deleted {
		if data, err := r.Blob(change.Blob); err == nil {
			add(contentKey(data), change)
			add(path.Base(change.Path), change)
		}
	}
	return found
}

func sharesMostLines(old, now []byte) bool {
	has, balance := map[string]bool{}, 0
	for line := range bytes.Lines(now) {
		has[string(bytes.TrimSpace(line))] = true
	}
	for line := range bytes.Lines(old) {
		if balance--; has[string(bytes.TrimSpace(line))] {
			balance += 2
		}
	}
	return balance > 0
}

func contentKey(data []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
	return "/" + string(sum[:])
}

// A difference is one record of git's raw diff format. A side that is absent, or no regular file, is empty.
type difference struct{ oldPath, oldBlob, newPath, newBlob string }

// readDifference parses ":OLDMODE NEWMODE OLDHASH NEWHASH STATUS", and reads the one or two paths that follow.
func readDifference(header string, next func() (string, error)) (d difference, err error) {
	fields := strings.Fields(header)
	oldPath, err := next()
	if err != nil || len(fields) != 5 {
		return d, err
	}
	newPath := oldPath
	if status := fields[4][0]; status == 'R' || status == 'C' {
		newPath, err = next()
	}
	if isRegular(fields[0]) {
		d.oldPath, d.oldBlob = oldPath, fields[2]
	}
	if isRegular(fields[1]) {
		d.newPath, d.newBlob = newPath, fields[3]
	}
	return d, err
}
