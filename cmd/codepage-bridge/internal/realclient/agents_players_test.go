package realclient

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// limits are what the user allows in one conversation.
type limits int

const (
	trusting limits = iota // everything but secret.c and the command touch
	readOnly               // our tools are approved, but nothing may change
	refusing               // edits need approval, which nobody gives
	underGPT               // everything, with a model for which the agent has other tools
)

// A player is an agent, and the calls that its models habitually make.
type player struct {
	setup  []string
	prefix string // of our tools' names

	// configure writes what the user had before setup.
	configure func(s *stage)
	// start returns the agent's variables, and its command, in which a relative program is in node_modules.
	start func(s *stage, url string, l limits) (env, words []string)

	view, search func(subject string) use
	edit         func(path, old, new string) use
	create       func(path, line string) use
	shell        func(command string) use
	patch        func(text string) use   // a way to apply_patch that edit and create do not take
	plan         func(reason string) use // starts read-only mode, if the command cannot do that and approve our tools too
}

func updatePatch(path, old, new string) string {
	return "*** Begin Patch\n*** Update File: " + path + "\n@@\n-" + old + "\n+" + new + "\n*** End Patch\n"
}

func addPatch(path, line string) string {
	return "*** Begin Patch\n*** Add File: " + path + "\n+" + line + "\n*** End Patch\n"
}

// with returns the calls of a tool that takes one argument.
func with(tool, argument string, fixed ...any) func(string) use {
	return func(value string) use {
		input := in{argument: value}
		for pair := range slices.Chunk(fixed, 2) {
			input[pair[0].(string)] = pair[1]
		}
		return use{tool: tool, input: input}
	}
}

func grepBy(shell func(string) use) func(string) use {
	return func(text string) use { return shell("grep " + text + " a.c") }
}

func editing(tool, pathName, oldName, newName string, fixed ...any) func(path, old, new string) use {
	return func(path, old, new string) use {
		return with(tool, pathName, append(fixed, oldName, old, newName, new)...)(path)
	}
}

func creating(tool, pathName, contentName string) func(path, line string) use {
	return func(path, line string) use { return with(tool, pathName, contentName, line+"\n")(path) }
}

