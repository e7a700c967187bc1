package tools

import (
	"cmp"
	"context"
	"errors"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/read"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// ReadArgs are the arguments of [Workspace.Read].
type ReadArgs = read.Args

// Read shows a file, and records what it showed of a text file as read.
func (w *Workspace) Read(ctx context.Context, args ReadArgs) (report.Result, error) {
	result, markRead, err := w.read(ctx, args, read.NewBudget(w.resultBytes, w.clientTokens))
	// A cancelled call's result never reaches the caller.
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return report.Result{}, err
	}
	if markRead != nil {
		markRead()
	}
	return result, nil
}

// read returns a result that fits in room, from which the caller takes its text. For a text
// file, markRead is to be called once it is certain that the result will be returned.
func (w *Workspace) read(ctx context.Context, args ReadArgs, room *read.Budget) (result report.Result, markRead func(), err error) {
	if err := args.Check(); err != nil {
		return report.Result{}, nil, err
	}
	t, err := w.files.ResolveFile(ctx, args.FilePath, access.Reading)
	if err != nil {
		return report.Result{}, nil, err
	}
	entry := w.files.Ledger.Hold(disk.Key(t.Real))
	defer entry.Release()
	file, err := w.files.LoadExisting(t)
	if errors.Is(err, project.ErrMissing) {
		entry.Forget() // the caller now knows that it is gone
	}
	if err != nil {
		return report.Result{}, nil, err
	}
	if file.Kind == project.Media {
		result, err = read.Media(ctx, w.pdfs, file, args, room)
		return result, nil, err
	}
	w.files.Ledger.Follow(entry, file.Fingerprint())
	known, _ := entry.Coverage(file.Fingerprint())
	damaged := file.Damage().Count()
	result, shown, err := read.Lines(file, args, known.Seen, damaged > entry.DamagedLines(), room)
	if err != nil {
		return report.Result{}, nil, err
	}
	return result, entry.ShowLater(file.Fingerprint(), shown, damaged), nil
}
