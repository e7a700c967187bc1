package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

func repairCommand() *cobra.Command {
	var args tools.RepairArgs
	cmd := &cobra.Command{Use: "repair [PATH...]", Short: "Restore text that another program garbled, and keep the edits made since"}
	options := accessFlags(cmd)
	cmd.Flags().StringVar(&args.From, "from", "", "take lost text from the revision `REV`, not from the last sound version")
	cmd.Flags().BoolVar(&args.DryRun, "dry-run", false, "print the diff; write nothing")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if cmd.Flags().Changed("from") && args.From == "" {
			return errors.New("--from is empty. Give a revision, such as HEAD~3 in git or 12 in Subversion, or leave it out.")
		}
		options.MaxResultBytes = math.MaxInt32
		workspace, err := openWorkspace(*options)
		if err != nil {
			return err
		}
		args.Paths = paths
		result, err := workspace.Repair(cmd.Context(), args)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Text())
		}
		if err == nil && !result.Complete {
			return exitFindings
		}
		return err
	}
	return cmd
}
