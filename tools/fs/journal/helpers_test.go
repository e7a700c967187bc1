package journal

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A tree is the content of files by name. A directory's name ends in a slash.
type tree map[string]string

// A site is a project with a history and a spare directory of its own.
type site struct {
	testing.TB
	top string
}

func newSite(t testing.TB, files tree) site {
	top, err := disk.Resolve("", t.TempDir())
	s := site{t, top.Real}
	s.must(err)
	s.must(os.Mkdir(s.path(""), 0o777))
	for name, content := range files {
		s.put(name, content)
	}
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) path(name string) string { return filepath.Join(s.top, "project", name) }

func (s site) put(name, content string) { s.must(os.WriteFile(s.path(name), []byte(content), 0o666)) }

// journal is what a new process would have.
func (s site) journal() *Journal {
	j, spare := New(filepath.Join(s.top, "history")), filepath.Join(s.top, "spare")
	j.newSpare, j.existingSpares = func() (string, error) { return spare, nil }, func() []string { return []string{spare} }
	return j
}

func (s site) list(dir string) tree {
	files, root := tree{}, os.DirFS(filepath.Join(s.top, dir))
	_ = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, _ error) error {
		if name != "." && entry.IsDir() {
			files[name+"/"] = ""
		} else if name != "." {
			data, err := fs.ReadFile(root, name)
			s.must(err)
			files[name] = string(data)
		}
		return nil
	})
	return files
}

func (s site) want(files tree) {
	s.Helper()
	if got := s.list("project"); !maps.Equal(got, files) {
		s.Fatalf("the project holds %.60q, want %.60q", got, files)
	}
}

func (s site) stage(ctx context.Context, j *Journal, files tree) *Draft {
	d := j.Begin(Header{Label: "test", Project: s.path("")})
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		if name[len(name)-1] == '/' {
			continue
		}
		before, err := disk.Load(s.path(name), func([]byte) int64 { return math.MaxInt64 })
		s.must(err)
		data := []byte(files[name])
		s.must(d.Add(ctx, Transition{Before: before, After: disk.Snapshot{Exists: true, Bytes: data, Hash: sha256.Sum256(data)}}))
	}
	return d
}

func (s site) change(ctx context.Context, j *Journal, files tree) (*Draft, error) {
	d := s.stage(ctx, j, files)
	defer d.Close(ctx)
	return d, d.Commit(ctx)
}

func (s site) undo(ctx context.Context, j *Journal) error {
	for entry, err := range j.History() {
		if err != nil {
			return err
		}
		d := j.Begin(Header{Label: "undo", Project: s.path(""), Undoes: []string{entry.ID}})
		defer d.Close(ctx)
		for c, err := range Inverse([]*Entry{entry}) {
			if err != nil {
				return err
			}
			s.must(d.Add(ctx, c))
		}
		return d.Commit(ctx)
	}
	return fs.ErrNotExist
}
