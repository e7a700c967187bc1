package git

import (
	"iter"
	"strings"
	"sync"
)

// A Version is one content that a file has had.
type Version struct {
	Revision string // that has it; empty for the index
	Blob     string
}

// A log is the history of all files. One git process lists it, and is read only as far as some file needs.
type log struct {
	mu      sync.Mutex
	process *process
	ended   bool
	commit  string // being read
	commits int
	files   map[string]*fileLog // by the path in HEAD
	named   map[string]*fileLog // by the path at the commit being read
}

type fileLog struct {
	changes  []loggedChange // newest first
	complete bool
}

type loggedChange struct {
	commit, oldBlob, newBlob string
	age                      int // in commits
}

// Versions yields what the file at path has held, newest first and each once: in the index, in HEAD, where
// it is at inHead, and through renames in at most the given number of commits.
func (r *Repository) Versions(path, inHead string, commits int) iter.Seq[Version] {
	return func(yield func(Version) bool) {
		seen := map[string]bool{"": true}
		offer := func(revision, blob string) bool {
			known := seen[blob]
			seen[blob] = true
			return known || yield(Version{revision, blob})
		}
		index, _ := r.index() // without it there are still the commits
		head := r.headBlobs()[inHead]
		if staged := index[path].blob; staged != head && !offer("", staged) || !offer("HEAD", head) || head == "" {
			return
		}
		for n := 0; ; n++ {
			c, ok := r.change(inHead, n, commits)
			if !ok || !offer(c.commit[:10], c.newBlob) || !offer(c.commit[:10]+"^", c.oldBlob) {
				return
			}
		}
	}
}

// Introduced returns the commit that gave the file at inHead a blob, if Versions has gone past it.
func (r *Repository) Introduced(inHead, blob string) (commit string) {
	r.log.mu.Lock()
	defer r.log.mu.Unlock()
	if file := r.log.files[inHead]; file != nil {
		for _, c := range file.changes {
			if c.newBlob == blob {
				commit = c.commit
			}
		}
	}
	return commit
}

func (r *Repository) readHead() map[string]string {
	out, _ := r.git.run(r.ctx, "ls-tree", "-z", "-r", "HEAD") // which fails before the first commit
	blobs := map[string]string{}
	for _, entry := range splitNUL(out) {
		info, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(info); len(fields) == 3 && isRegular(fields[0]) {
			blobs[path] = fields[2]
		}
	}
	return blobs
}

// change returns a file's nth latest change.
func (r *Repository) change(path string, n, commits int) (loggedChange, bool) {
	l := &r.log
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.files == nil {
		var err error
		l.files, l.named = map[string]*fileLog{}, map[string]*fileLog{}
		l.process, err = r.git.start(r.ctx, "log", "-z", "--raw", "--root", "--no-abbrev", "--find-renames", "--format=%H",
			"--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-color", "HEAD", "--")
		l.ended = err != nil
	}
	for {
		file := l.files[path]
		if file != nil && n < len(file.changes) {
			return file.changes[n], file.changes[n].age <= commits
		}
		if l.ended || l.commits > commits || file != nil && file.complete {
			return loggedChange{}, false
		}
		l.ended = l.readOne() != nil
	}
}

func (l *log) readOne() error {
	field, err := l.process.field()
	if field = strings.TrimPrefix(field, "\n"); err != nil || !strings.HasPrefix(field, ":") {
		l.commit, l.commits = field, l.commits+1
		return err
	}
	d, err := readDifference(field, l.process.field)
	file := l.named[d.newPath]
	if file == nil && l.files[d.newPath] == nil {
		file = &fileLog{}
		l.files[d.newPath] = file
	}
	if file == nil || d.newBlob == "" {
		return err
	}
	file.changes, file.complete = append(file.changes, loggedChange{l.commit, d.oldBlob, d.newBlob, l.commits}), d.oldBlob == ""
	if delete(l.named, d.newPath); !file.complete {
		l.named[d.oldPath] = file
	}
	return err
}
