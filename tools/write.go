package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/tools/op/edit"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// WriteArgs are the arguments of [Workspace.Write]. Nil means absent.
type WriteArgs struct {
	FilePath      string  `json:"file_path"`
	Content       *string `json:"content"`
	LineEnding    string  `json:"line_ending"`
	BOM           *bool   `json:"bom"`
	Create        *bool   `json:"create"`
	AcceptHazards bool    `json:"accept_hazards"`
}

// Write creates a text file, or replaces one that has been read completely.
func (w *Workspace) Write(ctx context.Context, args WriteArgs) (report.Result, error) {
	headline, warnings, err := w.write(ctx, args)
	if err != nil {
		return report.Result{}, err
	}
	return report.Text(headline, warnings...), nil
}

func (w *Workspace) write(ctx context.Context, args WriteArgs) (headline string, warnings []string, err error) {
	if args.Content == nil {
		return "", nil, errors.New(`content is missing. Give the file's whole text, or "" for an empty file.`)
	}
	change := w.files.Begin("Write", false)
	defer change.Close()
	file, read, err := change.Open(ctx, args.FilePath)
	if err != nil {
		return "", nil, err
	}
	content := edit.Content{Text: *args.Content, LineEnding: args.LineEnding, BOM: args.BOM}
	if args.Create == nil {
		err = edit.RequireNotDeleted(file, read)
	} else if !file.Exists && !*args.Create {
		err = w.files.Missing(file.Target, "Check the path, or leave out create to make the file.")
	}
	err = cmp.Or(err, edit.RequireFullyRead(file, read))
	if err != nil {
		return "", nil, err
	}
	dropped, err := edit.DroppedControls(file.Name, file.Text().View(), content.Text)
	if err != nil {
		return "", nil, err
	}
	text, err := edit.Rewrite(file, file.Text(), content)
	if err != nil {
		return "", nil, err
	}
	how := project.ReviseOptions{AcceptHazards: args.AcceptHazards, ByWrite: true, KeepBOM: args.BOM != nil}
	after, err := w.files.Revise(file, text, how)
	if err == nil {
		err = change.Save(ctx, file, after, ledger.Complete(after.Text()))
	}
	if err != nil {
		return "", nil, err
	}
	headline, warnings = edit.RewriteReport(file, after, content)
	return headline, slices.Concat(warnings, dropped, change.Notes()), nil
}
