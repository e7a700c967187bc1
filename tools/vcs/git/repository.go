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
)

// A Repository is one git work tree. Its paths are relative to Top, with forward slashes. It may be used concurrently.
type Repository struct {
	Top string

	ctx       context.Context
	git       git
	maxBytes  int64
	config    map[string]string
	index     func() (map[string]indexEntry, error)
	headBlobs func() map[string]string

	mu                 sync.Mutex
	objects, attribute *process

	log log
}

func open(ctx context.Context, top string, maxBytes int64) (*Repository, error) {
	r := &Repository{Top: top, ctx: ctx, git: git{dir: top}, maxBytes: maxBytes, config: map[string]string{}}
	r.index, r.headBlobs = sync.OnceValues(r.readIndex), sync.OnceValue(r.readHead)
	out, err := r.git.run(ctx, "config", "-z", "--list")
	if err != nil {
		return nil, r.failure(err)
	}
	for _, entry := range splitNUL(out) {
		name, value, hasValue := strings.Cut(entry, "\n")
		if r.config[name] = strings.ToLower(value); !hasValue {
			r.config[name] = "true"
		}
		if driver, isFilter := strings.CutPrefix(name, "filter."); isFilter {
			if strings.Contains(driver, "=") {
				return nil, fmt.Errorf("The repository %s configures %s, which cannot be switched off because of its =. Rename that filter.", top, name)
			}
			r.git.settings = append(r.git.settings, name+"=")
		}
	}
	// During "git commit -a" or "git commit FILE", the index to be committed is a temporary one.
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		index, _ = filepath.Abs(index)
		gitDir, _ := r.git.run(ctx, "rev-parse", "--absolute-git-dir")
		if sameFile(filepath.Dir(index), strings.TrimSuffix(gitDir, "\n")) {
			r.git.env = []string{"GIT_INDEX_FILE=" + index}
		}
	}
	return r, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (r *Repository) failure(err error) error {
	if r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	return fmt.Errorf("Cannot read the repository %s: %w. Check it with git status.", r.Top, err)
}

// Rel returns the repository's name for a real path, if that lies in the work tree.
func (r *Repository) Rel(path string) (rel string, ok bool) {
	rel, err := filepath.Rel(r.Top, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Tree returns the tree of a revision. Before the first commit, HEAD is the empty tree.
func (r *Repository) Tree(revision string) (string, error) {
	tree, err := r.git.run(r.ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if err != nil && revision == "HEAD" {
		tree, err = r.git.run(r.ctx, "hash-object", "-t", "tree", "--stdin")
	}
	if err != nil {
		return "", fmt.Errorf("The repository %s has no revision %q. Give one such as HEAD or origin/main; a shallow clone must fetch it first.", r.Top, revision)
	}
	return strings.TrimSpace(tree), nil
}

// ErrNoContent means that git has no such file, or only a pointer to it, or that it is over the size limit.
var ErrNoContent = errors.New("git does not have its content")

// Blob returns what git stores under a name: a hash, TREE:PATH, or :0:PATH for the index.
func (r *Repository) Blob(name string) (data []byte, err error) {
	if name == "" || strings.ContainsAny(name, "\r\n") {
		return nil, ErrNoContent
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.objects == nil {
		if r.objects, err = r.git.start(r.ctx, "cat-file", "--batch"); err != nil {
			return nil, r.failure(err)
		}
	}
	_, _ = io.WriteString(r.objects.in, name+"\n") // if that fails, so does reading
	header, err := r.objects.out.ReadString('\n')
	if err != nil { // git gives up on a blob that a partial clone lacks
		r.objects.stop()
		r.objects = nil
		return nil, errors.Join(ErrNoContent, r.ctx.Err())
	}
	fields := strings.Fields(header) // "HASH TYPE SIZE", or "NAME missing"
	size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	if err != nil {
		return nil, ErrNoContent
	}
	if fields[1] != "blob" || size > r.maxBytes {
		_, _ = io.CopyN(io.Discard, r.objects.out, size+1)
		return nil, ErrNoContent
	}
	data = make([]byte, size+1)
	if _, err := io.ReadFull(r.objects.out, data); err != nil {
		return nil, r.failure(err)
	}
	if size < 1024 && bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) {
		return nil, ErrNoContent
	}
	return data[:size], nil
}

// Index returns the blob of each regular file in the index.
func (r *Repository) Index() (map[string]string, error) {
	index, err := r.index()
	blobs := make(map[string]string, len(index))
	for path, entry := range index {
		blobs[path] = entry.blob
	}
	return blobs, err
}

type indexEntry struct {
	blob string
	size int // of the working file when git last saw it, or 0
}

func (r *Repository) readIndex() (map[string]indexEntry, error) {
	out, err := r.git.run(r.ctx, "ls-files", "-z", "--stage", "--debug")
	if err != nil {
		return nil, r.failure(err)
	}
	// An entry is "MODE HASH STAGE\tPATH\0", then indented lines of what lstat said.
	index := map[string]indexEntry{}
	for out != "" {
		var head string
		head, out, _ = strings.Cut(out, "\x00")
		info, path, _ := strings.Cut(head, "\t")
		var entry indexEntry
		for strings.HasPrefix(out, " ") {
			var detail string
			detail, out, _ = strings.Cut(out, "\n")
			if size, ok := strings.CutPrefix(detail, "  size: "); ok {
				size, _, _ = strings.Cut(size, "\t")
				entry.size, _ = strconv.Atoi(size)
			}
		}
		if fields := strings.Fields(info); len(fields) == 3 && isRegular(fields[0]) && fields[2] == "0" {
			entry.blob = fields[1]
			index[path] = entry
		}
	}
	return index, nil
}

func isRegular(mode string) bool { return strings.HasPrefix(strings.TrimPrefix(mode, ":"), "100") }
