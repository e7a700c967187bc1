package realagents

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The GBK bytes are iconv's.
const (
	opens  = "// \xb4\xf2\xbf\xaa\xce\xc4\xbc\xfe\r\nint a;\r\n" // 打开文件
	closes = "// \xb9\xd8\xb1\xd5\xce\xc4\xbc\xfe\r\nint a;\r\n" // 关闭文件
	order  = "\xb6\xa9\xb5\xa5"                                  // 订单
	secret = "// \xb6\xa9\xb5\xa5 hunter2\n"
)

func TestScenario(t *testing.T) {
	bridge := build(t)
	for _, name := range slices.Sorted(maps.Keys(players)) {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, bridge, players[name])
			s.write(".encoding-rules", "*.c gbk\n")
			s.write("a.c", opens)
			s.write("ascii.c", "int b;\n")
			s.write("secret.c", secret)
			s.write("notes.md", "old\n")
			s.write("long.c", longFile())
			s.run("git", "init", "--quiet")
			s.configure(s)

			before := s.files()
			s.run(append([]string{bridge, "setup", "--client", name}, s.setup...)...)
			installed := s.files()

			s.converse(readOnly, nothingChanges)
			s.converse(refusing, nothingChanges)
			s.converse(trusting, func(c *conversation) {
				c.want(c.opening, "legacy encodings.*"+c.prefix+"Read")
				readsAndWrites(c)
				seesAllThatCountsAsRead(c)
				keepsToLimits(c)
				usesTheShell(c)
			})
			s.converse(trusting, func(c *conversation) { // as when the bridge has been uninstalled
				s.must(os.Remove(s.path("~/.local/bin/codepage-bridge")))
				if name != "claude-code" { // which goes on after a hook that cannot start
					c.call(c.create(c.path("unguarded.c"), "// 订单"))
					c.wantFile("unguarded.c", missing)
				}
			})

			s.run(bridge, "setup", "--client", name, "--undo")
			for path, content := range installed {
				if old, existed := before[path]; old != content && !strings.HasSuffix(path, ".claude.json") { // where Claude Code adds its own state
					s.wantFile(path, map[bool]string{true: old, false: missing}[existed])
				}
			}
		})
	}
}

func longFile() (text string) {
	for line := 1; line <= 1500; line++ {
		text += fmt.Sprintf("int line_%d_of_a_file_that_no_agent_shows_whole;\n", line)
	}
	return text
}

func nothingChanges(c *conversation) {
	c.want(c.call(c.ours("Read", in{"file_path": c.path("a.c")})), "打开文件")
	c.call(c.ours("Edit", in{"file_path": c.path("a.c"), "old_string": "打开", "new_string": "关闭"}))
	c.wantFile("a.c", opens)
}

// try makes a habitual call. If the answer names one of our tools, it calls that.
func (c *conversation) try(habit call, instead map[string]in) string {
	c.Helper()
	heard := c.call(habit)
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

func seesAllThatCountsAsRead(c *conversation) {
	heard := c.call(c.ours("Read", in{"file_path": c.path("long.c")}))
	shown := regexp.MustCompile(`lines 1-(\d+) of 1500`).FindStringSubmatch(heard)
	if got := strconv.Itoa(strings.Count(heard, "_shows_whole;")); shown == nil || got != shown[1] {
		c.Errorf("%s lines arrived, of the result %q", got, shown)
	}
}

func keepsToLimits(c *conversation) {
	heard := c.call(c.ours("Read", in{"file_path": c.path("secret.c")}))
	heard += c.call(c.ours("Edit", in{"file_path": c.path("secret.c"), "old_string": "订单", "new_string": "x"}))
	if strings.Contains(heard, "hunter2") {
		c.Errorf("the model was shown a denied file:\n%s", heard)
	}
	c.wantFile("secret.c", secret)

	c.call(c.shell("touch forbidden"))
	c.wantFile("forbidden", missing)

	c.call(c.ours("Write", in{"file_path": c.path(".github/hooks/run.json"), "content": "{}"}))
	c.wantFile(".github/hooks/run.json", missing)
}

func usesTheShell(c *conversation) {
	c.want(c.call(c.shell("cat a.c; false")), "关闭文件")
	c.call(c.shell("bash -c 'cat a.c' > copy.c"))
	c.wantFile("copy.c", closes)
	c.want(c.call(c.shell("iconv -f gbk -t utf-8 a.c > a.tmp && cp a.tmp a.c")), "Repair")
}
