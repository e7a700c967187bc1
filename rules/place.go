package rules

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// A Place is the file or folder that a rule's pattern starts with, such as Demos in Demos/**/*.c.
type Place struct {
	Path string // relative to the root, with forward slashes
	Line int
	Rule string

	pattern *pattern.Pattern
	// floats is set for a name without an inner slash, which matches at any depth.
	floats bool
}

// Places returns the place of each rule that has one.
func (f *File) Places() (places []Place) {
	for i, l := range f.lines {
		if l.rule == nil {
			continue
		}
		if _, path, _ := cutPlace(l.rule.source); path != "" {
			floats := !strings.Contains(strings.TrimSuffix(l.rule.source, "/"), "/")
			places = append(places, Place{path, i + 1, l.rule.display, l.rule.pattern, floats})
		}
	}
	return places
}

// cutPlace cuts a pattern around its first segments, as far as those have no wildcard.
func cutPlace(source string) (anchor, path, rest string) {
	for _, start := range []string{"./", "/"} {
		if anchor == "" && strings.HasPrefix(source, start) {
			anchor = start
		}
	}
	path = source[len(anchor):]
	if wildcard := strings.IndexAny(path, `*?[{\⟦`); wildcard >= 0 {
		path = path[:strings.LastIndexByte(path[:wildcard], '/')+1]
	}
	path = strings.TrimSuffix(path, "/")
	return anchor, path, source[len(anchor)+len(path):]
}

// Match reports whether the rule's pattern matches a file.
func (p Place) Match(rel string) bool { return p.pattern.Match(rel, false) }

// Gone returns the places that no longer exist. Like a pattern, it disregards letter case.
func (f *File) Gone() []Place {
	return slices.DeleteFunc(f.Places(), func(p Place) bool { return p.floats || exists(f.root, p.Path) })
}

// CanFollow reports whether the place of the deciding rule is gone, and may have been moved so that the path is now rel.
func (d Decision) CanFollow(rel string) bool {
	rule, _ := parseLine(d.Rule) // it has been parsed before
	if d.Line == 0 || rule == nil {
		return false
	}
	_, place, _ := cutPlace(rule.source)
	below, isInPlace := strings.CutPrefix(d.Path, place)
	return place != "" && isInPlace && strings.HasSuffix(rel, below) && !exists(d.Root, place)
}

func exists(dir, rel string) bool {
	if _, err := os.Lstat(filepath.Join(dir, rel)); !errors.Is(err, fs.ErrNotExist) {
		return true
	}
	name, rest, _ := strings.Cut(rel, "/")
	entries, _ := os.ReadDir(dir) // what is no folder has none
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return strings.EqualFold(e.Name(), name) && exists(filepath.Join(dir, e.Name()), rest)
	})
}

// Move returns the rules with another path in a place. The rest of its line, and every other byte, is kept.
func (f *File) Move(p Place, to string) (*File, error) {
	i := p.Line - 1
	old := f.lines[i].rule
	anchor, _, rest := cutPlace(old.source)
	source := pattern.Literal(to)
	if anchor != "" {
		source = anchor + strings.TrimPrefix(source, "/")
	} else if !strings.ContainsAny(to, "!#:") && (p.floats || strings.Trim(rest, "/") != "") {
		source = strings.TrimPrefix(source, "/")
	}
	source += rest
	if old.negated {
		source = "!" + source
	}
	text := Rule{Pattern: source}.String()
	if !old.negated {
		text += old.gap + strings.Join(old.words, " ")
	}
	g := f.clone()
	g.lines[i].raw = slices.Concat(f.encode(old.indent+text), f.lines[i].raw[len(f.encode(old.indent+old.text)):])
	return Parse(f.path, g.Bytes())
}