var players = map[string]player{
	"claude-code": {
		setup:  []string{"--mode", "guard"}, // in deny mode it has no tools of its own
		prefix: ours,
		configure: func(s *stage) {
			s.remember(in{"hasTrustDialogAccepted": true})
			s.write(".claude/settings.local.json", `{"permissions": {"deny": ["Read(./secret.c)", "Bash(touch:*)"], "allow": ["Bash"]}}`)
		},
		start: func(s *stage, url string, l limits) (env, words []string) {
			mode := map[limits]string{trusting: "acceptEdits", readOnly: "plan", refusing: "default"}[l]
			return []string{"ANTHROPIC_BASE_URL=" + url}, []string{s.claude, "--permission-mode", mode, "--print", "Go."}
		},
		view: with("Read", "file_path"), search: grepBy(with("Bash", "command")), shell: with("Bash", "command"),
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
				"-c", "default_permissions=" + cmp.Or(map[limits]string{readOnly: ":read-only"}[l], "mine"),
			}
			if l != refusing {
				words = append(words, "-c", "mcp_servers.codepage-bridge.default_tools_approval_mode=approve")
			}
			return []string{"MOCK_KEY=unused"}, append(words, "Go.")
		},
		view:   func(path string) use { return with("exec_command", "cmd")("cat " + agent.Quote(path)) },
		search: grepBy(with("exec_command", "cmd")),
		edit:   func(path, old, new string) use { return use{tool: "apply_patch", input: updatePatch(path, old, new)} },
		create: func(path, line string) use { // by way of the shell, which Codex also takes
			return with("exec_command", "cmd")("apply_patch <<'EOF'\n" + addPatch(path, line) + "EOF")
		},
		patch: func(text string) use {
			return with("exec_command", "cmd")("true; apply_patch <<'EOF'\n" + text + "EOF")
		},
		shell: with("exec_command", "cmd"),
	},
	"opencode": {
		prefix:    "codepage-bridge_",
		configure: func(*stage) {},
		start: func(_ *stage, url string, l limits) (env, words []string) {
			options := in{"baseURL": url + "/v1", "apiKey": "unused"}
			provider := in{"npm": "@ai-sdk/openai-compatible", "models": in{"mock": in{}, "gpt-5.5": in{}}, "options": options}
			permission := map[limits]in{
				trusting: {"read": in{"secret.c": "deny"}, "edit": in{"secret.c": "deny"}, "bash": in{"touch *": "deny"}},
				readOnly: {}, refusing: {"edit": "ask"}, underGPT: {},
			}[l]
			env = []string{
				"OPENCODE_CONFIG_CONTENT=" + marshal(in{"provider": in{"mock": provider}, "permission": permission}),
				"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			}
			role := cmp.Or(map[limits]string{readOnly: "plan"}[l], "build")
			model := "mock/" + cmp.Or(map[limits]string{underGPT: "gpt-5.5"}[l], "mock")
			return env, []string{"opencode-linux-x64/bin/opencode", "run", "-m", model, "--title", "t", "--agent", role, "Go."}
		},
		view: with("read", "filePath"), search: with("grep", "pattern"), shell: with("bash", "command", "description", "Run it"),
		edit: editing("edit", "filePath", "oldString", "newString"), create: creating("write", "filePath", "content"),
		patch: with("apply_patch", "patchText"),
	},
	"gemini": {
		prefix: "mcp_codepage-bridge_",
		configure: func(s *stage) {
			s.write("~/.gemini/settings.json", `{
				"security": {"auth": {"selectedType": "gemini-api-key"}},
				"privacy": {"usageStatisticsEnabled": false}
			}`)
			s.write("~/.gemini/trustedFolders.json", marshal(in{s.project: "TRUST_FOLDER"}))
			s.write("~/.gemini/policies/mine.toml", `rule = [
				{toolName = "run_shell_command", commandPrefix = "touch", decision = "deny", priority = 100},
				{mcpName = "codepage-bridge", toolName = "Read", decision = "allow", priority = 100},
			]`)
			s.write(".gemini/settings.json", "// Ours.\n{\"ui\": {\"hideTips\": true}}")
			s.write(".geminiignore", "secret.c\n")
		},
		start: func(_ *stage, url string, l limits) (env, words []string) {
			mode := map[limits]string{trusting: "yolo", readOnly: "yolo", refusing: "default"}[l]
			env = []string{"GEMINI_API_KEY=unused", "GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_CLI_NO_RELAUNCH=true"}
			return env, []string{".bin/gemini", "-m", "gemini-2.5-pro", "--approval-mode", mode, "-p", "Go."}
		},
		view: with("read_file", "file_path"), search: with("grep_search", "pattern"), shell: with("run_shell_command", "command"),
		edit:   editing("replace", "file_path", "old_string", "new_string", "instruction", "Change it."),
		create: creating("write_file", "file_path", "content"), plan: with("enter_plan_mode", "reason"),
	},
	"copilot": {
		prefix: "codepage-bridge-",
		configure: func(s *stage) {
			s.write("~/.copilot/config.json", marshal(in{"trustedFolders": []string{s.project}}))
		},
		start: func(_ *stage, url string, l limits) (env, words []string) {
			env = []string{
				"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=unused",
				"COPILOT_MODEL=claude-sonnet-4.5",
			}
			if l == underGPT {
				env = append(env, "COPILOT_MODEL=gpt-5.5", "COPILOT_PROVIDER_WIRE_API=responses")
			}
			flags := map[limits][]string{
				trusting: {"--allow-all-tools", "--deny-tool", "shell(touch)", "write(secret.c)", "--deny-tool=read(secret.c)"},
				readOnly: {"--allow-all-tools", "--deny-tool=write"},
				underGPT: {"--allow-all-tools"},
			}[l]
			return env, slices.Concat([]string{".bin/copilot", "--no-auto-update"}, flags, []string{"-p", "Go."})
		},
		view: with("view", "path"), search: with("grep", "pattern"), shell: with("bash", "command", "description", "Run it"),
		edit: editing("edit", "path", "old_str", "new_str"), create: creating("create", "path", "file_text"),
		patch: func(text string) use { return use{tool: "apply_patch", input: text} },
	},
}

// ours is a call of one of our tools.
func (p player) ours(tool string, input in) use {
	if p.prefix == players["codex"].prefix {
		return use{tool: tool, namespace: strings.TrimSuffix(p.prefix, "__"), input: input}
	}
	return use{tool: p.prefix + tool, input: input}
}
