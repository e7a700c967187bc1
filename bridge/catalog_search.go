package bridge

import "github.com/codepage-bridge/codepage-bridge/tools"

func grepTool() Tool {
	var a tools.GrepArgs
	return Tool{
		Name: "Grep", alwaysLoad: true,
		parse: parses((*tools.Workspace).Grep, func(a tools.GrepArgs) Request {
			return Request{Named: given(a.Path), Glob: a.Glob}
		}),
		input: object(&a, fields{
			&a.Pattern:      required(about(`RE2 syntax, so no look-around. \w, \b, \d and \s know Unicode`)),
			&a.Path:         about("A file or directory; the start directory by default"),
			&a.Glob:         about(`Only these files, such as "*.{c,h}" or "src/**"; a leading ! excludes`),
			&a.Type:         about("Only this language: c, cpp, cs, java, py, pascal, vb, cobol, sql, rc and so on"),
			&a.OutputMode:   oneOf("files_with_matches", "content", "count"),
			&a.IgnoreCase:   about("Ignore case"),
			&a.LineNumbers:  about("Line numbers; on by default"),
			&a.OnlyMatching: about("Show only the matched parts"),
			&a.After:        about("Lines of context after a match"),
			&a.Before:       about("Before it"),
			&a.Around:       about("On both sides"),
			&a.Context:      about("Same as -C"),
			&a.Multiline:    about("Let a match, and the dot, span lines"),
			&a.HeadLimit:    about("Result lines to show: 250 by default, 0 for no limit"),
			&a.Offset:       about("Result lines to skip"),
			&a.NoIgnore:     about("Include ignored files"),
		}),
		description: "Search file contents with a regular expression. " +
			"Each file is read in its own encoding, so text in any language is found. " +
			`Gives the sorted paths of the matching files; ` +
			`output_mode "content" gives path:line:text, and "count" the number of matching lines. ` +
			"Hidden files are searched. Closing notes name whatever was left out or did not decode.",
	}
}

func globTool() Tool {
	var a tools.GlobArgs
	return Tool{
		Name: "Glob",
		parse: parses((*tools.Workspace).Glob, func(a tools.GlobArgs) Request {
			return Request{Named: given(a.Path), Glob: a.Pattern}
		}),
		input: object(&a, fields{
			&a.Pattern:   required(about(`Such as "*.{c,h}" (at any depth) or "src/**/*.pas". Case does not matter`)),
			&a.Path:      about("The directory to list; the start directory by default"),
			&a.HeadLimit: about("250 by default, 0 for no limit"),
			&a.Offset:    about("Paths to skip"),
			&a.NoIgnore:  about("Include ignored files"),
		}),
		description: "List the files whose paths match a pattern, sorted by path.",
	}
}
