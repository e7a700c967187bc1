package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

func undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [PATH]",
		Short: "Take back the latest change that codepage-bridge made",
		Long: "Take back the latest change that codepage-bridge made in this project, or to PATH, with all files of that call.\n" +
			"Run it again to go further back. To remove what setup added, run: codepage-bridge setup --undo",
		Args: cobra.MaximumNArgs(1),
	}
	var request tools.UndoArgs
	list := cmd.Flags().Bool("list", false, "list the changes, newest first; write nothing")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "show what would go back; write nothing")
	return inWorkspace(cmd, func(workspace *tools.Workspace, args []string) error {
		if len(args) > 0 {
			request.FilePath = args[0]
		}
		if *list {
			return listChanges(cmd, workspace, request.FilePath)
		}
		result, err := workspace.Undo(cmd.Context(), request)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Text())
		}
		return err
	})
}

func listChanges(cmd *cobra.Command, workspace *tools.Workspace, path string) error {
	found, notes, err := workspace.ListChanges(cmd.Context(), cmd.OutOrStdout(), path)
	if err == nil && !found {
		notes = append(notes, "There is no change to take back.")
	}
	printNotes(cmd, notes)
	return err
}
