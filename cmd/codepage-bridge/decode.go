package main

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/shell/relay"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

func decodeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "decode", Short: "Copy stdin to stdout as UTF-8, each file's lines by its rule"}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return errors.New("decode reads standard input, and takes no arguments. For a file use `codepage-bridge cat`, and for a command `codepage-bridge run --`.")
		}
		return nil
	}
	options := decodeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		err := decodeInput(cmd, cmd.OutOrStdout(), *options)
		if relay.IsClosedPipe(err) { // the pager was left early
			return nil
		}
		return err
	}
	return cmd
}

// decodeInput copies standard input to out as UTF-8.
func decodeInput(cmd *cobra.Command, out io.Writer, options tools.DecodeOptions) error {
	decoder, err := tools.NewDecoder(out, options)
	if err != nil {
		return err
	}
	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(decoder, cmd.InOrStdin())
		copied <- err
	}()
	select {
	case err = <-copied:
	case <-cmd.Context().Done(): // a signal, which does not end a read
		err = exitInterrupted
	}
	return cmp.Or(err, decoder.Close())
}

// exitInterrupted is what a shell reports after Ctrl-C.
const exitInterrupted exitStatus = 130

func decodeFlags(cmd *cobra.Command) *tools.DecodeOptions {
	options := &tools.DecodeOptions{Warn: printError}
	cmd.Flags().StringVar(&options.Encoding, "encoding", "", "decode all of the output as `NAME`, whatever the rules say")
	return options
}
