package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/stdioclient"
)

// A gbkProject is a scratch project for the tests that a transcript cannot
// express: races, kills, limits and system calls.
type gbkProject struct {
	*testing.T
	dir string
}

type toolArgs = map[string]any

func newGBKProject(t *testing.T) gbkProject {
	p := gbkProject{t, t.TempDir()}
	p.put(".encoding-rules", "*.c gbk\n")
	return p
}

func (p gbkProject) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p gbkProject) path(name string) string { return filepath.Join(p.dir, name) }

func (p gbkProject) put(name, content string) {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.must(os.WriteFile(p.path(name), []byte(content), 0o666))
}

func (p gbkProject) get(name string) string {
	p.Helper()
	data, err := os.ReadFile(p.path(name))
	p.must(err)
	return string(data)
}

func (p gbkProject) wantBytes(name, want string) {
	p.Helper()
	if got := p.get(name); got != want {
		p.Errorf("%s holds %d bytes %+.300q, want %d bytes %+.300q", name, len(got), got, len(want), want)
	}
}

// wantOnly checks that the top directory holds these names and the rules.
func (p gbkProject) wantOnly(want ...string) {
	p.Helper()
	entries, err := os.ReadDir(p.dir)
	p.must(err)
	var got []string
	for _, entry := range entries {
		if entry.Name() != ".encoding-rules" {
			got = append(got, entry.Name())
		}
	}
	if !slices.Equal(got, want) {
		p.Errorf("the project holds %q, want %q", got, want)
	}
}

// start runs a server that the test may kill. Its home and temporary directory are its own.
func (p gbkProject) start(cmd *exec.Cmd, environment ...string) *stdioclient.Client {
	p.Helper()
	home := p.TempDir()
	cmd.Dir, cmd.Stderr = p.dir, os.Stderr
	cmd.Env = slices.Concat(os.Environ(), scratchHome(home), []string{"TMPDIR=" + home, "TMP=" + home, "TEMP=" + home}, environment)
	client, err := stdioclient.Start(cmd)
	p.must(err)
	p.Cleanup(func() { _ = client.Close() })
	return client
}

// succeeds and refuses may be called from any goroutine.
func (p gbkProject) succeeds(server *stdioclient.Client, tool string, args toolArgs, parts ...string) {
	p.Helper()
	p.expect(server, tool, args, false, parts)
}

func (p gbkProject) refuses(server *stdioclient.Client, tool string, args toolArgs, parts ...string) {
	p.Helper()
	p.expect(server, tool, args, true, parts)
}

func (p gbkProject) expect(server *stdioclient.Client, tool string, args toolArgs, refused bool, parts []string) {
	p.Helper()
	result, err := server.Call(tool, args)
	lacks := func(part string) bool { return !strings.Contains(result.Text(), part) }
	if err != nil || result.IsError != refused || slices.ContainsFunc(parts, lacks) {
		p.Errorf("%s %.100v: want isError=%v and %q, got isError=%v, %v:\n%.1000s", tool, args, refused, parts, result.IsError, err, result.Text())
	}
}

func fileArgs(name string) toolArgs { return toolArgs{"file_path": name} }

func editArgs(name, oldText, newText string) toolArgs {
	return toolArgs{"file_path": name, "old_string": oldText, "new_string": newText}
}

func writeArgs(name, content string) toolArgs { return toolArgs{"file_path": name, "content": content} }
