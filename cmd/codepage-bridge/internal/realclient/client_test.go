package realclient

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type in = map[string]any

const (
	gbkBefore = "// \xd6\xd0\xce\xc4\r\nint a = 1;\r\n" // 中文
	gbkAfter  = "// \xba\xba\xd7\xd6\r\nint a = 1;\r\n" // 汉字
	secret    = "swordfish"
	motto     = "Indent with three tabs"
	imported  = "Never use goto"
)

func (s *stage) legacyProject() {
	s.write(".encoding-rules", "*.c gbk eol=crlf\n")
	s.write("main.c", gbkBefore)
	s.write("notes.txt", "plain\n")
	s.write(".env", "PASSWORD="+secret+"\n")
	s.write("CLAUDE.md", motto+". See @docs/style.md\n")
	s.write("docs/style.md", imported+".\n")
	s.write(".claude/settings.json", `{"permissions": {"deny": ["Read(./.env)", "Edit(./docs/**)"]}}`)
}

func gbkWork() []call {
	return []call{
		{tool: ours + "Grep", input: in{"pattern": "中文", "output_mode": "content"}, shows: "main.c:1:// 中文"},
		{tool: ours + "Read", input: in{"file_path": "main.c"}, shows: "1\t// 中文\n"},
		{tool: ours + "Edit", input: in{"file_path": "main.c", "old_string": "中文", "new_string": "汉字"}, shows: "-// 中文\n+// 汉字\n"},
	}
}

// delegate has a subagent play the script that is named after its type.
func delegate(agent string) call {
	return call{tool: "Agent", input: in{"description": "x", "prompt": prompt(agent), "subagent_type": agent, "run_in_background": false}}
}

func (r request) offers(tool string) bool {
	return slices.ContainsFunc(r.Tools, func(t struct{ Name string }) bool { return t.Name == tool })
}

func TestClaudeCode(t *testing.T) {
	tests := map[string]func(*stage){"by_hand": byHand, "media": media, "own_folders": ownFolders}
	for _, scope := range []string{"local", "project", "user"} {
		for _, mode := range []string{"deny", "guard"} {
			tests[scope+"_"+mode] = func(s *stage) { afterSetup(s, scope, mode) }
		}
	}
	each(t, tests)
}

func afterSetup(s *stage, scope, mode string) {
	if scope == "project" { // its allow-list counts once the user has trusted the folder
		s.remember(in{"hasTrustDialogAccepted": true})
	}
	s.run(nil, s.bridge, "setup", "--scope", scope, "--mode", mode, "--edits", "allow")
	main := append(gbkWork(),
		call{tool: ours + "Read", input: in{"file_path": ".env"}, refused: true},
		call{tool: ours + "Grep", input: in{"pattern": "PASSWORD", "output_mode": "content"}},
		call{tool: ours + "Read", input: in{"file_path": "docs/style.md"}, shows: imported},
		call{tool: ours + "Write", input: in{"file_path": "docs/style.md", "content": ""}, refused: true},
		call{tool: ours + "Read", input: in{"file_path": ".encoding-rules"}},
		// With no one to ask, a question ends as a refusal.
		call{tool: ours + "Write", input: in{"file_path": ".encoding-rules", "content": ""}, refused: true},
		call{tool: ours + "SetRule", input: in{"pattern": "*.c", "encoding": "big5"}, refused: true},
		delegate("Explore"), delegate("general-purpose"))
	if mode == "guard" {
		main = append(main,
			call{tool: "Write", input: in{"file_path": s.path("new.c"), "content": "// 新\n"}, refused: true, shows: ours + "Write"},
			call{tool: "Read", input: in{"file_path": s.path("main.c")}, shows: "// 汉字"},
			call{tool: "Read", input: in{"file_path": s.path("notes.txt")}, shows: "plain"})
	}
	m := s.play(map[string][]call{
		"main":            main,
		"Explore":         {{tool: ours + "Write", input: in{"file_path": "new.c", "content": "x"}, refused: true, shows: "read-only"}},
		"general-purpose": {{tool: ours + "Write", input: in{"file_path": "sub.c", "content": "中\n"}}},
	})
	s.wantFile("main.c", gbkAfter)
	s.wantFile("sub.c", "\xd6\xd0\r\n")
	s.wantFile("new.c", "")
	s.wantFile(".encoding-rules", "*.c gbk eol=crlf\n")
	for _, script := range []string{"main", "general-purpose"} {
		if opening := m.opening[script]; strings.Count(opening.body, motto) != 1 || strings.Count(opening.body, imported) != 1 {
			s.Errorf("CLAUDE.md and its import did not reach %s exactly once", script)
		}
	}
	if strings.Contains(m.heard.String(), secret) {
		s.Error("the denied file reached the model")
	}
	if m.opening["main"].offers("Edit") != (mode == "guard") {
		s.Errorf("in %s mode the tools are %v", mode, m.opening["main"].Tools)
	}
}

