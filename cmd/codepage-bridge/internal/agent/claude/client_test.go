package claude

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

func translated(rule, file string) []PathRule {
	m := Machine{Home: filepath.FromSlash("/home/a [b]"), Claude: filepath.FromSlash("/config")}
	s := Settings{Origin: Origin{File: filepath.FromSlash(file)}}
	s.Permissions.Deny = []string{rule}
	return m.PathDenies(s)
}

// The paths that each rule covers and spares were observed with Claude Code 2.1.358.
func TestDeniesCoverWhatTheClientsDo(t *testing.T) {
	for _, c := range []struct{ rule, covered, spared string }{
		{"Read(./.env)", ".env sub/.env", ".env.example"},
		{"Read(*.key)", "a.key sub/a.key", "key"},
		{"Read(secrets/**)", "secrets/x sub/secrets/x", "secret"},
		{"Read(./k/**)", "k/x sub/k/x", "kk/x"},
		{"Read(d/e/**)", "d/e/x", "sub/d/e/x"},
		{"Read(dd/)", "dd/x sub/dd/x", "d/x"},
		{"Read(/top)", "top", "sub/top"},
		{"Read(b{1,2})", "b{1,2}", "b1"},
		{`Read(p\(1\))`, "p(1)", "p1"},
		{"Read(up)", "UP", "u"},
		{"Read(k )", "k", "kk"},
		{"Read(id-????????.key)", "id-12345678.key", "id.key"},
	} {
		p, err := pattern.Compile(translated(c.rule, "/project/.claude/settings.json")[0].Pattern)
		if err != nil {
			t.Fatalf("%s: %v", c.rule, err)
		}
		for path := range strings.FieldsSeq(c.covered) {
			if !p.Match(path, false) {
				t.Errorf("%s does not cover %s", c.rule, path)
			}
		}
		if p.Match(c.spared, false) {
			t.Errorf("%s covers %s", c.rule, c.spared)
		}
	}
}

func TestDenyAnchors(t *testing.T) {
	for rule, want := range map[string]string{
		"Read(//etc/*.conf)": "--deny /etc/*.conf",
		"Read(~/.ssh/**)":    "--deny " + pattern.Literal("/home/a [b]") + "/.ssh/**",
		"Read(/notes)":       "--deny /config/notes",
		"Edit(a/${X}.c)":     "--deny-write a/$[{]X[}].c",
		"Read(!ok)":          "",
		"Read(../../**)":     "harmless",
		"Read(../*)":         "harmless",
		"Edit(.)":            "harmless",
		"Read(/)":            "harmless",
		"Read(./**)":         "--deny **",
		"Read(../up)":        "--deny ../up",
		"Read(*/../up)":      "problem",
		"Read":               "",
		"Read(*)":            "",
		"Bash(cat .env)":     "",
	} {
		got := ""
		for _, d := range translated(rule, "/config/settings.json") {
			if got = d.Flag() + " " + d.Pattern; d.Harmless() {
				got = "harmless"
			} else if d.Problem != nil {
				got = "problem"
			}
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", rule, got, want)
		}
	}
	if anchor, rest := absoluteAnchor("c/Users/**", "windows"); anchor+rest != "C:/Users/**" {
		t.Errorf("a Windows drive gives %q", anchor+rest)
	}
}

func TestHookCommandsSurviveOddPaths(t *testing.T) {
	const windows = `C:\Users\O'Brien $1\my hook\codepage-bridge.exe`
	odd := filepath.ToSlash(t.TempDir()) + "/it's a \"$HOME\" `x` hook/codepage-bridge"
	for _, program := range []string{agent.ServerName, windows, odd} {
		if got, ok := ParseHook(NewHook(program, "--mode", "deny")); got.Program != program || got.Mode != Deny || !ok {
			t.Errorf("%s came back as %+v, %v", program, got, ok)
		}
	}
	if hook := NewHook(windows); hook.Command != windows || len(hook.Args) == 0 {
		t.Errorf("a Windows path would pass through a shell: %+v", hook)
	}
	if runtime.GOOS == "windows" {
		return
	}
	write(t, odd, "#!/bin/sh\necho \"$@\"\n")
	out, err := exec.Command("/bin/sh", "-c", NewHook(odd, "--mode", "deny").Command).CombinedOutput()
	if string(out) != "hook --mode deny\n" {
		t.Errorf("the shell gave %q, %v", out, err)
	}
}

