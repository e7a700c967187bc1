package main

import (
	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge BASE OURS THEIRS PATH",
		Short: "Merge branches from before and after a conversion, as git's merge driver",
		Long: "Merge branches from before and after a conversion, as git's merge driver. To turn it on in a clone:\n\n" +
			"  git config merge.codepage-bridge.driver \"codepage-bridge merge %O %A %B %P\"\n" +
			"  git config merge.default codepage-bridge\n\n" +
			"The result replaces OURS, in the encoding of PATH's rule. The exit status is 1 for a conflict.\n" +
			"Git calls no driver for a file that only one side changed, so run `convert` again after the merge.",
		Args: cobra.ExactArgs(4),
	}
	cmd.Flags().SetInterspersed(false) // PATH may start with a dash
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		workspace, err := newWorkspace(tools.Options{ReadRoots: []string{"."}}) // an old branch may have no rules file
		if err != nil {
			return err
		}
		clean, note, err := workspace.Merge(cmd.Context(), args[0], args[1], args[2], args[3])
		if note != "" {
			cmd.PrintErrln("codepage-bridge:", note)
		}
		if err == nil && !clean {
			return exitFindings
		}
		return err
	}
	return cmd
}
