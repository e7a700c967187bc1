package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tinyProject stands in for the repository, so that a release of it takes a moment.
func tinyProject(t *testing.T) release {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	project := fstest.MapFS{}
	for name, text := range map[string]string{
		"go.mod":                         "module example.com/tiny\ngo 1.26\nrequire example.com/dep v1.0.0\nreplace example.com/dep => ./dep\n",
		"cmd/codepage-bridge/main.go":    "package main\nimport _ \"example.com/dep\"\nvar version string\nfunc main() { print(version) }\n",
		"cmd/NOTICE":                     "credit for data",
		"dep/go.mod":                     "module example.com/dep\n",
		"dep/dep.go":                     "package dep\n",
		"dep/LICENSE.md":                 "terms of dep",
		pluginDir + "/" + pluginManifest: "{}",
		pluginDir + "/commands/a.md":     "",
		"README.md":                      "", "LICENSE": "", "CLAUDE.md.example": "", "settings.example.json": "", "docs/a.md": "a page",
	} {
		project[name] = &fstest.MapFile{Data: []byte(text)}
	}
	r := release{root: t.TempDir(), version: "v1.2.3", out: t.TempDir(), progress: io.Discard}
	if err := os.CopyFS(r.root, project); err != nil {
		t.Fatal(err)
	}
	return r
}

func unpack(name string, data []byte) fs.FS {
	if strings.HasSuffix(name, ".zip") {
		return must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
	}
	files := fstest.MapFS{}
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(data))))
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		files[header.Name] = &fstest.MapFile{Data: must(io.ReadAll(archive)), Mode: fs.FileMode(header.Mode)}
	}
	return files
}

func TestArchiveHoldsAStampedBinaryAndItsNotices(t *testing.T) {
	r := tinyProject(t)
	if err := r.build(runtime.GOOS + "/" + runtime.GOARCH); err != nil {
		t.Fatal(err)
	}
	written := os.DirFS(r.out)
	sums := string(must(fs.ReadFile(written, "SHA256SUMS")))
	for _, name := range must(fs.Glob(written, "*.*")) {
		if line := fmt.Sprintf("%x  %s\n", sha256.Sum256(must(fs.ReadFile(written, name))), name); !strings.Contains(sums, line) {
			t.Errorf("SHA256SUMS lacks %q", line)
		}
	}
	name, unpacked := must(fs.Glob(written, "*_v1.2.3_"+runtime.GOOS+"_*"))[0], t.TempDir()
	if err := os.CopyFS(unpacked, unpack(name, must(fs.ReadFile(written, name)))); err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(unpacked, "codepage-bridge_v1.2.3_"+runtime.GOOS+"_"+runtime.GOARCH)
	if out, err := exec.Command(filepath.Join(folder, product)).CombinedOutput(); string(out) != "v1.2.3" {
		t.Errorf("the binary prints %q: %v", out, err)
	}
	text := string(must(os.ReadFile(filepath.Join(folder, "THIRD-PARTY-NOTICES.txt"))))
	for _, want := range []string{"example.com/dep v1.0.0: LICENSE.md", "terms of dep", "credit for data", "The Go Authors"} {
		if !strings.Contains(text, want) {
			t.Errorf("the notices lack %q", want)
		}
	}
}

func TestZipKeepsItsFiles(t *testing.T) {
	data := must(zipped("top", []packedFile{{"docs/a.md", []byte("a page"), 0o644}}))
	if got, err := fs.ReadFile(unpack("a.zip", data), "top/docs/a.md"); string(got) != "a page" {
		t.Errorf("got %q: %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	r := tinyProject(t)
	if err := os.Remove(filepath.Join(r.root, "dep/LICENSE.md")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ version, targets, want string }{
		{"", allTargets, "-version must be"},
		{"v1.2.3 -X main.x=y", allTargets, "-version must be"},
		{"v1.2.3", "linux", "-targets takes pairs"},
		{"v1.2.3", allTargets, "example.com/dep has no licence file"},
	} {
		r.version = c.version
		if err := r.build(c.targets); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q for %s: got %v, want %q", c.version, c.targets, err, c.want)
		}
	}
}

// A new dependency without a licence should fail here, not on the day of a release.
func TestOurOwnNoticesAreComplete(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	text, err := notices(ourRoot, target{})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"golang.org/x/text v", "codec/sniff/NOTICE", "The PDFium Authors", "The FreeType Project"} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("the notices lack %q", want)
		}
	}
}
