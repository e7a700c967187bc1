// Package policy answers the events of any agent's hooks.
//
// It briefs the model (briefing.go), turns the agent's own tools away from files that
// need the bridge (guard.go), and attends to its shell (shell.go). A [Dialect] is all that an agent adds to that (hook.go).
package policy

import "github.com/codepage-bridge/codepage-bridge/tools"

// A Policy answers the events of one caller.
type Policy struct {
	Workspace *tools.Workspace // within the user's limits
	Start     string           // where the agent was started
	Prefix    string           // starts the names under which the model knows our tools
	Filter    bool             // the shell's output is to be decoded
}
