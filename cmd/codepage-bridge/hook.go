package main

import (
	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/client"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/hook"
)

func hookCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hook", Short: "Answer one of Claude Code's hook events: JSON on stdin, JSON on stdout", Args: cobra.NoArgs}
	mode := choiceFlag(cmd, "mode", client.Guard, client.Modes(), "the mode that the client was set up in")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		machine, err := client.ThisMachine()
		if err != nil {
			return err
		}
		return hook.Run(cmd.Context(), machine, *mode, cmd.InOrStdin(), cmd.OutOrStdout())
	}
	return cmd
}
