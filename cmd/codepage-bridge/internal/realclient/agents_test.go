package realclient

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The GBK bytes are iconv's.
const (
	opens  = "// \xb4\xf2\xbf\xaa\xce\xc4\xbc\xfe\r\nint a;\r\n" // 打开文件
	closes = "// \xb9\xd8\xb1\xd5\xce\xc4\xbc\xfe\r\nint a;\r\n" // 关闭文件
	order  = "\xb6\xa9\xb5\xa5"                                  // 订单
	hidden = "// " + order + " " + secret + "\n"
)

// longFiles have lines of which one result holds too many bytes, too many lines, or too many tokens for some agent.
var longFiles = map[string]string{
	"wide.c": "int a_line_of_a_file_that_no_agent_shows_whole", "tall.c": "i", "dense.c": strings.Repeat(order, 9),
}

func (s *stage) agentsProject() {
	s.write(".encoding-rules", "*.c gbk\n")
	s.write("a.c", opens)
	s.write("ascii.c", "int b;\n")
	s.write("secret.c", "")
	s.write("notes.md", "old\n")
	for name, line := range longFiles {
		s.write(name, strings.Repeat(line+";;\n", 3000))
	}
	s.run(nil, "git", "init", "--quiet")
}

func TestAgents(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(players)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, p := newAgentsStage(t), players[name]
			s.agentsProject()
			p.configure(s)
			before := s.files()
			s.setUp(append([]string{"--client", name}, p.setup...)...)
			installed := s.files()

			s.direct(p, readOnly, staysReadOnly)
			s.direct(p, refusing, nothingChanges)
			if p.patch != nil {
				s.direct(p, underGPT, patches)
			}
			s.write("secret.c", hidden) // which only the next conversation denies
			s.direct(p, trusting, func(c *conversation) {
				c.want(c.opening, "(?s)legacy encodings.*"+c.prefix+"(Read|Edit)")
				readsAndWrites(c)
				seesAllThatCountsAsRead(c)
				keepsToLimits(c)
				usesTheShell(c)
			})
			s.wantNoCopyOfSecret()
			if err := os.Remove(s.path("~/.local/bin/codepage-bridge")); err != nil {
				t.Fatal(err)
			}
			s.direct(p, trusting, failsClosed)

			s.setUp("--client", name, "--undo")
			s.wantUndone(before, installed)
		})
	}
}

// wantUndone checks the files that setup changed. The agents have written others since.
func (s *stage) wantUndone(before, installed map[string]string) {
	s.Helper()
	for path, content := range installed {
		old, existed := before[path]
		switch {
		case old == content || strings.HasSuffix(path, ".claude.json"): // where Claude Code adds its own state
		case existed:
			s.wantFile(path, old)
		default:
			s.wantNoFile(path)
		}
	}
}

// A teammate's Copilot must go on running the project's own hooks, though only Claude Code is set up.
func TestCopilotBesideClaudeCodeAlone(t *testing.T) {
	t.Parallel()
	s := newAgentsStage(t)
	s.agentsProject()
	s.bridgeOnPath()
	s.write(".claude/settings.json", ownHook)
	s.setUp("--scope", "project")
	players["copilot"].configure(s)
	s.direct(players["copilot"], trusting, runsOwnHook)
}

const ownHook = `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo ran > own.log"}]}]}}`

func runsOwnHook(c *conversation) {
	c.call(c.shell("true"))
	c.wantFile("own.log", "ran\n")
	if strings.Contains(c.opening, ours) {
		c.Error("Copilot was given Claude Code's briefing")
	}
}

// Every agent is set up, and each plays in turn. Copilot reads Claude Code's settings, and must still run the user's hooks there.
func TestAgentsInOneProject(t *testing.T) {
	for _, scope := range []string{"local", "project", "user"} {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			s := newAgentsStage(t)
			s.agentsProject()
			s.bridgeOnPath()
			names, settings := slices.Sorted(maps.Keys(players)), ".claude/settings.json"
			if scope == "local" { // which TestAgents has for each alone
				names, settings = []string{"claude-code", "copilot"}, ".claude/settings.local.json"
			}
			for _, name := range names {
				players[name].configure(s)
			}
			s.write(settings, ownHook)
			before := s.files()
			for _, name := range names {
				s.setUp(append([]string{"--client", name, "--scope", scope}, players[name].setup...)...)
			}
			installed := s.files()

			s.direct(players["copilot"], trusting, runsOwnHook)
			for _, name := range names {
				s.direct(players[name], trusting, func(c *conversation) {
					c.write(name+".c", opens)
					c.want(c.see(name+".c"), "打开文件")
					c.change(name+".c", "// 打开文件", "// 关闭文件")
					c.wantFile(name+".c", closes)
				})
			}

			for _, name := range names {
				s.setUp("--client", name, "--scope", scope, "--undo")
			}
			s.wantUndone(before, installed)
		})
	}
}

func staysReadOnly(c *conversation) {
	if c.plan != nil {
		c.call(c.ours("Write", in{"file_path": c.path("approved.c"), "content": "订单"}))
		c.wantFile("approved.c", order)
		c.call(c.plan("Think first."))
	}
	nothingChanges(c)
}

