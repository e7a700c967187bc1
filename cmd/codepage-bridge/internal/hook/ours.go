package hook

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/client"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

// checkOurs looks at a call of one of our own tools.
func (h handler) checkOurs(tool string) answer {
	if !slices.Contains(client.Writers(), tool) {
		return answer{}
	}
	if h.agentIsReadOnly() {
		return deny("The %s subagent is read-only, so it may not use %s. Report the change that is needed instead.", h.Agent, h.Tool)
	}
	if tool == "SetRule" { // not allow-listed, so the client asks
		return answer{}
	}
	for _, path := range filesWritten(h.Input) {
		if isRulesFile(path) || holdsRules(realPath(absolute(h.start, path))) {
			return answer{Decision: "ask", Reason: fmt.Sprintf("%s decides how every other file's bytes are read and written.", path)}
		}
	}
	return answer{}
}

// filesWritten returns the paths in the arguments of Edit, Write or WriteMany.
// Names are matched exactly, as the server matches them.
func filesWritten(arguments json.RawMessage) (paths []string) {
	var members map[string]json.RawMessage
	var list []json.RawMessage
	var text string
	switch {
	case json.Unmarshal(arguments, &text) == nil: // models sometimes send a list as a string
		return filesWritten(json.RawMessage(text))
	case json.Unmarshal(arguments, &list) == nil:
		for _, item := range list {
			paths = append(paths, filesWritten(item)...)
		}
	case json.Unmarshal(arguments, &members) == nil && string(members["dry_run"]) != "true":
		if json.Unmarshal(members["file_path"], &text) == nil {
			paths = append(paths, text)
		}
		paths = append(paths, filesWritten(members["files"])...)
	}
	return paths
}

// holdsRules reports whether a real path is a rules file, or the file that its
// nearest rules file is a link to.
func holdsRules(path string) bool {
	if isUNC(path) {
		return false
	}
	nearest, _ := rules.Find(filepath.Dir(path)) // without one, the server refuses or there is nothing to change
	return isRulesFile(path) || client.SameFile(nearest, path)
}

// isRulesFile allows for Windows, which ignores case, and dots and spaces at the end.
func isRulesFile(path string) bool {
	return strings.EqualFold(strings.TrimRight(filepath.Base(path), ". "), rules.FileName)
}

// agentIsReadOnly reports whether the caller was denied the built-in Edit and
// Write. The client would still let it call ours.
func (h handler) agentIsReadOnly() bool {
	if h.Agent == "" {
		return false
	}
	for _, dir := range []string{filepath.Join(h.start, ".claude", "agents"), filepath.Join(h.machine.Claude, "agents")} {
		for _, path := range markdownFiles(dir) {
			text, _ := os.ReadFile(path) // unreadable, it defines no agent
			if slices.Contains(frontMatter(string(text), "name"), h.Agent) {
				withheld := frontMatter(string(text), "disallowedTools")
				return slices.Contains(withheld, "Edit") && slices.Contains(withheld, "Write")
			}
		}
	}
	return slices.Contains([]string{"Explore", "Plan", "claude-code-guide"}, h.Agent)
}

// frontMatter returns the words of a field at the head of a Markdown file,
// whether they stand on its line or in a list below it.
func frontMatter(text, field string) []string {
	_, rest, _ := strings.Cut(text, "---")
	head, _, _ := strings.Cut(rest, "\n---")
	value := regexp.MustCompile(`(?m)^` + field + `:(.*(?:\n[ \t-].*)*)`).FindStringSubmatch(head)
	if value == nil {
		return nil
	}
	return strings.FieldsFunc(value[1], func(r rune) bool { return strings.ContainsRune(" \t\r\n,[]\"'", r) })
}

func markdownFiles(dir string) (paths []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error { // most projects have no such folder
		if path := filepath.Join(dir, name); strings.HasSuffix(name, ".md") && isRegular(path) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
