package declared

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A Relabelling replaces the label of a value.
type Relabelling struct {
	Value
	New string
}

// Relabel returns the changes that a file's declarations need when its text, given in UTF-8, goes from one encoding to another.
// It also returns every label that the file has.
func Relabel(name string, text []byte, from *codec.Codec, to codec.Format) (changes []Relabelling, all []Value) {
	var stale []Value
	first := Find(name, text)
	for _, d := range first {
		all = append(all, d.Value)
		hasText := !codec.IsASCII(text[d.Scope.Start:d.Scope.End])
		switch {
		case d.Scope.Start > 0 && (d.Codec == nil || !d.BOMWins && !hasText): // a chcp that is for the commands' output
		case d.Codec != nil || hasText: // a label that we lack may be a placeholder
			stale = append(stale, d.Value)
		}
	}
	for _, v := range repeats(name, text, first) {
		all = append(all, v)
		if v.Codec == from || len(stale) > 0 && v.Codec == stale[0].Codec {
			stale = append(stale, v)
		}
	}
	for _, v := range stale {
		if label := v.LabelFor(to); v.Codec != to.Codec && label != "" && label != v.Label {
			changes = append(changes, Relabelling{v, label})
		}
	}
	return changes, all
}

// Apply returns text with its labels replaced.
func Apply(text []byte, changes []Relabelling) []byte {
	if len(changes) == 0 {
		return text
	}
	var out []byte
	done := 0
	for _, change := range slices.SortedFunc(slices.Values(changes), func(a, b Relabelling) int { return a.Offset - b.Offset }) {
		out = append(append(out, text[done:change.Offset]...), change.New...)
		done = change.Span().End
	}
	return append(out, text[done:]...)
}
