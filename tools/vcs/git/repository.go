// Package git is the [vcs.System] for git. It writes nothing, and runs none of the filters, hooks or other
// programs that a repository may configure.
//
//   - git.go starts git, for the whole program.
//   - A repository is the [vcs.History] of a work tree. revision.go compares that with a tree, history.go follows
//     a file through the log, and convert.go gives a blob the form that it had in the work tree.
//   - head.go and files.go answer single questions about tracked files.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// System is git.
var System = &vcs.System{Program: "git", Marker: ".git", Head: "HEAD", HasLog: true, Open: open, Reprint: reprint}

// A repository is one git work tree. A rel is a path relative to its top, with forward slashes.
type repository struct {
	top      string
	ctx      context.Context
	git      git
	maxBytes int64
	config   map[string]string

	index     func() (*index, error)
	head      func() (*revision, error)
	headBlobs func() map[string]string
	replaced  func() []string

	mu                 sync.Mutex
	objects, attribute *process

	log   log
	trees recentTrees
}

func open(ctx context.Context, top string, maxBytes int64) (vcs.History, error) {
	r := &repository{top: top, ctx: ctx, maxBytes: maxBytes, config: map[string]string{}}
	// If what marks the top is no repository, git must not take one further up.
	r.git = git{dir: top, env: []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(top)}}
	r.index = sync.OnceValues(r.readIndex)
	r.headBlobs = sync.OnceValue(r.readHead)
	r.replaced = sync.OnceValue(r.readReplaced)
	r.head = sync.OnceValues(func() (*revision, error) { return r.compare("HEAD", false) })
	gitDir, err := r.git.run(ctx, "rev-parse", "--git-dir")
	if err != nil {
		return nil, r.failure(err)
	}
	gitDir = strings.TrimSuffix(gitDir, "\n")
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(top, gitDir)
	}
	// During "git commit -a" or "git commit FILE", the index to be committed is a temporary one.
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		index, _ = filepath.Abs(index)
		if sameFile(filepath.Dir(index), gitDir) {
			r.git.env = append(r.git.env, "GIT_INDEX_FILE="+index)
		}
	}
	return r, r.readConfig()
}

// readConfig also switches off every filter.
func (r *repository) readConfig() error {
	out, err := r.git.run(r.ctx, "config", "-z", "--list")
	if err != nil {
		return r.failure(err)
	}
	for _, entry := range splitNUL(out) {
		name, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		r.config[name] = strings.ToLower(value)
		if !strings.HasPrefix(name, "filter.") {
			continue
		}
		if strings.Contains(name, "=") {
			return fmt.Errorf("The repository %s configures %s, which cannot be switched off because of its =. Rename that filter.",
				r.top, name)
		}
		r.git.settings = append(r.git.settings, name+"=")
	}
	return nil
}

// Close ends the git processes.
func (r *repository) Close() {
	r.objects.stop()
	r.attribute.stop()
	r.log.process.stop()
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (r *repository) failure(err error) error {
	if r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	return fmt.Errorf("Cannot read the repository %s: %w. Check it with git status.", r.top, err)
}

// rel returns git's name for a path, or "" if that lies outside the work tree.
func (r *repository) rel(path string) string {
	rel := vcs.Rel(r.top, path)
	if !filepath.IsLocal(rel) {
		return ""
	}
	if index, err := r.index(); err == nil {
		return index.spelling(rel)
	}
	return rel
}

func (r *repository) path(rel string) string { return filepath.Join(r.top, filepath.FromSlash(rel)) }

// readerOf reads the files of a tree or commit, or with ":0" of the index.
func (r *repository) readerOf(tree string) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) { return r.blob(tree + ":" + r.rel(path)) }
}

// blob returns what git stores under a name: a hash, TREE:PATH, or :0:PATH for the index.
func (r *repository) blob(name string) ([]byte, error) { return r.object(name, "blob") }

func (r *repository) object(name, kind string) (data []byte, err error) {
	if name == "" || strings.ContainsAny(name, "\r\n") {
		return nil, vcs.ErrNoContent
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.objects == nil {
		r.objects, err = r.git.start(r.ctx, "cat-file", "--batch")
		if err != nil {
			return nil, r.failure(err)
		}
	}
	_, _ = io.WriteString(r.objects.in, name+"\n") // if that fails, so does reading
	header, err := r.objects.out.ReadString('\n')
	if err != nil { // git gives up on a blob that a partial clone lacks
		r.objects.stop()
		r.objects = nil
		return nil, errors.Join(vcs.ErrNoContent, r.ctx.Err())
	}
	fields := strings.Fields(header) // "HASH TYPE SIZE", or "NAME missing"
	size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	if err != nil {
		return nil, vcs.ErrNoContent
	}
	if fields[1] != kind || size > r.maxBytes {
		_, _ = io.CopyN(io.Discard, r.objects.out, size+1)
		return nil, vcs.ErrNoContent
	}
	data = make([]byte, size+1)
	if _, err := io.ReadFull(r.objects.out, data); err != nil {
		return nil, r.failure(err)
	}
	if size < 1024 && bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) {
		return nil, vcs.ErrNoContent
	}
	return data[:size], nil
}
