package realclient

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestModes(t *testing.T) {
	each(t, map[string]func(*stage){
		"folders": denyModeFolders, "instructions": instructions, "instructions_off": instructionsOff, "guard": guardMode,
		"mentions_deny":  func(s *stage) { mentions(s, "deny") },
		"mentions_guard": func(s *stage) { mentions(s, "guard") },
	})
}

func denyModeFolders(s *stage) {
	own, memory := filepath.Join(s.home, ".claude"), filepath.Join(s.home, "memories")
	s.write(filepath.Join(own, "CLAUDE.md"), "The user's own")
	s.write(filepath.Join(own, "settings.json"), `{"autoMemoryDirectory": "~/memories"}`)
	s.write(".claude/agents/keeper.md", "---\nname: keeper\ndescription: Keeps notes\nmemory: project\n---\nKeep notes.\n")
	s.write(".encoding-rules", "* gbk\n")
	s.setUp("--edits", "ask")
	// A background task's output lies beside the scratchpad.
	beside := func(names ...string) func(string) in {
		return func(request string) in {
			session := filepath.Dir(filepath.Dir(lastMatch(request, `written to: ([^"]*?\.output)`)))
			return write(filepath.Join(session, filepath.Join(names...))).input
		}
	}
	m := s.converse([]string{prompt("main")}, map[string][]call{
		"main": {
			read(filepath.Join(own, "CLAUDE.md")).showing("The user's own"), write(filepath.Join(memory, "MEMORY.md")),
			{tool: "Bash", input: in{"command": "true", "run_in_background": true}},
			{tool: ours + "Write", late: beside("scratchpad", "try", "a.py")},
			{tool: ours + "Write", late: beside("tasks", "a.output"), asks: true, refused: true},
			delegate("keeper"),
		},
		"keeper": {write(".claude/agent-memory/keeper/MEMORY.md"), write(filepath.Join(own, "agent-memory", "keeper", "MEMORY.md"))},
	}, "--allowedTools", "Bash")
	if !strings.Contains(m.opening["main"].body, strings.Trim(marshal(memory), `"`)) {
		s.Errorf("the model's memory is not in %s", memory)
	}
	s.wantFile(filepath.Join(memory, "MEMORY.md"), "中\n")
	s.wantFile(".claude/agent-memory/keeper/MEMORY.md", "中\n") // not GBK: the client reads it
}

// Without the bridge, the client's own loading is the reference.
func instructions(s *stage) {
	shared := filepath.Join(s.home, "shared")
	s.write(filepath.Join(shared, "team.md"), "LINKED")
	s.write(".claude/rules/always.md", "ALWAYS")
	s.write(".claude/rules/old.md", "EXCLUDED")
	s.write(".claude/rules/api.md", "---\npaths:\n  - \"api/**/*.{c,h}\"\n---\nCONDITIONAL")
	s.write("docs/shared/style.md", "INSIDE_LINK")
	s.link(".claude/rules/inside", "../../docs/shared")
	s.link(".claude/rules/shared", shared)
	s.write("api/CLAUDE.md", "NESTED")
	personal := filepath.Join(s.home, ".claude", "my.md")
	s.write(personal, "PERSONAL")
	s.write("CLAUDE.md", "Text <!-- INLINE -->\n\n<!--\nCOMMENT\n\n@docs/style.md\n-->\n```\n<!-- FENCED -->\n```\n\n@~/.claude/my.md\n")
	s.write("api/a.c", "int a;\n")
	s.write("api/b.c", "int b;\n")
	s.write(".claude/settings.json", `{"claudeMdExcludes": ["**/rules/old.md"]}`)
	for _, approved := range []int{0, 1} { // of instructions from outside the project
		s.remember(in{"hasClaudeMdExternalIncludesApproved": approved == 1})
		for _, tool := range []string{"Read", ours + "Read"} {
			if tool != "Read" {
				s.setUp()
			}
			open := func(name string) call { return call{tool: tool, input: in{"file_path": s.path(name)}} }
			var early, late string
			s.talk("default", open("notes.txt"), open("api/a.c").overheard(&early), open("api/b.c"), open("notes.txt").overheard(&late))
			s.Log("with", tool)
			s.wantHeard(early, 0, "CONDITIONAL", "NESTED", "EXCLUDED")
			s.wantHeard(late, 1, "ALWAYS", "INSIDE_LINK", "CONDITIONAL", "NESTED", "INLINE", "FENCED")
			s.wantHeard(late, 0, "COMMENT", imported)
			s.wantHeard(late, approved, "LINKED", "PERSONAL")
		}
		s.talk("default", call{tool: ours + "Read", input: in{"file_path": personal}, refused: approved == 0})
		s.setUp("--undo")
	}
}

