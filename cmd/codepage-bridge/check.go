package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/op/check"
)

func checkCommand() *cobra.Command {
	var options check.Options
	cmd := &cobra.Command{Use: "check [PATH...]", Short: "List the files that do not fit their rules; for CI and pre-commit"}
	cmd.Flags().StringVar(&options.Since, "since", "",
		"also list changes of encoding, BOM or line ending, and lost characters, since `REV`, such as HEAD in git or BASE in Subversion")
	cmd.Flags().BoolVar(&options.Hazards, "hazards", false, "also list text that compilers and other readers will misread")
	cmd.Flags().BoolVar(&options.Staged, "staged", false, "check what git is about to commit, not the working files")
	asJSON := cmd.Flags().Bool("json", false, "print the report as a JSON object")
	return inWorkspace(cmd, func(workspace *tools.Workspace, paths []string) error {
		// An unset variable in a CI script must not switch the comparison off.
		if cmd.Flags().Changed("since") && options.Since == "" {
			return errors.New("--since is empty. Give a revision, such as HEAD or origin/main in git, or BASE in Subversion.")
		}
		meter := newProgress("Checked")
		options.Progress = meter.show
		report, err := workspace.Check(cmd.Context(), paths, options)
		meter.clear()
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd.OutOrStdout(), report)
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), report)
		}
		if err == nil && len(report.Findings) > 0 {
			return exitFindings
		}
		return err
	})
}
