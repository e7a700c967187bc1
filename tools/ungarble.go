package tools

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/tools/op/ungarble"
)

// Ungarble returns the output of commands that ran in dir, with the real text of the lines that their shell has garbled.
func (w *Workspace) Ungarble(ctx context.Context, dir string, commands []ungarble.Command, output string) string {
	return ungarble.Script(ctx, w.files, dir, commands, output)
}
