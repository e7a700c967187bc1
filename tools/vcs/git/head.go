package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// Has implements [vcs.Log]. It is false of a file that git stores through a filter or in another encoding.
func (r *repository) Has(file vcs.WorkingFile) (bool, error) {
	rel := vcs.Rel(r.top, file.Path)
	dir, name := path.Split(rel)
	tree, err := r.headTree(dir)
	if errors.Is(err, vcs.ErrNoContent) {
		return false, nil
	}
	// A tree is a row of "MODE NAME\0HASH".
	holds := func(data []byte) bool {
		return bytes.Contains(tree, fmt.Appendf(nil, " %s\x00%s", name, r.hashOf(data)))
	}
	if err != nil || holds(file.Data) {
		return err == nil, err
	}
	stored := bytes.ReplaceAll(file.Data, []byte("\r\n"), []byte("\n"))
	if len(file.Data)-len(stored) != bytes.Count(stored, []byte("\n")) || !holds(stored) {
		return false, nil
	}
	a, err := r.attributes(rel)
	normalised, writesCRLF := r.endings(a)
	return err == nil && normalised && writesCRLF, nil
}

// hashOf returns the name that git gives a blob.
func (r *repository) hashOf(data []byte) []byte {
	hash := sha1.New()
	if r.config["extensions.objectformat"] == "sha256" {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(data))
	hash.Write(data)
	return hash.Sum(nil)
}

// recentTrees are those of the last few folders. Files are asked about in order.
type recentTrees struct {
	sync.Mutex
	byDir map[string][]byte
}

func (r *repository) headTree(dir string) (tree []byte, err error) {
	const mostKept = 64
	r.trees.Lock()
	defer r.trees.Unlock()
	tree, known := r.trees.byDir[dir]
	if !known {
		if len(r.trees.byDir)%mostKept == 0 {
			r.trees.byDir = map[string][]byte{}
		}
		tree, err = r.object("HEAD:"+dir, "tree")
		r.trees.byDir[dir] = tree
	}
	return tree, err
}
