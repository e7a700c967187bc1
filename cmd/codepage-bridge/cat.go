package main

import (
	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

func catCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "cat FILE...", Short: "Print files as UTF-8; - is standard input", Args: cobra.MinimumNArgs(1)}
	options := accessFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) (status error) {
		workspace, err := openWorkspace(*options)
		if err != nil {
			return err
		}
		for _, path := range paths {
			var notes []string
			if path == "-" {
				err = decodeInput(cmd, cmd.OutOrStdout(), tools.DecodeOptions{Warn: printError})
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
	}
	return cmd
}
