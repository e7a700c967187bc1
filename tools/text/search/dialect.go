package search

import (
	"fmt"
	"regexp/syntax"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// unicodeClasses holds ripgrep's meaning of Perl's classes, which are ASCII in
// Go. Each starts and ends with a \p so that it cannot join a neighbouring "-".
var unicodeClasses = map[byte]string{
	'd': `\p{Nd}`,
	's': `\p{Zs}\t-\r\x{85}\p{Zl}\p{Zp}`,
	'w': `\pL\x{200C}\x{200D}\x{24B6}-\x{24E9}\x{1F130}-\x{1F149}\x{1F150}-\x{1F169}\x{1F170}-\x{1F189}\pM\p{Nd}\p{Nl}\p{Pc}`,
}

// token matches the pieces of a pattern that must be read as a whole.
var token = lazy.Regexp(`(?s)^(?:\\Q.*?(?:\\E|$)|\\u[[:xdigit:]]{4}|\\u\{[[:xdigit:]]+\}|\\.|\[:\^?[a-z]+:\]|⟦[0-9A-F]{2}⟧|.)`)

// translate rewrites a pattern for Go's parser: \u4E2D and the markers of bad
// bytes get their meaning and, if widen is set, \w, \d and \s their Unicode one.
func translate(source string, widen bool) string {
	var out strings.Builder
	inClass := false
	for source != "" {
		piece := token().FindString(source)
		if !inClass && piece[0] == '[' {
			piece, inClass = classOpening(source), true
		} else if piece == "]" {
			inClass = false
		}
		source = source[len(piece):]
		switch {
		case len(piece) > 2 && strings.HasPrefix(piece, `\u`):
			piece = `\x{` + strings.Trim(piece[2:], "{}") + `}`
		case len(piece) == len("⟦00⟧") && strings.HasPrefix(piece, "⟦") && !inClass:
			piece = `(?:\x{DC` + strings.Trim(piece, "⟦⟧") + `}|` + piece + `)`
		case widen && len(piece) == 2 && piece[0] == '\\' && strings.Contains("dswDSW", piece[1:]):
			piece = widenClass(piece[1], inClass)
		}
		out.WriteString(piece)
	}
	return out.String()
}

// classOpening returns the "[" that starts source, with the "^" and the
// literal "]" that may follow it.
func classOpening(source string) string {
	rest := strings.TrimPrefix(strings.TrimPrefix(source[1:], "^"), "]")
	return source[:len(source)-len(rest)]
}

func widenClass(letter byte, inClass bool) string {
	members, positive := unicodeClasses[letter]
	if !positive {
		members = "^" + unicodeClasses[letter-'A'+'a']
	}
	switch {
	case !inClass:
		return "(?-i:[" + members + "])" // folding changes nothing here, slowly
	case positive:
		return members
	}
	var spelled strings.Builder
	ranges := classRanges(members)
	for i := 0; i < len(ranges); i += 2 {
		fmt.Fprintf(&spelled, `\x{%X}-\x{%X}`, ranges[i], ranges[i+1])
	}
	return spelled.String()
}

// classRanges returns the ranges of one of our own classes.
func classRanges(members string) []rune {
	re, err := syntax.Parse("["+members+"]", syntax.Perl)
	if err != nil {
		panic(err)
	}
	return re.Rune
}