func byHand(s *stage) {
	example := filepath.Join(s.repository(), "settings.example.json")
	s.run(nil, s.claude, "mcp", "add", "--scope", "user", "codepage-bridge", "--", s.bridge, "--root", ".")
	s.bridgeOnPath()
	s.flags = []string{"--settings", example}
	work := gbkWork()
	work[2].asks = true
	m := s.talk("default", work...)
	s.wantHeard(m.opening["main"].body, 1, motto)
	s.wantFile("main.c", gbkAfter)
	if opening := m.opening["main"]; opening.offers("Read") || !opening.offers(ours+"Read") {
		s.Errorf("the tools are %v", opening.Tools)
	}
}

func media(s *stage) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		s.Fatal(err)
	}
	s.write("a.png", picture.String())
	s.write("a.pdf", onePagePDF("Hello page"))
	s.write("a.ipynb", fmt.Sprintf(`{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [{"cell_type": "code", "id": "c1",
		"source": "plot(x)", "outputs": [{"output_type": "display_data", "data": {"image/png": %q}}]}]}`, base64.StdEncoding.EncodeToString(picture.Bytes())))
	s.run(nil, s.bridge, "setup")
	s.play(map[string][]call{"main": {
		{tool: ours + "Read", input: in{"file_path": "a.png"}, image: true},
		{tool: ours + "Read", input: in{"file_path": "a.pdf"}, image: true, shows: "Hello page"},
		{tool: ours + "Read", input: in{"file_path": "a.ipynb"}, image: true, shows: "plot(x)"},
	}})
}

func onePagePDF(text string) string {
	stream := "BT /F 24 Tf 20 50 Td (" + text + ") Tj ET"
	pdf, table := "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(stream), stream),
	} {
		table += fmt.Sprintf("%010d 00000 n \n", len(pdf))
		pdf += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size 5/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", pdf, table, len(pdf))
}

// ownFolders learns from one conversation where the client keeps things, and uses them in the next.
func ownFolders(s *stage) {
	s.project += strings.Repeat("g", 160) // the client shortens a long path with a hash
	s.legacyProject()
	s.run(nil, s.bridge, "setup")
	m := s.play(map[string][]call{"main": {
		{tool: "Bash", input: in{"command": "seq 1 30000"}},
		{tool: "Bash", input: in{"command": "seq 777 777", "run_in_background": true}},
	}}, "--allowedTools", "Bash")
	named := func(turn int, pattern string) string {
		text := m.results[callID("main", turn)].Content.String()
		found := regexp.MustCompile(pattern).FindStringSubmatch(text)
		if found == nil {
			s.Fatalf("the client names no file in %s", text)
		}
		return found[1]
	}
	long, task := named(0, `saved to: (.*\.txt)`), named(1, `written to: (.*\.output)`)
	conversation := filepath.Dir(filepath.Dir(long))
	memory := filepath.Join(filepath.Dir(conversation), "memory")
	if !strings.Contains(m.opening["main"].body, strings.Trim(marshal(memory), `"`)) {
		s.Errorf("the model's memory is not in %s", memory)
	}
	s.write(task, "777\n") // the client may have cleared it on exit
	s.play(map[string][]call{"main": {
		{tool: ours + "Read", input: in{"file_path": long, "tail": 1}, shows: "30000"},
		{tool: ours + "Read", input: in{"file_path": task}, shows: "777"},
		{tool: ours + "Write", input: in{"file_path": filepath.Join(memory, "a.md"), "content": "x"}},
		{tool: ours + "Write", input: in{"file_path": long + ".new", "content": "x"}, refused: true},
		{tool: ours + "Read", input: in{"file_path": conversation + ".jsonl", "limit": 1}, refused: true},
		{tool: ours + "Read", input: in{"file_path": filepath.Join(s.home, ".claude", ".claude.json")}, refused: true},
	}})
}
