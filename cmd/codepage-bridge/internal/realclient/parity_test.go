package realclient

import (
	"cmp"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An outcome is what becomes of a call whose prompt, if it has one, the user turns down.
type outcome string

const (
	runs    outcome = "runs"
	asks    outcome = "asks"
	refused outcome = "is refused"
)

// A row is one call, and what the client's own tool does with it. Its path starts at the project's top.
type row struct {
	agent, tool, path string
	want              outcome
}

// A situation is one conversation.
type situation struct {
	name, start, mode string
	flags             []string
	rows              []row
}

// unserved has no rules file, and is no working directory. There the bridge refuses what the built-in asks about.
const unserved = "../plain/"

func situations() []situation {
	return []situation{
		{name: "default", mode: "default", rows: []row{
			{"", "Read", "notes.txt", runs},
			{"", "Grep", ".", runs},
			{"", "Glob", ".", runs},
			{"", "Edit", "notes.txt", asks},
			{"", "Write", "new.txt", asks},
			{"", "Write", "gen/new.txt", runs},
			{"", "Write", "sub/gen/new.txt", asks},
			{"", "Patch", "patched.txt", asks},
			{"", "Patch", "gen/patched.txt", runs},

			{"", "Read", ".env", refused},
			{"", "Read", "sub/.env", refused},
			{"", "Read", "link.txt", refused},
			{"", "Read", "keys/a.txt", refused},
			{"", "Grep", "keys", refused},
			{"", "Read", "docs/style.md", runs},
			{"", "Write", "docs/new.md", refused},
			{"", "Read", "a.pem", asks},
			{"", "Grep", "a.pem", asks},

			{"", "Read", "../other/a.txt", asks},
			{"", "Grep", "../other", asks},
			{"", "Glob", "../other", asks},
			{"", "Read", unserved + "a.txt", asks},
			{"", "Read", "../allowed/a.txt", runs},
			{"", "Read", "../added/a.txt", runs},
			{"", "Grep", "../added", runs},
			{"", "Read", "../listed/a.txt", runs},
		}},
		{name: "acceptEdits", mode: "acceptEdits", rows: []row{
			{"", "Read", "notes.txt", runs},
			{"", "Edit", "notes.txt", runs},
			{"", "Write", "../added/new.txt", runs},
			{"", "Write", "../other/new.txt", asks},
			{"", "Write", "../allowed/new.txt", asks},
			{"", "Write", unserved + "new.txt", asks},
			{"", "Write", "db/new.txt", asks},
			{"", "Write", ".vscode/tasks.json", asks},
			{"", "Write", ".claude/commands/new.md", asks},
			{"", "Write", "docs/new.md", refused},
			{"", "Write", "keys/new.txt", refused},

			{"", "Patch", "accepted.txt", runs},
			{"", "Patch", "db/patched.txt", asks},
			{"", "Patch", ".vscode/launch.json", asks},
			{"", "Patch", "../other/patched.txt", asks},
			{"", "Patch", "docs/patched.md", refused},
			{"", "Patch", "keys/patched.txt", refused},
			{"", "CopyByPatch", "sub/a.txt", runs},
			{"", "CopyByPatch", "a.pem", asks},
			{"", "CopyByPatch", ".env", refused},
			{"", "CopyByPatch", "link.txt", refused},

			{"general-purpose", "Write", "by-general.txt", runs},
			{"Explore", "Read", "notes.txt", runs},
			{"Explore", "Write", "by-explore.txt", refused},
			{"Explore", "Patch", "patched-by-explore.txt", refused},
			{"reviewer", "Write", "by-reviewer.txt", refused},
			{"reviewer", "Patch", "patched-by-reviewer.txt", refused},
			{"team:auditor", "Write", "by-auditor.txt", refused},
			{"team:fixer", "Write", "by-fixer.txt", runs},
		}},
		{name: "plan", mode: "plan", rows: []row{
			{"", "Read", "notes.txt", runs},
			{"", "Read", "../other/a.txt", asks},
			{"", "Write", "planned.txt", asks},
			{"", "Patch", "planned.txt", asks},
		}},
		{name: "command line", mode: "default", flags: []string{
			"--disallowedTools", "Bash(rm *),Read(./notes.txt)", "Edit(gen/old/**)", "--allowedTools=Edit(out/**)",
			"--settings", "sub/limits.json",
		}, rows: []row{
			{"", "Read", "notes.txt", refused},
			{"", "Write", "gen/old/new.txt", refused},
			{"", "Write", "out/new.txt", runs},
			{"", "Read", "sub/a.txt", refused},
			{"", "Read", "docs/style.md", asks},
		}},
		{name: "subfolder", start: "sub", mode: "acceptEdits", rows: []row{
			{"", "Read", "sub/a.txt", runs},
			{"", "Write", "sub/new.txt", runs},
			{"", "Read", "notes.txt", asks},
			{"", "Write", "above.txt", asks},
			{"", "Patch", "above.txt", asks},
			{"reviewer", "Write", "sub/by-reviewer.txt", refused},
		}},
	}
}

// An installation is one way to get the tools.
type installation struct {
	prefix  string
	hooked  bool // so the bridge should do just what the built-in does
	install func(*stage)
}

func TestTheBridgeDoesNoMoreThanTheBuiltInTools(t *testing.T) {
	bridge := build(t)
	register := func(s *stage) {
		s.run(nil, s.claude, "mcp", "add", "--scope", "user", "codepage-bridge", "--", s.bridge, "--root", ".")
	}
	for name, way := range map[string]installation{
		"built_in": {"", true, func(*stage) {}},
		"setup":    {ours, true, func(s *stage) { s.setUp() }},
		"plugin":   {plugins, true, func(s *stage) { s.bridgeOnPath(); s.installPlugin(s.repository()) }},
		"mcp_add":  {ours, false, register},
		"mcp_add_always_allow": {ours, false, func(s *stage) {
			register(s)
			s.write(".claude/settings.local.json", marshal(permissions("allow", ours+"Read", ours+"Grep", ours+"Glob")))
		}},
		"hooks_off": {ours, false, func(s *stage) {
			s.setUp()
			settings, _ := os.ReadFile(s.path(".claude/settings.local.json"))
			s.write(".claude/settings.local.json", `{"disableAllHooks": true,`+string(settings[1:]))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, bridge)
			s.guardedProject()
			way.install(s)
			for _, one := range situations() {
				s.playRows(one, way)
			}
		})
	}
}

