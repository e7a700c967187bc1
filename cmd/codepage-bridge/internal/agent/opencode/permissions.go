package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// Known implements [agent.Limited].
func (Agent) Known(agent.Machine) bridge.Known {
	caller := func(from bridge.Origin) (access.Caller, error) {
		session, _ := from.Meta["session"].(string)
		return access.Caller{ID: session}, nil
	}
	return bridge.Known{Name: name, Caller: caller, Hook: questionsFor}
}

// Hidden has what the user may not have read. The last pattern that matches decides, and its stars match separators too.
func (sent event) Hidden(agent.Machine, string) agent.PathTest {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\\`, "/")
	patterns := make([]*regexp.Regexp, len(sent.Reads))
	for i, rule := range sent.Reads {
		patterns[i] = regexp.MustCompile("(?is)^" + wildcards.Replace(regexp.QuoteMeta(rule[0])) + "$")
	}
	return func(path string, isDir bool) string {
		rel, _ := filepath.Rel(sent.Worktree, path) // "" on another drive
		last := -1
		for i, pattern := range patterns {
			if pattern.MatchString(filepath.ToSlash(cmp.Or(rel, path))) {
				last = i
			}
		}
		if isDir || last < 0 || sent.Reads[last][1] != "deny" { // a denied folder may hold files that are allowed
			return ""
		}
		return "opencode's permissions deny reading " + sent.Reads[last][0]
	}
}

// A question is what one of opencode's own tools asks its permission system before it acts.
type question struct {
	Permission string      `json:"permission"`
	Patterns   []string    `json:"patterns"`
	Always     []string    `json:"always"`
	Metadata   agent.Reply `json:"metadata"`
}

// An intent is a call that the plugin is about to make.
type intent struct {
	Name                string
	Arguments           json.RawMessage
	Directory, Worktree string
}

// questionsFor lists what opencode's own tools would ask to do what a call of ours does.
func questionsFor(ctx context.Context, w *tools.Workspace, raw json.RawMessage) (string, error) {
	var call intent
	if err := json.Unmarshal(raw, &call); err != nil {
		return "", err
	}
	tool, found := bridge.Find(call.Name)
	if !found {
		return "", fmt.Errorf("There is no tool called %s.", call.Name)
	}
	request, err := tool.Parse(call.Arguments)
	if err != nil {
		return "", err
	}
	permission, paths, diff := "read", call.named(ctx, w, request), ""
	if tool.Writes {
		preview, err := request.Preview(ctx, w)
		if err != nil {
			return "", err // what it would reach is unknown
		}
		paths = spellings(preview.Paths()...)
		if !request.DryRun {
			permission, diff = "edit", preview.Diff()
		}
		if !request.DryRun && diff == "" { // opencode's prompt does not show the arguments
			diff = request.Diff(ctx, w)
		}
	}
	return string(jsonfile.Marshal(call.questions(permission, paths, diff))), nil
}

// named returns the paths that a call reads: those in its arguments, and where its glob leads.
func (call intent) named(ctx context.Context, w *tools.Workspace, request bridge.Request) (paths []string) {
	names := request.Reaches(w)
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		if path, err := w.Locate(ctx, name); err == nil {
			paths = append(paths, spellings(path)...)
		} else {
			paths = append(paths, agent.Absolute(call.Directory, name))
		}
	}
	return paths
}

func spellings(paths ...access.Path) (list []string) {
	for _, path := range paths {
		list = append(list, path.Absolute, path.Real)
	}
	return slices.Compact(list)
}

func (call intent) questions(permission string, paths []string, diff string) (list []question) {
	var patterns []string
	for _, path := range paths {
		// Outside a repository, opencode's worktree is the root.
		inProject := disk.Within(call.Directory, path) || call.Worktree != "/" && disk.Within(call.Worktree, path)
		if !inProject {
			folder := filepath.Dir(path)
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				folder = path
			}
			inside := []string{filepath.Join(folder, "*")}
			list = append(list, question{"external_directory", inside, inside, agent.Reply{"filepath": path, "parentDir": folder}})
		}
		rel, _ := filepath.Rel(call.Worktree, path) // "" on another drive
		patterns = append(patterns, cmp.Or(rel, path))
	}
	var search struct{ Pattern string }
	_ = json.Unmarshal(call.Arguments, &search) // the tool has parsed them
	if call.Name == "Grep" || call.Name == "Glob" {
		metadata := agent.Reply{"pattern": search.Pattern}
		return append(list, question{strings.ToLower(call.Name), []string{search.Pattern}, []string{"*"}, metadata})
	}
	if len(patterns) == 0 {
		return []question{}
	}
	metadata := agent.Reply{"filepath": strings.Join(patterns, ", ")}.With("diff", diff)
	return append(list, question{permission, patterns, []string{"*"}, metadata})
}
