package pattern

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

type segmentKind uint8

const (
	literalName segmentKind = iota // prefix is the whole name
	affixes                        // prefix*suffix, which nearly every wildcard pattern is
	general                        // glob decides, once prefix and suffix agree
	anyDepth                       // **: any number of names
)

// A segment matches one name of a path.
type segment struct {
	kind           segmentKind
	prefix, suffix string
	glob           *glob.Pattern
}

func newSegment(part []token) (segment, error) {
	start, end := literalPrefix(part), len(part)
	if start == end {
		return segment{prefix: text(part)}, nil
	}
	for part[end-1].kind == char {
		end--
	}
	s := segment{kind: affixes, prefix: text(part[:start]), suffix: text(part[end:])}
	if onlyStars(part[start:end]) {
		return s, nil
	}
	// Without separators, gobwas/glob never returns to an earlier star.
	compiled, err := glob.Compile(globSource(part[start:end]))
	if err != nil {
		return s, fmt.Errorf("cannot be compiled (%w). Simplify it.", err)
	}
	s.kind, s.glob = general, compiled
	return s, nil
}

func onlyStars(tokens []token) bool {
	return !slices.ContainsFunc(tokens, func(t token) bool { return t.kind != star })
}

func globSource(tokens []token) string {
	var b strings.Builder
	for i, t := range tokens {
		switch t.kind {
		case star:
			if i == 0 || tokens[i-1].kind != star {
				b.WriteByte('*')
			}
		case anyChar:
			b.WriteByte('?')
		case inClass:
			b.WriteString(t.class.glob())
		default:
			b.WriteString(glob.QuoteMeta(string(t.char)))
		}
	}
	return b.String()
}

func (s *segment) matches(name string) bool {
	if s.kind == literalName {
		return name == s.prefix
	}
	end := len(name) - len(s.suffix)
	if end < len(s.prefix) || name[end:] != s.suffix || name[:len(s.prefix)] != s.prefix {
		return false
	}
	return s.glob == nil || s.glob.Match(name[len(s.prefix):end])
}

// overlaps reports whether one name might match both segments.
func (s *segment) overlaps(t *segment) bool {
	switch {
	case s.kind == literalName:
		return t.matches(s.prefix)
	case t.kind == literalName:
		return s.matches(t.prefix)
	}
	return (strings.HasPrefix(s.prefix, t.prefix) || strings.HasPrefix(t.prefix, s.prefix)) &&
		(strings.HasSuffix(s.suffix, t.suffix) || strings.HasSuffix(t.suffix, s.suffix))
}