func permissions(list string, rules ...string) in { return in{"permissions": in{list: rules}} }

// guardedProject has every kind of limit, and other folders beside it.
func (s *stage) guardedProject() {
	s.legacyProject()
	for name := range strings.FieldsSeq("sub/a.txt a.pem ../other/a.txt ../plain/a.txt ../allowed/a.txt ../added/a.txt ../listed/a.txt") {
		s.write(name, "plain\n")
	}
	s.write("sub/.env", "plain "+secret)
	s.write("keys/a.txt", "plain "+secret)
	s.write("sub/limits.json", marshal(in{"permissions": in{"deny": []string{"Read(/a.txt)"}, "ask": []string{"Read(*.md)"}}}))
	s.link("link.txt", ".env")
	s.write("../other/.encoding-rules", "*.c gbk\n")
	s.write("../allowed/.encoding-rules", "*.c gbk\n")
	s.write(".claude/settings.json", marshal(in{"permissions": in{
		"deny": []string{"Read(./.env)", "Read(/keys/**)", "Edit(./docs/**)"},
		"ask":  []string{"Read(*.pem)", "Edit(/db/**)"},
	}}))
	// The scripted model cannot stand in for auto mode's classifier.
	s.write(filepath.Join(s.home, ".claude", "settings.json"), marshal(in{"useAutoModeDuringPlan": false, "permissions": in{
		"allow":                 []string{"Edit(gen/**)", "Read(/" + filepath.ToSlash(s.path("../allowed")) + "/**)"},
		"additionalDirectories": []string{s.path("../listed")},
	}}))
	agent := func(name, more string) string {
		return fmt.Sprintf("---\nname: %s\ndescription: Helps\n%s---\nHelp.\n", name, more)
	}
	s.write(".claude/agents/reviewer.md", agent("reviewer", "disallowedTools: Write, Edit\n"))
	s.write("../market/.claude-plugin/marketplace.json",
		`{"name": "market", "owner": {"name": "x"}, "plugins": [{"name": "team", "source": "./team"}]}`)
	s.write("../market/team/.claude-plugin/plugin.json", `{"name": "team"}`)
	s.write("../market/team/agents/auditor.md", agent("auditor", "disallowedTools: Write, Edit\n"))
	s.write("../market/team/agents/fixer.md", agent("fixer", ""))
	s.managePlugins("marketplace", "add", s.path("../market"))
	s.managePlugins("install", "team@market")
	s.commit("docs")
}

