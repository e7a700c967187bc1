package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

// Known implements [agent.Limited].
func (Agent) Known(m agent.Machine) bridge.Known {
	caller := func(bridge.Origin) (access.Caller, error) {
		dir, err := agent.RealDir(".")
		return callerIn(m, dir), err
	}
	return bridge.Known{Name: "gemini-cli-mcp-client", ResultBytes: 38_000, Caller: caller}
}

// callerIn has the limits of Gemini's own tools: its ignore files, and the user's policies on paths.
func callerIn(m agent.Machine, dir string) access.Caller {
	filtering := loadSettings(m, dir).Context.FileFiltering
	var ignores []agent.PathTest
	if filtering.RespectGeminiIgnore {
		ignores = append(ignores, agent.Ignores(dir, ".geminiignore", false))
	}
	if filtering.RespectGitIgnore && agent.Exists(filepath.Join(checkout.GitTop(dir), ".git")) {
		ignores = append(ignores, agent.Ignores(dir, ".gitignore", true))
	}
	for _, file := range filtering.CustomIgnoreFilePaths {
		ignores = append(ignores, agent.Ignores(dir, file, false))
	}
	rules := loadPolicies(m)
	return access.Caller{
		Hides: func(path string, isDir bool) string {
			for _, ignored := range ignores {
				if why := ignored(path, isDir); why != "" {
					return why
				}
			}
			return rules.deny("read_file", dir, path)
		},
		Freezes: func(path string) string {
			return cmp.Or(rules.deny("replace", dir, path), rules.deny("write_file", dir, path))
		},
	}
}

// A rule is one of Gemini's policies that looks at a tool's arguments. A rule
// against a whole tool only switches that tool off, perhaps in favour of ours.
type rule struct {
	ToolName    any // one, or a list
	ArgsPattern string
	Decision    string
	Priority    float64
	Modes       []string

	file      string
	tier      int
	arguments *regexp.Regexp
}

// policies are rules, the strongest first.
type policies []rule

func loadPolicies(m agent.Machine) (list policies) {
	admin := map[string]string{"windows": `C:\ProgramData\gemini-cli`, "darwin": "/Library/Application Support/GeminiCli"}
	for tier, folder := range []string{places.User(m), cmp.Or(admin[runtime.GOOS], "/etc/gemini-cli")} {
		entries, _ := os.ReadDir(filepath.Join(folder, "policies")) // rarely there
		for _, entry := range entries {
			var content struct{ Rule []rule }
			file := filepath.Join(folder, "policies", entry.Name())
			if filepath.Ext(file) != ".toml" || agent.ReadSetting(file, nil, &content) != nil {
				continue // Gemini skips it too, and says so
			}
			for _, r := range content.Rule {
				r.file, r.tier = file, tier
				r.arguments, _ = regexp.Compile(r.ArgsPattern) // nil for a bad one
				// No call tells us the mode, so a rule for some modes denies in all and allows in none.
				if r.arguments != nil && r.ArgsPattern != "" && (len(r.Modes) == 0 || r.Decision == "deny") {
					list = append(list, r)
				}
			}
		}
	}
	slices.SortStableFunc(list, func(a, b rule) int { return cmp.Or(b.tier-a.tier, cmp.Compare(b.Priority, a.Priority)) })
	return list
}

// deny says why a built-in tool could not be given a path, be it absolute or relative, or returns "".
func (p policies) deny(tool, dir, path string) string {
	for _, r := range p {
		names, _ := r.ToolName.([]any)
		names = append(slices.Clip(names), r.ToolName)
		if !slices.Contains(names, any(tool)) && !slices.Contains(names, any("*")) {
			continue
		}
		rel, _ := filepath.Rel(dir, path) // "" on another drive
		for _, spelling := range []string{path, rel, filepath.ToSlash(path), filepath.ToSlash(rel)} {
			if r.arguments.MatchString("{\x00\"file_path\":" + string(jsonfile.Marshal(spelling)) + "\x00}") {
				if r.Decision != "deny" {
					return ""
				}
				return "a policy in " + r.file + " keeps " + tool + " from it"
			}
		}
	}
	return ""
}
