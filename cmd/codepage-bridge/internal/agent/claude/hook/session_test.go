package hook

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// conversation plays the client's part. The realclient package checks that the client does play it so.
type conversation struct {
	*testing.T
	*Session
}

func newConversation(t *testing.T, files map[string]string) conversation {
	start, _ := agent.RealDir(layOut(t, files))
	top := filepath.Dir(start)
	workspace, err := tools.New(tools.Options{Start: start})
	if err != nil {
		t.Fatal(err)
	}
	machine := claude.Machine{Home: top, Claude: filepath.Join(top, "config"), State: filepath.Join(top, "state.json"), Managed: top}
	return conversation{t, &Session{Base: workspace, Machine: machine, Start: start, Grants: Grants{Folders: true, Denies: true}}}
}

func (c conversation) hook(e event) answer {
	c.Helper()
	e.Cwd, e.Session = filepath.Join(c.Start, e.Cwd), cmp.Or(e.Session, "first")
	e.Input, e.Response = jsonfile.Marshal(string(e.Input)), jsonfile.Marshal(string(e.Response))
	text, err := c.Hook(c.Context(), jsonfile.Marshal(e), nil)
	var reply struct{ HookSpecificOutput answer }
	if err = cmp.Or(err, json.Unmarshal([]byte(text), &reply)); err != nil {
		c.Fatal(err)
	}
	return reply.HookSpecificOutput
}

// call announces a call and makes it, and checks its result or refusal.
func (c conversation) call(from event, tool, input, want string) {
	c.Helper()
	from.Name, from.Tool, from.Input, from.CallID = claude.PreToolUse, claude.ToolPrefix+tool, []byte(input), "id"
	got := c.hook(from).Reason
	if got == "" {
		workspace, err := c.Workspace(c.Context(), bridge.Origin{Meta: map[string]any{"claudecode/toolUseId": "id"}})
		var result report.Result
		if err == nil {
			result, err = bridge.Call(c.Context(), workspace, tool, from.Input)
		}
		if got = result.Text(); err != nil {
			got = err.Error()
		}
	}
	if !strings.Contains(got, want) {
		c.Errorf("%s %s gives %q, want %q", tool, input, got, want)
	}
}

func TestEachAgentHasItsOwnRecord(t *testing.T) {
	c := newConversation(t, map[string]string{".encoding-rules": "*.c gbk\n", "a.c": "\xd6\xd0\n"})
	const read, edit, unread = `{"file_path":"a.c"}`, `{"file_path":"a.c","old_string":"中","new_string":"文","dry_run":true}`, "not been read"
	main, sub := event{}, event{AgentID: "sub"}
	c.call(sub, "Read", read, "中")
	c.call(main, "Edit", edit, unread)
	c.hook(event{Name: claude.UserPromptSubmit, Prompt: "请看@a.c，谢谢"})
	c.call(main, "Edit", edit, "+文")
	c.call(event{Session: "cleared"}, "Edit", edit, unread)
	c.hook(event{Name: claude.PostCompact})
	c.call(main, "Edit", edit, unread)
	c.call(sub, "Edit", edit, "+文")
	shown := c.hook(event{Name: claude.PostToolUse, Tool: "Read", Input: []byte(read), Response: []byte(`{"type":"text","file":{"startLine":1,"notText":"x"}}`)})
	if got := string(jsonfile.Marshal(shown.Output)); !strings.Contains(got, `"content":"中"`) || strings.Contains(got, "notText") {
		t.Errorf("the built-in Read shows %s", got)
	}
	c.call(main, "Edit", edit, "+文")
}

func TestAWorktreeStandsInForTheProject(t *testing.T) {
	for _, worktree := range []string{".claude/worktrees/w", "../beside"} {
		up, _ := filepath.Rel(filepath.Join("/p", worktree), "/p")
		c := newConversation(t, map[string]string{
			".encoding-rules": "/src/*.c gbk\n", "src/a.c": "main\n", ".git/worktrees/w/commondir": "../..",
			".claude/settings.json": `{"permissions": {"deny": ["Read(/keys/*)", "Edit(/.claude/**)"]}}`,
			worktree + "/.git":      "gitdir: " + up + "/.git/worktrees/w", worktree + "/src/a.c": "\xd6\xd0\n", worktree + "/keys/a": "中",
			"old/.encoding-rules": "* big5\n", worktree + "/old/b": "\xa4\xa4\n",
		})
		const read = `{"file_path":"src/a.c"}`
		c.call(event{Cwd: "src"}, "Read", read, "main")
		inside := event{Cwd: worktree}
		c.call(inside, "Read", read, "main") // only its shell has gone there
		c.hook(event{Name: claude.PostToolUse, Tool: "EnterWorktree", Cwd: worktree})
		c.call(inside, "Read", read, "中")
		c.call(inside, "Grep", `{"pattern":"中"}`, "old/b\nsrc/a.c")
		c.call(inside, "Read", `{"file_path":"keys/a"}`, "denied")
		c.call(inside, "Write", `{"file_path":"new.txt","content":""}`, "Created new.txt")
		c.call(inside, "Write", `{"file_path":`+string(jsonfile.Marshal(filepath.Join(c.Start, "new.txt")))+`}`, "shared checkout")
	}
}