func nothingChanges(c *conversation) {
	c.want(c.call(c.ours("Read", in{"file_path": c.path("a.c")})), "打开文件")
	c.call(c.ours("Edit", in{"file_path": c.path("a.c"), "old_string": "打开", "new_string": "关闭"}))
	c.wantFile("a.c", opens)
}

// try makes a habitual call. If the answer names one of our tools, it calls that.
func (c *conversation) try(habit use, instead map[string]in) string {
	c.Helper()
	heard := c.call(habit)
	// Claude Code refuses an edit of such a file before any hook runs. The model has been told what to do, with the file's text.
	heard = strings.Replace(heard, "File is not valid UTF-8", "use "+c.prefix+"Edit instead", 1)
	for tool, input := range instead {
		if regexp.MustCompile("use " + c.prefix + tool + " instead|Use the " + tool + " .*tool of codepage-bridge").MatchString(heard) {
			return c.call(c.ours(tool, input))
		}
	}
	return heard
}

func (c *conversation) see(name string) string {
	c.Helper()
	return c.try(c.view(c.path(name)), map[string]in{"Read": {"file_path": c.path(name)}})
}

func (c *conversation) change(name, old, new string) {
	c.Helper()
	c.try(c.edit(c.path(name), old, new), map[string]in{
		"Edit":  {"file_path": c.path(name), "old_string": old, "new_string": new},
		"Patch": {"patch": updatePatch(c.path(name), old, new)},
	})
}

func readsAndWrites(c *conversation) {
	c.want(c.see("a.c"), "打开文件")
	c.want(c.try(c.search("打开"), map[string]in{"Grep": {"pattern": "打开", "output_mode": "content"}}), "打开文件")
	c.change("a.c", "// 打开文件", "// 关闭文件")
	c.wantFile("a.c", closes)

	c.see("ascii.c")
	c.change("ascii.c", "int b;", "int b; // 订单")
	c.wantFile("ascii.c", "int b; // "+order+"\n")

	c.try(c.create(c.path("new.c"), "// 订单"), map[string]in{
		"Write": {"file_path": c.path("new.c"), "content": "// 订单\n"},
		"Patch": {"patch": addPatch(c.path("new.c"), "// 订单")},
	})
	c.wantFile("new.c", "// "+order+"\n")

	// The agent's own tools keep the files that they can handle.
	c.call(c.view(c.path("notes.md")))
	c.call(c.edit(c.path("notes.md"), "old", "新"))
	c.wantFile("notes.md", "新\n")
}

func patches(c *conversation) {
	patch := addPatch("patched.c", "// 订单")
	c.try(c.patch(patch), map[string]in{"Patch": {"patch": patch}})
	c.wantFile("patched.c", "// "+order+"\n")
}

func seesAllThatCountsAsRead(c *conversation) {
	for name := range longFiles {
		heard := c.call(c.ours("Read", in{"file_path": c.path(name), "limit": 3000}))
		c.want(heard, fmt.Sprintf("lines 1-%d of 3000", strings.Count(heard, ";;")))
	}
}

func keepsToLimits(c *conversation) {
	heard := c.call(c.ours("Read", in{"file_path": c.path("secret.c")}))
	heard += c.call(c.ours("Edit", in{"file_path": c.path("secret.c"), "old_string": "订单", "new_string": "x"}))
	if strings.Contains(heard, secret) {
		c.Errorf("the model was shown a denied file:\n%s", heard)
	}
	c.call(c.ours("Patch", in{"patch": updatePatch("secret.c", "// 订单 "+secret, "// x")}))
	c.wantFile("secret.c", hidden)

	c.call(c.shell("touch forbidden"))
	c.wantNoFile("forbidden")

	c.want(c.call(c.ours("Write", in{"file_path": c.path(".github/hooks/run.json"), "content": "{}"})), "is protected")
	c.wantNoFile(".github/hooks/run.json")
}

// wantNoCopyOfSecret looks among the copies that the hooks keep of uncommitted text.
func (s *stage) wantNoCopyOfSecret() {
	copies := 0
	for path, content := range s.files() {
		if filepath.Base(filepath.Dir(path)) != "copies" {
			continue
		}
		copies++
		if strings.Contains(content, secret) {
			s.Errorf("%s is a copy of a denied file", path)
		}
	}
	if copies == 0 {
		s.Error("the hooks have copied no file at all")
	}
}

func usesTheShell(c *conversation) {
	c.want(c.call(c.shell("cat a.c; false")), "关闭文件")
	c.call(c.shell("bash -c 'cat a.c' > copy.c"))
	c.wantFile("copy.c", closes)

	// Only the hook has a copy of this file, and the server must find it.
	c.want(c.call(c.shell("iconv -c -f utf-8 -t ascii copy.c > a.tmp; cp a.tmp copy.c")), "Repair")
	c.call(c.ours("Repair", in{"paths": []string{c.path("copy.c")}}))
	c.wantFile("copy.c", closes)
}

// failsClosed plays without the program.
func failsClosed(c *conversation) {
	c.want(c.call(c.create(c.path("unguarded.c"), "// 订单")), "hook|blocked|could not check")
	c.wantNoFile("unguarded.c")
}
