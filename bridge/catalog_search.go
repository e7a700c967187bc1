package bridge

import "github.com/codepage-bridge/codepage-bridge/tools"

func grepTool(w *tools.Workspace) tool {
	return tool{
		name: "Grep", alwaysLoad: true, run: runs(w.Grep),
		input: object(members{
			"pattern":     text(`RE2 syntax, so no look-around. \w, \b, \d and \s know Unicode`),
			"path":        text("A file or directory; the start directory by default"),
			"glob":        text(`Only these files, such as "*.{c,h}" or "src/**"; a leading ! excludes`),
			"type":        text("Only this language: c, cpp, cs, java, py, pascal, vb, cobol, sql, rc and so on"),
			"output_mode": oneOf("files_with_matches", "content", "count"),
			"-i":          flag("Ignore case"),
			"-n":          flag("Line numbers; on by default"),
			"-o":          flag("Show only the matched parts"),
			"-A":          number("Lines of context after a match"),
			"-B":          number("Before it"),
			"-C":          number("On both sides"),
			"context":     number("Same as -C"),
			"multiline":   flag("Let a match, and the dot, span lines"),
			"head_limit":  number("Result lines to show: 250 by default, 0 for no limit"),
			"offset":      number("Result lines to skip"),
			"no_ignore":   flag("Include gitignored files"),
		}, "pattern"),
		description: "Search file contents with a regular expression. Each file is read in its own encoding, so text in any language is found. " +
			`Gives the sorted paths of the matching files; output_mode "content" gives path:line:text, and "count" the number of matching lines. ` +
			"Hidden files are searched. Closing notes name whatever was left out or did not decode.",
	}
}

func globTool(w *tools.Workspace) tool {
	return tool{
		name: "Glob", run: runs(w.Glob),
		input: object(members{
			"pattern":    text(`Such as "*.{c,h}" (at any depth) or "src/**/*.pas". Case does not matter`),
			"path":       text("The directory to list; the start directory by default"),
			"head_limit": number("250 by default, 0 for no limit"),
			"offset":     number("Paths to skip"),
			"no_ignore":  flag("Include gitignored files"),
		}, "pattern"),
		description: "List the files whose paths match a pattern, sorted by path.",
	}
}
