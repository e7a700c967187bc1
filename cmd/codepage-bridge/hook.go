package main

import (
	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/all"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/policy"
)

func hookCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hook", Short: "Answer one of an agent's hook events: JSON on stdin, JSON on stdout", Args: cobra.NoArgs}
	name := choiceFlag(cmd, "client", agent.Default, all.Names[agent.Hooked](), "the agent that sends the event")
	mode := choiceFlag(cmd, "mode", claude.Guard, claude.Modes(), "the mode that the client was set up in")
	shell := choiceFlag(cmd, "shell", "", []string{"on", "off"},
		"attend to the shell in place of the file tools; on also has its output decoded")
	plugin := cmd.Flags().Bool("plugin", false,
		"run for the plugin: do nothing in a project without rules, or where setup has added its own hooks")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		machine, _ := agent.ThisMachine() // a hook only reads, and its failure would block the tool
		options := agent.HookOptions{Mode: string(*mode), Shell: *shell != "", Filter: *shell == "on", Plugin: *plugin}
		_ = takeLimits(&options.Workspace) // the server reports a bad setting
		return policy.Hook(cmd.Context(), all.Named[agent.Hooked](*name), machine, options, cmd.InOrStdin(), cmd.OutOrStdout())
	}
	return cmd
}