func instructionsOff(s *stage) {
	s.env = append(s.env, "CLAUDE_CODE_DISABLE_CLAUDE_MDS=1")
	s.write("docs/CLAUDE.md", "NESTED")
	s.wantHeard(s.talk("default", call{tool: "Read", input: in{"file_path": s.path("docs/style.md")}}).heard.String(), 0, motto, "NESTED")
	s.setUp()
	s.wantHeard(s.talk("default", read("docs/style.md")).heard.String(), 0, motto, "NESTED")
}

func guardMode(s *stage) {
	var long strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&long, "// \xd6\xd0\xce\xc4 \"%d\"\t\xd6\xd0\xce\xc4\r\n", i+1)
	}
	s.write("long.c", long.String())
	s.write("quotes.c", strings.Repeat(strings.Repeat(`"`, 90)+"\r\n", 450)+gbkBefore) // twice as long in a hook's JSON
	s.write("latin.txt", "caf\xe9\n")
	s.write("notes.pdf", gbkBefore)
	s.write(".encoding-rules", "*.c gbk eol=crlf\n*.pdf gbk\n")
	s.setUp("--mode", "guard", "--edits", "allow")
	builtIn := func(tool, name string, more in) call {
		more["file_path"] = s.path(name)
		return call{tool: tool, input: more}
	}
	far := func(line string) call {
		return call{tool: ours + "Edit", input: in{"file_path": "long.c", "old_string": `"` + line + `"`, "new_string": "far"}}
	}
	m := s.converse([]string{prompt("main")}, map[string][]call{"main": {
		builtIn("Read", "main.c", in{}).showing("1\t// 中文\n2\tint a = 1;"), edit("main.c"),
		builtIn("Read", "long.c", in{"offset": 700, "limit": 2}).showing("700\t// 中文 \"700\"\t中文\n701\t"), far("701"), far("702").refusedWith("702"),
		builtIn("Read", "long.c", in{}).showing("1500\t// 中文 \"1500\""), far("1500"),
		builtIn("Read", "quotes.c", in{}).showing("451\t// 中文"),
		builtIn("Read", "notes.pdf", in{}).refusedWith(ours + "Read"),
		builtIn("Read", "latin.txt", in{}), builtIn("Write", "latin.txt", in{"content": "x"}).refusedWith("not valid UTF-8"),
		{tool: "Grep", input: in{"pattern": "汉字|PASSWORD", "output_mode": "content"}, shows: "main.c:1:// 汉字"},
	}}, "--allowedTools", "Grep")
	s.wantFile("main.c", gbkAfter)
	s.wantFile("latin.txt", "caf\xe9\n")
	s.wantHeard(m.heard.String(), 0, secret, "use a shell command that keeps")
}

func mentions(s *stage, mode string) {
	s.write("my docs/b.c", "// \xd2\xbb\r\n// \xb6\xfe\r\n// \xc8\xfd\r\n") // 一 二 三
	s.write("secret.c", "// \xc3\xdc\xc2\xeb "+secret)
	s.write("long.c", strings.Repeat("// \xb3\xa4\r\n", 1900)+gbkBefore) // 长
	s.write("notes.txt", "PLAIN\n")
	s.write(".claude/settings.json", `{"permissions": {"deny": ["Read(secret.c)"]}}`)
	s.setUp("--mode", mode, "--edits", "allow")
	m := s.converse([]string{prompt("main") + ` 看 @main.c，再看 @"my docs/b.c#L2" and @notes.txt, @secret.c or @long.c.`},
		map[string][]call{"main": {edit("main.c"), edit("long.c").refusedWith("1901")}})
	s.wantHeard(m.opening["main"].body, 1, "// 中文", "// 二", "PLAIN", `\n1\t// 长`)
	s.wantHeard(m.heard.String(), 0, "// 一", secret)
	s.wantFile("main.c", gbkAfter)
}
