package hook

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// unannounced makes a call of Claude Code's that no hook has seen, and checks its result or refusal.
func (c conversation) unannounced(tool, input, want string, roots ...string) string {
	c.Helper()
	from := bridge.Origin{Client: claude.ClientName, Arguments: []byte(input), Roots: roots}
	from.Tool, _ = bridge.Find(tool)
	workspace, err := c.Workspace(c.Context(), from)
	var result report.Result
	if err == nil {
		result, err = bridge.Call(c.Context(), workspace, tool, from.Arguments)
	}
	got := result.Text()
	if err != nil {
		got = err.Error()
	}
	if !strings.Contains(got, want) {
		c.Errorf("%s %s gives %q, want %q", tool, input, got, want)
	}
	return got
}

// file returns the arguments of a call that names a file, by its absolute path.
func (c conversation) file(name string) string {
	return fmt.Sprintf(`{"file_path":%s}`, jsonfile.Marshal(filepath.Join(c.Start, name)))
}

func writing(arguments string) string { return `{"content":"x",` + arguments[1:] }

func TestDeniesBindClaudeCodeWithoutAFlag(t *testing.T) {
	c := newConversation(t, map[string]string{
		".encoding-rules": "", ".env": "x", "secrets/a": "x", "sub/keys/a.key": "x", "../app (old)/a": "x", "../app (old)/.encoding-rules": "",
		"managed": "x", "open": "text",
		".claude/settings.json": `{"permissions": {"deny": ["Read(./.env)", "Read(secrets\\**)", "Read(sub\\keys\\*.key)",
			"Read(~\\\\app \\(old\\)\\\\**)"]}}`,
	})
	c.Grants = Grants{}
	c.Machine.Policies = func() []claude.Policy {
		return []claude.Policy{{Source: "HKLM", JSON: []byte(`{"permissions": {"deny": ["Read(managed)"]}}`)}}
	}
	for _, name := range []string{".env", "secrets/a", "sub/keys/a.key", "../app (old)/a", "managed"} {
		c.unannounced("Read", c.file(name), "is denied")
	}
	c.unannounced("Read", c.file("open"), "text")
	other, err := c.Workspace(t.Context(), bridge.Origin{Client: "another"})
	if err == nil {
		_, err = other.Locate(t.Context(), ".env")
	}
	if err != nil {
		t.Errorf("another client is bound too: %v", err)
	}
}

func TestAnUnannouncedCallGetsNothingThatNeedsApproval(t *testing.T) {
	const hooks = `{"hooks": {"PreToolUse": [{"hooks": [{"server": "codepage-bridge", "tool": "Hook"}]}]}}`
	const allows = `{"permissions": {"allow": ["mcp__codepage-bridge"]}}`
	for settings, want := range map[string]string{hooks: "doctor", allows: "setup", "{}": "text"} { // with neither, the client asks
		c := newConversation(t, map[string]string{
			".encoding-rules": "", "a.txt": "text", "a.pem": "text", "../other/.encoding-rules": "", "../other/text": "text",
			".claude/settings.json": `{"permissions": {"ask": ["Read(*.pem)"]}}`, "../config/settings.json": settings,
		})
		c.unannounced("Read", c.file("a.txt"), "text")
		c.unannounced("Write", `{"file_path":"new.txt","content":""}`, "Created")
		c.unannounced("Read", c.file("a.pem"), want)
		c.unannounced("Read", c.file("../other/text"), want)
		c.unannounced("Grep", `{"pattern":"text","glob":"../other/*"}`, want)
		c.unannounced("Write", writing(c.file(".vscode/text")), want)
		c.unannounced("Read", c.file("../other/text"), "1\ttext", filepath.Join(c.Start, "../other"))
	}
}

func TestAnUnannouncedWriteMustSayWhichWorktreeItMeans(t *testing.T) {
	c := newConversation(t, withWorktree())
	c.unannounced("Read", `{"file_path":"a.c"}`, "main")
	c.unannounced("Write", `{"file_path":"new.c","content":""}`, "absolute path")
	c.unannounced("Repair", `{}`, "absolute path")
	c.unannounced("Write", writing(c.file("new.c")), "Created new.c")
}

func TestOutsideTheProject(t *testing.T) {
	c := newConversation(t, map[string]string{".encoding-rules": "", "../added/a": "text", "../other/.encoding-rules": "", "../other/a": ""})
	c.unannounced("Read", c.file("../added/a"), "/add-dir")
	c.unannounced("Read", c.file("../added/a"), "1\ttext", filepath.Join(c.Start, "../added"))

	t.Setenv("CLAUDE_CODE_TMPDIR", t.TempDir())
	refusal := c.hook(event{Name: claude.PreToolUse, Tool: claude.ToolPrefix + "Write", Input: []byte(writing(c.file("../msg.txt")))})
	scratchpad := regexp.MustCompile(`your scratchpad, (.*?scratchpad)\.`).FindStringSubmatch(refusal.Reason)
	if refusal.Decision != denied || scratchpad == nil {
		t.Fatalf("got %+v", refusal)
	}
	c.call(event{}, "Write", writing(fmt.Sprintf(`{"file_path":%s}`, jsonfile.Marshal(filepath.Join(scratchpad[1], "msg.txt")))), "Created")

	c = newConversation(t, map[string]string{
		".encoding-rules": "", "../other/.encoding-rules": "", "../other/a": "",
		"../config/settings.json": `{"permissions": {"allow": ["Read"], "blockReadsOutsideWorkingDirectories": true}}`,
	})
	c.unannounced("Read", c.file("../other/a"), "blocks reads")
}

