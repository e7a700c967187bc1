package main

import "github.com/spf13/cobra"

func catCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "cat FILE...", Short: "Print files as UTF-8", Args: cobra.MinimumNArgs(1)}
	options := accessFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) (status error) {
		workspace, err := openWorkspace(*options)
		if err != nil {
			return err
		}
		for _, path := range paths {
			notes, err := workspace.Cat(cmd.Context(), path, cmd.OutOrStdout())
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