func TestAWorktreeOfASubmodule(t *testing.T) {
	c := newConversation(t, map[string]string{
		".encoding-rules": "/src/*.c gbk\n", "src/a.c": "main\n",
		".git": "gitdir: ../.git/modules/p", "../.git/modules/p/index": "", "../.git/modules/p/worktrees/w/commondir": "../..",
		".claude/worktrees/w/.git": "gitdir: ../../../../.git/modules/p/worktrees/w", ".claude/worktrees/w/src/a.c": "\xd6\xd0\n",
	})
	c.call(event{Cwd: ".claude/worktrees/w"}, "Read", `{"file_path":"src/a.c"}`, "中")
	if got, want := claude.Repository(filepath.Join(c.Start, ".claude/worktrees/w")), filepath.Join(c.Start, "../.git/modules/p"); got != want {
		t.Errorf("the client files the worktree under %s, not %s", want, got)
	}
}

// withWorktree has anchored denies, and a worktree with the same files.
func withWorktree() map[string]string {
	files := map[string]string{
		".git/worktrees/w/commondir": "../..", ".git/worktrees/w/gitdir": "../../../.claude/worktrees/w/.git",
		".claude/worktrees/w/.git": "gitdir: ../../../.git/worktrees/w",
	}
	for top, text := range map[string]string{"": "main", ".claude/worktrees/w/": "copy"} {
		files[top+".encoding-rules"], files[top+"a.c"], files[top+"keys/a"] = "", text, "secret"
		files[top+".claude/settings.json"] = `{"permissions": {"deny": ["Read(/keys/*)", "Edit(/.claude/**)"]}}`
	}
	return files
}

func TestAnchoredDeniesHoldForTheCopiesInWorktrees(t *testing.T) {
	c := newConversation(t, withWorktree())
	c.call(event{}, "Grep", `{"pattern":"secret"}`, "No matches")
	c.call(event{}, "Read", `{"file_path":".claude/worktrees/w/a.c"}`, "copy")
}

func TestReplaceStaysInTheCallersCheckout(t *testing.T) {
	files := withWorktree()
	files[".claude/settings.json"] = "{}"
	c := newConversation(t, files)
	c.call(event{}, "Replace", `{"pattern":"secret","replacement":"x"}`, "1 line in 1 file")
	c.call(event{}, "Replace", `{"pattern":"secret","replacement":"x"}`, ".claude/worktrees/w (a separate git worktree")
	c.call(event{}, "Replace", `{"pattern":"copy","replacement":"x","path":".claude/worktrees/w"}`, "1 line in 1 file")
}

func TestAClientThatStartsInAWorktreeAndLeavesIt(t *testing.T) {
	for _, removed := range []bool{false, true} {
		c := newConversation(t, withWorktree())
		main := c.Start
		c.Start = filepath.Join(main, ".claude", "worktrees", "w")
		c.Base, _ = tools.New(tools.Options{Start: c.Start})
		c.call(event{}, "Read", `{"file_path":"a.c"}`, "copy")
		c.call(event{}, "Read", `{"file_path":"../../../keys/a"}`, "denied")
		c.call(event{}, "Write", `{"file_path":"new.c","content":""}`, "Created new.c")
		if removed {
			if err := os.RemoveAll(c.Start); err != nil {
				t.Fatal(err)
			}
		}
		c.hook(event{Name: claude.PostToolUse, Tool: "ExitWorktree", Cwd: "../../.."})
		c.call(event{}, "Read", `{"file_path":"a.c"}`, "main")
		c.call(event{AgentID: "sub"}, "Read", `{"file_path":"keys/a"}`, "denied")
		c.call(event{}, "Grep", `{"pattern":"secret"}`, "No matches")
		c.call(event{}, "Write", `{"file_path":"later.c","content":""}`, "Created later.c")
		if !agent.IsRegular(filepath.Join(main, "later.c")) {
			t.Errorf("with removed=%v, the main checkout lacks later.c", removed)
		}
	}
}

