package main

// agentConfiguration lists the files of every agent that can make it run code. No tool writes them, whichever agent calls.
func agentConfiguration() []string {
	return []string{
		".mcp.json", ".claude.json", ".claude/settings*.json", ".claude/hooks", "claude_desktop_config.json",
		".codex",
		".gemini",
		".opencode", "opencode.json", "opencode.jsonc", ".config/opencode",
		".copilot", ".github/hooks", ".github/mcp.json",
		".cursor/mcp.json", ".cursor/hooks.json",
		".codeium/windsurf/mcp_config.json",
	}
}

// worktreeFolders lists the folders among the agents' own in which they keep git worktrees.
func worktreeFolders() []string {
	return []string{".claude/worktrees", ".codex/worktrees", ".gemini/worktrees"}
}
