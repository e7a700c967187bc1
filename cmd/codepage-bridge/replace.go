package main

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/op/grep"
)

func replaceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replace PATTERN REPLACEMENT [PATH...]",
		Short: "Search and replace across files, all or nothing",
		Long: "Search and replace across files, all or nothing. Each keeps its encoding and its other bytes.\n" +
			"Put -- before a PATTERN or REPLACEMENT that starts with a dash. `codepage-bridge undo` takes the change back.",
		Args: cobra.MinimumNArgs(2),
	}
	var command tools.ReplaceCommand
	request := tools.ReplaceArgs{Command: &command}
	flags := cmd.Flags()
	selectionFlags(cmd, &request.IgnoreCase, &request.Multiline, &request.NoIgnore, &command.Globs, &command.Types)
	flags.BoolVar(&request.Regex, "regex", false, "PATTERN has RE2 syntax, and REPLACEMENT may have $1 or ${name}")
	flags.BoolVar(&command.DryRun, "dry-run", false, "print each line that would change; write nothing")
	flags.BoolVar(&request.AcceptHazards, "accept-hazards", false, "save text that another program may misread")
	lines := flags.BoolP("line-number", "n", false, "print each changed line, with its number")
	files := flags.BoolP("files-with-matches", "l", false, "print the paths of the changed files")
	count := flags.BoolP("count", "c", false, "print the number of changed lines in each file")
	return inWorkspace(cmd, func(workspace *tools.Workspace, args []string) error {
		request.Pattern, request.Replacement, command.Paths = args[0], &args[1], args[2:]
		switch {
		case *files:
			command.OutputMode = grep.FilesMode
		case *count:
			command.OutputMode = grep.CountMode
		case *lines:
			command.OutputMode = grep.ContentMode
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		command.Out = out
		summary, err := workspace.Replace(cmd.Context(), request)
		if err = errors.Join(err, out.Flush()); err != nil {
			return err
		}
		if *files || *count { // such a list is for another program to read
			cmd.PrintErrln(summary.Text())
		} else if _, err = fmt.Fprintln(cmd.OutOrStdout(), summary.Text()); err != nil {
			return err
		}
		if summary.Failed {
			return exitFindings
		}
		return nil
	})
}
