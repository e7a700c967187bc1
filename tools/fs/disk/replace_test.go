package disk

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCreateThenReplace(t *testing.T) {
	dir := tempDir(t)
	path := filepath.Join(dir, "a", "b", "f.c")
	for _, content := range []string{"one\r\n\xd6", "", "three"} {
		must(t, Writable(load(t, path)))
		write(t, path, content)
		wantContent(t, path, content)
		wantTree(t, dir, "a", "a/b", "a/b/f.c")
	}
}

func TestHardLinksStayLinked(t *testing.T) {
	dir := tempDir(t)
	path := put(t, dir, "f", "old")
	other := hardLink(t, path)
	for _, content := range []string{"older and longer", "odd", "", "x"} {
		write(t, path, content)
		wantContent(t, other, content)
		wantTree(t, dir, "f")
	}
}

func TestReadOnlyIsRefused(t *testing.T) {
	dir := tempDir(t)
	path := put(t, dir, "f", "old")
	whileWritable := load(t, path)
	must(t, os.Chmod(path, 0o444))
	wantError(t, Writable(load(t, path)), path, "read-only")
	wantError(t, replaceOne(t.Context(), whileWritable, []byte("new")), path, "read-only")
	wantContent(t, path, "old")
	wantTree(t, dir, "f")
}

// Another program acts at the last moment that we can notice: while the temporary file is synced.
func TestOutsideChangeWins(t *testing.T) {
	for name, c := range map[string]struct {
		before string // "" for no file
		linked bool
		after  string
		change func(t *testing.T, path string)
	}{
		"same size":       {before: "old", after: "OLD"},
		"appended":        {before: "old", after: "old+"},
		"cut":             {before: "old", after: "ol"},
		"hard link":       {before: "old", after: "OLD", linked: true},
		"appeared":        {after: "theirs"},
		"deleted":         {before: "old", change: func(t *testing.T, path string) { must(t, os.Remove(path)) }},
		"saved by rename": {before: "old", after: "theirs", change: saveByRename},
	} {
		t.Run(name, func(t *testing.T) {
			dir := tempDir(t)
			path := filepath.Join(dir, "f")
			if c.before != "" {
				put(t, dir, "f", c.before)
			}
			if c.linked {
				hardLink(t, path)
			}
			if c.change == nil {
				c.change = func(t *testing.T, _ string) { put(t, dir, "f", c.after) }
			}
			err := (&commit{old: load(t, path), data: []byte("new"), fault: func(step string) error {
				if step == "sync" {
					c.change(t, path)
				}
				return nil
			}}).run(t.Context())
			if !errors.Is(err, ErrChanged) {
				t.Fatalf("got %v, want ErrChanged", err)
			}
			if c.after == "" {
				wantTree(t, dir)
				return
			}
			wantContent(t, path, c.after)
			wantTree(t, dir, "f")
		})
	}
}

func saveByRename(t *testing.T, path string) {
	must(t, os.Rename(path, filepath.Join(tempDir(t), "backup")))
	must(t, os.WriteFile(path, []byte("theirs"), 0o666))
}

func TestSwapForALinkIsRefused(t *testing.T) {
	for _, swapped := range []string{"sub", filepath.Join("sub", "f")} {
		dir, outside := tempDir(t), tempDir(t)
		path, secret := put(t, dir, "sub/f", "same"), put(t, outside, "sub/f", "same")
		old, missing := load(t, path), load(t, filepath.Join(dir, swapped+"-new"))
		must(t, os.RemoveAll(filepath.Join(dir, swapped)))
		symlink(t, filepath.Join(outside, swapped), filepath.Join(dir, swapped))
		symlink(t, filepath.Join(outside, "new"), missing.Path)

		_, err := Load(path, noLimit)
		wantError(t, err, "now a link")
		wantError(t, replaceOne(t.Context(), old, []byte("new")), "now a link")
		wantError(t, replaceOne(t.Context(), missing, []byte("new")), "now a link")
		wantContent(t, secret, "same")
		wantTree(t, outside, "sub", "sub/f")
	}
}

func TestCancelledWriteChangesNothing(t *testing.T) {
	dir := tempDir(t)
	for _, path := range []string{put(t, dir, "f", "old"), filepath.Join(dir, "a", "b", "new")} {
		ctx, cancel := context.WithCancel(t.Context())
		err := (&commit{old: load(t, path), data: []byte("new"), fault: func(string) error { cancel(); return nil }}).run(ctx)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want cancellation", err)
		}
	}
	wantContent(t, filepath.Join(dir, "f"), "old")
	wantTree(t, dir, "f")
}

func TestLongestNames(t *testing.T) {
	for _, name := range []string{strings.Repeat("n", 229), strings.Repeat("n", 230), strings.Repeat("n", 255), strings.Repeat("表", 85)} {
		dir := tempDir(t)
		path := filepath.Join(dir, name)
		write(t, path, "created")
		write(t, path, "renamed")
		other := hardLink(t, path)
		write(t, path, "in place")
		wantContent(t, other, "in place")
		wantTree(t, dir, name)
	}
}

func TestLeftover(t *testing.T) {
	for name, want := range map[string]struct {
		of           string
		recovery, ok bool
	}{
		".f.c.codepage-bridge-tmp":       {"f.c", false, true},
		"..env.codepage-bridge-recovery": {".env", true, true},
		"f.c.codepage-bridge-tmp":        {},
		".codepage-bridge-tmp":           {},
		".gitignore":                     {},
	} {
		if of, recovery, ok := Leftover(name); of != want.of || recovery != want.recovery || ok != want.ok {
			t.Errorf("Leftover(%q) = %q, %v, %v; want %v", name, of, recovery, ok, want)
		}
	}
}
