// Package all lists the agents.
package all

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude/claudecode"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/codex"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/copilot"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/cursor"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/desktop"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/gemini"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/opencode"
)

// Agents returns every agent that the bridge knows, the default first.
func Agents() []agent.Agent {
	return []agent.Agent{
		claudecode.Agent{},
		codex.New(),
		opencode.New(),
		gemini.New(),
		copilot.New(),
		cursor.New(),
		desktop.Claude(),
		desktop.Windsurf(),
	}
}

// Names lists the agents that are a T.
func Names[T agent.Agent]() (names []string) {
	for _, a := range Agents() {
		if _, ok := a.(T); ok {
			names = append(names, a.Name())
		}
	}
	return names
}

// Named returns the agent that has one of the [Names].
func Named[T agent.Agent](name string) T {
	agents := Agents()
	return agents[slices.IndexFunc(agents, func(a agent.Agent) bool { return a.Name() == name })].(T)
}

// Known lists the agents whose limits the server applies.
func Known() (list []bridge.Known) {
	machine, _ := agent.ThisMachine() // without HOME, the account's folders are the agents' too
	for _, name := range Names[agent.Limited]() {
		list = append(list, Named[agent.Limited](name).Known(machine))
	}
	return list
}

// Folders gathers those of every agent. They hold whichever agent calls.
func Folders() (sum agent.Folders) {
	for _, a := range Agents() {
		own := a.Folders()
		sum.Protected, sum.Worktrees = append(sum.Protected, own.Protected...), append(sum.Worktrees, own.Worktrees...)
	}
	return sum
}
