package main

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

func replaceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replace PATTERN REPLACEMENT [PATH...]",
		Short: "Search and replace across files, all or nothing",
		Long: "Search and replace across files, all or nothing. Each keeps its encoding and its other bytes.\n" +
			"Put -- before a PATTERN or REPLACEMENT that starts with a dash. `codepage-bridge undo` takes the change back.",
		Args: cobra.MinimumNArgs(2),
	}
	var request tools.ReplaceCommand
	options, flags := accessFlags(cmd), cmd.Flags()
	selectionFlags(cmd, &request.IgnoreCase, &request.Multiline, &request.NoIgnore, &request.Globs, &request.Types)
	flags.BoolVar(&request.Regex, "regex", false, "PATTERN has RE2 syntax, and REPLACEMENT may have $1 or ${name}")
	flags.BoolVar(&request.DryRun, "dry-run", false, "print each line that would change; write nothing")
	flags.BoolVar(&request.AcceptHazards, "accept-hazards", false, "save text that another program may misread")
	lines := flags.BoolP("line-number", "n", false, "print each changed line, with its number")
	files := flags.BoolP("files-with-matches", "l", false, "print the paths of the changed files")
	count := flags.BoolP("count", "c", false, "print the number of changed lines in each file")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		workspace, err := openWorkspace(*options)
		if err != nil {
			return err
		}
		request.Pattern, request.Replacement, request.Paths = args[0], &args[1], args[2:]
		switch {
		case *files:
			request.OutputMode = "files_with_matches"
		case *count:
			request.OutputMode = "count"
		case *lines:
			request.OutputMode = "content"
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		found, summary, err := workspace.ReplaceTo(cmd.Context(), out, request)
		if err = errors.Join(err, out.Flush()); err != nil {
			return err
		}
		if *files || *count { // such a list is for another program to read
			cmd.PrintErrln(summary.Text())
		} else if _, err = fmt.Fprintln(cmd.OutOrStdout(), summary.Text()); err != nil {
			return err
		}
		if !found {
			return exitFindings
		}
		return nil
	}
	return cmd
}
