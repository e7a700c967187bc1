package tools

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/disk"
)

// A deny is one --deny or --deny-write pattern.
type deny struct {
	source string
	// anywhere is set for a pattern that matches at any depth. It sees a path
	// from the start directory on, so that no name above that hides everything.
	anywhere *pattern.Pattern
	// anchored match absolute paths: the pattern as it is spelled, and with the
	// links in its literal start followed.
	anchored []*pattern.Pattern
}

func (w *Workspace) compileDenies(flag string, sources []string) (denies []deny, err error) {
	for _, source := range sources {
		d, err := w.compileDeny(source)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", flag, clip(source, 200), err)
		}
		denies = append(denies, d)
	}
	return denies, nil
}

func (w *Workspace) compileDeny(source string) (deny, error) {
	if source == "" {
		return deny{}, errors.New("the pattern is empty")
	}
	d := deny{source: source}
	slashed := withSlashes(source)
	isName := !strings.Contains(strings.TrimSuffix(slashed, "/"), "/") && strings.Trim(slashed, "./") != ""
	if isName || strings.HasPrefix(slashed, "**/") {
		var err error
		if d.anywhere, err = pattern.Compile(source); err != nil {
			return deny{}, err
		}
	}
	literal, rest := splitAtWildcard(slashed)
	// A leading slash can mean the filesystem's root or, as in a rule, ours.
	starts := []string{cmp.Or(literal, ".")}
	if rest, rooted := strings.CutPrefix(literal, "/"); rooted && filepath.VolumeName(rest) != "" {
		starts = []string{rest} // "/C:/dir", as file URLs have it
	} else if rooted {
		starts = append(starts, "."+literal)
	}
	for _, start := range starts {
		path, err := disk.Resolve(w.start, start)
		if err != nil {
			// It may become reachable later, so its spelling is denied all the same.
			if path.Absolute = filepath.Clean(start); !filepath.IsAbs(start) {
				path.Absolute = filepath.Join(w.start, start)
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

// withSlashes spells a pattern's separators and escaped spaces as a path does.
func withSlashes(source string) string {
	return strings.NewReplacer(`\ `, " ", `\`, "/").Replace(source)
}

// splitAtWildcard cuts a pattern before its first segment that is not literal.
func splitAtWildcard(slashed string) (literal, rest string) {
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

// deniedBy returns the --deny pattern that hides an absolute path, or "".
func (w *Workspace) deniedBy(path string, isDir bool) string {
	return w.firstMatch(w.denies, path, isDir)
}

func (w *Workspace) firstMatch(denies []deny, path string, isDir bool) string {
	if len(denies) == 0 {
		return ""
	}
	absolute := pattern.NewPath(withoutRoot(path))
	relative := absolute
	if rel, err := filepath.Rel(w.start, path); err == nil {
		rel = filepath.ToSlash(rel)
		for strings.HasPrefix(rel+"/", "../") {
			rel = strings.TrimPrefix(rel[2:], "/")
		}
		relative = pattern.NewPath(rel)
	}
	for _, d := range denies {
		if d.anywhere != nil && d.anywhere.MatchPath(relative, isDir) ||
			slices.ContainsFunc(d.anchored, func(p *pattern.Pattern) bool { return p.MatchPath(absolute, isDir) }) {
			return d.source
		}
	}
	return ""
}

func (w *Workspace) checkDenies(t target) error {
	for _, path := range t.spellings() {
		if source := w.deniedBy(path, t.isDir); source != "" {
			return fmt.Errorf("%s is denied: the user keeps it from every tool (--deny %s). Go on without it, or ask the user.", t.name, source)
		}
	}
	return nil
}
