// Package realagents plays one scenario under each real agent. It runs on Linux, if
// CODEPAGE_BRIDGE_TEST_AGENTS names the node_modules folder that has them.
//
// An agent gets a scratch home and a fixed environment. Its model is a
// scripted mock on loopback, so no account is needed.
package realagents

import (
	"bytes"
	"context"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

const patience = 4 * time.Minute

// A stage is a scratch machine with a project on it.
type stage struct {
	*testing.T
	player
	modules, bridge, home, project string
	env                            []string
}

// build returns a freshly built bridge, or skips the test.
func build(t *testing.T) string {
	if os.Getenv("CODEPAGE_BRIDGE_TEST_AGENTS") == "" || runtime.GOOS != "linux" {
		t.Skip("on Linux, set CODEPAGE_BRIDGE_TEST_AGENTS to the node_modules folder that has the agents")
	}
	bridge := filepath.Join(t.TempDir(), "codepage-bridge")
	if out, err := exec.Command("go", "build", "-o", bridge, "../..").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return bridge
}

func newStage(t *testing.T, bridge string, p player) *stage {
	top := t.TempDir()
	s := &stage{
		T: t, player: p, modules: os.Getenv("CODEPAGE_BRIDGE_TEST_AGENTS"), bridge: bridge,
		home: filepath.Join(top, "O'Hara $PATH 旧"), project: filepath.Join(top, "旧 project"),
	}
	// Whatever the agent wants from elsewhere, it gets a quick refusal.
	nowhere := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(nowhere.Close)
	s.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "TMPDIR=" + filepath.Join(top, "tmp"), "PWD=" + s.project,
		"LANG=C.UTF-8", "SHELL=/bin/bash", "HTTPS_PROXY=" + nowhere.URL, "NO_PROXY=127.0.0.1", "npm_config_offline=true",
	}
	s.write(filepath.Join(top, "tmp", "keep"), "")
	s.write("~/keep", "")
	return s
}

func (s *stage) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *stage) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(s.home, rest)
	}
	return agent.Absolute(s.project, name)
}

func (s *stage) write(name, content string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.must(os.WriteFile(s.path(name), []byte(content), 0o644))
}

const missing = "(no file)"

func (s *stage) read(name string) string {
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		return missing
	}
	return string(data)
}

func (s *stage) wantFile(name, want string) {
	s.Helper()
	if got := s.read(name); got != want {
		s.Errorf("%s holds %.200q, want %.200q", name, got, want)
	}
}

// files maps the files of the project and the home directory to their content.
func (s *stage) files() map[string]string {
	files := map[string]string{}
	s.must(filepath.WalkDir(filepath.Dir(s.home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = s.read(path)
		}
		return err
	}))
	return files
}

func (s *stage) command(env []string, words ...string) (*exec.Cmd, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(s.Context(), patience)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.project, slices.Concat(s.env, env), time.Second
	return cmd, cancel
}

func (s *stage) run(words ...string) {
	s.Helper()
	cmd, cancel := s.command(nil, words...)
	defer cancel()
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// A conversation is one run of the agent.
type conversation struct {
	*stage
	model   *model
	opening string        // what the model was told before its first call
	ended   chan struct{} // closed once the agent has exited
	printed bytes.Buffer
}

// converse starts the agent under some limits, and lets a script make the model's calls.
func (s *stage) converse(l limits, script func(c *conversation)) {
	s.Helper()
	c := &conversation{stage: s, model: &model{calls: make(chan call), news: make(chan string)}, ended: make(chan struct{})}
	server := httptest.NewServer(c.model)
	defer server.Close()
	env, words := s.start(s, server.URL, l)
	words[0] = filepath.Join(s.modules, words[0])
	cmd, cancel := s.command(env, words...)
	defer cancel()
	cmd.Stdout, cmd.Stderr = &c.printed, &c.printed
	s.must(cmd.Start())
	go func() {
		_ = cmd.Wait() // some fail after a refused call
		close(c.ended)
	}()
	defer func() {
		close(c.model.calls)
		<-c.ended
	}()
	select {
	case c.opening = <-c.model.news:
		script(c)
	case <-c.ended:
		s.Fatalf("the agent never asked its model:\n%s", &c.printed)
	}
}

// call returns what the model hears after a call. If the agent stops instead, it returns what that printed.
func (c *conversation) call(next call) (heard string) {
	c.Helper()
	select {
	case c.model.calls <- next:
	case <-c.ended:
		c.Fatalf("the agent stopped before %+v:\n%s", next, &c.printed)
	}
	select {
	case heard = <-c.model.news:
	case <-c.ended:
		heard = c.printed.String()
	}
	c.Logf("%s %s\n%.1500s", next.tool, next.arguments(), heard)
	return heard
}

func (c *conversation) want(heard, what string) {
	c.Helper()
	if !regexp.MustCompile(what).MatchString(heard) {
		c.Errorf("the model did not hear %q, but:\n%.3000s", what, heard)
	}
}
