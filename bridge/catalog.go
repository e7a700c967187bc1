package bridge

import (
	"sync"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

// Every conversation pays for the words in catalog*.go, so each has to change
// what the model does. What only matters after a mistake belongs in the refusal.

const instructions = "Files here may be in legacy encodings (GBK, Shift-JIS, Big5, Windows-125x and others). " +
	"The nearest .encoding-rules file says which.\n" +
	"Use this server's Read, Grep, Edit and Write for all file content, in place of the built-in tools and of cat, grep, " +
	"sed or redirection in a shell. Those assume UTF-8: they garble or miss text, and can corrupt even a file that is ASCII today.\n" +
	"If a command's output has U+FFFD, run it again as \"codepage-bridge run -- COMMAND\". In a pipeline, " +
	"\"codepage-bridge cat\" and \"codepage-bridge grep\" print files as UTF-8.\n" +
	"For one change to many files use Replace, and to take a change back, Undo.\n" +
	"You always send and receive ordinary Unicode. Never transcode a file with iconv, PowerShell or a script, " +
	"even if another tool advises it, and do not change a file's encoding unless the user asks.\n" +
	"If text looks wrong, Inspect the file, then correct its rule with SetRule or its damage with Repair. " +
	"A refusal changes nothing and tells you the next step. Notes in square brackets end a result and are not file content."

// Tools returns the catalogue, from which the server, setup and the hooks learn of every tool.
func Tools() []Tool { return catalog() }

var catalog = sync.OnceValue(func() []Tool {
	return []Tool{
		readTool(),
		grepTool(),
		editTool(),
		writeTool(),
		globTool(),
		readManyTool(),
		writeManyTool(),
		inspectTool(),
		setRuleTool(),
		replaceTool(),
		patchTool(),
		undoTool(),
		repairTool(),
	}
})

func filePath() schema { return about("Absolute, or relative to the start directory") }

func acceptHazards() schema { return about("Only after a refusal that offers it") }

func readInput() schema {
	var a tools.ReadArgs
	return object(&a, fields{
		&a.FilePath: required(filePath()),
		&a.Offset:   about("First line, from 1"),
		&a.Limit:    about("Number of lines"),
		&a.Tail:     about("Show the last N lines"),
		&a.Column:   about("Continue a cut line from this character"),
		&a.Pages:    orNumber(about(`PDF pages or notebook cells, such as "3" or "1,4-6". A PDF over 10 pages needs it, 20 at most`)),
	})
}

func readTool() Tool {
	return Tool{
		Name: "Read", alwaysLoad: true, input: readInput(),
		parse: parses((*tools.Workspace).Read, func(a tools.ReadArgs) Request {
			return Request{Named: given(a.FilePath)}
		}),
		description: "Show a file, decoded by the project's encoding rules. Each line comes as its number, a tab, then the text. " +
			"Line endings show as LF; a closing note gives the encoding, the real line ending and, if the result is cut, how to go on. " +
			"A file over 256 KiB needs limit or tail. Also shows images, PDFs and notebooks. " +
			"Only lines shown here can be edited.",
	}
}

func editTool() Tool {
	var a tools.EditArgs
	input := object(&a, fields{
		&a.FilePath:        required(filePath()),
		&a.OldString:       about("Text to replace, without Read's line numbers. Empty creates a missing file"),
		&a.NewString:       about("Its replacement. Empty deletes"),
		&a.ReplaceAll:      about("Replace every match"),
		&a.MaxReplacements: about("Replace the first N matches"),
		&a.StartLine:       about("With end_line (inclusive): replace these whole lines, or seek old_string only in them"),
		&a.Edits:           about("Several edits in place of one. Each sees the result of the one before; all are made or none"),
		&a.DryRun:          about("Check and show the diff, write nothing"),
		&a.AcceptHazards:   acceptHazards(),
	})
	return Tool{
		Name: "Edit", alwaysLoad: true, Writes: true, namesAll: true, input: input,
		parse: parses((*tools.Workspace).Edit, func(a tools.EditArgs) Request {
			return Request{Named: given(a.FilePath), DryRun: a.DryRun}
		}),
		description: "Change part of a text file and get a diff. " +
			"All other bytes stay as they are, and so do the encoding, BOM and line endings. " +
			"First Read the lines that you change (Grep does not count); after your own edits no new Read is needed. " +
			"old_string must match once, unless replace_all or max_replacements is set. " +
			"Characters that the file's encoding lacks are refused. A marker like ⟦E4⟧ is a bad byte: keep or remove it, never add one.",
	}
}

func writeInput() schema {
	var a tools.WriteArgs
	return object(&a, fields{
		&a.FilePath:      required(filePath()),
		&a.Content:       required(about("The whole text")),
		&a.LineEnding:    oneOf("keep", "crlf", "lf", "cr", "nl"),
		&a.BOM:           about("Add or remove a Unicode BOM"),
		&a.Create:        about("false refuses a missing file"),
		&a.AcceptHazards: acceptHazards(),
	})
}

func writeTool() Tool {
	return Tool{
		Name: "Write", alwaysLoad: true, Writes: true, namesAll: true, input: writeInput(),
		parse: parses((*tools.Workspace).Write, func(a tools.WriteArgs) Request {
			return Request{Named: given(a.FilePath)}
		}),
		description: "Create a text file, with its directories, in the encoding that the rules give it. " +
			"Or replace one that you have Read completely, keeping its encoding, BOM and line endings; Edit is better for a part.",
	}
}

func readManyTool() Tool {
	var a tools.ReadManyArgs
	return Tool{
		Name: "ReadMany",
		parse: parses((*tools.Workspace).ReadMany, func(a tools.ReadManyArgs) Request {
			var r Request
			for _, file := range a.Files {
				r.Named = append(r.Named, given(file.FilePath)...)
			}
			return r
		}),
		input: object(&a, fields{
			&a.Files: required(listOf(readInput().bare())),
		}),
		description: "Read several files in one result, each with Read's arguments. They share one size limit. " +
			"A failure is reported in its place.",
	}
}

func writeManyTool() Tool {
	var a tools.WriteManyArgs
	return Tool{
		Name: "WriteMany", Writes: true, namesAll: true,
		parse: parses((*tools.Workspace).WriteMany, func(a tools.WriteManyArgs) Request {
			var r Request
			for _, file := range a.Files {
				r.Named = append(r.Named, given(file.FilePath)...)
			}
			return r
		}),
		input: object(&a, fields{
			&a.Files: required(listOf(writeInput().bare())),
		}),
		description: "Write several files, each with Write's arguments and rules. " +
			"A failure is reported in its place and does not stop or undo the others.",
	}
}
