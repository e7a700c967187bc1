package main

import (
	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

func catCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "cat FILE...", Short: "Print files as UTF-8; - is standard input", Args: cobra.MinimumNArgs(1)}
	return inWorkspace(cmd, func(workspace *tools.Workspace, paths []string) (status error) {
		for _, path := range paths {
			var notes []string
			var err error
			if path == "-" {
				err = decodeInput(cmd, cmd.OutOrStdout(), "")
			} else {
				notes, err = workspace.Cat(cmd.Context(), path, cmd.OutOrStdout())
			}
			for _, note := range notes {
				cmd.PrintErrf("[%s: %s]\n", path, note)
			}
			if err != nil {
				printError(err)
				status = exitError
			}
		}
		return status
	})
}
