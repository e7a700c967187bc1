// Package svn is the [vcs.System] for Subversion, through the svn program. It writes nothing, and asks the
// server only for a revision that the user has named.
//
//   - svn.go starts svn, and reads its XML.
//   - A workingCopy (history.go) is the [vcs.History]. It has one earlier version of a file: the pristine text.
//   - pristine.go reads that text for a name that svn cannot be given.
//   - ignore.go tells what a working copy ignores.
package svn

import (
	"bufio"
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

// command is the only place where the program starts svn.
func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "svn", append([]string{"--non-interactive"}, args...)...)
	cmd.Dir, cmd.Env = dir, environment()
	return cmd
}

// readable decodes what svn has said in the system's codepage.
func readable(err error) error {
	if err != nil && !utf8.ValidString(err.Error()) {
		return errors.New(string(nativePage().AppendDecoded(nil, []byte(err.Error()))))
	}
	return err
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
	decode := func(out *bufio.Reader) error { return xml.NewDecoder(out).Decode(answer) }
	return readable(vcs.Stream(command(ctx, top, append(args, "--xml", ".")...), decode))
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

// versioned calls visit for each path that svn knows of, with its rel: the path below top, with forward slashes.
func versioned(ctx context.Context, top string, visit visitor) error {
	status := struct {
		Entries visitor `xml:"target>entry"`
		Listed  visitor `xml:"changelist>entry"`
	}{visit, visit}
	return ask(ctx, top, &status, "status", "--verbose", "--ignore-externals")
}

// A visitor takes the entries one by one, as they are too many to hold.
type visitor func(rel string, e entry)

// UnmarshalXML passes on one entry.
func (visit visitor) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var e entry
	err := d.DecodeElement(&e, &start)
	if err == nil && e.Status.Item != "unversioned" {
		visit(filepath.ToSlash(e.Path), e)
	}
	return err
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
			rel = vcs.Rel(top, target.Path)
		}
		if target.Inherited != "" {
			rel = "."
		}
		values[rel] += target.Own + target.Inherited + "\n"
	}
	return values, err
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
	out, _ = vcs.Output(command(ctx, dir, slices.Concat(args[:1], safeguards, args[1:])...)) // what came before a failure counts
	return out[:min(int64(len(out)), max(maxBytes, 0))], true
}
