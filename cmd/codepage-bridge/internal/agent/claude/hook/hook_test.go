package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/policy"
)

// layOut lays out files around a start directory called "p", and returns that.
func layOut(t *testing.T, files map[string]string) string {
	top := t.TempDir()
	for name, content := range files {
		write(t, filepath.Join(top, "p", name), content)
	}
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	return filepath.Join(top, "p")
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// client is as much of Claude Code as a hook for the file tools needs, with an administrator's settings in the home directory.
type client struct{ agent.Agent }

func (client) Dialect() agent.Dialect { return &dialect{} }

type dialect struct{ Dialect }

func (d *dialect) Event(m agent.Machine, o agent.HookOptions) agent.Event {
	machine := claude.On(m)
	machine.Managed, machine.Policies = m.Home, nil
	return d.on(machine, o)
}

func send(t *testing.T, mode claude.Mode, e event) answer {
	t.Helper()
	top := filepath.Dir(e.Cwd)
	input, err := json.Marshal(e)
	var out bytes.Buffer
	if err == nil {
		err = policy.Hook(t.Context(), client{}, agent.Machine{Home: top}, agent.HookOptions{Mode: string(mode)}, bytes.NewReader(input), &out)
	}
	var reply struct{ HookSpecificOutput answer }
	if err == nil {
		err = json.Unmarshal(out.Bytes(), &reply)
	}
	if err != nil {
		t.Fatal(err)
	}
	return reply.HookSpecificOutput
}

func TestToolCalls(t *testing.T) {
	const utf16, png = "\xff\xfea\x00", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
	talk := newConversation(t, map[string]string{
		".encoding-rules": "*.c gbk\n*.sql utf-8 bom=yes\nart/ big5\n*.w utf-16le\n",
		"art/notes.pdf":   "\xd6\xd0", "art/a.dat": png, "art/a.PNG": png, "docs/latin.txt": "caf\xe9", "src/a.c": "", "src/a.md": "", "docs/a.md": "\ufeff", "docs/built/a.c": "", "res/a.rc": utf16,
		"new/.encoding-rules": "", "new/a.c": "", "bad/.encoding-rules": "* gkb\n", "bad/a": "", "../elsewhere/a.rc": utf16,
		".claude/agents/r.md": "---\r\nname: reviewer\r\ndisallowedTools:\r\n  - Write\r\n  - Edit\r\n---\r\n",
		".claude/agents/f.md": "---\nname: fixer\ndisallowedTools: Bash\n---\nname: reviewer\n",
	})
	for _, c := range []struct{ agent, tool, input, decision, reason string }{
		{"", "Read", `{"file_path":"src/a.c"}`, "", ""},
		{"", "Write", `{"file_path":"not/yet/A.C"}`, "deny", `"*.c gbk"`},
		{"", "MultiEdit", `{"file_path":"a.sql"}`, "deny", "mcp__codepage-bridge__Edit"},
		{"", "Write", `{"file_path":"a.w"}`, "deny", "utf-16le"},
		{"", "Edit", `{"file_path":"res/a.rc"}`, "deny", "by its BOM"},
		{"", "Edit", `{"file_path":"bad/a"}`, "deny", "gkb"},
		{"", "Edit", `{"file_path":"bad/.encoding-rules"}`, "", ""},
		{"", "Edit", `{"file_path":"docs/a.md"}`, "", ""},
		{"", "Edit", `{"file_path":"new/a.c"}`, "", ""},
		{"", "Read", `{"file_path":"art/a.PNG"}`, "", ""},
		{"", "Read", `{"file_path":"art/a.dat"}`, "", ""},
		{"", "Read", `{"file_path":"art/notes.pdf"}`, "deny", "big5"},
		{"", "Write", `{"file_path":"art/a.dat"}`, "deny", "not valid UTF-8"},
		{"", "Write", `{"file_path":"docs/latin.txt"}`, "deny", "not valid UTF-8"},
		{"", "Write", `{"file_path":"art/new.ipynb"}`, "", ""},
		{"", "Read", `{"file_path":"../elsewhere/a.rc"}`, "", ""},
		{"", "Bash", `{"command":"cat src/a.c"}`, "", ""},
		{"", "Glob", `{"path":"src/a.c"}`, "", ""},

		{"", "*Edit", `{"file_path":"src/a.c"}`, "", ""},
		{"", "*Edit", `{"file_path":"new/.Encoding-Rules"}`, "ask", ".Encoding-Rules"},
		{"", "*Edit", `{"file_path":".encoding-rules","dry_run":true}`, "allow", ""},
		{"", "*WriteMany", `{"files":[{"file_path":"a"},{"file_path":".encoding-rules"}]}`, "ask", ""},
		{"", "*WriteMany", `{"files":"[{\"file_path\":\".encoding-rules\"}]"}`, "ask", ""},
		{"Explore", "*Read", `{"file_path":"a"}`, "allow", ""},
		{"Explore", "*Write", `{"file_path":"a"}`, "deny", "read-only"},
		{"Plan", "*SetRule", `{}`, "deny", "read-only"},
		{"reviewer", "*Edit", `{"file_path":"a"}`, "deny", "read-only"},
		{"fixer", "*Edit", `{"file_path":"a"}`, "", ""},
	} {
		tool := strings.Replace(c.tool, "*", claude.ToolPrefix, 1)
		e := event{Name: claude.PreToolUse, AgentType: c.agent, Tool: tool, Input: []byte(c.input)}
		var got answer
		if c.tool == "Read" || c.tool != tool {
			got = talk.hook(e)
		} else {
			e.Cwd = talk.Start
			got = send(t, claude.Deny, e)
		}
		if got.Decision != c.decision || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestARulesFileIsKnownBehindALink(t *testing.T) {
	c := newConversation(t, map[string]string{"config/rules.txt": "*.c gbk\n"})
	dir := c.Start
	if err := os.Symlink(filepath.Join("config", "rules.txt"), filepath.Join(dir, ".encoding-rules")); err != nil || !agent.IsRegular(filepath.Join(dir, ".encoding-rules")) {
		t.Skip("needs symbolic links")
	}
	for path, want := range map[string]string{"config/rules.txt": "ask", "config/other.txt": ""} {
		call := event{Name: claude.PreToolUse, Tool: claude.ToolPrefix + "Write", Input: []byte(`{"file_path":"` + path + `"}`)}
		if got := c.hook(call); got.Decision != want {
			t.Errorf("%s: got %+v, want %q", path, got, want)
		}
	}
}

func TestInstructionsAreHandedBack(t *testing.T) {
	dir := layOut(t, map[string]string{
		".encoding-rules":       "CLAUDE.md gbk\n",
		".claude/settings.json": `{"permissions":{"deny":["Read(./.env)"]}}`,
		"CLAUDE.md":             "\xd6\xd0\xce\xc4\r\n@docs/a.md @.env @../outside `@code.md` @nobody",
		"docs/a.md":             "\ufeffimported @../CLAUDE.md",
		".claude/rules/x/y.md":  "a rule",
		"CLAUDE.local.md":       strings.Repeat("长", roomForText),
		"../AGENTS.md":          "from above",
		".env":                  "SPARED", "../outside": "SPARED", "code.md": "SPARED", "AGENTS.md": "SPARED", "../.claude/CLAUDE.md": "SPARED",
	})
	got := send(t, claude.Deny, event{Name: claude.SessionStart, Cwd: dir}).Context
	inline, named, _ := strings.Cut(got, "Before anything else")
	for _, want := range []string{"中文\n@docs", "\nimported", "a rule", "from above"} {
		if strings.Count(inline, want) != 1 {
			t.Errorf("%q is not there once:\n%s", want, got)
		}
	}
	if !strings.Contains(named, "CLAUDE.local.md") || strings.Contains(named, "outside") || strings.Contains(got, "SPARED") || length(got) > 10_000 {
		t.Errorf("got:\n%s", got)
	}
}

func TestGuardModeHandsBackOnlyWhatTheClientGarbles(t *testing.T) {
	dir := layOut(t, map[string]string{
		".encoding-rules":   "*.txt gbk\nCLAUDE.local.md gbk\n",
		"CLAUDE.md":         "SPARED 长 @style.txt @ascii.txt",
		"CLAUDE.local.md":   "\xd6\xd0\xce\xc4",
		"style.txt":         "\xba\xba\xd7\xd6",
		"ascii.txt":         "SPARED",
		".claude/CLAUDE.md": "\xd6\xd0 under no rule",
	})
	got := send(t, claude.Guard, event{Name: claude.SubagentStart, Cwd: dir}).Context
	for _, want := range []string{"may be in legacy encodings", "中文", "汉字", filepath.Join(".claude", "CLAUDE.md")} {
		if !strings.Contains(got, want) || strings.Contains(got, "SPARED") {
			t.Errorf("want %q and nothing spared in:\n%s", want, got)
		}
	}
}

func TestOutdatedSettingsAreRefused(t *testing.T) {
	dir := layOut(t, map[string]string{
		".encoding-rules": "", "a.md": "",
		".claude/settings.json": `{"hooks": {"PreToolUse": [{"hooks": [{"command": "codepage-bridge hook --mode guard"}]}]}}`,
	})
	for _, tool := range []string{"Read", "Grep", claude.ToolPrefix + "Edit"} {
		got := send(t, claude.Guard, event{Cwd: dir, Tool: tool, Input: []byte(`{"file_path":"a.md"}`)})
		if got.Decision != denied || !strings.Contains(got.Reason, "run setup again (`codepage-bridge setup --scope project`") {
			t.Errorf("%s: got %+v", tool, got)
		}
	}
}
