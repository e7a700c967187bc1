package project

import (
	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// ForeignEncoding returns ISO-2022-JP or an EBCDIC page if data looks like that, and the rule reads it
// as ASCII or a superset; or else nil. Such a file decodes without an error, to nonsense.
func (t Target) ForeignEncoding(data []byte, format codec.Format) *codec.Codec {
	if t.Rule.Exact || format.BOM || !format.Codec.ASCIICompatible() || !sniff.Foreign(data) {
		return nil
	}
	return sniff.Best(data, nil).Codec
}

func (f *File) foreignEncoding() *codec.Codec {
	if !f.askedForeign {
		f.foreign, f.askedForeign = f.ForeignEncoding(f.Data, f.Format), true
	}
	return f.foreign
}

// IsASCII reports whether the file is plain ASCII, and reads so under its rule.
func (f *File) IsASCII() bool {
	c := f.Format.Codec
	return (c.ASCIICompatible() || c.Stateful()) && codec.IsASCII(f.Data) && !sniff.Foreign(f.Data)
}
