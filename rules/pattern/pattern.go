// Package pattern matches slash-separated relative paths against gitignore
// patterns, in two dialects.
//
//   - [Pattern] is the rule dialect, shared by .encoding-rules, glob and
//     --deny. It adds braces and \ as a separator, and it ignores letter case
//     and Unicode normal form.
//   - [Gitignore] is a .gitignore file, read as git reads it.
//
// Both are scanned into tokens and cut at the slashes into a sequence of
// segments. This package owns anchoring, ** and folding; gobwas/glob matches
// a single segment against a single name.
package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxBytes      = 4 << 10
	maxWildcards  = 6 // in one segment
	maxExpansions = 1000
	maxNesting    = 16 // of braces; each level copies all that it holds
)

// A Pattern is a compiled pattern of the rule dialect. It is safe for
// concurrent use.
type Pattern struct {
	alternatives []sequence // one for each expansion of the braces
	literal      bool
	size         int
}

// Compile parses a pattern of the rule dialect. A leading ! is the caller's
// business: here it is an ordinary character.
func Compile(source string) (*Pattern, error) {
	switch {
	case source == "":
		return nil, errors.New("The pattern is empty. Use * to match every file.")
	case len(source) > maxBytes:
		return nil, fmt.Errorf("The pattern is %d bytes long, over the limit of 4 KiB. Split it into shorter patterns.", len(source))
	case !utf8.ValidString(source):
		return nil, fmt.Errorf("The pattern %q is not valid UTF-8. Write such a byte as a marker like ⟦D6⟧, or use ? or *.", source)
	}
	p, err := compile(source)
	if err != nil {
		return nil, fmt.Errorf(`The pattern "%s" %w`, Clip(source), err)
	}
	return p, nil
}

func compile(source string) (*Pattern, error) {
	tokens, err := scanRule(readMarkers(source))
	if err != nil {
		return nil, err
	}
	expansions, err := expandBraces(tokens)
	if err != nil {
		return nil, err
	}
	p := &Pattern{literal: allLiteral(tokens)}
	for _, expansion := range expansions {
		if len(expansion) == 0 {
			continue
		}
		alternative, err := ruleSequence(expansion)
		if err != nil {
			return nil, err
		}
		p.alternatives = append(p.alternatives, alternative)
		p.size += len(expansion)
	}
	return p, nil
}

// ruleSequence compiles a pattern without braces.
func ruleSequence(tokens []token) (sequence, error) {
	parts, anchored, dirOnly := splitSegments(tokens)
	parts = slices.DeleteFunc(parts, func(part []token) bool { return len(part) == 0 || spells(part, ".") })
	if len(parts) == 0 { // the root itself, which covers everything
		return newSequence([][]token{{{kind: star}}}, true, false)
	}
	for _, part := range parts {
		if spells(part, "..") {
			return sequence{}, errors.New("has a .. segment, which never matches. " +
				"Write the path downwards from the directory that it applies to.")
		}
		if n := countWildcards(part); n > maxWildcards {
			return sequence{}, fmt.Errorf("has %d wildcards in one path segment, over the limit of %d. "+
				"Use fewer, or several patterns.", n, maxWildcards)
		}
	}
	return newSequence(parts, anchored, dirOnly)
}

// Clip keeps a long pattern, or other word of a rule, from crowding the advice out of a message.
func Clip(source string) string {
	if runes := []rune(source); len(runes) > 80 {
		return string(runes[:80]) + "…"
	}
	return source
}

// Match reports whether the pattern matches rel or a directory above it.
func (p *Pattern) Match(rel string, isDir bool) bool {
	return p.MatchPath(NewPath(rel), isDir)
}

// MatchPath is Match for a path that is tried against many patterns.
func (p *Pattern) MatchPath(path Path, isDir bool) bool {
	for i := range p.alternatives {
		if q := &p.alternatives[i]; q.ends&^path.ends == 0 && q.covers(path.names, isDir) {
			return true
		}
	}
	return false
}

// Exact reports whether the pattern is literal and names the file rel itself
// rather than a directory above it.
func (p *Pattern) Exact(rel string) bool {
	return p.IsLiteral() && p.alternatives[0].matches(NewPath(rel).names, false)
}

// IsLiteral reports whether the pattern could be exact for some file: it has
// no wildcard, class, braces or trailing slash. A special character alone in
// brackets, as in [[], is an escape and no class.
func (p *Pattern) IsLiteral() bool {
	return p.literal && !p.alternatives[0].dirOnly
}

// Size is the pattern's length in characters once its braces are expanded.
// Memory and matching time are proportional to it.
func (p *Pattern) Size() int { return p.size }

// Equal reports whether p and q are two spellings of one pattern, as are
// ./Src\*.c and src/*.C.
func (p *Pattern) Equal(q *Pattern) bool {
	return p.within(q) && q.within(p)
}

func (p *Pattern) within(q *Pattern) bool {
	for _, alternative := range p.alternatives {
		if !slices.ContainsFunc(q.alternatives, alternative.equal) {
			return false
		}
	}
	return true
}

// Overlaps estimates, from the patterns alone, whether some file would match
// both. It takes a last segment with an extension to be no directory.
func (p *Pattern) Overlaps(q *Pattern) bool {
	for i := range p.alternatives {
		for j := range q.alternatives {
			if overlap(p.alternatives[i].fileSegments(), q.alternatives[j].fileSegments()) {
				return true
			}
		}
	}
	return false
}

// Literal returns an anchored pattern that matches just the path rel.
//
// A byte that is not UTF-8 is spelt as a marker, such as ⟦D6⟧. No pattern can
// spell a control character or U+FFFD. The stretch of a name that holds them
// becomes a *, so the result still matches rel, but is not [Pattern.Exact] for it.
func Literal(rel string) string {
	names := strings.Split(rel, "/")
	for i, name := range names {
		name = withMarkers(escape(name))
		first := strings.IndexFunc(name, unspellable)
		if first < 0 {
			names[i] = name
			continue
		}
		last := strings.LastIndexFunc(name, unspellable)
		_, size := utf8.DecodeRuneInString(name[last:])
		names[i] = name[:first] + "*" + name[last+size:]
	}
	source := strings.Join(names, "/")
	// An inner slash anchors too; the leading one also keeps the start from
	// reading as a negation, a comment or a drive.
	if len(names) == 1 || strings.ContainsAny(names[0], "!#:") {
		return "/" + source
	}
	return source
}

func unspellable(r rune) bool { return r < ' ' || r == 0x7F || r == utf8.RuneError }

func escape(name string) string {
	var b strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if strings.ContainsRune(mustEscape, r) {
			b.WriteString("[" + string(r) + "]")
		} else {
			b.WriteString(name[:size])
		}
		name = name[size:]
	}
	return b.String()
}
