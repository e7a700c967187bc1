package claude

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// The client tells no hook or server of the permission rules on its command line. But it starts the
// server itself, so ParentArgs, which has a file for each system, returns that command line.

const commandLine = "Claude Code's command line"

// listedRule is one rule in a list that commas or spaces part, except between parentheses.
var listedRule = regexp.MustCompile(`[^\s,(]+(?:\([^)]*\))?`)

// flag returns what follows each use of a flag with one of these names, up to the next flag.
func (m Machine) flag(names ...string) (values []string) {
	taking := false
	for _, arg := range m.Args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return values
		case !strings.HasPrefix(arg, "-"):
			if taking {
				values = append(values, arg)
			}
		case slices.Contains(names, name) && joined:
			values, taking = append(values, value), false
		default:
			taking = slices.Contains(names, name)
		}
	}
	return values
}

// commandLineRules returns the rules of --allowedTools and --disallowedTools.
func (m Machine) commandLineRules() Settings {
	rules := func(names ...string) []string {
		return listedRule.FindAllString(strings.Join(m.flag(names...), " "), -1)
	}
	s := Settings{Origin: Origin{File: commandLine, Scope: agent.User, Strict: true}}
	s.Permissions.Allow = rules("--allowedTools", "--allowed-tools")
	s.Permissions.Deny = rules("--disallowedTools", "--disallowed-tools")
	return s
}

// commandLineSettings loads the value of --settings, which is JSON or a file's name.
func commandLineSettings(value, dir string) (Settings, error) {
	if strings.HasPrefix(strings.TrimSpace(value), "{") {
		s := Settings{Origin: Origin{File: commandLine, Scope: agent.User, Strict: true}}
		err := json.Unmarshal([]byte(value), &s)
		return s, err
	}
	if !filepath.IsAbs(value) {
		value = filepath.Join(dir, value)
	}
	return Origin{File: value, Scope: agent.User, named: true}.load()
}
