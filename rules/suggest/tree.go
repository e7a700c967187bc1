package suggest

import (
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// A verdict is what the steps so far make of a file.
type verdict struct {
	*File
	readings []sniff.Reading // best first
	wants    []*codec.Codec  // the rules that read it right, best first; empty if any will do
	rule     *rule           // the last that matches it

	damaged     bool
	followsHint bool // the files under its hint do not mostly contradict that
	vendored    bool
	stray       bool // its few characters say nothing of how the project writes
}

// A tree is the verdicts on some files, in the order of their paths.
type tree []*verdict

func newTree(files []*File) tree {
	t := make(tree, len(files))
	for i, f := range files {
		t[i] = &verdict{File: f, readings: f.alone, rule: noRule, damaged: f.isData, vendored: declared.IsVendored(f.dir())}
	}
	slices.SortFunc(t, func(a, b *verdict) int { return strings.Compare(a.Path, b.Path) })
	return t
}

// amend returns a tree with changed copies of the chosen verdicts.
func (t tree) amend(chosen func(*verdict) bool, change func(*verdict)) tree {
	t = slices.Clone(t)
	for i, f := range t {
		if chosen(f) {
			amended := *f
			change(&amended)
			t[i] = &amended
		}
	}
	return t
}

func (t tree) where(is func(*verdict) bool) (kept tree) {
	for _, f := range t {
		if is(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (t tree) count(is func(*verdict) bool) (n int) {
	for _, f := range t {
		if is(f) {
			n++
		}
	}
	return n
}

func (t tree) some(is func(*verdict) bool) bool { return slices.ContainsFunc(t, is) }

func (t tree) all(is func(*verdict) bool) bool {
	return !t.some(func(f *verdict) bool { return !is(f) })
}

func (t tree) allAccept(c *codec.Codec) bool {
	return t.all(func(f *verdict) bool { return f.accepts(c) })
}

func (t tree) own() tree { return t.where(func(f *verdict) bool { return !f.vendored }) }

func (t tree) byKind() []tree { return groupBy(t, func(f *verdict) kind { return f.kind }) }

// groupBy splits a tree by key, in the order of each key's first file.
func groupBy[K comparable](t tree, key func(*verdict) K) (groups []tree) {
	place := map[K]int{}
	for _, f := range t {
		k := key(f)
		at, ok := place[k]
		if !ok {
			at, place[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], f)
	}
	return groups
}

func largestFirst(groups []tree) []tree {
	slices.SortStableFunc(groups, func(a, b tree) int { return len(b) - len(a) })
	return groups
}

// readingIn returns the reading that c gives, which is empty if it is an unlikely one.
func (f *verdict) readingIn(c *codec.Codec) sniff.Reading {
	for _, r := range f.readings {
		if r.Is(c) {
			return r
		}
	}
	return sniff.Reading{}
}

// firstChoice returns the encoding that the file wants most, or nil.
func (f *verdict) firstChoice() *codec.Codec {
	if len(f.wants) == 0 {
		return nil
	}
	return f.wants[0]
}

// readsASCII reports whether an ASCII file reads the same in c.
func readsASCII(c *codec.Codec) bool { return c.ASCIICompatible() || c.Stateful() }

// accepts reports whether the file reads right under a rule for c.
func (f *verdict) accepts(c *codec.Codec) bool {
	if len(f.wants) == 0 {
		return f.bom != nil || readsASCII(c)
	}
	return slices.Contains(f.wants, c)
}

// undecided reports an ASCII file that neither a hint nor a declaration speaks for.
func (f *verdict) undecided() bool { return f.isASCII() && len(f.wants) == 0 }

// misread reports whether the file still needs a rule. A damaged one gets its own in any case.
func (f *verdict) misread() bool { return !f.damaged && !f.accepts(f.rule.codec) }

// resembles reports whether a new file in this format would be like f.
func (f *verdict) resembles(as format) bool {
	switch {
	case f.bom == codec.UTF8() && !f.stray:
		return as.bom
	case f.bom == nil && f.hasText() && as.bom:
		return false
	}
	return f.accepts(as.codec)
}

// unlikeItsRule reports whether a new file beside f would be saved otherwise than f is.
func (f *verdict) unlikeItsRule() bool {
	return !f.damaged && !f.garbled && !f.resembles(f.rule.format)
}

// ownFormat is the format that is most like the file.
func (f *verdict) ownFormat() format {
	if len(f.wants) == 0 {
		return format{codec.UTF8(), f.bom == codec.UTF8()}
	}
	return format{codec: f.wants[0]}
}
