package walk

import (
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// writeTree makes a file of each "path=content" or "path".
func writeTree(t *testing.T, files ...string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func tree(t *testing.T, root, below string, options Options) iter.Seq[Entry] {
	t.Helper()
	policy, err := access.New(access.Config{Start: root, Roots: []string{root}, Deny: []string{"secret"}})
	if err != nil {
		t.Fatal(err)
	}
	top, err := policy.Locate(t.Context(), filepath.Join(root, below), access.Reading)
	if err != nil {
		t.Fatal(err)
	}
	return Tree(t.Context(), policy, top, options)
}

// listing leaves out the names that start with a dot. It marks the ignored with "-", those that are
// tracked all the same with "+", and the denied with "!".
func listing(entries iter.Seq[Entry]) string {
	var names []string
	for e := range entries {
		switch {
		case filepath.Base(e.Rel)[0] == '.':
		case e.Ignored:
			names = append(names, "-"+e.Rel)
		case e.ThoughIgnored:
			names = append(names, "+"+e.Rel)
		case e.Denied:
			names = append(names, "!"+e.Rel)
		default:
			names = append(names, e.Rel)
		}
	}
	return strings.Join(names, " ")
}

func TestWalk(t *testing.T) {
	for _, c := range []struct{ name, files, below, want string }{
		{"order of full paths", "a/x a.c a-b/x a0 B", "", "B a-b/x a.c a/x a0"},
		{"version control", ".git/x .hg/x sub/.svn/x .hidden/x", "", ".hidden/x"},
		{"nearest ignore file wins", ".gitignore=*.o a.o sub/.gitignore=!b.o sub/b.o sub/c.o", "", "-a.o sub/b.o -sub/c.o"},
		{"an ignored directory is one path", ".gitignore=obj/ obj/.gitignore=!x obj/x obj/y", "", "-obj"},
		{"unless it is the start", ".gitignore=obj/ obj/x", "obj", "x"},
		{"ignore files above the start", ".gitignore=/a/b/x a/.gitignore=y a/b/x a/b/y a/b/z", "a/b", "-x -y z"},
		{"exclude", ".git/info/exclude=*.o .gitignore=!b.o s/a.o s/b.o", "s", "-a.o b.o"},
		{"a nested repository starts afresh", ".gitignore=*.o sub/.git sub/a.o", "", "sub/a.o"},
		{"also from within", ".gitignore=*.o sub/.git sub/d/a.o", "sub/d", "a.o"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := listing(tree(t, writeTree(t, strings.Fields(c.files)...), c.below, Options{})); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestWalkOptions(t *testing.T) {
	root := writeTree(t, ".gitignore=*.o\nobj/\nlib/", "a.c", "a.o", "b.o", "lib/x", "obj/d/x", "obj/y", "secret/k", "z/a.c")
	tracked := func(string) []string { return []string{"a.o", "gone.o", "lib/x", "obj/d/x"} }
	for want, options := range map[string]Options{
		"a.c -a.o -b.o -lib -obj z/a.c":            {},
		"a.c +a.o -b.o +lib/x +obj/d/x -obj z/a.c": {Tracked: tracked},
		"a.c -a.o -b.o -lib -obj !secret/k z/a.c":  {Denied: true},
		"b.o obj/d/x": {Only: []string{"b.o", "gone", "obj/d/x", "secret/k"}},
		"":            {Only: []string{}},
	} {
		if got := listing(tree(t, root, "", options)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWalkEqualsGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("no git")
	}
	files := []string{".gitignore=*.o\n!keep.*\n/b/\n**/c/*.txt\n*.{c,h}\n", "a/.gitignore=!*.o\r\n/x.c\r\nb\r\n"}
	for _, dir := range []string{"", "a/", "b/", "c/", "a/b/", "a/c/", "c/b/", "c/a/"} {
		files = append(files, dir+"x.o", dir+"keep.o", dir+"x.c", dir+"y.txt", dir+"keep.txt")
	}
	root := writeTree(t, files...)
	git := func(args ...string) string {
		cmd := exec.Command("git", append([]string{"-c", "core.excludesFile="}, args...)...)
		cmd.Dir = root
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	git("init")
	var got []string
	for e := range tree(t, root, "", Options{}) {
		if !e.Ignored {
			got = append(got, e.Rel)
		}
	}
	if want := strings.Fields(git("ls-files", "--others", "--exclude-standard")); !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestWalkHidesLeftoversAndFlagsTheirDirectory(t *testing.T) {
	root := writeTree(t, "a/.x.codepage-bridge-recovery", "a/x", "b/.x.codepage-bridge-tmp", "b/x")
	got := slices.Collect(tree(t, root, "", Options{}))
	if len(got) != 2 || !got[0].MaybeTorn || got[1].MaybeTorn {
		t.Errorf("got %+v", got)
	}
}

func TestWalkNamesWhatItCannotRead(t *testing.T) {
	root := writeTree(t, "a", "b", "c/x")
	loader := Loader{Limit: 1}
	var failed []string
	for e := range tree(t, root, "", Options{}) {
		for _, name := range []string{"b", "c"} { // after they were listed
			if err := os.RemoveAll(filepath.Join(root, name)); err != nil {
				t.Fatal(err)
			}
		}
		if e.Err == nil {
			_, e.Err = loader.Load(e, func([]byte) bool { return false })
		}
		if e.Err != nil {
			failed = append(failed, e.Rel)
		}
	}
	if want := []string{"b", "c"}; !slices.Equal(failed, want) {
		t.Errorf("got %v, want %v", failed, want)
	}
}
