package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// builtInAgents says which file tools the client withholds from each of its own subagents.
var builtInAgents = map[string][]string{
	"Explore": {"Edit", "Write"}, "Plan": {"Edit", "Write"}, "claude-code-guide": {"Edit", "Write"},
	"general-purpose": nil, "claude": nil, "fork": nil, "statusline-setup": nil,
}

// Withheld lists the built-in tools that a type of subagent may not use, in a client that started in dir and
// has some more working directories. An agent that only the client's command line defines is not known.
func (m Machine) Withheld(agentType, dir string, added []string) (withheld []string, known bool) {
	name := agentType[strings.LastIndex(agentType, ":")+1:]
	folders := m.agentFolders(dir, added)
	if plugin, _, ok := strings.Cut(agentType, ":"); ok {
		folders = m.pluginAgentFolders(plugin)
	}
	for _, folder := range folders {
		files, _ := MarkdownFiles(folder)
		for _, path := range files {
			text, _ := os.ReadFile(path) // unreadable, it defines no agent
			names, _ := FrontMatter(string(text), "name")
			if slices.Contains(names, name) || names == nil && name != agentType && filepath.Base(path) == name+".md" {
				items, _ := FrontMatter(string(text), "disallowedTools")
				return strings.Fields(strings.Join(items, " ")), true
			}
		}
	}
	withheld, known = builtInAgents[agentType]
	return withheld, known
}

// agentFolders lists where the client finds subagents, the strongest first.
func (m Machine) agentFolders(dir string, added []string) (folders []string) {
	holders := []string{m.Managed}
	for _, above := range agent.Upwards(dir) {
		holders = append(holders, above)
		if agent.Exists(filepath.Join(above, ".git")) {
			break
		}
	}
	for _, holder := range slices.Concat(holders, []string{MainCheckout(dir)}, added) {
		folders = append(folders, filepath.Join(holder, ".claude", "agents"))
	}
	return append(folders, filepath.Join(m.Claude, "agents"))
}

func (m Machine) pluginAgentFolders(plugin string) (folders []string) {
	var installed map[string][]struct{ InstallPath string }
	list := filepath.Join(m.Claude, "plugins", "installed_plugins.json")
	_ = agent.ReadSetting(list, jsonfile.Path{"plugins"}, &installed) // or the agent stays unknown
	for name, copies := range installed {
		for _, one := range copies {
			if strings.HasPrefix(name, plugin+"@") {
				folders = append(folders, filepath.Join(one.InstallPath, "agents"))
			}
		}
	}
	slices.Sort(folders)
	return folders
}
