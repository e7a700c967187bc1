package main

import (
	"bufio"
	"errors"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

func grepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grep PATTERN [PATH...]",
		Short: "Search files, each in its own encoding",
		Long:  "Search files, each in its own encoding, and print the matches as UTF-8.\nPATTERN has RE2 syntax; put -- before one that starts with a dash. Notes go to stderr.",
		Args:  cobra.MinimumNArgs(1),
	}
	options, request := accessFlags(cmd), grepFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		workspace, err := openWorkspace(*options)
		if err != nil {
			return err
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		found, notes, err := workspace.GrepTo(cmd.Context(), out, request(args))
		err = errors.Join(err, out.Flush())
		printNotes(cmd, notes)
		if err == nil && !found {
			return exitFindings
		}
		return err
	}
	return cmd
}

// grepFlags adds the flags, and returns a function that reads them once they are parsed.
func grepFlags(cmd *cobra.Command) func(args []string) tools.GrepCommand {
	var request tools.GrepCommand
	flags := cmd.Flags()
	selectionFlags(cmd, &request.IgnoreCase, &request.Multiline, &request.NoIgnore, &request.Globs, &request.Types)
	request.LineNumbers = flags.BoolP("line-number", "n", false, "print line numbers")
	files := flags.BoolP("files-with-matches", "l", false, "print only the paths of the files that match")
	count := flags.BoolP("count", "c", false, "print the number of matching lines in each file")
	flags.BoolVarP(&request.OnlyMatching, "only-matching", "o", false, "print only the matched parts")
	after := flags.IntP("after-context", "A", 0, "print `N` lines after each match")
	before := flags.IntP("before-context", "B", 0, "print `N` lines before each match")
	request.Around = flags.IntP("context", "C", 0, "print `N` lines around each match")
	return func(args []string) tools.GrepCommand {
		request.Pattern, request.Paths = args[0], args[1:]
		switch {
		case *files:
			request.OutputMode = "files_with_matches"
		case *count:
			request.OutputMode = "count"
		default:
			request.OutputMode = "content"
		}
		if flags.Changed("after-context") {
			request.After = after
		}
		if flags.Changed("before-context") {
			request.Before = before
		}
		return request
	}
}

// selectionFlags adds the flags that say what matches, and in which files.
func selectionFlags(cmd *cobra.Command, ignoreCase, multiline, noIgnore *bool, globs, types *[]string) {
	flags := cmd.Flags()
	flags.BoolVarP(ignoreCase, "ignore-case", "i", false, "ignore letter case")
	flags.StringArrayVarP(globs, "glob", "g", nil, "search only the files that match `GLOB`; a leading ! excludes (repeats)")
	flags.StringArrayVarP(types, "type", "t", nil, "search only files of `TYPE`, such as cpp or pascal (repeats)")
	flags.BoolVarP(multiline, "multiline", "U", false, "let a match, and the dot, span lines")
	flags.BoolVar(noIgnore, "no-ignore", false, "search gitignored files too")
}
