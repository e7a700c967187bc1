package bridge

import "github.com/codepage-bridge/codepage-bridge/tools"

func repairTool() Tool {
	var a tools.RepairArgs
	return Tool{
		Name: "Repair", Writes: true,
		parse: parses((*tools.Workspace).Repair, func(a tools.RepairArgs) Request {
			return Request{Named: a.Paths, DryRun: a.DryRun}
		}),
		input: object(&a, fields{
			&a.Paths:  about("Files or directories; the start directory by default"),
			&a.From:   about("A git revision with the sound text; found by itself if absent"),
			&a.DryRun: about("Show the diff, write nothing"),
		}),
		description: "Mend files that another program garbled or saved in the wrong encoding, and keep the edits made since; use it in place of git checkout. " +
			"Lost text (U+FFFD, ?) comes from git. Lines that are not certain are left and listed. Undo takes it back.",
	}
}
