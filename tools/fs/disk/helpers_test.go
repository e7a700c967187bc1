package disk

import (
	"bytes"
	"context"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func noLimit([]byte) int64 { return math.MaxInt64 }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func resolve(t testing.TB, base, given string) Path {
	t.Helper()
	path, err := Resolve(base, given)
	must(t, err)
	return path
}

// tempDir is a real path, which the system's temporary directory need not be.
func tempDir(t testing.TB) string { return resolve(t, "", t.TempDir()).Real }

func put(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

func load(t testing.TB, path string) Snapshot {
	t.Helper()
	snapshot, err := Load(path, noLimit)
	must(t, err)
	return snapshot
}

func write(t testing.TB, path, content string) {
	t.Helper()
	must(t, replaceOne(context.Background(), load(t, path), []byte(content)))
}

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil || !exists(link) {
		t.Skip("symbolic links cannot be created here")
	}
}

// hardLink gives path a second name in another directory.
func hardLink(t *testing.T, path string) string {
	t.Helper()
	other := filepath.Join(tempDir(t), "other")
	if err := os.Link(path, other); err != nil {
		t.Skip("hard links cannot be created here")
	}
	return other
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	if !bytes.Equal(got, []byte(want)) {
		t.Errorf("%s holds %d bytes %.40q, want %d bytes %.40q", path, len(got), got, len(want), want)
	}
}

// wantTree checks every name below dir.
func wantTree(t *testing.T, dir string, want ...string) {
	t.Helper()
	var got []string
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if name != "." {
			got = append(got, name)
		}
		return err
	}))
	if !slices.Equal(got, want) {
		t.Errorf("the directory holds %q, want %q", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func outlastShortTimeout() { time.Sleep(shortTimeout + 200*time.Millisecond) }

// replaceOne is a batch of one file.
func replaceOne(ctx context.Context, old Snapshot, data []byte) error {
	var batch Batch
	defer batch.Flush(ctx)
	return batch.Replace(ctx, old, data)
}