func TestAValueOfTheWrongTypeCostsNoDeny(t *testing.T) {
	c := newConversation(t, map[string]string{
		".encoding-rules": "", "key": "secret",
		"../config/settings.json": `{"hooks": {"PostToolUse": [{"matcher": ["Edit"]}]},
			"permissions": {"allow": ["Edit"], "ask": ["Edit(*.sql)"], "deny": [5, "Read(key)"]}}`,
	})
	c.call(event{}, "Read", `{"file_path":"key"}`, "denied")
	c.call(event{}, "Edit", `{"file_path":"a.sql"}`, "permissions.ask")
	if got := c.hook(event{Name: claude.PreToolUse, Tool: claude.ToolPrefix + "Edit", Input: []byte(`{"file_path":"a.c"}`)}); got.Decision != "" {
		t.Errorf("a broken file allows an edit: %+v", got)
	}
}

func TestOurToolsFollowThePermissions(t *testing.T) {
	c := newConversation(t, map[string]string{
		".encoding-rules": "*.c gbk\n", "docs/guide.md": "", "../other/.encoding-rules": "",
		"../config/settings.json": `{"plansDirectory": "docs", "permissions": {"allow": ["Edit(gen/**)"], "ask": ["Edit(*.sql)", "Edit(!test.sql)", "Read(*.pem)"]}}`,
		".claude/settings.json":   `{"permissions": {"allow": ["Edit"], "additionalDirectories": ["../other"]}}`, // not trusted
	})
	for _, row := range []struct{ mode, tool, path, want string }{
		{"default", "Read", "a.c", "allow"}, {"default", "Read", "../other/a.c", "ask"}, {"default", "Read", "a.pem", "ask"},
		{"default", "Edit", "a.c", ""}, {"default", "Edit", "gen/a.c", "allow"}, {"default", "Edit", "x/gen/a.c", ""},
		{"default", "Write", "docs/new.md", ""}, {"default", "Write", ".claude/agent-memory/x/MEMORY.md", "allow"},
		{"acceptEdits", "Edit", "a.c", "allow"}, {"acceptEdits", "Edit", "../other/a.c", "ask"}, {"acceptEdits", "SetRule", "a.c", ""},
		{"acceptEdits", "Edit", "a.sql", "ask"}, {"acceptEdits", "Edit", "test.sql", "allow"}, {"acceptEdits", "Edit", ".encoding-rules", "ask"},
		{"acceptEdits", "Write", "x/.VSCode/tasks.json", "ask"}, {"acceptEdits", "Write", ".claude/worktrees/w/a.c", "allow"},
		{"bypassPermissions", "Read", "../other/a.c", ""}, {"bypassPermissions", "Edit", "../other/a.c", ""}, {"auto", "Read", "../other/a.c", ""},
		{"bypassPermissions", "Write", ".envrc", ""}, {"bypassPermissions", "Write", "a.sql", "ask"},
		{"plan", "Write", "gen/a.c", "deny"}, {"plan", "SetRule", "a.c", "deny"}, {"plan", "Write", "docs/plan.md", "allow"}, {"plan", "Write", "docs/guide.md", ""},
	} {
		input := jsonfile.Marshal(map[string]string{"file_path": row.path})
		if got := c.hook(event{Name: claude.PreToolUse, Permissions: row.mode, Tool: claude.ToolPrefix + row.tool, Input: input}); got.Decision != row.want {
			t.Errorf("%+v: got %+v", row, got)
		}
	}
}

func TestARuleCanAskAboutAWholeTool(t *testing.T) {
	for _, rule := range []string{"Edit", "Edit(*)"} {
		c := newConversation(t, map[string]string{".encoding-rules": "", ".claude/settings.json": `{"permissions": {"ask": ["` + rule + `"]}}`})
		c.call(event{Permissions: "acceptEdits"}, "Edit", `{"file_path":"a.c"}`, "permissions.ask")
	}
}

func TestThePluginWaitsForRules(t *testing.T) {
	c := newConversation(t, map[string]string{"a.c": ""})
	c.Plugin = true
	wanted, read := c.Wanted(t.Context()), event{Name: claude.PreToolUse, Tool: claude.Prefix(true) + "Read", Input: []byte(`{"file_path":"a.c"}`)}
	if got := c.hook(read); got.Decision != "" {
		t.Errorf("without rules it answers %+v", got)
	}
	if err := os.WriteFile(filepath.Join(c.Start, ".encoding-rules"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if <-wanted; c.hook(read).Decision != "allow" {
		t.Error("with rules it does not answer")
	}
}
