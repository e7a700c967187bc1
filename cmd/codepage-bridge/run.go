package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/shell"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/shell/relay"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "run [flags] -- COMMAND [ARGUMENT...]", Short: "Run a command, and show what it prints as UTF-8"}
	encoding := encodingFlag(cmd)
	cmd.Flags().SetInterspersed(false) // PowerShell may drop the --
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("run needs a command, as in `codepage-bridge run -- git diff`.")
		}
		recoverIn("")
		words := shell.CommandWords(args)
		status, err := relay.Run(relay.Command{
			Args:        args,
			NewFilter:   func(out io.Writer) (io.WriteCloser, error) { return newDecoder(out, *encoding, words) },
			LeaveBehind: []string{"decode", "--encoding=" + *encoding},
		})
		if err != nil {
			printError(err)
		}
		return exitStatus(status)
	}
	return cmd
}
