package main

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/shell/relay"
	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/op/decode"
)

func decodeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "decode", Short: "Copy stdin to stdout as UTF-8, each file's lines by its rule"}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return errors.New("decode reads standard input, and takes no arguments. " +
				"For a file use `codepage-bridge cat`, and for a command `codepage-bridge run --`.")
		}
		return nil
	}
	encoding := encodingFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		err := decodeInput(cmd, cmd.OutOrStdout(), *encoding)
		if relay.IsClosedPipe(err) { // the pager was left early
			return nil
		}
		return err
	}
	return cmd
}

// decodeInput copies standard input to out as UTF-8.
func decodeInput(cmd *cobra.Command, out io.Writer, encoding string) error {
	decoder, err := newDecoder(out, encoding, nil)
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

func encodingFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("encoding", "", "decode all of the output as `NAME`, whatever the rules say")
}

// newDecoder is for the output of a command that starts in the current directory. With the encoding "", the rules decide.
func newDecoder(out io.Writer, encoding string, command []string) (_ io.WriteCloser, err error) {
	options := decode.Options{Command: command, Warn: printError}
	options.Dir, _ = filepath.Abs(".") // a directory that was removed has no rules
	if encoding != "" {
		if options.Codec, err = codec.Lookup(encoding); err != nil {
			return nil, err
		}
	}
	return decode.NewWriter(out, options), nil
}
