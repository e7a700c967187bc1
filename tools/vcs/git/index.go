package git

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// indexName names a version that is staged, and in no commit.
const indexName = "the index"

// An index has the regular files that git tracks.
type index struct {
	files map[string]indexEntry
	byKey func() map[string]string
}

type indexEntry struct {
	blob string // "" during a conflict
	// Of the working file when git last saw it, or zero.
	size     int
	modified time.Time
	// unwatched is set if git does not look at the working file: under assume-unchanged or skip-worktree, or in a conflict.
	unwatched bool
}

// spelling returns git's spelling of a rel, which may differ where the system ignores letter case.
func (x *index) spelling(rel string) string {
	if _, tracked := x.files[rel]; !tracked && disk.Key("A") == disk.Key("a") {
		if spelt, ok := x.byKey()[disk.Key(rel)]; ok {
			return spelt
		}
	}
	return rel
}

func (r *repository) readIndex() (*index, error) {
	x := &index{files: map[string]indexEntry{}}
	x.byKey = sync.OnceValue(func() map[string]string {
		byKey := map[string]string{}
		for rel := range x.files {
			byKey[disk.Key(rel)] = rel
		}
		return byKey
	})
	// An entry is "TAG MODE HASH STAGE\tPATH\0", then indented lines of what lstat said.
	err := r.git.eachField(r.ctx, []string{"ls-files", "-z", "-v", "--stage", "--debug"}, func(head string, out *bufio.Reader) {
		info, path, _ := strings.Cut(head, "\t")
		var entry indexEntry
		for next, _ := out.Peek(1); string(next) == " "; next, _ = out.Peek(1) {
			detail, _ := out.ReadString('\n')
			entry.read(detail)
		}
		fields := strings.Fields(info)
		if len(fields) != 4 || !isRegular(fields[1]) {
			return
		}
		if fields[3] == "0" {
			entry.blob = fields[2]
		}
		entry.unwatched = fields[0] != "H"
		x.files[path] = entry
	})
	if err != nil {
		return nil, r.failure(err)
	}
	return x, nil
}

func (e *indexEntry) read(detail string) {
	name, value, _ := strings.Cut(strings.TrimSpace(detail), ": ")
	switch name {
	case "size":
		value, _, _ = strings.Cut(value, "\t")
		e.size, _ = strconv.Atoi(value)
	case "mtime":
		var seconds, nanoseconds int64
		_, _ = fmt.Sscanf(value, "%d:%d", &seconds, &nanoseconds) // or they stay 0
		e.modified = time.Unix(seconds, nanoseconds)
	}
}

func isRegular(mode string) bool { return strings.HasPrefix(strings.TrimPrefix(mode, ":"), "100") }
