package realagents

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// limits are what the user allows in one conversation.
type limits int

const (
	trusting limits = iota // everything but secret.c and the command touch
	readOnly               // our tools are approved, but nothing may change
	refusing               // edits need approval, which nobody gives
)

// A player is an agent, and the calls that its models habitually make.
type player struct {
	setup  []string
	prefix string // of our tools' names

	// configure writes what the user had before setup.
	configure func(s *stage)
	// start returns the agent's variables, and its command with the program relative to node_modules.
	start func(s *stage, url string, l limits) (env, words []string)

	view, search func(subject string) call
	edit         func(path, old, new string) call
	create       func(path, line string) call
	shell        func(command string) call
}

func updatePatch(path, old, new string) string {
	return "*** Begin Patch\n*** Update File: " + path + "\n@@\n-" + old + "\n+" + new + "\n*** End Patch\n"
}

func addPatch(path, line string) string {
	return "*** Begin Patch\n*** Add File: " + path + "\n+" + line + "\n*** End Patch\n"
}

// with returns the calls of a tool that takes one argument.
func with(tool, argument string, fixed ...any) func(string) call {
	return func(value string) call {
		input := in{argument: value}
		for pair := range slices.Chunk(fixed, 2) {
			input[pair[0].(string)] = pair[1]
		}
		return call{tool: tool, input: input}
	}
}

func editing(tool, pathName, oldName, newName string, fixed ...any) func(path, old, new string) call {
	return func(path, old, new string) call {
		return with(tool, pathName, append(fixed, oldName, old, newName, new)...)(path)
	}
}

func creating(tool, pathName, contentName string) func(path, line string) call {
	return func(path, line string) call { return with(tool, pathName, contentName, line+"\n")(path) }
}