// Observed with Claude Code 2.1.358.
func TestMatchers(t *testing.T) {
	for matcher, want := range map[string]bool{
		"": true, "*": true, "Edi.": true, "Grep, " + ToolPrefix + "Edit": true, "^(" + ToolPrefix + ".+)$": true,
		"Edit|Write": false, "mcp__" + agent.ServerName: false, "(": false,
	} {
		if got := (agent.HookGroup{Matcher: matcher}).Sees(ToolPrefix + "Edit"); got != want {
			t.Errorf("%q sees our Edit: %v", matcher, got)
		}
	}
}

func TestSlug(t *testing.T) {
	if got := slug(`C:\src\p_1 中😀`); got != "C--src-p-1----" {
		t.Errorf("got %s", got)
	}
}

func TestRepositoryIsTheMainCheckout(t *testing.T) {
	top := t.TempDir()
	write(t, filepath.Join(top, "main/.git/worktrees/w/commondir"), "../..\n")
	write(t, filepath.Join(top, "w/.git"), "gitdir: ../main/.git/worktrees/w\n")
	write(t, filepath.Join(top, "main/module/.git"), "gitdir: ../.git/modules/module\n")
	for dir, want := range map[string]string{"main/src": "main", "w/src": "main", "main/module": "main/module"} {
		if got := Repository(filepath.Join(top, dir)); got != filepath.Join(top, want) {
			t.Errorf("%s belongs to %s, want %s", dir, got, want)
		}
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestAProjectIsFiledUnderBothSpellingsOfItsDrive(t *testing.T) {
	target := Machine{}.Target(agent.Local, filepath.FromSlash("c:/no/such"))
	if got := fmt.Sprint(target.Entry, target.Aliases); got != "projects.C:/no/such.mcpServers.codepage-bridge [projects.c:/no/such.mcpServers.codepage-bridge]" {
		t.Errorf("got %s", got)
	}
}

func TestOnWindowsASubfolderLacksTheLocalSettings(t *testing.T) {
	top := t.TempDir()
	write(t, filepath.Join(top, ".git/HEAD"), "")
	write(t, filepath.Join(top, ".claude/settings.local.json"), `{"permissions": {"deny": ["Read"]}}`)
	for _, windows := range []bool{false, true} {
		settings, err := Machine{Claude: top, Managed: top, Windows: windows}.Settings(filepath.Join(top, "sub"))
		if err != nil || DeniesRead(settings) == windows {
			t.Errorf("windows=%v: got %+v, %v", windows, settings, err)
		}
	}
}

func TestFrontMatter(t *testing.T) {
	for head, want := range map[string]string{
		"paths: src/*.{c,h}, *.rc":                        "src/*.{c,h}|*.rc",
		`paths: ["a b/**", 'c[0-9]']  # mine`:             "a b/**|c[0-9]",
		"paths:\r\n  - \"x/**\"\r\n\r\n- y\r\nother: z\r": "x/**|y",
		"mypaths: x": "",
	} {
		items, body := FrontMatter("\ufeff---\n"+head+"\n---\ntext", "paths")
		if got := strings.Join(items, "|"); got != want || body != "text" {
			t.Errorf("%q gives %q and %q", head, got, body)
		}
	}
}

func TestTheCommandLineAddsRules(t *testing.T) {
	top := t.TempDir()
	machine := Machine{Home: top, Claude: top, Managed: top, Args: []string{
		"claude", "-p", "Read(prompt)", "--disallowed-tools=Read(a b),Edit(c)", "Read(no)", "--disallowedTools", "Bash(x, y) Read(d)", "Read(e)",
		"--settings", `{"permissions": {"deny": ["Read(f)"]}}`, "--", "--disallowedTools", "Read(no)",
	}}
	settings, err := machine.Settings(top)
	var got []string
	for _, rule := range machine.PathDenies(settings...) {
		got = append(got, rule.Pattern)
	}
	if want := "f|a b|c|d|e"; err != nil || strings.Join(got, "|") != want {
		t.Errorf("got %q (%v), want %s", got, err, want)
	}
}
