// Package realclient tests the bridge under Claude Code itself, so that a
// change in the client shows up here. It runs only if CODEPAGE_BRIDGE_TEST_CLAUDE
// names the client's program. The files agents_*.go play one scenario under the other agents too,
// if CODEPAGE_BRIDGE_TEST_AGENTS also names the node_modules folder that has them.
//
// The client gets a scratch home and a fixed environment. Its model is a
// scripted mock on loopback, so no account is needed.
package realclient

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

const ours = "mcp__codepage-bridge__"

// stage is a scratch machine with a project on it.
type stage struct {
	*testing.T
	claude, bridge, home, project string
	env                           []string
	flags                         []string // for every conversation
	grants                        []in     // what the user adds to the permissions with each approval
}

// built is the bridge under test, if there is a client to test it with.
var built string

func TestMain(m *testing.M) {
	if os.Getenv("CODEPAGE_BRIDGE_TEST_CLAUDE") != "" {
		dir, err := os.MkdirTemp("", "realclient")
		if err != nil {
			log.Fatal(err)
		}
		defer os.RemoveAll(dir)
		built = filepath.Join(dir, "codepage-bridge")
		if runtime.GOOS == "windows" {
			built += ".exe"
		}
		if out, err := exec.Command("go", "build", "-o", built, "../..").CombinedOutput(); err != nil {
			log.Panicf("%v\n%s", err, out)
		}
	}
	m.Run()
}

// build returns the bridge, or skips the test.
func build(t *testing.T) string {
	if built == "" {
		t.Skip("set CODEPAGE_BRIDGE_TEST_CLAUDE to the path of Claude Code")
	}
	return built
}

func newStage(t *testing.T, bridge string) *stage {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &stage{T: t, claude: os.Getenv("CODEPAGE_BRIDGE_TEST_CLAUDE"), bridge: bridge,
		home: filepath.Join(top, "O'Hara ${HOME} $x"), project: filepath.Join(top, "旧 project")}
	s.env = []string{
		"PATH=" + filepath.Join(s.home, ".local", "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"SystemRoot=" + os.Getenv("SystemRoot"), "HOME=" + s.home, "USERPROFILE=" + s.home,
		"CLAUDE_CONFIG_DIR=" + filepath.Join(s.home, ".claude"),
		"ANTHROPIC_API_KEY=unused", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
		// On a busy machine the client would go on without our server, or ask about a script that PowerShell has not parsed yet.
		"MCP_TIMEOUT=600000", "MCP_CONNECT_TIMEOUT_MS=600000", "CLAUDE_CODE_PWSH_PARSE_TIMEOUT_MS=600000", "CODEPAGE_BRIDGE_HOOK_SECONDS=3600",
	}
	for name := range strings.FieldsSeq("APPDATA LOCALAPPDATA XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_STATE_HOME XDG_RUNTIME_DIR TMPDIR TEMP TMP CLAUDE_CODE_TMPDIR") {
		s.env = append(s.env, name+"="+filepath.Join(top, "var"))
	}
	// Whatever the client wants from elsewhere, it gets a quick refusal.
	nowhere := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(nowhere.Close)
	s.env = append(s.env, "ANTHROPIC_BASE_URL="+nowhere.URL, "HTTPS_PROXY="+nowhere.URL, "NO_PROXY=127.0.0.1")
	s.write(filepath.Join(top, "var", "keep"), "")
	s.write(filepath.Join(s.home, "keep"), "")
	return s
}

func (s *stage) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(s.home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.project, name)
}

// repository returns the top of this one.
func (s *stage) repository() string {
	top, err := filepath.Abs("../../../..")
	if err != nil {
		s.Fatal(err)
	}
	return top
}

func (s *stage) bridgeOnPath() {
	s.env = append(s.env, "PATH="+filepath.Dir(s.bridge)+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func (s *stage) write(name, content string) {
	s.Helper()
	if err := os.MkdirAll(filepath.Dir(s.path(name)), 0o755); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(s.path(name), []byte(content), 0o644); err != nil {
		s.Fatal(err)
	}
}

func (s *stage) wantFile(name, want string) {
	s.Helper()
	if got, err := os.ReadFile(s.path(name)); string(got) != want {
		s.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

// untilTheDeadline ends a program that hangs just before go test would end us, so that what it printed is shown.
func (s *stage) untilTheDeadline() (context.Context, context.CancelFunc) {
	if deadline, ok := s.Deadline(); ok {
		return context.WithDeadline(s.Context(), deadline.Add(-10*time.Second))
	}
	return context.WithCancel(s.Context())
}

func (s *stage) run(env []string, program string, args ...string) {
	s.Helper()
	ctx, cancel := s.untilTheDeadline()
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = s.project, slices.Concat(s.env, env)
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// play has the client converse with the script "main", and checks every result.
func (s *stage) play(scripts map[string][]call, args ...string) *model {
	s.Helper()
	m := newModel(scripts)
	server := httptest.NewServer(m)
	defer server.Close()
	s.run([]string{"ANTHROPIC_BASE_URL=" + server.URL}, s.claude, append([]string{"--print", prompt("main"), "--permission-mode", "default"}, args...)...)
	s.checkResults(m)
	return m
}

func (s *stage) checkResults(m *model) {
	s.Helper()
	for name, calls := range m.scripts {
		for turn, c := range calls {
			result, answered := m.results[callID(name, turn)]
			image := slices.ContainsFunc(result.Content, func(b block) bool { return b.Type == "image" })
			if !answered || result.IsError != c.refused || image != c.image || !strings.Contains(result.Content.String(), c.shows) {
				s.Errorf("want %.300s\ngot answered=%v refused=%v image=%v\n%.2000s", fmt.Sprintf("%+v", c), answered, result.IsError, image, result.Content)
			}
		}
	}
}
