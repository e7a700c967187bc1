// Package svn is the [vcs.System] for Subversion, through the svn program. It writes nothing, and asks the
// server only for a revision that the user has named.
//
//   - svn.go starts svn, and reads its XML.
//   - A workingCopy (history.go) is the [vcs.History]. It has one earlier version of a file: the pristine text.
//   - pristine.go reads that text for a name that svn cannot be given.
//   - ignore.go tells what a working copy ignores.
package svn

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// System is Subversion.
var System = &vcs.System{Program: "svn", Marker: ".svn", Head: base, Open: open, Ignores: ignores, Reprint: reprint}

const base = "BASE"

// run is the only place where the program starts svn.
func run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "svn", append([]string{"--non-interactive"}, args...)...)
	cmd.Dir, cmd.Env = dir, environment()
	out, err := vcs.Output(cmd)
	if err != nil && !utf8.ValidString(err.Error()) {
		err = errors.New(string(nativePage().AppendDecoded(nil, []byte(err.Error()))))
	}
	return out, err
}

// environment gives svn a UTF-8 locale if there is none, as clients often start a server. Without one it fails at any non-ASCII name.
func environment() []string {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"), "C")
	if runtime.GOOS == "windows" || locale != "C" && locale != "POSIX" {
		return nil
	}
	if runtime.GOOS == "darwin" {
		return append(os.Environ(), "LC_ALL=en_US.UTF-8")
	}
	return append(os.Environ(), "LC_ALL=C.UTF-8")
}

// ask runs a command with --xml on the whole working copy.
func ask(ctx context.Context, top string, answer any, args ...string) error {
	out, err := run(ctx, top, append(args, "--xml", ".")...)
	if err != nil {
		return err
	}
	return xml.Unmarshal(out, answer)
}

// An entry is one path in the answer to svn status.
type entry struct {
	Path   string `xml:"path,attr"`
	Status struct {
		Item         string    `xml:"item,attr"`
		Copied       bool      `xml:"copied,attr"`
		FileExternal bool      `xml:"file-external,attr"`
		MovedFrom    string    `xml:"moved-from,attr"`
		Committed    time.Time `xml:"commit>date"`
	} `xml:"wc-status"`
}

// versioned returns the paths that svn knows of, by their rel: the path below top, with forward slashes.
func versioned(ctx context.Context, top string) (map[string]entry, error) {
	var status struct {
		Entries []entry `xml:"target>entry"`
		Listed  []entry `xml:"changelist>entry"`
	}
	err := ask(ctx, top, &status, "status", "--verbose", "--ignore-externals")
	entries := map[string]entry{}
	for _, e := range slices.Concat(status.Entries, status.Listed) {
		if e.Status.Item != "unversioned" {
			entries[filepath.ToSlash(e.Path)] = e
		}
	}
	return entries, err
}

// property returns the values of a property, by rel. Those that the working copy inherits from above count as its top's.
func property(ctx context.Context, top, name string, inherited bool) (map[string]string, error) {
	var answer struct {
		Targets []struct {
			Path      string `xml:"path,attr"`
			Own       string `xml:"property"`
			Inherited string `xml:"inherited_property"`
		} `xml:"target"`
	}
	args := []string{"propget", name, "--recursive"}
	if inherited {
		args = append(args, "--show-inherited-props")
	}
	err := ask(ctx, top, &answer, args...)
	values := map[string]string{}
	for _, target := range answer.Targets {
		rel := filepath.ToSlash(target.Path)
		if filepath.IsAbs(target.Path) {
			rel = relative(top, target.Path)
		}
		if target.Inherited != "" {
			rel = "."
		}
		values[rel] += target.Own + target.Inherited + "\n"
	}
	return values, err
}

func relative(top, path string) string {
	rel, _ := filepath.Rel(top, path) // both are absolute
	return filepath.ToSlash(rel)
}

// reprint is [vcs.System.Reprint].
func reprint(ctx context.Context, dir string, args []string, maxBytes int64) (out []byte, ok bool) {
	if len(args) == 0 || slices.Contains([]string{"status", "stat", "st", "info"}, args[0]) {
		return nil, true
	}
	safeguards, prints := map[string][]string{"diff": {"--internal-diff"}, "di": {"--internal-diff"}, "cat": nil}[args[0]]
	// An option, a URL or a peg revision may lead to the server, and so may a share.
	isNoLocalPath := func(arg string) bool {
		arg = filepath.ToSlash(arg)
		return strings.HasPrefix(arg, "-") || strings.ContainsAny(arg, "@^") || strings.Contains(arg, "//")
	}
	if !prints || slices.ContainsFunc(args[1:], isNoLocalPath) {
		return nil, false
	}
	out, _ = run(ctx, dir, slices.Concat(args[:1], safeguards, args[1:])...) // what came before a failure is still what svn prints
	return out[:min(int64(len(out)), max(maxBytes, 0))], true
}