func TestLimitsHoldFromASubfolder(t *testing.T) {
	const readOnly = "---\nname: %s\ndisallowedTools: Write, Edit\n---\n"
	c := newConversation(t, map[string]string{
		"../.git/HEAD": "", "../.encoding-rules": "", "a.pem": "", "db/a": "",
		"../.claude/settings.json": `{"permissions": {"ask": ["Read(*.pem)", "Edit(/p/db/**)"]}}`,
		"../.claude/agents/r.md":   fmt.Sprintf(readOnly, "reviewer"),
		"../team/agents/deep/a.md": fmt.Sprintf(readOnly, "auditor"),
		"../team/agents/fixer.md":  "Fix things.",
	})
	write(t, filepath.Join(c.Machine.Claude, "plugins", "installed_plugins.json"),
		fmt.Sprintf(`{"plugins": {"team@market": [{"installPath": %s}]}}`, jsonfile.Marshal(filepath.Join(c.Start, "../team"))))
	for _, row := range []struct{ agent, tool, path, want string }{
		{"", "Read", "a.pem", asked}, {"", "Write", "db/a", asked}, {"", "Write", "a", allowed},
		{"reviewer", "Write", "a", denied}, {"team:deep:auditor", "Write", "a", denied}, {"team:fixer", "Write", "a", allowed},
		{"general-purpose", "Write", "a", allowed}, {"unknown", "Write", "a", ""}, {"unknown:plugin", "Write", "a", asked},
	} {
		e := event{Name: claude.PreToolUse, Permissions: acceptMode, AgentType: row.agent, Tool: claude.ToolPrefix + row.tool}
		e.Input = []byte(c.file(row.path))
		if got := c.hook(e); got.Decision != row.want {
			t.Errorf("%+v: got %+v", row, got)
		}
	}
}

func TestAnAdministratorCanVoidTheUsersRules(t *testing.T) {
	c := newConversation(t, map[string]string{
		".encoding-rules": "", "../managed-settings.json": `{"allowManagedPermissionRulesOnly": true}`,
		"../config/settings.json": `{"permissions": {"allow": ["Edit"], "deny": ["Read"]}}`,
	})
	if got := c.hook(event{Name: claude.PreToolUse, Tool: claude.ToolPrefix + "Edit", Input: []byte(c.file("a"))}); got.Decision != "" {
		t.Errorf("a void rule allows an edit: %+v", got)
	}
	if got := send(t, claude.Deny, event{Name: claude.SessionStart, Cwd: c.Start}).Context; !strings.Contains(got, "damage them") {
		t.Errorf("the built-in tools are on, but the model is told: %s", got)
	}
}

func TestThePromptShowsWhatTheArgumentsDoNot(t *testing.T) {
	c := newConversation(t, map[string]string{".encoding-rules": "*.c gbk\n", "a.c": "\xd6\xd0\n", "b.c": "\xd6\xd0\n"})
	preview := c.unannounced("Replace", `{"pattern":"中","replacement":"文"}`, "plan=")
	input := fmt.Sprintf(`{"pattern":"中","replacement":"文","plan":%q}`, regexp.MustCompile(`plan=(\w+)`).FindStringSubmatch(preview)[1])
	apply := func(mode string) answer {
		return c.hook(event{Name: claude.PreToolUse, Permissions: mode, Tool: claude.ToolPrefix + "Replace", Input: []byte(input)})
	}
	got := apply(defaultMode)
	if got.Decision != asked || !strings.HasPrefix(got.Reason, "Replace changes 2 files: a.c, b.c\n") || !strings.Contains(got.Reason, "-中\n+文") {
		t.Errorf("got %+v", got)
	}
	if got := apply(acceptMode); got.Decision != allowed {
		t.Errorf("with edits accepted: %+v", got)
	}
	write(t, filepath.Join(c.Machine.Claude, "settings.json"), `{"permissions": {"allow": ["mcp__codepage-bridge__Replace"]}}`)
	if got := apply(defaultMode); got.Decision != "" {
		t.Errorf("with the tool allowed: %+v", got)
	}
}

func TestTheBuiltInGrepIsNotLedOutOfItsPath(t *testing.T) {
	c := newConversation(t, map[string]string{".encoding-rules": "", "../other/.encoding-rules": "", "../other/a": "secret"})
	if got := c.hook(event{Name: claude.PostToolUse, Tool: "Grep", Input: []byte(`{"pattern":"secret","glob":"../other/*"}`)}); got.Output != nil {
		t.Errorf("got %+v", got)
	}
}

func TestADenyOfAWholeToolIsNotAlwaysDenyMode(t *testing.T) {
	const own = `{"permissions": {"deny": ["Edit"]}}`
	const inItsPlace = `{"permissions": {"deny": ["Edit"], "allow": ["mcp__codepage-bridge__Read"]}}`
	for _, row := range []struct{ file, settings, want string }{
		{"../config/settings.json", own, ""}, {"../config/settings.json", inItsPlace, allowed},
		{"../managed-settings.json", own, denied}, {"../managed-settings.json", inItsPlace, allowed},
	} {
		c := newConversation(t, map[string]string{".encoding-rules": "", row.file: row.settings})
		e := event{Name: claude.PreToolUse, Permissions: acceptMode, Tool: claude.ToolPrefix + "Edit", Input: []byte(c.file("a"))}
		if got := c.hook(e); got.Decision != row.want {
			t.Errorf("%+v: got %+v", row, got)
		}
	}
}
