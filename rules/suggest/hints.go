package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// Hints is what a tree's settings files say about encodings. The zero value says nothing.
type Hints struct {
	settings declared.Settings
	hints    map[*declared.Setting]*hint
	learned  vocabularies
}

// A hint is a setting, and what the survey makes of it.
type hint struct {
	*declared.Setting
	followed bool // it covers files, and they do not mostly contradict it
}

// Settings returns what the hints were taken from.
func (h *Hints) Settings() *declared.Settings { return &h.settings }

// ReadHints reads the settings files among paths, which have forward slashes. Read returns nil for a
// missing file.
func ReadHints(paths []string, read func(rel string) ([]byte, error)) *Hints {
	h := &Hints{settings: *declared.ReadSettings(paths, read), hints: map[*declared.Setting]*hint{}}
	for _, s := range h.settings.All {
		h.hints[s] = &hint{Setting: s}
	}
	return h
}

// find returns the hint for a file, or nil.
func (h *Hints) find(rel string, k kind) *hint {
	s := h.settings.For(rel)
	// Whoever sets a codepage for everything does not mean their JSON, or their batch files.
	if s == nil || k.family().hasOwnEncoding() && (s.CatchAll() || s.IsPath && !s.Names(rel)) {
		return nil
	}
	return h.hints[s]
}

// A compiler is what a file's compiler makes of UTF-8, if no setting names an encoding.
type compiler uint8

const (
	takesUTF8 compiler = iota
	takesUTF8WithBOM
	takesNoUTF8
)

func (h *Hints) compilerOf(rel string, k kind) compiler {
	var tools declared.Tools
	switch k.family() {
	case "c":
		tools = h.settings.Nearest(rel, declared.MSVC|declared.VisualC6|declared.GCC)
	case "pascal":
		tools = h.settings.Nearest(rel, declared.Delphi|declared.OldDelphi|declared.FreePascal)
	case "basic":
		tools = h.settings.Nearest(rel, declared.VisualBasic6)
	}
	switch {
	case tools&(declared.MSVC|declared.Delphi) != 0:
		return takesUTF8WithBOM
	case tools == 0 || tools&(declared.GCC|declared.FreePascal) != 0:
		return takesUTF8
	}
	return takesNoUTF8
}

// isException reports a file that has a setting of its own, and so says nothing of its kind.
func (f *File) isException() bool { return f.hint != nil && f.hint.Names(f.path) && !f.hint.Compiles() }

// follow binds ASCII files to their hints, and returns notes.
func (h *Hints) follow(files []*File) []string {
	var followed, contradicted []string
	for _, covered := range groupBy(filter(files, func(f *File) bool { return f.hint != nil }), func(f *File) *hint { return f.hint }) {
		hint := covered[0].hint
		against := filter(covered, func(f *File) bool { return !f.accepts(hint.Codec) })
		hint.followed = !hint.isContradicted(covered, len(against))
		if len(against) > 0 {
			contradicted = append(contradicted, fmt.Sprintf("%s gives %s for %q, but the bytes say otherwise in %d of %d files, such as %s. The rules follow the bytes.",
				hint.Source, hint.Codec.Name(), hint.Pattern, len(against), len(covered), against[0].path))
		}
		if !hint.followed {
			continue
		}
		for _, f := range covered {
			if f.isASCII() && readsASCII(hint.Codec) {
				f.wants = []*codec.Codec{hint.Codec}
			}
		}
		followed = append(followed, hint.Source)
	}
	notes := slices.Concat(atMost(5, h.settings.Notes, "%d more hints were ignored."), atMost(5, contradicted, "The bytes contradict %d more hints."))
	if slices.Sort(followed); len(followed) > 0 {
		notes = slices.Insert(notes, 0, "Followed hints in "+strings.Join(atMost(5, slices.Compact(followed), "and %d more"), ", ")+".")
	}
	return notes
}

// isContradicted reports a hint that more files contradict than confirm. One file cancels it only if it
// is an editor's default, and that file is half of all that it covers.
func (h *hint) isContradicted(covered []*File, against int) bool {
	confirming := count(covered, func(f *File) bool { return !f.isASCII() && f.accepts(h.Codec) })
	return against > confirming && (against > 1 || !h.Compiles() && !h.Explicit && len(covered) <= 2)
}

// atMost cuts a list short, and ends it with the number of the rest.
func atMost(n int, items []string, rest string) []string {
	if len(items) <= n+1 {
		return items
	}
	return append(items[:n:n], fmt.Sprintf(rest, len(items)-n))
}
