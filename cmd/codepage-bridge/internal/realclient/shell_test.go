package realclient

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func command(script, shows string) call {
	return call{tool: "Bash", input: in{"command": script}, shows: shows}
}

func failing(c call) call {
	c.refused = true
	return c
}

// shellProject has three encodings in git, each with a change.
func (s *stage) shellProject(settings in) {
	s.write(".encoding-rules", "*.c gbk\njp/** shift_jis\ntw/** big5\n")
	s.write(".claude/settings.json", marshal(settings))
	for _, name := range []string{"main.c", "jp/a.c", "tw/a.c"} {
		s.write(name, "int a;\n")
	}
	s.run(nil, "git", "init", "-q")
	s.run(nil, "git", "add", ".")
	s.run(nil, "git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "one")
	s.write("main.c", "int a = b; // \xd6\xd0\xce\xc4\n")
	s.write("jp/a.c", "int a; // \x93\xfa\x96\x7b\x8c\xea\n")
	s.write("tw/a.c", "int a; // \xc3\xf6\xb3\xac\n")
}

func noRm() in { return in{"permissions": in{"deny": []string{"Bash(rm:*)"}}} }

const anyCommand = "--allowedTools=Bash"

func TestShell(t *testing.T) {
	bridge := build(t)
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			s := newStage(t, bridge)
			s.env = append(s.env, "SHELL="+s.need(shell), "LC_ALL=C.UTF-8")
			s.need("gcc")
			filteredShell(s)
		})
	}
	t.Run("sandbox", func(t *testing.T) {
		s := newStage(t, bridge)
		s.need("socat")
		if out, err := exec.Command(s.need("bwrap"), "--bind", "/", "/", "--unshare-all", "--proc", "/proc", "true").CombinedOutput(); err != nil {
			t.Skipf("bwrap cannot run here: %s", out)
		}
		settings := noRm()
		settings["sandbox"] = in{"enabled": true}
		s.shellProject(settings)
		s.run(nil, s.bridge, "setup")
		s.play(map[string][]call{"main": {command("git diff jp", "+int a; // 日本語"), failing(command("touch ../outside", "Read-only"))}}, anyCommand)
	})
	t.Run("off", func(t *testing.T) {
		s := newStage(t, bridge)
		s.shellProject(noRm())
		s.run(nil, s.bridge, "setup", "--shell", "off")
		m := s.play(map[string][]call{"main": {
			command("git diff", "+int a; // 日本語"), // looked up
			command(`printf '\326\320\316\304\n'`, "\ufffd"),
			command("codepage-bridge run -- git diff", "// 關閉"),
		}}, anyCommand)
		if heard := m.heard.String(); !strings.Contains(heard, "The output has U+FFFD") {
			t.Error("the model got no hint")
		}
	})
	t.Run("permissions", func(t *testing.T) {
		s := newStage(t, bridge)
		s.shellProject(in{})
		s.run(nil, s.bridge, "setup")
		// With no one to ask, a question ends as a refusal.
		s.play(map[string][]call{"main": {command("git diff", "// 中文"), failing(command("codepage-bridge run -- git diff", "")), failing(command("gcc main.c", ""))}})
	})
}

func (s *stage) need(program string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		s.Skip(err)
	}
	return path
}

func filteredShell(s *stage) {
	s.shellProject(noRm())
	s.run(nil, s.bridge, "setup")
	background := command("cat jp/a.c; printf 'wait? '; sleep 600", "background")
	background.input["run_in_background"] = true
	overdue := command("cat tw/a.c; printf 'wait? '; sleep 600", "")
	overdue.input["timeout"] = 2000
	// taskOutput waits for the prompt in the file that the latest task writes to.
	taskOutput := func(shows string) call {
		return call{tool: "Bash", shows: shows, late: func(request string) in {
			files := regexp.MustCompile(`/[^ "]*/tasks/\w+\.output`).FindAllString(request, -1)
			file := append([]string{"none"}, files...)[len(files)]
			return in{"command": "until grep -q wait " + file + "; do sleep 0.1; done; od -An -tx1 " + file + " | tr -d ' \\n'", "timeout": 600000}
		}}
	}
	stop := call{tool: "TaskStop", late: func(request string) in {
		ids := regexp.MustCompile(`/tasks/(\w+)\.output`).FindAllStringSubmatch(request, -1)
		return in{"task_id": append([][]string{{"", "none"}}, ids...)[len(ids)][1]}
	}}
	m := s.play(map[string][]call{
		"main": {
			command("git diff | grep -v '^[di]'", "+int a; // 日本語\n--- a/main.c\n+++ b/main.c\n@@ -1 +1 @@\n-int a;\n+int a = b; // 中文\n"),
			command("git diff", "+int a; // 關閉"),
			failing(command("gcc -c main.c", "‘b’ undeclared here (not in a function)\n    1 | int a = b; // 中文")),
			failing(command("rm main.c", "denied")),
			failing(command("echo out; echo err >&2; echo out; exit 3", "Exit code 3\nout\nerr\nout")),
			command("git diff main.c > x.patch; tail -c 5 x.patch | od -An -tx1", "d6 d0 ce c4 0a"),
			command("cd jp", ""),
			command("grep -aHn int a.c", "a.c:1:int a; // 日本語"),
			command("cd ..", ""),
			command("(sleep 1; cat tw/a.c; touch lived) & echo left", "left"),
			command("until [ -e lived ]; do sleep 0.1; done", ""),
			background, taskOutput("e697a5e69cace8aa9e0a776169743f20"), stop,
			overdue, taskOutput("e9979ce996890a776169743f20"), stop,
			{tool: "Agent", input: in{"description": "x", "prompt": prompt("helper"), "subagent_type": "general-purpose", "run_in_background": false}},
			command("echo '// 关闭连接' >> main.c", ""),
			failing(command("echo '// 接続を閉じる' >> jp/a.c; false", "")),
			command("grep -c 中文 main.c || true", ""),
		},
		"helper": {command("git diff tw", "// 關閉")},
	}, anyCommand)
	s.wantFile("lived", "")
	heard := m.heard.String()
	for _, want := range []string{
		"output is decoded for you", "damaged 1 file:\\nmain.c is gbk, but has UTF-8 text", "damaged 1 file:\\njp/a.c ", "cannot match text in this project",
	} {
		if !strings.Contains(heard, want) {
			s.Errorf("the model never heard %q", want)
		}
	}
}
