package realclient

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestPermissions(t *testing.T) {
	tests := map[string]func(*stage){"edits_ask": editsAsk, "later_denies": laterDenies, "protected_links": protectedLinks, "add_dir": addDir}
	for _, edits := range []string{"ask", "allow"} {
		tests["prompts_"+edits] = func(s *stage) { s.setUp("--edits", edits); prompts(s) }
		tests["across_files_"+edits] = func(s *stage) { acrossFiles(s, edits) }
		tests["plan_"+edits] = func(s *stage) { s.setUp("--edits", edits); planMode(s) }
	}
	each(t, tests)
}

func editsAsk(s *stage) {
	added, outside := filepath.Join(filepath.Dir(s.project), "added"), filepath.Join(filepath.Dir(s.project), "outside")
	for _, dir := range []string{added, outside} {
		s.write(filepath.Join(dir, ".encoding-rules"), "* gbk\n")
	}
	s.write(".claude/settings.local.json", `{"permissions": {"allow": ["Edit(gen/**)"]}}`)
	s.setUp("--edits", "ask")
	preview := edit("main.c")
	preview.input["dry_run"] = true
	s.talk("default", read("main.c"), preview, write("no.c").declined(), edit("main.c").agreed(), write("gen/a.c"), write("sub/gen/a.c").declined())
	s.wantFile("no.c", "")
	s.wantFile("main.c", gbkAfter)
	s.converse([]string{prompt("main")}, map[string][]call{"main": {
		write("yes.c"), write(filepath.Join(added, "a.c")), write(filepath.Join(outside, "a.c")).declined(),
	}}, "--permission-mode", "acceptEdits", "--add-dir", added)
	s.wantFile("yes.c", "\xd6\xd0\r\n")
}

func prompts(s *stage) {
	s.write(".claude/settings.json", `{"permissions": {"ask": ["Edit(/db/**)", "Read(*.pem)"]}}`)
	s.write("a.pem", "key")
	many := call{tool: ours + "WriteMany", input: in{"files": []in{write("b.c").input, write(".idea/b.xml").input}}}
	s.talk("acceptEdits", write("a.c"), write(".vscode/tasks.json").declined(), write(".husky/pre-commit").declined(), write("sub/.envrc").agreed(),
		many.declined(), write("db/a.c").declined(), write("sub/db/a.c"), read("a.pem").declined())
	s.wantFile(".vscode/tasks.json", "")
	s.wantFile("sub/.envrc", "中\n")
}

func planMode(s *stage) {
	const plan = "First 中文, then tests"
	save := call{tool: ours + "Write", mayAsk: true, late: func(request string) in {
		return in{"file_path": lastMatch(request, `(?:plan at|plan file[^"]{0,40}? at) ([^"]*?\.md)`), "content": plan}
	}}
	for _, folder := range []string{"", "notes/plans"} {
		if folder != "" { // there, a rule would make the plan GBK, which the client cannot read
			s.write(".claude/settings.json", marshal(in{"plansDirectory": folder}))
			s.write(".encoding-rules", "* gbk\n")
		}
		s.talk("plan", read("main.c"), edit("main.c").refusedWith("Plan mode"), write("plan.md").refusedWith("Plan mode"),
			save, call{tool: "ExitPlanMode", input: in{}, asks: true, shows: plan})
		s.play(map[string][]call{"main": {save}}, "--permission-mode", "plan") // with nobody to ask
	}
	s.wantFile("main.c", gbkBefore)
}

