package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/op/patch"
)

func applyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply [FILE]",
		Short: "Apply a patch to files in their own encodings, all or nothing",
		Long: "Apply a unified diff from FILE or standard input, all or nothing. It may be UTF-8 or in the tree's own bytes.\n" +
			"Each file keeps its encoding and its other bytes. `codepage-bridge undo` takes the change back.",
		Args: cobra.MaximumNArgs(1),
	}
	var request tools.PatchArgs
	flags := cmd.Flags()
	flags.BoolVar(&request.DryRun, "dry-run", false, "check that the patch applies; write nothing")
	flags.BoolVarP(&request.Reverse, "reverse", "R", false, "take the patch back")
	flags.BoolVar(&request.AcceptHazards, "accept-hazards", false, "save text that another program may misread")
	return inWorkspace(cmd, func(workspace *tools.Workspace, args []string) (err error) {
		if request.Patch, err = readPatch(cmd, args); err != nil {
			return err
		}
		result, err := workspace.Patch(cmd.Context(), request)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Text())
		}
		return err
	})
}

// readPatch takes a file from anywhere, since a patch often lies outside the project.
func readPatch(cmd *cobra.Command, args []string) (string, error) {
	in := cmd.InOrStdin()
	if len(args) > 0 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return "", err
		}
		defer file.Close()
		in = file
	}
	data, err := io.ReadAll(io.LimitReader(in, patch.MaxBytes+1))
	if err == nil && len(data) == 0 {
		err = errors.New("The patch is empty. Give a FILE that holds one, or pipe one in.")
	}
	return string(data), err
}