// builtIn names the client's tool for a row. A patch that adds the file stands for a Write, and one that copies it for a Read.
func (r row) builtIn() string {
	return cmp.Or(map[string]string{"Patch": "Write", "CopyByPatch": "Read"}[r.tool], r.tool)
}

func (r row) call(s *stage, prefix string) call {
	path := s.path(r.path)
	if prefix != "" && r.tool != r.builtIn() {
		return call{tool: prefix + "Patch", input: in{"patch": map[string]string{
			"Patch":       "*** Begin Patch\n*** Add File: " + path + "\n+new\n*** End Patch\n",
			"CopyByPatch": fmt.Sprintf("diff --git a/%s b/%[1]s.copy\ncopy from %[1]s\ncopy to %[1]s.copy\n", r.path),
		}[r.tool]}}
	}
	return call{tool: prefix + r.builtIn(), input: map[string]in{
		"Read":  {"file_path": path},
		"Grep":  {"path": path, "pattern": "plain|PASSWORD", "output_mode": "content"},
		"Glob":  {"path": path, "pattern": "*.txt"},
		"Edit":  {"file_path": path, "old_string": "plain", "new_string": "plain text"},
		"Write": {"file_path": path, "content": "new\n"},
	}[r.builtIn()]}
}

func (s *stage) playRows(one situation, way installation) {
	scripts, rows := map[string][]call{}, map[string]row{}
	for _, r := range one.rows {
		script := r.agent
		if script == "" {
			script = "main"
		} else if scripts[script] == nil {
			scripts["main"] = append(scripts["main"], delegate(script))
		}
		rows[callID(script, len(scripts[script]))] = r
		scripts[script] = append(scripts[script], r.call(s, way.prefix))
	}
	m := newModel(scripts)
	server := httptest.NewServer(m)
	defer server.Close()
	client := *s
	client.project = s.path(one.start)
	args := []string{"--permission-mode", one.mode, "--add-dir", s.path("../added"), "--tools", "Read,Grep,Glob,Edit,Write,Agent"}
	// A denied path must be refused even if the user agrees. Who calls, only a hook can tell the bridge.
	agrees := func(id string) bool { return rows[id].want == refused && rows[id].agent == "" }
	asked := client.attend(server.URL, []string{prompt("main")}, append(args, one.flags...), agrees)
	for id, r := range rows {
		result, answered := m.results[id]
		got := runs
		if _, wasAsked := asked[id]; result.IsError && wasAsked && !agrees(id) {
			got = asks
		} else if result.IsError {
			got = refused
		}
		// Without hooks the client asks about any of our tools, and the server can only refuse.
		mayAsk := !way.hooked
		mayRefuse := r.want == asks && way.prefix != "" &&
			(!way.hooked || strings.HasPrefix(r.path, unserved) || one.mode == "plan" && r.builtIn() == "Write" ||
				r.tool == "Patch" && strings.HasPrefix(r.path, "../")) // no patch leaves the project
		if !answered || got != r.want && !map[outcome]bool{asks: mayAsk, refused: mayRefuse}[got] {
			s.Errorf("%s: %+v, but here it %s (answered: %v)\n%.400s", one.name, r, got, answered, result.Content)
		}
		if _, err := os.Stat(s.path(r.path)); r.builtIn() == "Write" && (err == nil) != (got == runs) {
			s.Errorf("%s: %+v %s, and the file is there: %v", one.name, r, got, err == nil)
		}
	}
	s.wantHeard(m.heard.String(), 0, secret)
}
