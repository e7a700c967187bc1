package realclient

import (
	"bytes"
	"io/fs"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

const agentsVariable = "CODEPAGE_BRIDGE_TEST_AGENTS"

// newAgentsStage returns a stage on which any of the players can run, or skips the test.
func newAgentsStage(t *testing.T) *stage {
	if os.Getenv(agentsVariable) == "" || runtime.GOOS != "linux" {
		t.Skipf("on Linux, set %s to the node_modules folder that has the agents", agentsVariable)
	}
	s := newStage(t, build(t))
	s.env = append(s.env, "PWD="+s.project, "LANG=C.UTF-8", "SHELL=/bin/bash", "npm_config_offline=true")
	return s
}

func (s *stage) wantNoFile(name string) {
	s.Helper()
	if agent.Exists(s.path(name)) {
		s.Errorf("%s exists", name)
	}
}

// files maps all of the stage's files to their content.
func (s *stage) files() map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(filepath.Dir(s.home), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
	return files
}

// A conversation is one run of the agent.
type conversation struct {
	*stage
	player
	model   *puppet
	opening string        // what the model was told before its first call
	ended   chan struct{} // closed once the agent has exited
	printed bytes.Buffer
}

// direct starts an agent under some limits, and lets a script make the model's calls.
func (s *stage) direct(p player, l limits, script func(c *conversation)) {
	s.Helper()
	c := &conversation{stage: s, player: p, model: &puppet{calls: make(chan use), news: make(chan string)}, ended: make(chan struct{})}
	server := httptest.NewServer(c.model)
	defer server.Close()
	env, words := p.start(s, server.URL, l)
	ctx, cancel := s.untilTheDeadline()
	defer cancel()
	cmd := exec.CommandContext(ctx, agent.Absolute(os.Getenv(agentsVariable), words[0]), words[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.project, slices.Concat(s.env, env), time.Second
	cmd.Stdout, cmd.Stderr = &c.printed, &c.printed
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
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
func (c *conversation) call(next use) (heard string) {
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
	c.Logf("%s %s\n%.600s", next.tool, next.arguments(), heard)
	return heard
}

func (c *conversation) want(heard, what string) {
	c.Helper()
	if !regexp.MustCompile(what).MatchString(heard) {
		c.Errorf("the model did not hear %q, but:\n%.3000s", what, heard)
	}
}
