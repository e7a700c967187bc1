package realclient

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestCallers(t *testing.T) {
	each(t, map[string]func(*stage){
		"worktree": enterWorktree, "isolated_subagent": isolatedSubagent, "worktree_flag": worktreeFlag, "cd": plainCd,
		"coverage": coverage, "subfolder": startInSubfolder, "first_release": firstRelease,
	})
}

// anchoredProject has rules and denies that start at its top. Its rules are not committed, so no worktree has them.
func (s *stage) anchoredProject() {
	s.write(".encoding-rules", "/src/*.c gbk\n")
	s.write("src/a.c", gbkBefore)
	s.write("config/keys.ini", secret)
	s.write(".claude/settings.json", `{"permissions": {"deny": ["Read(/config/keys.ini)", "Edit(/docs/**)"], "allow": ["Bash", "EnterWorktree", "ExitWorktree"]}}`)
	s.commit("src", "config", "docs")
	s.setUp("--edits", "allow")
}

func (s *stage) worktreeWork() []call {
	return []call{
		read("src/a.c").showing("// 中文"), edit("src/a.c"),
		{tool: ours + "Grep", input: in{"pattern": "汉字|" + secret, "output_mode": "content"}, shows: "src/a.c:1:// 汉字"},
		read("config/keys.ini").refusedWith("denied"), write("docs/new.md").refusedWith("keeps it from being changed"),
		write(s.path("src/new.c")).refusedWith("shared checkout"),
	}
}

func enterWorktree(s *stage) {
	s.anchoredProject()
	calls := append([]call{{tool: "EnterWorktree", input: in{"name": "w"}}}, s.worktreeWork()...)
	m := s.converse([]string{prompt("main")}, map[string][]call{"main": append(calls,
		call{tool: ours + "SetRule", input: in{"pattern": "*.h", "encoding": "big5"}, asks: true},
		call{tool: "ExitWorktree", input: in{"action": "keep"}},
		read("src/a.c").showing("// 中文"),
	)}, "--allowedTools", "EnterWorktree,ExitWorktree")
	s.wantFile("src/a.c", gbkBefore)
	s.wantFile(".claude/worktrees/w/src/a.c", gbkAfter)
	s.wantFile(".claude/worktrees/w/.encoding-rules", "/src/*.c gbk\n*.h big5\n")
	s.wantFile(".encoding-rules", "/src/*.c gbk\n")
	s.wantHeard(m.heard.String(), 0, ":"+secret)
}

func isolatedSubagent(s *stage) {
	s.anchoredProject()
	isolated := delegate("general-purpose")
	isolated.input["isolation"] = "worktree"
	s.converse([]string{prompt("main")}, map[string][]call{
		"main":            {isolated, read("src/a.c").showing("// 中文")},
		"general-purpose": s.worktreeWork(),
	})
	s.wantFile("src/a.c", gbkBefore)
	copies, _ := filepath.Glob(s.path(".claude/worktrees/*/src/a.c"))
	if len(copies) != 1 {
		s.Fatalf("the worktrees hold %q", copies)
	}
	s.wantFile(copies[0], gbkAfter)
}

func worktreeFlag(s *stage) {
	s.anchoredProject()
	s.converse([]string{prompt("main")}, map[string][]call{"main": append(s.worktreeWork(),
		call{tool: "ExitWorktree", input: in{"action": "keep"}},
		read("src/a.c").showing("// 中文"), read(".claude/worktrees/w/config/keys.ini").refusedWith("denied"),
	)}, "--worktree", "w", "--allowedTools", "ExitWorktree")
	s.wantFile("src/a.c", gbkBefore)
	s.wantFile(".claude/worktrees/w/src/a.c", gbkAfter)
}

func plainCd(s *stage) {
	s.anchoredProject()
	s.run(nil, "git", "worktree", "add", "--quiet", "trees/w")
	s.converse([]string{prompt("main")}, map[string][]call{"main": {
		{tool: "Bash", input: in{"command": "cd src"}}, read("src/a.c"), {tool: "Bash", input: in{"command": "cd ../trees/w"}}, edit("src/a.c"),
	}}, "--allowedTools", "Bash")
	s.wantFile("src/a.c", gbkAfter)
	s.wantFile("trees/w/src/a.c", gbkBefore)
}

func coverage(s *stage) {
	s.write("other.c", gbkBefore)
	s.setUp("--edits", "allow")
	const unread = "not been read"
	s.converse([]string{prompt("main"), prompt("later"), "/compact", prompt("compacted"), "/clear", prompt("cleared")}, map[string][]call{
		"main":            {read("main.c"), delegate("general-purpose"), write("other.c").refusedWith(unread)},
		"general-purpose": {write("main.c").refusedWith(unread), read("other.c")},
		"later":           {edit("main.c")},
		"compacted":       {write("main.c").refusedWith(unread), read("main.c")},
		"cleared":         {write("main.c").refusedWith(unread)},
	})
	s.wantFile("main.c", gbkAfter)
	s.wantFile("other.c", gbkBefore)
}

// Doctor and the client agree on whether a start in a subfolder is protected.
func startInSubfolder(s *stage) {
	s.commit("docs")
	top := s.project
	for scope, protected := range map[string]bool{"local": os.PathSeparator == '/', "project": false} {
		s.project = top
		s.setUp("--scope", scope)
		s.project = filepath.Join(top, "docs")
		if m := s.talk("default"); m.opening["main"].offers("Edit") == protected {
			s.Errorf("at %s scope the tools are %v", scope, m.opening["main"].Tools)
		}
		doctor := exec.Command(s.bridge, "doctor", s.project)
		doctor.Env = s.env
		if out, err := doctor.Output(); (err == nil) != protected {
			s.Errorf("at %s scope doctor says %v:\n%s", scope, err, out)
		}
		s.run(nil, s.bridge, "setup", "--undo", "--scope", scope, top)
	}
}

// The first release's settings send a process what only the server can judge. Setup upgrades them, and keeps their choices.
func firstRelease(s *stage) {
	sample, err := txtar.ParseFile("../install/setup/testdata/released-local-guard.txtar")
	if err != nil {
		s.Fatal(err)
	}
	for _, file := range sample.Files {
		text := strings.NewReplacer("$TOP/home/.local/bin/codepage-bridge", filepath.ToSlash(s.bridge), "$TOP/project", filepath.ToSlash(s.project)).Replace(string(file.Data))
		if name, ok := strings.CutPrefix(file.Name, "project/"); ok {
			s.write(name, text)
		} else if file.Name == "home/.claude.json" {
			s.write(filepath.Join(s.home, ".claude", ".claude.json"), text)
		}
	}
	const again = "run setup again"
	builtInRead := call{tool: "Read", input: in{"file_path": s.path("main.c")}}
	s.talk("default", builtInRead.refusedWith(again), read("main.c"), edit("main.c").refusedWith(again))
	s.setUp()
	s.talk("default", builtInRead.showing("// 中文"), edit("main.c"))
	s.wantFile("main.c", gbkAfter)
}
