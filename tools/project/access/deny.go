package access

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A deny is one --deny or --deny-write pattern.
type deny struct {
	source string // how the user gave it, for messages
	// anywhere is set for a pattern that matches at any depth. It sees a path
	// from the start directory on, so that no name above that hides everything.
	anywhere *pattern.Pattern
	// anchored match absolute paths: the pattern as it is spelled, and with the
	// links in its literal start followed.
	anchored []*pattern.Pattern
	except   []deny
}

func (p *Policy) compileDenies(flag string, given []string) (denies []deny, err error) {
	for _, typed := range given {
		sources, err := p.meantPatterns(typed)
		for i := 0; err == nil && i < len(sources); i++ {
			var d deny
			d, err = p.compileDeny(sources[i])
			d.source = flag + " " + typed
			denies = append(denies, d)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", flag, report.Clip(typed, 200), err)
		}
	}
	return denies, nil
}

func (p *Policy) compileRules(given []PathRule) (denies []deny, err error) {
	for _, rule := range given {
		var compiled []deny
		for _, source := range append([]string{rule.Pattern}, rule.Except...) {
			d, err := p.compileDeny(source)
			if err != nil {
				return nil, fmt.Errorf("The client's path rule %s cannot be applied: %w. Ask the user to rewrite it.",
					report.Clip(source, 200), err)
			}
			compiled = append(compiled, d)
		}
		compiled[0].source, compiled[0].except = "the client's rule for "+rule.Pattern, compiled[1:]
		denies = append(denies, compiled[0])
	}
	return denies, nil
}

func (p *Policy) compileDeny(source string) (deny, error) {
	if source == "" {
		return deny{}, errors.New("the pattern is empty")
	}
	var d deny
	slashed := WithSlashes(source)
	isName := !strings.Contains(strings.TrimSuffix(slashed, "/"), "/") && strings.Trim(slashed, "./") != ""
	if isName || strings.HasPrefix(slashed, "**/") {
		var err error
		if d.anywhere, err = pattern.Compile(source); err != nil {
			return deny{}, err
		}
	}
	literal, rest := SplitAtWildcard(slashed)
	literal = report.FromMarkers(literal)
	// A leading slash can mean the filesystem's root or, as in a rule, ours.
	starts := []string{cmp.Or(literal, ".")}
	if rest, rooted := strings.CutPrefix(literal, "/"); rooted && filepath.VolumeName(rest) != "" {
		starts = []string{rest} // "/C:/dir", as file URLs have it
	} else if rooted {
		starts = append(starts, "."+literal)
	}
	for _, start := range starts {
		path, err := disk.Resolve(p.anchor, start)
		if err != nil {
			// It may become reachable later, so its spelling is denied all the same.
			path.Absolute = filepath.Clean(start)
			if !filepath.IsAbs(start) {
				path.Absolute = filepath.Join(p.anchor, start)
			}
			path.Real = path.Absolute
		}
		for _, base := range slices.Compact([]string{path.Absolute, path.Real}) {
			compiled, err := pattern.Compile(anchoredPattern(base, rest))
			if err != nil {
				return deny{}, err
			}
			d.anchored = append(d.anchored, compiled)
		}
	}
	return d, nil
}

