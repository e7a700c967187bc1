package realclient

import (
	"archive/zip"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	plugins = "mcp__plugin_codepage-bridge_codepage-bridge__"

	// Words from the hook's briefing, and from the server's instructions.
	briefingWords     = "even those that look like ASCII"
	instructionsWords = "You always send and receive ordinary Unicode"
)

func TestPlugin(t *testing.T) {
	bridge := build(t)
	fromRepository := func(t *testing.T) *stage {
		t.Parallel()
		s := newStage(t, bridge)
		s.bridgeOnPath()
		s.installPlugin(s.repository())
		return s
	}
	t.Run("edits", func(t *testing.T) {
		s := fromRepository(t)
		s.managePlugins("validate", "--strict", s.repository())
		s.managePlugins("validate", "--strict", filepath.Join(s.repository(), "cmd", "claude-plugin"))
		pluginEdits(s)
	})
	t.Run("without_rules", func(t *testing.T) { pluginWithoutRules(fromRepository(t)) })
	t.Run("init_command", func(t *testing.T) { pluginInitCommand(fromRepository(t)) })
	t.Run("beside_setup", func(t *testing.T) { pluginBesideSetup(fromRepository(t)) })
	t.Run("without_the_program", func(t *testing.T) {
		t.Parallel()
		s := newStage(t, "")
		s.installPlugin(s.repository())
		write := call{tool: "Write", input: in{"file_path": s.path("new.txt"), "content": "新\n"}}
		s.play(map[string][]call{"main": {write}}, "--permission-mode", "acceptEdits")
		s.wantFile("new.txt", "新\n") // a project without rules has nothing to lose
		s.legacyProject()
		write = call{tool: "Write", input: in{"file_path": s.path("new.c"), "content": "// 新\n"}, refused: true, shows: "is not on the PATH"}
		s.play(map[string][]call{"main": {write}}, "--permission-mode", "acceptEdits")
		s.wantNoFile("new.c")
	})
	t.Run("released", func(t *testing.T) {
		s := newStage(t, "") // the program is not on PATH
		folder := releasedPlugin(t)
		s.installPlugin(folder)
		s.managePlugins("validate", "--strict", folder)
		pluginInitCommand(s)
		s.write("main.c", gbkBefore)
		pluginEdits(s)

		s = newStage(t, "") // when the client unpacks the zip itself, the programs must stay executable
		s.legacyProject()
		s.play(map[string][]call{"main": pluginWork()}, "--permission-mode", "acceptEdits", "--plugin-dir", folder+".zip")
		s.wantFile("main.c", gbkAfter)
	})
}

// managePlugins runs `claude plugin`. That needs no model, but would otherwise try the real API's address.
func (s *stage) managePlugins(args ...string) {
	s.Helper()
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	s.run([]string{"ANTHROPIC_BASE_URL=" + server.URL}, s.claude, append([]string{"plugin"}, args...)...)
}

func (s *stage) installPlugin(marketplace string) {
	s.write("notes.txt", "plain\n")
	s.managePlugins("marketplace", "add", marketplace)
	s.managePlugins("install", "codepage-bridge@codepage-bridge")
}

// releasedPlugin builds a release for this platform, and returns its plugin's folder.
func releasedPlugin(t *testing.T) string {
	out := t.TempDir()
	release := exec.Command("go", "run", "../release", "-version", "v1.2.3", "-out", out, "-targets", runtime.GOOS+"/"+runtime.GOARCH)
	if output, err := release.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	folder := filepath.Join(out, "codepage-bridge_v1.2.3_plugin")
	archive, err := zip.OpenReader(folder + ".zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if err := os.CopyFS(out, archive); err != nil {
		t.Fatal(err)
	}
	return folder
}

// pluginWork is gbkWork with the plugin's tools.
func pluginWork() []call {
	calls := gbkWork()
	for i := range calls {
		calls[i].tool = strings.Replace(calls[i].tool, ours, plugins, 1)
	}
	return calls
}

func (s *stage) wantInOpening(m *model, words string, want int) {
	s.Helper()
	if got := strings.Count(m.opening["main"].body, words); got != want {
		s.Errorf("the model is told %q %d times, want %d", words, got, want)
	}
}

func pluginEdits(s *stage) {
	s.legacyProject()
	asking := pluginWork()
	asking[2].asks, asking[2].refused, asking[2].shows = true, true, "" // the user turns the Edit down
	s.talk("default", asking...)
	s.wantFile("main.c", gbkBefore)

	m := s.play(map[string][]call{"main": append(pluginWork(),
		call{tool: "Bash", input: in{"command": "cat main.c"}, shows: "// 汉字"},
		call{tool: "Read", input: in{"file_path": s.path("main.c")}, shows: "// 汉字"},
		call{tool: "Write", input: in{"file_path": s.path("new.c"), "content": "// 新\n"}, refused: true, shows: plugins + "Write"},
		call{tool: plugins + "Read", input: in{"file_path": ".env"}, refused: true},
	)}, "--permission-mode", "acceptEdits")
	s.wantFile("main.c", gbkAfter)
	s.wantInOpening(m, briefingWords, 1)
	s.wantInOpening(m, instructionsWords, 1)
}

func pluginWithoutRules(s *stage) {
	m := s.play(map[string][]call{"main": {
		{tool: "Read", input: in{"file_path": s.path("notes.txt")}, shows: "plain"},
		{tool: "Edit", input: in{"file_path": s.path("notes.txt"), "old_string": "plain", "new_string": "中文"}},
		{tool: "Bash", input: in{"command": "cat notes.txt"}, shows: "中文"},
	}}, "--permission-mode", "acceptEdits")
	s.wantFile("notes.txt", "中文\n")
	if strings.Contains(m.heard.String(), "codepage-bridge") {
		s.Error("the model has heard of the bridge")
	}
}

func pluginInitCommand(s *stage) {
	const comment = "// \xbc\xc6\xcb\xe3\xb6\xa9\xb5\xa5\xd7\xdc\xbc\xdb\r\n" // 计算订单总价
	s.write("total.c", comment)
	s.write("main.c", gbkBefore)
	calls := append([]call{{tool: "Bash", input: in{"command": "codepage-bridge init"}}}, pluginWork()...)
	calls[1].awaited = true
	m := s.converse([]string{"/codepage-bridge:init " + prompt("main")}, map[string][]call{"main": calls}, "--permission-mode", "acceptEdits")
	s.wantInOpening(m, "Write the encoding rules for this project", 1)
	s.wantFile("main.c", gbkAfter) // so the rules are right, and the tools came without a restart
}

func pluginBesideSetup(s *stage) {
	s.legacyProject()
	s.run(nil, s.bridge, "setup", "--mode", "guard", "--edits", "allow")
	m := s.play(map[string][]call{"main": append(gbkWork(), call{tool: "Bash", input: in{"command": "cat main.c"}, shows: "// 汉字"})})
	s.wantFile("main.c", gbkAfter)
	s.wantInOpening(m, briefingWords, 1)
	s.wantInOpening(m, instructionsWords, 1)
	if strings.Contains(m.heard.String(), plugins) {
		s.Error("the model has heard of the plugin's tools")
	}
}
