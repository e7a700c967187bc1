package rules

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Codecs lists the encodings that the rules name, those of was= too, in the order of their first lines.
func (f *File) Codecs() (named []*codec.Codec) {
	for _, l := range f.lines {
		if l.rule == nil {
			continue
		}
		for _, c := range []*codec.Codec{l.rule.codec, l.rule.was} {
			if c != nil && !slices.Contains(named, c) {
				named = append(named, c)
			}
		}
	}
	return named
}
