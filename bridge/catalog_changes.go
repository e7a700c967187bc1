package bridge

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/op/patch"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

func replaceTool() Tool {
	var a tools.ReplaceArgs
	return Tool{
		Name: "Replace", Writes: true,
		parse: parses((*tools.Workspace).Replace, func(a tools.ReplaceArgs) Request {
			return Request{Named: given(a.Path), Glob: a.Glob, DryRun: a.Plan == ""}
		}),
		input: object(&a, fields{
			&a.Pattern:       required(about("Plain text, unless regex is set")),
			&a.Replacement:   required(about("Plain text; with regex, $1 or ${name} is a group and $$ a $")),
			&a.Regex:         about(`Grep's syntax. For a whole word use \bname\b`),
			&a.Path:          about("A file or directory. This, glob, type, -i, multiline and no_ignore are as in Grep"),
			&a.Offset:        about("Changed lines to skip"),
			&a.Plan:          about("The ID from the preview: applies it"),
			&a.AcceptHazards: acceptHazards(),
		}),
		description: "Search and replace across files, such as a rename; use it in place of sed or many Edits. No Read is needed. " +
			"Without plan it writes nothing, and shows each line that would change as 12-old and 12+new. " +
			"Check them, then repeat the call with plan. All files change or none, and each keeps its encoding and its other bytes.",
	}
}

func patchTool() Tool {
	var a tools.PatchArgs
	return Tool{
		Name: "Patch", Writes: true, usesRoots: true,
		parse: parses((*tools.Workspace).Patch, func(a tools.PatchArgs) Request {
			named, _ := patch.Paths(a.Patch) // the tool refuses a patch that does not parse
			// Only a preview finds the files of a patch that lies in a file, and a refusal may quote them.
			return Request{Named: append(given(a.FilePath), named...), DryRun: a.DryRun && a.FilePath == ""}
		}),
		input: object(&a, fields{
			&a.Patch:         about("A unified diff, or *** Begin Patch format"),
			&a.FilePath:      about("Instead: a file that holds one"),
			&a.DryRun:        about("Check only"),
			&a.AcceptHazards: acceptHazards(),
		}),
		description: "Apply a patch, in place of git apply or patch: change, add, delete and rename files, all or none, " +
			"each in its own encoding. Context must match; no Read is needed.",
	}
}

func repairTool() Tool {
	repair := func(w *tools.Workspace, ctx context.Context, args tools.RepairArgs) (report.Result, error) {
		result, err := w.Repair(ctx, args)
		return result.Result, err
	}
	var a tools.RepairArgs
	return Tool{
		Name: "Repair", Writes: true,
		parse: parses(repair, func(a tools.RepairArgs) Request {
			return Request{Named: a.Paths, DryRun: a.DryRun}
		}),
		input: object(&a, fields{
			&a.Paths:  about("Files or directories; the start directory by default"),
			&a.From:   about("A revision with the sound text; found by itself if absent"),
			&a.DryRun: about("Show the diff, write nothing"),
		}),
		description: "Mend files that another program garbled or saved in the wrong encoding, and keep the edits made since; " +
			"use it in place of a checkout. Lost text comes from an earlier version. " +
			"Lines that are not certain are left and listed. Undo takes it back.",
	}
}

func undoTool() Tool {
	var a tools.UndoArgs
	return Tool{
		Name: "Undo", Writes: true,
		parse: parses((*tools.Workspace).Undo, func(a tools.UndoArgs) Request {
			return Request{Named: given(a.FilePath), DryRun: a.DryRun}
		}),
		input: object(&a, fields{
			&a.FilePath: about("Take back the latest call that changed this file"),
			&a.DryRun:   about("Show what would go back, write nothing"),
		}),
		description: "Take back your latest writing call to this server, to the byte: all its files together, " +
			"and files that it created are removed. Call again to go further back. Refuses if a file has changed since.",
	}
}
