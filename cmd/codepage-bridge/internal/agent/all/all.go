// Package all lists the agents.
package all

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude/claudecode"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/cursor"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/desktop"
)

// Agents returns every agent that the bridge knows, the default first.
func Agents() []agent.Agent {
	return []agent.Agent{
		claudecode.Agent{},
		cursor.Agent{},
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
