// Package agent says what the bridge needs to know of a program that uses it.
//
//   - An [Agent] is one such program. Each has a package below this one, and package all lists them.
//   - An [Installation] is the [Setting]s that setup puts in its files, and a [Registration] what doctor finds there.
//   - An [Event] is what its hooks tell us, and an [Answer] what we tell them, in no agent's own words.
//     Its [Dialect] translates them, and package policy gets from one to the other.
package agent

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// An Agent is a program that uses the bridge.
type Agent interface {
	// Name is the value of --client.
	Name() string
	// Folders says which files are its own.
	Folders() Folders
	// Install works out what setup must put in the agent's files. It changes nothing.
	Install(ctx context.Context, r Request) (Installation, error)
	// Registrations finds our entries that apply in dir, the one in force first. The error names files that cannot be read.
	Registrations(m Machine, dir string) ([]Registration, error)
	// Examine reports what else would keep the entry in force from protecting the project.
	Examine(e *Exam, r Registration)
}

// Folders are an agent's own, by the last parts of their paths.
type Folders struct {
	Protected []string // its configuration, which can make it run code, so that no tool of ours writes it
	Worktrees []string // where among those it keeps git worktrees
}

// Detectable is an agent that setup mentions if the user has it.
type Detectable interface {
	Agent
	Present(m Machine) bool
}

// Limited is an agent whose limits the server applies to each call.
type Limited interface {
	Agent
	Known(m Machine) bridge.Known
}

// Hooked is an agent that runs `codepage-bridge hook`.
type Hooked interface {
	Agent
	// Dialect returns a pointer to an empty event of the agent's, for its JSON to fill.
	Dialect() Dialect
}

// A Dialect is one event, as an agent words it.
type Dialect interface {
	Event(m Machine, o HookOptions) Event
	// Hidden returns the test for what the agent's limits hide, or nil. The hooks around commands neither copy nor name that.
	Hidden(m Machine, dir string) PathTest
	// Reply returns the answer in the agent's words, for encoding as JSON.
	Reply(e Event, a Answer) any
}

// A PathTest says why an absolute path is hidden, or returns "".
type PathTest = func(path string, isDir bool) string

// HookOptions are the flags of the hook command.
type HookOptions struct {
	Mode   string
	Shell  bool // attend to the shell, not to the file tools
	Filter bool // and have its output decoded
	Plugin bool

	Workspace tools.Options // with the limits that the environment sets
}
