package tools

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/tools/op/ungarble"
)

// Ungarble returns the output of commands that ran in dir, with the real text of the lines that their shell has garbled.
func (w *Workspace) Ungarble(ctx context.Context, dir string, commands []ungarble.Command, output string) string {
	// Version control needs as long to print its text again as it just did. By default this and the notice
	// still end before an agent gives the hook up, which Copilot does after 30 seconds.
	ctx, cancel := context.WithTimeout(ctx, 5*w.hookLimit)
	defer cancel()
	return ungarble.Script(ctx, w.files, dir, commands, output)
}
