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
	first := codec.NextNonASCII(text, 0)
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
		case !f.isASCII() || f.obeysHint():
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

// stated returns the encoding that the file or a setting names for it, if that reads it right.
func (f *File) stated() *codec.Codec {
	if f.declared != nil && slices.Contains(f.wants, f.declared) {
		return f.declared
	}
	if f.hint != nil && slices.Contains(f.wants, f.hint.Codec) {
		return f.hint.Codec
	}
	return nil
}

// preferStated lets a stated encoding beat a guess that reads the same today, but would save other text differently.
// It does so for the file itself, and for the whole tree if no file there tells the two apart.
func preferStated(files []*File) {
	withText := filter(files, func(f *File) bool { return !f.isASCII() && len(f.wants) > 0 })
	witnesses := filter(files, func(f *File) bool {
		return f.stated() != nil && windowsExtension(f.stated()) == nil && !f.vendored && !f.isException() && !f.hint.forOneFolder()
	})
	for _, guessed := range groupBy(filter(withText, func(f *File) bool { return f.stated() == nil }), (*File).firstChoice) {
		guess := guessed[0].firstChoice()
		if slices.ContainsFunc(files, func(f *File) bool { return f.stated() == guess }) {
			continue
		}
		for _, stating := range groupBy(witnesses, (*File).stated) {
			c := stating[0].stated()
			if !slices.ContainsFunc(slices.Concat(guessed, stating), func(f *File) bool { return !f.used.ReadsAlike(guess, c) }) {
				for _, f := range guessed {
					f.wants = []*codec.Codec{c}
				}
				break
			}
		}
	}
	for _, f := range withText {
		// The name of an ISO page mostly stands for the Windows page that extends it.
		if c := f.stated(); c != nil && slices.Contains(f.wants, windowsExtension(c)) {
			f.wants = []*codec.Codec{windowsExtension(c), c}
			if c != f.declared {
				slices.Reverse(f.wants)
			}
		} else if c != nil {
			f.wants = []*codec.Codec{c}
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
