package suggest

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A format is how a rule saves a new file.
type format struct {
	codec *codec.Codec
	bom   bool // for UTF-8
}

// readsASCII reports whether an ASCII file reads the same in c.
func readsASCII(c *codec.Codec) bool { return c.ASCIICompatible() || c.Stateful() }

// accepts reports whether the file reads right under a rule for c.
func (f *File) accepts(c *codec.Codec) bool {
	if len(f.wants) == 0 {
		return f.bom != nil || readsASCII(c)
	}
	return slices.Contains(f.wants, c)
}

func allAccept(files []*File, c *codec.Codec) bool {
	return !slices.ContainsFunc(files, func(f *File) bool { return !f.accepts(c) })
}

// misread reports whether the file still needs a rule. A damaged one gets its own in any case.
func (f *File) misread() bool { return !f.damaged && !f.accepts(f.ruled.codec) }

// undecided reports an ASCII file that neither a hint nor a declaration speaks for.
func (f *File) undecided() bool { return f.isASCII() && len(f.wants) == 0 }

// resembles reports whether a new file in this format would be like f.
func (f *File) resembles(as format) bool {
	switch {
	case f.bom == codec.UTF8() && !f.stray:
		return as.bom
	case f.bom == nil && !f.isASCII() && as.bom:
		return false
	}
	return f.accepts(as.codec)
}

// unlikeItsRule reports whether a new file beside f would be saved otherwise than f is.
func (f *File) unlikeItsRule() bool { return !f.damaged && !f.garbled && !f.resembles(f.ruled) }

// ownFormat is the format that is most like the file. Its codec is nil if any will do.
func (f *File) ownFormat() format {
	if f.bom == codec.UTF8() {
		return format{f.bom, true}
	}
	return format{codec: f.firstChoice()}
}

// formatIn adds a BOM to UTF-8 if that is usual among files.
func formatIn(c *codec.Codec, files []*File) format {
	if c != codec.UTF8() || len(files) == 0 {
		return format{codec: c}
	}
	marked := count(files, func(f *File) bool {
		return f.bom == c && !f.stray || f.isASCII() && f.hint != nil && f.hint.BOM && len(f.wants) > 0 ||
			f.undecided() && f.compiler == takesUTF8WithBOM
	})
	unmarked := count(files, func(f *File) bool { return !f.isASCII() && slices.Contains(f.wants, c) })
	// Where a BOM is not needed it is often an accident, which a few files do not make a habit.
	habit := 4*marked >= len(files) || marked > 1 && files[0].kind.family().needsBOM()
	return format{c, marked > unmarked && habit}
}
