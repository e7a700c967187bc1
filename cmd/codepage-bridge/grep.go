package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/op/grep"
)

func grepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grep PATTERN [PATH...]",
		Short: "Search files, each in its own encoding",
		Long: "Search files, each in its own encoding, and print the matches as UTF-8. Notes go to stderr.\n" +
			"PATTERN has RE2 syntax; put -e before one that starts with a dash.\n" +
			"The path - is standard input. Without a path, that is searched if it is a pipe or a file, and else the current directory.",
	}
	flags := addGrepFlags(cmd)
	return inWorkspace(cmd, func(workspace *tools.Workspace, args []string) error {
		query, paths, err := flags.parse(cmd, args)
		if err != nil {
			return err
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		query.Emit = func(lines []byte, _ bool) (bool, error) {
			_, err := out.Write(lines)
			return true, err
		}
		query.Input = func() ([]byte, error) { return readInput(cmd, workspace.MaxTextBytes()) }
		search, err := workspace.Search(cmd.Context(), query, paths...)
		if search == nil {
			return err
		}
		err = errors.Join(err, out.Flush())
		printNotes(cmd, search.Notes())
		if err == nil && !search.Found() {
			return exitFindings
		}
		return err
	})
}

type grepFlags struct {
	query                          grep.Query
	patterns                       []string
	fixed, files, count, recursive bool
	around                         int
}

func addGrepFlags(cmd *cobra.Command) *grepFlags {
	f, flags := &grepFlags{}, cmd.Flags()
	q := &f.query
	selectionFlags(cmd, &q.Options.IgnoreCase, &q.Options.Multiline, &q.NoIgnore, &q.Globs, &q.Types)
	flags.StringArrayVarP(&f.patterns, "regexp", "e", nil, "search for `PATTERN`, and take every argument for a path (repeats)")
	flags.BoolVarP(&f.fixed, "fixed-strings", "F", false, "take patterns as plain text")
	flags.BoolVarP(&q.Options.WholeWords, "word-regexp", "w", false, "match only whole words")
	flags.BoolVarP(&q.Options.Invert, "invert-match", "v", false, "select the lines that do not match")
	flags.BoolVarP(&f.recursive, "recursive", "r", false, "without a path, search the current directory even if input is piped")
	flags.BoolP("extended-regexp", "E", false, "has no effect, as patterns are extended already")
	flags.BoolVarP(&q.Layout.Numbers, "line-number", "n", false, "print line numbers")
	flags.BoolVarP(&f.files, "files-with-matches", "l", false, "print only the paths of the files that match")
	flags.BoolVarP(&f.count, "count", "c", false, "print the number of matching lines in each file")
	flags.BoolVarP(&q.Layout.OnlyMatching, "only-matching", "o", false, "print only the matched parts")
	flags.IntVarP(&q.Layout.After, "after-context", "A", 0, "print `N` lines after each match")
	flags.IntVarP(&q.Layout.Before, "before-context", "B", 0, "print `N` lines before each match")
	flags.IntVarP(&f.around, "context", "C", 0, "print `N` lines around each match")
	return f
}

// parse returns a query that prints every result whole, and the paths to run it on.
func (f *grepFlags) parse(cmd *cobra.Command, args []string) (query grep.Query, paths []string, err error) {
	query, paths = f.query, args
	patterns := f.patterns
	if patterns == nil {
		if len(args) == 0 {
			return query, nil, errors.New("The pattern is missing. Give it as the first argument, or after -e.")
		}
		patterns, paths = args[:1], args[1:]
	}
	query.Pattern = anyOf(patterns, f.fixed)
	switch {
	case len(paths) > 0:
	case inputIsRedirected() && !f.recursive:
		paths = []string{"-"}
	default:
		paths = []string{"."}
	}
	switch {
	case f.files:
		query.Mode = grep.FilesMode
	case f.count:
		query.Mode = grep.CountMode
	default:
		query.Mode = grep.ContentMode
	}
	if !cmd.Flags().Changed("after-context") {
		query.Layout.After = f.around
	}
	if !cmd.Flags().Changed("before-context") {
		query.Layout.Before = f.around
	}
	if query.Options.Invert && query.Layout.OnlyMatching {
		return query, nil, errors.New("-v selects lines without a match, so -o has nothing to print. Leave one of them out.")
	}
	query.Layout.WholeLines, query.AlwaysLabel = true, len(paths) > 1
	query.MaxLines, query.NoteBytes = math.MaxInt, math.MaxInt
	return query, paths, nil
}

// anyOf returns one expression that matches wherever one of the patterns does.
func anyOf(patterns []string, fixed bool) string {
	var alternatives []string
	for _, pattern := range patterns {
		if fixed {
			pattern = regexp.QuoteMeta(pattern)
		}
		if len(patterns) > 1 {
			pattern = "(?:" + pattern + ")"
		}
		alternatives = append(alternatives, pattern)
	}
	return strings.Join(alternatives, "|")
}

// inputIsRedirected reports a pipe or a file. A socket is neither: agents leave one open on the commands that they run.
func inputIsRedirected() bool {
	info, err := os.Stdin.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode().Type() == fs.ModeNamedPipe)
}

func readInput(cmd *cobra.Command, limit int64) ([]byte, error) {
	text := &boundedBuffer{limit: limit}
	if err := decodeInput(cmd, text, ""); err != nil {
		return nil, err
	}
	if len(text.data) == 0 {
		printNotes(cmd, []string{"Standard input was searched, and is empty. To search the current directory, give . as the path."})
	}
	return bytes.TrimPrefix(text.data, []byte("\uFEFF")), nil
}

type boundedBuffer struct {
	data  []byte
	limit int64
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if int64(len(b.data)+len(p)) > b.limit {
		return 0, fmt.Errorf("Standard input is over the limit of %d MiB. CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB raises it.", b.limit>>20)
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

// selectionFlags adds the flags that say what matches, and in which files.
func selectionFlags(cmd *cobra.Command, ignoreCase, multiline, noIgnore *bool, globs, types *[]string) {
	flags := cmd.Flags()
	flags.BoolVarP(ignoreCase, "ignore-case", "i", false, "ignore letter case")
	flags.StringArrayVarP(globs, "glob", "g", nil, "search only the files that match `GLOB`; a leading ! excludes (repeats)")
	flags.StringArrayVarP(types, "type", "t", nil, "search only files of `TYPE`, such as cpp or pascal (repeats)")
	flags.BoolVarP(multiline, "multiline", "U", false, "let a match, and the dot, span lines")
	flags.BoolVar(noIgnore, "no-ignore", false, "search the files that git or Subversion ignores too")
}
