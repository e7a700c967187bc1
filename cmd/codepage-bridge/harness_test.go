package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/stdioclient"
)

// binary is the built program that every test here drives.
var binary = os.Getenv("CODEPAGE_BRIDGE_TEST_BINARY")

func TestMain(m *testing.M) { os.Exit(withBinary(m)) }

func withBinary(m *testing.M) int {
	if binary != "" {
		return m.Run()
	}
	dir, err := os.MkdirTemp("", "codepage-bridge-test")
	if err != nil {
		fmt.Println(err)
		return 1
	}
	defer os.RemoveAll(dir)
	if binary = filepath.Join(dir, "codepage-bridge"); runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		fmt.Printf("go build: %v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// scratchHome returns the variables that keep a child away from the real user's files.
func scratchHome(home string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "CLAUDE_CONFIG_DIR=" + filepath.Join(home, ".claude"),
		"APPDATA=" + filepath.Join(home, "AppData", "Roaming"), "LOCALAPPDATA=" + filepath.Join(home, "AppData", "Local"),
		"XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "XDG_CACHE_HOME=", "XDG_STATE_HOME=", "CODEPAGE_BRIDGE_ROOTS=", "CODEPAGE_BRIDGE_HISTORY=",
		"CODEPAGE_BRIDGE_HOOK_SECONDS=3600", // so that no test depends on the speed of the machine
	}
}

// startServer connects to a new server in dir, for the rest of the test.
func startServer(t testing.TB, dir string, flags ...string) *stdioclient.Client {
	t.Helper()
	cmd := exec.Command(binary, flags...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), scratchHome(t.TempDir())...), os.Stderr
	client, err := stdioclient.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := client.Close(); err != nil {
			t.Errorf("server: %v", err)
		}
	})
	return client
}

func TestTranscripts(t *testing.T) {
	runTranscripts(t, filepath.Join("..", "..", "fixtures", "transcripts"), nil)
}

// runTranscripts runs the scripts in dir. fixtures/transcripts/README.md
// describes the commands.
func runTranscripts(t *testing.T, dir string, variables []string) {
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			home := env.WorkDir + "-home"
			env.Defer(func() { os.RemoveAll(home) })
			env.Vars = slices.Concat(env.Vars, scratchHome(home), variables)
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("SLASHWORK", filepath.ToSlash(env.WorkDir))
			s := &session{environment: env.Vars}
			env.Values[sessionKey{}] = s
			env.Defer(func() {
				if err := s.stop(); err != nil {
					env.T().Fatal("server: ", err)
				}
			})
			return os.MkdirAll(home, 0o777)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"serve": serveStep, "call": callStep, "put": putStep, "bytes": bytesStep, "lines": linesStep, "status": statusStep,
			"capture": captureStep,
		},
	})
}

type sessionKey struct{}

// A session is a script's one connection.
type session struct {
	environment []string
	client      *stdioclient.Client
}

func (s *session) stop() (err error) {
	if s.client != nil {
		err, s.client = s.client.Close(), nil
	}
	return err
}

func serveStep(ts *testscript.TestScript, _ bool, args []string) {
	s := ts.Value(sessionKey{}).(*session)
	ts.Check(s.stop())
	environment := slices.Clone(s.environment)
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		environment, args = append(environment, args[0]), args[1:]
	}
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = ts.MkAbs("."), environment, os.Stderr
	client, err := stdioclient.StartAs(cmp.Or(ts.Getenv("CLIENT"), "codepage-bridge"), cmd)
	ts.Check(err)
	s.client = client
}

func callStep(ts *testscript.TestScript, refused bool, args []string) {
	s := ts.Value(sessionKey{}).(*session)
	if s.client == nil {
		serveStep(ts, false, nil)
	}
	result, err := s.client.Call(args[0], json.RawMessage(args[1]))
	ts.Check(err)
	for _, part := range result.Content {
		switch part := part.(type) {
		case *mcp.TextContent:
			fmt.Fprintln(ts.Stdout(), part.Text)
		case *mcp.ImageContent:
			fmt.Fprintf(ts.Stdout(), "<%s>\n", part.MIMEType)
		}
	}
	if result.IsError != refused {
		ts.Fatalf("isError is %v:\n%s", result.IsError, result.Text())
	}
}

func unescape(ts *testscript.TestScript, escaped string) string {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(escaped, `"`, `\"`) + `"`)
	ts.Check(err)
	return text
}

func putFile(ts *testscript.TestScript, name, content string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o666))
}

func putStep(ts *testscript.TestScript, _ bool, args []string) {
	name := args[0]
	if strings.HasPrefix(name, `\`) {
		name = unescape(ts, name)
	}
	putFile(ts, name, unescape(ts, args[1]))
}

func linesStep(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	var content strings.Builder
	for n := range count {
		content.WriteString(strings.ReplaceAll(unescape(ts, args[2]), "%d", strconv.Itoa(n+1)))
	}
	putFile(ts, args[0], content.String())
}

func bytesStep(ts *testscript.TestScript, _ bool, args []string) {
	got, err := os.ReadFile(ts.MkAbs(args[0]))
	ts.Check(err)
	if want := unescape(ts, args[1]); string(got) != want {
		ts.Fatalf("%s holds\n%+q, want\n%+q", args[0], got, want)
	}
}

func statusStep(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(binary, args[1:]...); err != nil {
		if _, scanErr := fmt.Sscanf(err.Error(), "exit status %d", &got); scanErr != nil {
			ts.Fatalf("%v", err)
		}
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func captureStep(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %#q in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}