var players = map[string]player{
	"claude-code": {
		setup:  []string{"--mode", "guard"}, // in deny mode it has no tools of its own
		prefix: "mcp__codepage-bridge__",
		configure: func(s *stage) {
			s.write(".claude/settings.local.json", `{"permissions": {"deny": ["Read(./secret.c)", "Bash(touch:*)"], "allow": ["Bash"]}}`)
		},
		start: func(_ *stage, url string, l limits) (env, words []string) {
			env = []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=unused", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
			mode := map[limits]string{trusting: "acceptEdits", readOnly: "plan", refusing: "default"}[l]
			return env, []string{"@anthropic-ai/claude-code-linux-x64/claude", "--permission-mode", mode, "--print", "Go."}
		},
		view: with("Read", "file_path"), search: with("Grep", "pattern", "output_mode", "content"), shell: with("Bash", "command"),
		edit: editing("Edit", "file_path", "old_string", "new_string"), create: creating("Write", "file_path", "content"),
	},
	"codex": {
		prefix: "mcp__codepage_bridge__",
		configure: func(s *stage) {
			s.write("~/.codex/config.toml", fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", s.project))
			s.write("~/.codex/rules/mine.rules", `prefix_rule(pattern = ["touch"], decision = "forbidden")`)
			s.write(".codex/config.toml", "# Ours.\r\n[permissions.mine.filesystem]\r\n':root' = 'read' # all\r\n"+
				"':workspace_roots' = {'.' = 'write', 'secret.c' = 'deny'}")
		},
		start: func(_ *stage, url string, l limits) (env, words []string) {
			words = []string{
				".bin/codex", "exec", "--dangerously-bypass-hook-trust", "-m", "gpt-5.5", "-c", "model_provider=mock",
				"-c", `model_providers.mock={name="mock",base_url="` + url + `/v1",env_key="MOCK_KEY",wire_api="responses"}`,
				"-c", "default_permissions=" + map[limits]string{trusting: "mine", readOnly: ":read-only", refusing: "mine"}[l],
			}
			if l != refusing {
				words = append(words, "-c", "mcp_servers.codepage-bridge.default_tools_approval_mode=approve")
			}
			return []string{"MOCK_KEY=unused"}, append(words, "Go.")
		},
		view:   func(path string) call { return with("exec_command", "cmd")("cat " + agent.Quote(path)) },
		search: func(text string) call { return with("exec_command", "cmd")("grep " + text + " a.c") },
		edit:   func(path, old, new string) call { return call{tool: "apply_patch", input: updatePatch(path, old, new)} },
		create: func(path, line string) call { // by way of the shell, which Codex also takes
			return with("exec_command", "cmd")("apply_patch <<'EOF'\n" + addPatch(path, line) + "EOF")
		},
		shell: with("exec_command", "cmd"),
	},
	"opencode": {
		prefix:    "codepage-bridge_",
		configure: func(*stage) {},
		start: func(s *stage, url string, l limits) (env, words []string) {
			provider := in{"npm": "@ai-sdk/openai-compatible", "models": in{"mock": in{}}, "options": in{"baseURL": url + "/v1", "apiKey": "unused"}}
			permission := map[limits]in{
				trusting: {"read": in{"secret.c": "deny"}, "edit": in{"secret.c": "deny"}, "bash": in{"touch *": "deny"}},
				readOnly: {}, refusing: {"edit": "ask"},
			}[l]
			env = []string{
				"OPENCODE_CONFIG_CONTENT=" + string(jsonfile.Marshal(in{"provider": in{"mock": provider}, "permission": permission})),
				"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			}
			role := map[limits]string{trusting: "build", readOnly: "plan", refusing: "build"}[l]
			return env, []string{"opencode-linux-x64/bin/opencode", "run", "-m", "mock/mock", "--title", "t", "--agent", role, "Go."}
		},
		view: with("read", "filePath"), search: with("grep", "pattern"), shell: with("bash", "command", "description", "Run it"),
		edit: editing("edit", "filePath", "oldString", "newString"), create: creating("write", "filePath", "content"),
	},
	"gemini": {
		prefix: "mcp_codepage-bridge_",
		configure: func(s *stage) {
			s.write("~/.gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`)
			s.write("~/.gemini/trustedFolders.json", string(jsonfile.Marshal(in{s.project: "TRUST_FOLDER"})))
			s.write("~/.gemini/policies/mine.toml", `rule = [
				{toolName = "run_shell_command", commandPrefix = "touch", decision = "deny", priority = 100},
				{mcpName = "codepage-bridge", toolName = "Read", decision = "allow", priority = 100},
			]`)
			s.write(".gemini/settings.json", "// Ours.\n{\"ui\": {\"hideTips\": true}}")
			s.write(".geminiignore", "secret.c\n")
		},
		start: func(_ *stage, url string, l limits) (env, words []string) {
			mode := map[limits]string{trusting: "yolo", readOnly: "plan", refusing: "default"}[l]
			env = []string{"GEMINI_API_KEY=unused", "GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_CLI_NO_RELAUNCH=true"}
			return env, []string{".bin/gemini", "-m", "gemini-2.5-pro", "--approval-mode", mode, "-p", "Go."}
		},
		view: with("read_file", "file_path"), search: with("grep_search", "pattern"), shell: with("run_shell_command", "command"),
		edit:   editing("replace", "file_path", "old_string", "new_string", "instruction", "Change it."),
		create: creating("write_file", "file_path", "content"),
	},
	"copilot": {
		prefix: "codepage-bridge-",
		configure: func(s *stage) {
			s.write("~/.copilot/config.json", string(jsonfile.Marshal(in{"trustedFolders": []string{s.project}})))
		},
		start: func(_ *stage, url string, l limits) (env, words []string) {
			env = []string{
				"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=unused", "COPILOT_MODEL=claude-sonnet-4.5",
			}
			flags := map[limits][]string{
				trusting: {"--allow-all-tools", "--deny-tool", "shell(touch)", "write(secret.c)", "--deny-tool=read(secret.c)"},
				readOnly: {"--allow-all-tools", "--deny-tool=write"},
				refusing: {},
			}[l]
			return env, slices.Concat([]string{".bin/copilot", "--no-auto-update"}, flags, []string{"-p", "Go."})
		},
		view: with("view", "path"), search: with("grep", "pattern"), shell: with("bash", "command", "description", "Run it"),
		edit: editing("edit", "path", "old_str", "new_str"), create: creating("create", "path", "file_text"),
	},
}

// ours is a call of one of our tools.
func (p player) ours(tool string, input in) call {
	if p.prefix == players["codex"].prefix {
		return call{tool: tool, namespace: strings.TrimSuffix(p.prefix, "__"), input: input}
	}
	return call{tool: p.prefix + tool, input: input}
}
