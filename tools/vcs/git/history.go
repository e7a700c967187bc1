package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// A place is where one version of a file is stored.
type place struct {
	name, blob string
	rel        string // where the file was then, if elsewhere
	side       bool
	// commit returns the commit that brought the version, and its time. It is nil for a version that is in none.
	commit func() loggedChange
}

// Versions implements [vcs.History].
func (r *repository) Versions(file vcs.WorkingFile, commits int) iter.Seq2[vcs.Version, error] {
	return func(yield func(vcs.Version, error) bool) {
		head, err := r.head()
		if err != nil {
			yield(vcs.Version{}, err)
			return
		}
		rel := r.rel(file.Path)
		inHead, _ := head.origin(file)
		entry := head.entries.files[rel]
		seen := map[string]bool{}
		for at := range r.places(rel, entry, inHead, commits) {
			if at.blob == "" || seen[at.blob+cmp.Or(at.rel, rel)] {
				continue
			}
			seen[at.blob+cmp.Or(at.rel, rel)] = true
			v, err := r.checkedOut(rel, at.blob, file.Data)
			if errors.Is(err, vcs.ErrNoContent) {
				return
			}
			v.Name, v.Path, v.Side, v.Committed = at.name, file.Path, at.side, at.name != indexName
			if at.rel != "" && at.rel != rel {
				v.Path = r.path(at.rel)
			}
			if at.commit != nil {
				v.Time = func() time.Time { return at.commit().time }
				v.Beside = func(path string) ([]byte, error) {
					if at.commit().commit == "" {
						return nil, vcs.ErrNoContent
					}
					return r.readerOf(at.commit().commit)(path)
				}
			}
			if at.blob == entry.blob && entry.modified.Unix() > 0 {
				v.Time = func() time.Time { return entry.modified }
			}
			if !yield(v, err) || err != nil {
				return
			}
		}
	}
}

// places yields the index, the other side of a merge under way, HEAD, the commits that it has replaced,
// the sides of the merge that it is, and then the log.
func (r *repository) places(rel string, entry indexEntry, inHead string, commits int) iter.Seq[place] {
	return func(yield func(place) bool) {
		nth := func(n int) func() loggedChange {
			return func() loggedChange {
				c, _ := r.change(inHead, n, commits)
				return c
			}
		}
		head := place{name: "HEAD", blob: r.headBlobs()[inHead], rel: inHead, commit: nth(0)}
		if entry.blob != head.blob && !yield(place{name: indexName, blob: entry.blob}) {
			return
		}
		for _, theirs := range []string{":3", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"} {
			if head.side || !r.differ(theirs+":"+rel, head.blob) {
				continue
			}
			head.side = true
			if !yield(place{name: "the other side of the merge", blob: theirs + ":" + rel, side: true}) {
				return
			}
		}
		if !yield(head) || head.blob == "" {
			return
		}
		for _, name := range r.replaced() {
			if r.differ(name+":"+inHead, head.blob) && !yield(place{name: name, blob: name + ":" + inHead}) {
				return
			}
		}
		if ours, theirs := "HEAD^1:"+inHead, "HEAD^2:"+inHead; r.differ(theirs, head.blob) && r.differ(ours, head.blob) {
			if !yield(place{name: "HEAD^2", blob: theirs, side: true}) || !yield(place{name: "HEAD^1", blob: ours, side: true}) {
				return
			}
		}
		for n := 0; ; n++ {
			c, ok := r.change(inHead, n, commits)
			if !ok || !yield(place{name: c.commit[:10], blob: c.newBlob, rel: c.newPath, commit: nth(n)}) {
				return
			}
			if !yield(place{name: c.commit[:10] + "^", blob: c.oldBlob, rel: c.oldPath, commit: nth(n + 1)}) {
				return
			}
		}
	}
}

// readReplaced names the commits that have just been amended or squashed away. No log has them, and they may have the only sound text.
func (r *repository) readReplaced() (names []string) {
	out, _ := r.git.run(r.ctx, "log", "-z", "--walk-reflogs", "--max-count=5", "--no-show-signature", "--format=%gs", "HEAD", "--")
	later := ""
	for i, step := range strings.Split(out, "\x00") {
		if strings.HasPrefix(step, "checkout:") { // what came before was on another branch
			break
		}
		recommitted := strings.HasPrefix(step, "reset:") && strings.HasPrefix(later, "commit")
		if strings.HasPrefix(step, "commit (amend)") || recommitted || strings.Contains(step, " (start): ") { // of a rebase
			names = append(names, fmt.Sprintf("HEAD@{%d}", i+1))
		}
		later = step
	}
	return names
}

// differ reports whether the first blob exists, and is not the second.
func (r *repository) differ(a, b string) bool {
	first, err := r.blob(a)
	if err != nil {
		return false
	}
	second, _ := r.blob(b)
	return !bytes.Equal(first, second)
}

// A log is the history of all files. One git process lists it, and is read only as far as some file needs.
type log struct {
	mu      sync.Mutex
	process *process
	ended   bool
	commit  string // being read
	seconds int64  // its time
	commits int
	files   map[string]*fileLog // by the path in HEAD
	named   map[string]*fileLog // by the path at the commit being read
}

type fileLog struct {
	changes  []loggedChange // newest first
	complete bool
}

type loggedChange struct {
	difference
	commit string
	time   time.Time
	age    int // in commits
}

func (r *repository) readHead() map[string]string {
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
func (r *repository) change(path string, n, commits int) (loggedChange, bool) {
	l := &r.log
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.files == nil {
		var err error
		l.files, l.named = map[string]*fileLog{}, map[string]*fileLog{}
		l.process, err = r.git.start(r.ctx, "log", "-z", "--raw", "--root", "--no-abbrev", "--find-renames", "--format=%H %ct",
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
	header, err := field(l.process.out)
	header = strings.TrimPrefix(header, "\n")
	if err != nil || !strings.HasPrefix(header, ":") {
		var seconds string
		l.commit, seconds, _ = strings.Cut(header, " ")
		l.seconds, _ = strconv.ParseInt(seconds, 10, 64)
		l.commits++
		return err
	}
	d, err := readDifference(header, l.process.out)
	file := l.named[d.newPath]
	if file == nil && l.files[d.newPath] == nil {
		file = &fileLog{}
		l.files[d.newPath] = file
	}
	if file == nil || d.newBlob == "" {
		return err
	}
	file.changes = append(file.changes, loggedChange{d, l.commit, time.Unix(l.seconds, 0), l.commits})
	file.complete = d.oldBlob == ""
	delete(l.named, d.newPath)
	if !file.complete {
		l.named[d.oldPath] = file
	}
	return err
}
