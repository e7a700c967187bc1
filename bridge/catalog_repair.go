package bridge

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

func repair(w *tools.Workspace, ctx context.Context, args tools.RepairArgs) (tools.Result, error) {
	result, err := w.Repair(ctx, args)
	return result.Result, err
}

func repairTool() Tool {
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
