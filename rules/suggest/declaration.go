package suggest

import (
	"bytes"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// declaredEncoding returns the encoding that a file names for its text, or that its format implies.
func declaredEncoding(rel string, text []byte) *codec.Codec {
	all := declared.Find(rel, text)
	if len(all) == 0 {
		if bytes.HasPrefix(text, []byte("<?xml")) {
			return codec.UTF8()
		}
		return nil
	}
	first := nextHigh(text, 0)
	d := all[max(0, slices.IndexFunc(all, func(d declared.Declaration) bool { return first < d.Scope.End }))]
	if d.Codec == nil || d.Codec.UnitSize() > 1 || d.Codec.Name() == "ascii" || first < d.Scope.Start {
		return nil
	}
	return d.Codec
}

// followDeclarations binds ASCII files to the encoding that they declare, as their readers will take
// new text to be in it.
func followDeclarations(files []*File) {
	legacyTree := slices.ContainsFunc(files, func(f *File) bool { return f.firstChoice() != nil && f.firstChoice().Legacy() })
	// Where no .properties file has raw text, the escapes in some speak for all.
	properties := filter(files, func(f *File) bool { return f.kind.name == ".properties" && !f.vendored })
	onlyEscapes := count(properties, (*File).isASCII) == len(properties) && slices.ContainsFunc(properties, func(f *File) bool { return f.escaped })
	for _, f := range files {
		switch {
		case !f.isASCII():
			// The name of an ISO page mostly stands for the Windows page that extends it.
			if wider := windowsExtension(f.firstChoice()); f.declared == f.firstChoice() && slices.Contains(f.wants, wider) {
				f.wants = slices.Insert(slices.Clone(f.wants), 0, wider)
			}
		case f.obeysHint():
		case legacyTree && (f.escaped || onlyEscapes && f.kind.name == ".properties" && f.undecided()):
			// Latin-1 is what Java reads, and has the tools refuse text that needs an escape.
			f.wants = []*codec.Codec{named("iso-8859-1"), named("windows-1252")}
		case f.declared != nil && readsASCII(f.declared):
			f.wants = []*codec.Codec{f.declared}
			if wider := windowsExtension(f.declared); wider != nil {
				f.wants = append(f.wants, wider)
			}
		case f.undecided() && f.name() == "CMakeLists.txt":
			f.wants = []*codec.Codec{codec.UTF8()} // the one .txt whose reader insists on it
		}
	}
}

// windowsExtension returns the Windows page that extends an ISO page, or nil.
func windowsExtension(c *codec.Codec) *codec.Codec {
	if c == nil {
		return nil
	}
	switch c.Name() {
	case "iso-8859-1":
		return named("windows-1252")
	case "iso-8859-9":
		return named("windows-1254")
	case "iso-8859-11":
		return named("windows-874")
	}
	return nil
}

// named returns the codec for a label, or nil.
func named(label string) *codec.Codec {
	c, _ := codec.Lookup(label)
	return c
}
