package claude

import (
	"encoding/json"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

const commandLine = "Claude Code's command line"

// commandLineRules returns the rules of --allowedTools and --disallowedTools.
func (m Machine) commandLineRules() Settings {
	s := Settings{Origin: Origin{File: commandLine, Scope: agent.User, Strict: true}}
	s.Permissions.Allow = m.Args.Rules("--allowedTools", "--allowed-tools")
	s.Permissions.Deny = m.Args.Rules("--disallowedTools", "--disallowed-tools")
	return s
}

// commandLineSettings loads the value of --settings, which is JSON or a file's name.
func commandLineSettings(value, dir string) (Settings, error) {
	if strings.HasPrefix(strings.TrimSpace(value), "{") {
		s := Settings{Origin: Origin{File: commandLine, Scope: agent.User, Strict: true}}
		err := json.Unmarshal([]byte(value), &s)
		return s, err
	}
	return Origin{File: agent.Absolute(dir, value), Scope: agent.User, named: true}.load()
}
