package decode

import (
	"bytes"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A fixedDecoder decodes everything with one codec, and guesses nothing.
type fixedDecoder struct {
	codec   *codec.Codec
	pending []byte
	begun   bool
}

func (d *fixedDecoder) waiting() bool { return len(d.pending) > 0 }

func (d *fixedDecoder) decode(dst, input []byte, state flow) []byte {
	d.pending = append(d.pending, input...)
	for d.codec.Stateful() { // each line starts in ASCII
		end := bytes.IndexByte(d.pending, '\n') + 1
		if end == 0 {
			break
		}
		dst, d.pending = appendIn(dst, d.codec, d.pending[:end]), d.pending[end:]
	}
	end := len(d.pending)
	if state == flowing && d.codec.Stateful() && end < maxLine {
		return dst
	}
	if whole := wholeIn(d.codec, d.pending); state != ended && end-whole < maxLine {
		end = whole
	}
	text := d.pending[:end]
	if !d.begun && d.codec.UnitSize() > 1 {
		text = bytes.TrimPrefix(text, d.codec.BOM())
	}
	dst, d.begun = appendIn(dst, d.codec, text), d.begun || end > 0
	d.pending = d.pending[:copy(d.pending, d.pending[end:])]
	return dst
}
