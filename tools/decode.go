package tools

import (
	"io"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/op/decode"
)

// DecodeOptions say where the output that [NewDecoder] gets comes from.
type DecodeOptions struct {
	Dir      string      // where the command starts; the current directory if empty
	Command  []string    // its words, if known; the files that they name are a hint
	Encoding string      // if set, all of the output is in this encoding
	Warn     func(error) // if set, hears on Close of a broken rules file that the output needed
}

// NewDecoder returns a writer that passes a command's output on to out as UTF-8: a file's lines by
// its rule, and other lines by their best fit. Close writes the rest, and leaves out open.
func NewDecoder(out io.Writer, options DecodeOptions) (_ io.WriteCloser, err error) {
	from := decode.Options{Command: options.Command, Warn: options.Warn}
	if options.Encoding != "" {
		if from.Codec, err = codec.Lookup(options.Encoding); err != nil {
			return nil, err
		}
	}
	from.Dir, _ = filepath.Abs(options.Dir) // a directory that was removed has no rules
	return decode.NewWriter(out, from), nil
}
