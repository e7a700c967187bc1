package claude

import (
	"os/exec"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// The plugin and its server are both called ServerName.
const (
	pluginServer = "plugin:" + agent.ServerName + ":" + agent.ServerName
	pluginPrefix = "mcp__plugin_" + agent.ServerName + "_" + agent.ServerName + "__"
)

// PluginFlag tells the server that the plugin has started it.
const PluginFlag = "--claude-plugin"

// Prefix returns what starts the names of our tools, in the plugin or after setup.
func Prefix(plugin bool) string {
	if plugin {
		return pluginPrefix
	}
	return ToolPrefix
}

// PluginHooks returns the plugin's hooks, by event. A plugin cannot deny tools, so it guards them.
func PluginHooks() map[string][]agent.HookGroup {
	hooks := map[string][]agent.HookGroup{}
	for _, h := range (Wiring{Program: agent.ServerName, Mode: Guard, Filter: true, Plugin: true}).Hooks("") {
		hooks[h.Path[1]] = append(hooks[h.Path[1]], *h.Hook)
	}
	return hooks
}

// PluginEnabled reports whether the strongest of the settings that name our plugin enables it.
func PluginEnabled(settings []Settings) (enabled bool) {
	for _, s := range settings {
		for name, value := range s.Plugins {
			if strings.HasPrefix(name, agent.ServerName+"@") {
				enabled = value == true
			}
		}
	}
	return enabled
}

// IsSetUp reports whether the settings hold hooks of setup's that can run. The
// plugin then stands aside, so that nothing runs twice.
func IsSetUp(settings []Settings) bool {
	for _, s := range settings {
		for _, hook := range OwnHooks(s.Hooks.SessionStart) {
			if _, err := exec.LookPath(hook.Program); err == nil {
				return true
			}
		}
	}
	return false
}
