package rules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// Len returns the number of lines.
func (f *File) Len() int { return len(f.lines) }

// AddOption returns rules that give some files one more option, and leave the rest of their rules as they are.
// No other of the files in among gets it, nor with kindOnly a later file with another extension. Paths are relative to the root.
//
// Options do not add up from line to line. So a line that decides only such files gains the option, and
// any other is followed by a narrower copy that has it.
func (f *File) AddOption(option string, files, among []string, kindOnly bool) (_ *File, err error) {
	if len(files) == 0 {
		return f, nil
	}
	wanted, decidedBy := map[string]bool{}, map[int][]string{}
	for _, rel := range files {
		wanted[rel] = true
	}
	for _, rel := range slices.Sorted(slices.Values(among)) {
		i := f.lastMatch(pattern.NewPath(rel))
		decidedBy[i] = append(decidedBy[i], rel)
	}
	g, first := f.clone(), true
	for _, i := range slices.Sorted(maps.Keys(decidedBy)) {
		mine := slices.DeleteFunc(slices.Clone(decidedBy[i]), func(rel string) bool { return !wanted[rel] })
		if len(mine) == 0 {
			continue
		}
		words, at := []string{"utf-8"}, f.firstRule()
		if i >= 0 && !f.lines[i].rule.negated {
			words = f.lines[i].rule.words
		}
		if i >= 0 {
			at = i + 1
		}
		at += len(g.lines) - len(f.lines)
		rule := Rule{"*", words[0], append(slices.Clone(words[1:]), option)}
		if i >= 0 && len(mine) == len(decidedBy[i]) && (!kindOnly || f.lines[i].rule.isOnlyFor(mine)) {
			var update Update
			update, err = g.SetEncoding(Decision{Line: at}, rule.Encoding, rule.Options)
			g = update.File
		} else {
			err = g.insertEach(at, rule, f.narrowPatterns(i, mine, wanted, decidedBy, first))
		}
		if err != nil {
			return nil, err
		}
		first = false
	}
	return g, nil
}

// isOnlyFor reports whether a rule cannot match a later file of another kind than these.
func (r *parsedRule) isOnlyFor(files []string) bool {
	return strings.HasSuffix(strings.ToLower(r.source), strings.ToLower(path.Ext(files[0])))
}

// firstRule returns the index of the first rule, or the end.
func (f *File) firstRule() int {
	if i := slices.IndexFunc(f.lines, func(l line) bool { return l.rule != nil }); i >= 0 {
		return i
	}
	return len(f.lines)
}

// narrowPatterns covers mine, which line i decides, by their extensions: in the whole tree if anywhere is set, or else in
// their folder. It names them one by one if that would take another file from this line or an earlier one.
func (f *File) narrowPatterns(i int, mine []string, wanted map[string]bool, decidedBy map[int][]string, anywhere bool) []string {
	dir, extensions := path.Dir(mine[0]), map[string]bool{}
	var names []string
	for _, rel := range mine {
		for dir != "." && !strings.HasPrefix(rel, dir+"/") {
			dir = path.Dir(dir)
		}
		extensions[strings.ToLower(strings.TrimPrefix(path.Ext(rel), "."))] = true
		names = append(names, pattern.Literal(rel))
	}
	kinds := "*." + strings.Join(slices.Sorted(maps.Keys(extensions)), ",")
	if len(extensions) > 1 {
		kinds = "*.{" + kinds[len("*."):] + "}"
	}
	if dir != "." && (!anywhere || i >= 0 && strings.Contains(f.lines[i].rule.source, "/")) {
		kinds = pattern.Literal(dir) + "/**/" + kinds
	}
	p, err := pattern.Compile(kinds)
	if err != nil {
		return names
	}
	for line, files := range decidedBy {
		takes := func(rel string) bool { return p.Match(rel, false) && (line < i || !wanted[rel]) }
		if line <= i && slices.ContainsFunc(files, takes) {
			return names
		}
	}
	return []string{kinds}
}

func (f *File) insertEach(at int, r Rule, patterns []string) error {
	for n, source := range patterns {
		r.Pattern = source
		parsed, err := r.parse()
		if err != nil {
			return err
		}
		f.insert(at+n, line{raw: f.encode(parsed.text), rule: parsed})
	}
	return nil
}