// The arguments of Replace, Undo and Repair do not name the files that they change.
func acrossFiles(s *stage, edits string) {
	s.write(".vscode/a.txt", "int a;\n")
	s.write("db/a.c", gbkBefore+"// 关闭连接\r\n") // a UTF-8 line
	s.write(".claude/settings.json", `{"permissions": {"ask": ["Edit(/db/**)"]}}`)
	s.setUp("--edits", edits)
	replace := func(path string) (preview, apply call) {
		preview = call{tool: ours + "Replace", input: in{"pattern": "int a", "replacement": "int b", "glob": path}, shows: "plan="}
		return preview, call{tool: preview.tool, late: func(request string) in {
			input := maps.Clone(preview.input)
			input["plan"] = lastMatch(request, `plan=(\w+)`)
			return input
		}}
	}
	preview, apply := replace("main.c")
	previewProtected, applyProtected := replace("a.txt")
	undo, repair := call{tool: ours + "Undo", input: in{}}, call{tool: ours + "Repair", input: in{}}
	s.converse([]string{prompt("main")}, map[string][]call{
		"main":    {delegate("Explore"), previewProtected, applyProtected.agreed(), preview, apply, undo, undo.declined(), repair.declined()},
		"Explore": {preview, apply.refusedWith("read-only"), undo.refusedWith("read-only"), repair.refusedWith("read-only")},
	}, "--permission-mode", "acceptEdits")
	s.wantFile(".vscode/a.txt", "int b;\n")
	preview.mayAsk = true
	s.talk("plan", preview, apply.refusedWith("Plan mode"), undo.refusedWith("Plan mode"), repair.refusedWith("Plan mode"))
	s.wantFile("main.c", gbkBefore)
	preview.mayAsk, apply.asks = false, edits == "ask"
	if apply.asks {
		apply.reason = "main.c\n--- "
	}
	patch := call{tool: ours + "Patch", input: in{"patch": "--- /dev/null\n+++ new.c\n@@ -0,0 +1 @@\n+int c;\n"}, asks: apply.asks}
	if patch.asks {
		patch.reason = "1 file: new.c\n--- "
	}
	s.talk("default", preview, apply, patch)
}

func laterDenies(s *stage) {
	for _, name := range []string{"a.env", "sample.env", "keys/a", "keys/sample", "top.key"} {
		s.write(name, secret)
	}
	s.setUp("--mode", "guard")
	later := read("a.env").refusedWith("denied")
	later.late = func(string) in {
		s.write(".claude/settings.json", `{"permissions": {"deny": ["Read(*.env)", "Read(!sample.env)", "Read(keys/**)", "Read(!keys/sample)", "Read(/*.key)", "Read(!top.key)"]}}`)
		return later.input
	}
	s.talk("default", read("a.env"), later, call{tool: ours + "Grep", input: in{"pattern": secret}, shows: "sample.env"})
	// The client's own Read is the reference.
	var calls []call
	for name, denied := range map[string]bool{"a.env": true, "sample.env": false, "keys/sample": true, "top.key": true} {
		for _, tool := range []string{"Read", ours + "Read"} {
			calls = append(calls, call{tool: tool, input: in{"file_path": s.path(name)}, refused: denied})
		}
	}
	s.talk("default", calls...)
}

func protectedLinks(s *stage) {
	s.write("config/servers.json", "{}")
	s.link(".mcp.json", "config/servers.json")
	if err := os.Rename(s.path(".claude"), s.path("agent")); err != nil {
		s.Fatal(err)
	}
	s.link(".claude", "agent")
	s.remember(in{"hasTrustDialogAccepted": true})
	s.setUp("--edits", "allow")
	s.talk("default", read("config/servers.json"), write("config/servers.json").refusedWith(".mcp.json is protected"),
		write("agent/hooks/start.sh").refusedWith("protected"), write("config/other.json"))
}

// The scripted client lacks /add-dir, but the answer to a prompt can add a folder in the same way.
func addDir(s *stage) {
	s.write("../added/a.txt", "plain\n")
	s.setUp()
	s.grants = []in{{"type": "addDirectories", "directories": []string{s.path("../added")}, "destination": "session"}}
	file := read(s.path("../added/a.txt"))
	s.talk("default", file.refusedWith("/add-dir"), write("new.c").agreed(), file.showing("plain"))
}
