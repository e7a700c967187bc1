package agent

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Tools says what each of an agent's own tools does.
type Tools map[string]Action

// Matcher returns the pattern for the names of the tools that do one of these.
func (t Tools) Matcher(actions ...Action) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(name string) bool { return !slices.Contains(actions, t[name]) })
	return "^(" + strings.Join(names, "|") + ")$"
}

// Guarded is the matcher for the tools that a hook must see before they run.
func (t Tools) Guarded() string { return t.Matcher(Reads, Searches, Edits, Writes, Patches) }

// Shells is the matcher for the tools that a hook must see afterwards.
func (t Tools) Shells() string { return t.Matcher(RunsBash, RunsPowerShell) }

// Call completes an event with a call of a tool, if it has one. The agents' names for the arguments never clash.
func (t Tools) Call(e Event, tool string, arguments json.RawMessage) Event {
	e.Dir, _ = filepath.Abs(e.Dir) // fails only without a working directory
	e.Tool, e.Action = tool, t[tool]
	var text string // a patch, or the object in a string
	if json.Unmarshal(arguments, &text) == nil {
		arguments = json.RawMessage(text)
	}
	var named map[string]any
	_ = json.Unmarshal(arguments, &named) // the agent refuses arguments of the wrong shape
	e.Command, _ = named["command"].(string)
	paths := stringsIn(named, "file_path", "filePath", "path", "paths", "dir_path")
	switch {
	case e.Action == Patches:
		paths = patched(strings.Join(append(stringsIn(named, "command", "input", "patch", "patchText"), text), "\n"))
	case e.Action == Searches && len(paths) == 0:
		paths = []string{"."}
	}
	for _, path := range paths {
		e.Paths = append(e.Paths, Absolute(e.Dir, path))
	}
	return e
}

func stringsIn(arguments map[string]any, names ...string) (found []string) {
	for _, name := range names {
		list, _ := arguments[name].([]any)
		for _, value := range append(list, arguments[name]) {
			if text, ok := value.(string); ok {
				found = append(found, text)
			}
		}
	}
	return found
}

// patched lists the files that apply_patch would write. It reads only the headers,
// so that no patch gets past because its hunks are not to our liking.
func patched(patch string) (paths []string) {
	header := regexp.MustCompile(`(?m)^[ \t]*\*\*\* (?:Add File|Update File|Move to):(.+)`)
	for _, match := range header.FindAllStringSubmatch(patch, -1) {
		paths = append(paths, strings.TrimSpace(match[1]))
	}
	return paths
}
