package claude

import (
	"path/filepath"
	"slices"
	"strings"
)

// What Claude Code asks about before any write, by its page on permission modes.
const (
	protectedFolders = ".git .config/git .vscode .idea .husky .cargo .devcontainer .yarn .mvn .claude"
	protectedFiles   = ".gitconfig .gitmodules .bashrc .bash_profile .bash_login .bash_aliases .bash_logout " +
		".zshrc .zprofile .zshenv .zlogin .zlogout .profile .envrc " +
		".npmrc .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml " +
		".bazelrc .bazelversion .bazeliskrc " +
		".pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml " +
		"gradle-wrapper.properties maven-wrapper.properties .devcontainer.json .ripgreprc pyrightconfig.json .mcp.json .claude.json"
)

// Protected names the part of a clean path that Claude Code protects, or returns "".
func Protected(path string) string {
	path = strings.ReplaceAll("/"+strings.ToLower(filepath.ToSlash(path))+"/", "/.claude/worktrees/", "/")
	for folder := range strings.FieldsSeq(protectedFolders) {
		if strings.Contains(path, "/"+folder+"/") {
			return folder
		}
	}
	if name := filepath.Base(path); slices.Contains(strings.Fields(protectedFiles), name) {
		return name
	}
	return ""
}