// WithSlashes spells a pattern's separators and escaped spaces as a path does.
func WithSlashes(source string) string {
	return strings.NewReplacer(`\ `, " ", `\`, "/").Replace(source)
}

// SplitAtWildcard cuts a pattern before its first segment that is not literal.
func SplitAtWildcard(slashed string) (literal, rest string) {
	wildcard := strings.IndexAny(slashed, "*?[{")
	if wildcard < 0 {
		return slashed, ""
	}
	cut := strings.LastIndexByte(slashed[:wildcard], '/') + 1
	return slashed[:cut], slashed[cut:]
}

func anchoredPattern(base, rest string) string {
	switch base = withoutRoot(base); {
	case base == "" && rest == "":
		return "/**"
	case base == "":
		return "/" + rest
	case rest == "":
		return pattern.Literal(base)
	}
	return pattern.Literal(base) + "/" + rest
}

func withoutRoot(absolute string) string { return strings.Trim(filepath.ToSlash(absolute), "/") }

// DeniedBy says what hides an absolute path, or returns "".
func (p *Policy) DeniedBy(path string, isDir bool) string {
	if holds(p.private, path) {
		return privateSource
	}
	return cmp.Or(p.firstMatch(p.denies, path, isDir), p.hiddenByClient(path, isDir))
}

func (p *Policy) hiddenByClient(path string, isDir bool) string {
	if p.hides == nil {
		return ""
	}
	return p.hides(path, isDir)
}

func (p *Policy) firstMatch(denies []deny, path string, isDir bool) string {
	if len(denies) == 0 {
		return ""
	}
	matches := p.matcher(path, isDir)
	for _, d := range denies {
		if matches(d) && !p.excepted(d, path, isDir) {
			return d.source
		}
	}
	return ""
}

// matcher prepares an absolute path for being tried against many denies.
func (p *Policy) matcher(path string, isDir bool) func(deny) bool {
	var absolute []pattern.Path
	for _, form := range p.anchoredForms(path) {
		absolute = append(absolute, pattern.NewPath(withoutRoot(form)))
	}
	relative := absolute[0]
	if rel, err := filepath.Rel(p.start, path); err == nil {
		rel = filepath.ToSlash(rel)
		for strings.HasPrefix(rel+"/", "../") {
			rel = strings.TrimPrefix(rel[2:], "/")
		}
		relative = pattern.NewPath(rel)
	}
	return func(d deny) bool {
		if d.anywhere != nil && d.anywhere.MatchPath(relative, isDir) {
			return true
		}
		return slices.ContainsFunc(d.anchored, func(a *pattern.Pattern) bool {
			return slices.ContainsFunc(absolute, func(form pattern.Path) bool { return a.MatchPath(form, isDir) })
		})
	}
}

// excepted reports whether an exception takes a path out of a deny that matches it. As in
// gitignore, it must name what the deny names: no file is taken out of a denied folder.
func (p *Policy) excepted(d deny, path string, isDir bool) bool {
	if len(d.except) == 0 || filepath.Dir(path) == path {
		return false
	}
	itself, parent := p.matcher(path, isDir), p.matcher(filepath.Dir(path), true)
	if parent(d) {
		return p.excepted(d, filepath.Dir(path), true)
	}
	return slices.ContainsFunc(d.except, func(e deny) bool { return itself(e) && !parent(e) })
}

// HasDenies reports whether any path is hidden.
func (p *Policy) HasDenies() bool { return len(p.denies) > 0 || p.hides != nil || p.privateInReach }

// CheckDenies refuses a path that is hidden under any of its spellings.
func (p *Policy) CheckDenies(t Path) error {
	for _, path := range t.Spellings() {
		if why := p.hiddenByClient(path, t.IsDir); why != "" {
			return &RefusedError{t.Name, HiddenByClient, why}
		}
		source := p.DeniedBy(path, t.IsDir)
		if source == "" && t.IsDir {
			source = p.contentDeniedBy(path)
		}
		switch {
		case source == privateSource:
			return &RefusedError{Name: t.Name, Cause: Private}
		case source != "":
			return &RefusedError{t.Name, Denied, source}
		}
	}
	return nil
}

// contentDeniedBy returns a pattern such as keys/** that hides all in a directory, which would otherwise seem empty.
func (p *Policy) contentDeniedBy(dir string) string {
	const anyName = "\x01 a name that only a * matches \x01"
	withoutExceptions := slices.DeleteFunc(slices.Clone(p.denies), func(d deny) bool { return len(d.except) > 0 })
	return p.firstMatch(withoutExceptions, filepath.Join(dir, anyName), false)
}
