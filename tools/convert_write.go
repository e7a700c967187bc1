package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/tools/internal/disk"
)

// A rewrite is a file as it was checked, and the bytes that it is to have.
type rewrite struct {
	old  disk.Snapshot
	data []byte
}

// rewriteAll makes every rewrite or, if one fails or the user interrupts, takes
// back those before it: converted files must not be left under their old rules.
func (w *Workspace) rewriteAll(ctx context.Context, all []rewrite, progress func(string, int)) error {
	for i, r := range all {
		progress("Converted", i)
		err := ctx.Err()
		if err == nil {
			err = w.swapBytes(ctx, r.old.Path, r.old.Bytes, r.data)
		}
		if err != nil {
			return errors.Join(err, w.takeBack(context.WithoutCancel(ctx), all[:i]))
		}
	}
	return nil
}

// takeBack returns, as an error, the state that the files are left in.
func (w *Workspace) takeBack(ctx context.Context, done []rewrite) error {
	var stuck []error
	for _, r := range slices.Backward(done) {
		if err := w.swapBytes(ctx, r.old.Path, r.data, r.old.Bytes); err != nil {
			stuck = append(stuck, fmt.Errorf("%s stays converted, and could not be restored: %w", w.display(r.old.Path), err))
		}
	}
	if len(stuck) > 0 {
		return fmt.Errorf("%w\nEvery other file is as it was. Restore those from version control, or run check to see which rules they need.", errors.Join(stuck...))
	}
	return errors.New("Nothing was converted: every file is as it was.")
}

// swapBytes gives a file that holds from the bytes to. It may hold them already,
// through a hard link.
func (w *Workspace) swapBytes(ctx context.Context, real string, from, to []byte) error {
	unlock, err := disk.Lock(ctx, real)
	if err != nil {
		return err
	}
	defer unlock()
	current, err := disk.Load(real, func([]byte) int64 { return w.textBytes })
	switch {
	case err != nil || bytes.Equal(current.Bytes, to):
		return err
	case !bytes.Equal(current.Bytes, from):
		return fmt.Errorf("%s changed on disk during the conversion. Run the command again.", w.display(real))
	}
	return disk.Replace(ctx, current, to)
}
