package walk

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Filter picks files by globs, of which the last to match decides, and by type.
type Filter struct {
	globs []glob
	types []*pattern.Pattern
}

type glob struct {
	*pattern.Pattern
	excludes     bool
	hasDirectory bool
}

// NewFilter compiles globs, each of which may be a list, and the names of types.
func NewFilter(globs, types []string) (f Filter, err error) {
	for _, list := range globs {
		for _, source := range splitGlobs(report.AsPattern(list)) {
			var g glob
			source, g.excludes = strings.CutPrefix(source, "!")
			g.hasDirectory = strings.ContainsAny(strings.Trim(source, `/\`), `/\`)
			if g.Pattern, err = pattern.Compile(source); err != nil {
				return f, err
			}
			f.globs = append(f.globs, g)
		}
	}
	for _, name := range types {
		sources, err := typePatterns(name)
		if err != nil {
			return f, err
		}
		for _, source := range sources {
			compiled, err := pattern.Compile(source)
			if err != nil {
				return f, err
			}
			f.types = append(f.types, compiled)
		}
	}
	return f, nil
}

// Matching returns the filter for the pattern of a rule.
func Matching(p *pattern.Pattern) Filter { return Filter{globs: []glob{{Pattern: p}}} }

// Empty reports whether the filter picks every file.
func (f Filter) Empty() bool { return len(f.globs)+len(f.types) == 0 }

// splitGlobs takes "*.c, *.h !old/" for a list, but "**/My Forms/*.pas" for one
// pattern.
func splitGlobs(list string) (sources []string) {
	const longestList = 4 << 10
	words := globWords(list)
	if len(words) == 0 || len(list) > longestList {
		return []string{list} // for the pattern's compiler to refuse
	}
	start, end := 0, 0
	for i, word := range words {
		at := end + strings.Index(list[end:], word)
		switch {
		case i == 0:
			start = at
		case separatesGlobs(list[start:end], list[end:at], word):
			sources, start = append(sources, list[start:end]), at
		}
		end = at + len(word)
	}
	return append(sources, list[start:end])
}

// globWords cuts at the commas and spaces outside braces and classes.
func globWords(list string) []string {
	depth := 0
	return strings.FieldsFunc(list, func(r rune) bool {
		switch r {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		return depth == 0 && (r == ',' || unicode.IsSpace(r))
	})
}

// separatesGlobs judges a gap of commas and spaces, which names can hold too. It
// separates where the next word can only start a glob, or the text before ends one.
func separatesGlobs(before, gap, next string) bool {
	isWild := func(s string) bool { return strings.ContainsAny(s, "*?") }
	name := before[strings.LastIndexAny(before, `/\`)+1:]
	excludesName := before[0] == '!' && name == before
	switch {
	case strings.HasSuffix(before, `\`): // an escaped space
		return false
	case next[0] == '!', strings.HasPrefix(next, "**/"):
		return true
	case next[0] == '*' && (strings.Contains(gap, ",") || excludesName):
		return true
	case gap == "," && !isWild(next): // as in *.c,v
		return false
	}
	return name == "" || name == "**" || isWild(name) && strings.Contains(name, ".") || strings.HasSuffix(name, "*") && isWild(next)
}

// selector returns a test of Entry.Rel for a walk of dir, or nil. A glob that names directories
// may be written from dir or from the start directory.
func (f Filter) selector(start string, dir access.Path) func(rel string) bool {
	if f.Empty() {
		return nil
	}
	prefix := ""
	if rel, err := filepath.Rel(start, dir.Absolute); err == nil && rel != "." && disk.Within(start, dir.Absolute) {
		prefix = filepath.ToSlash(rel) + "/"
	}
	byDefault := !slices.ContainsFunc(f.globs, func(g glob) bool { return !g.excludes })
	return func(rel string) bool {
		isOfType := func(p *pattern.Pattern) bool { return p.Match(path.Base(rel), false) }
		if len(f.types) > 0 && !slices.ContainsFunc(f.types, isOfType) {
			return false
		}
		for _, g := range slices.Backward(f.globs) {
			if g.Match(rel, false) || g.hasDirectory && prefix != "" && g.Match(prefix+rel, false) {
				return !g.excludes
			}
		}
		return byDefault
	}
}

// Rebase moves the literal start of a glob that is absolute, or leads upwards,
// into the path. A leading slash anchors as usual if that finds a directory.
func Rebase(start, dir, source string) (newDir, newSource string) {
	slashed := access.WithSlashes(source)
	literal, rest := access.SplitAtWildcard(slashed)
	if rest == "" {
		literal, rest = path.Split(literal)
	}
	isDir := func(given string) bool {
		resolved, err := disk.Resolve(start, given)
		if err != nil {
			return false
		}
		info, err := os.Stat(resolved.Real)
		return err == nil && info.IsDir()
	}
	switch {
	case strings.HasPrefix(literal, "../"):
		return filepath.Join(dir, literal), "/" + rest
	case filepath.IsAbs(literal) && !isDir(filepath.Join(dir, "."+literal)) && isDir(literal):
		return literal, "/" + rest
	}
	return dir, source
}
