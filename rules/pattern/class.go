package pattern

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

type span struct{ lo, hi rune }

// A class is a bracket expression.
type class struct {
	spans    []span // sorted and disjoint
	negated  bool
	reversed *span // a range such as z-a, which git lets pass
}

// maxListed is the most characters that a class is spelled out with. It
// covers every class of git's dialect, whose characters are bytes.
const maxListed = 256

var errOpenClass = errors.New("has a [ without a ]. Close it, or write [[] for a bracket in a name.")

// scanClass reads the class that s starts with, and returns its length.
func scanClass(s []rune, escapes bool) (*class, int, error) {
	c, i := &class{}, 1
	if i < len(s) && (s[i] == '!' || s[i] == '^') {
		c.negated, i = true, i+1
	}
	for first := i; i < len(s); {
		if s[i] == ']' && i > first {
			c.merge()
			return c, i + 1, nil
		}
		if name, ok := posixName(s[i:]); ok {
			if err := c.addPOSIX(name); err != nil {
				return nil, 0, err
			}
			i += len("[::]") + len(name)
			continue
		}
		var member span
		member.lo, i = classChar(s, i, escapes)
		member.hi = member.lo
		if i+1 < len(s) && s[i] == '-' && s[i+1] != ']' {
			member.hi, i = classChar(s, i+1, escapes)
		}
		if member.hi < member.lo {
			c.reversed = &span{member.lo, member.hi}
			member.hi = member.lo
		}
		c.spans = append(c.spans, member)
	}
	return nil, 0, errOpenClass
}

func classChar(s []rune, i int, escapes bool) (r rune, next int) {
	if escapes && s[i] == '\\' && i+1 < len(s) {
		i++
	}
	return s[i], i + 1
}

// posixName returns the name in the [:name:] that s starts with.
func posixName(s []rune) (string, bool) {
	if len(s) < 2 || s[0] != '[' || s[1] != ':' {
		return "", false
	}
	end := slices.Index(s, ']')
	if end < 3 || s[end-1] != ':' {
		return "", false
	}
	return string(s[2 : end-1]), true
}

func (c *class) addPOSIX(name string) error {
	ends := posixEnds(name)
	if ends == "" {
		return fmt.Errorf("has the unknown class [:%s:]. Use one such as [:alpha:] or [:digit:], or list the characters.", Clip(name))
	}
	for ; ends != ""; ends = ends[2:] {
		c.spans = append(c.spans, span{rune(ends[0]), rune(ends[1])})
	}
	return nil
}

// posixEnds gives the two ends of each range in a named class.
func posixEnds(name string) string {
	return map[string]string{
		"alnum": "09AZaz", "alpha": "AZaz", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\x7f",
		"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
		"punct": "!/:@[`{~", "space": "\t\n\r\r  ", "upper": "AZ", "xdigit": "09AFaf",
	}[name]
}

func (c *class) merge() {
	slices.SortFunc(c.spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	merged := c.spans[:1]
	for _, s := range c.spans[1:] {
		if last := &merged[len(merged)-1]; s.lo <= last.hi+1 {
			last.hi = max(last.hi, s.hi)
		} else {
			merged = append(merged, s)
		}
	}
	c.spans = slices.Clone(merged)
}

// fold adds the folded form of each member, since names arrive folded.
func (c *class) fold() {
	for _, s := range c.spans {
		if s.lo == s.hi {
			c.spans = append(c.spans, span{foldRune(s.lo), foldRune(s.lo)})
			continue
		}
		for _, cased := range unicode.CaseRanges {
			if rune(cased.Lo) > s.hi {
				break
			}
			for r := max(s.lo, rune(cased.Lo)); r <= min(s.hi, rune(cased.Hi)); r++ {
				if f := foldRune(r); f < s.lo || f > s.hi {
					c.spans = append(c.spans, span{f, f})
				}
			}
		}
	}
	c.merge()
}

// gobwas/glob knows a class as one range or as a plain list. Anything else
// has to be a choice between ranges, over which it backtracks.
func (c *class) isRange() bool { return len(c.spans) == 1 && c.spans[0].lo != '!' }

func (c *class) branches() bool {
	members := 0
	for _, s := range c.spans {
		members += int(s.hi-s.lo) + 1
	}
	return members > maxListed && !c.isRange()
}

// glob spells the class in the syntax of gobwas/glob.
func (c *class) glob() string {
	if c.branches() {
		return c.globChoice()
	}
	var b strings.Builder
	b.WriteByte('[')
	if c.negated {
		b.WriteByte('!')
	}
	if c.isRange() {
		return b.String() + string([]rune{c.spans[0].lo, '-', c.spans[0].hi, ']'})
	}
	b.WriteByte('/') // no name has one, and it keeps a ! or - from coming first
	for _, s := range c.spans {
		for r := s.lo; r <= s.hi; r++ {
			b.WriteByte('\\')
			b.WriteRune(r)
		}
	}
	return b.String() + "]"
}

func (c *class) globChoice() string {
	spans := c.spans
	if c.negated {
		spans = complement(spans)
	}
	choices := []string{"/"}
	for _, s := range spans {
		if s.lo == '!' { // would read as negation
			choices, s.lo = append(choices, "!"), s.lo+1
		}
		if s.lo <= s.hi {
			choices = append(choices, string([]rune{'[', s.lo, '-', s.hi, ']'}))
		}
	}
	return "{" + strings.Join(choices, ",") + "}"
}

func complement(spans []span) (gaps []span) {
	next := rune(0)
	for _, s := range append(slices.Clip(spans), span{lo: unicode.MaxRune + 1}) {
		gap := span{next, s.lo - 1}
		// A surrogate cannot be written as the end of a range.
		if gap.lo == 0xD800 {
			gap.lo = 0xE000
		}
		if gap.hi == 0xDFFF {
			gap.hi = 0xD7FF
		}
		if gap.lo <= gap.hi {
			gaps = append(gaps, gap)
		}
		next = s.hi + 1
	}
	return gaps
}
