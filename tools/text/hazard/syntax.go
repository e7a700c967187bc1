package hazard

import (
	"bytes"
	"iter"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// A syntax is as much of a language as tells strings and comments from the rest.
type syntax struct {
	extensions string
	forms      []form // the first that fits wins
	opening    *form  // in which a file starts, if not in code

	// For a language whose strings a trail byte can break:
	reader     string
	byteEscape string                // the format of a byte's escape in a string
	copes      func(s *subject) bool // the tree shows that this file's reader knows the codepage
}

// A form is one way to write a string or a comment.
type form struct {
	starts string // the bytes that it can start with
	role   role
	length lengthFunc
	// escapes are the bytes of a string on which a backslash acts; "" for all.
	escapes string
}

// A lengthFunc returns the length of the form at an offset, or 0 if it is not there.
type lengthFunc func(text []byte, at int) int

type role int

const (
	inert role = iota // neither code nor comment, and without escapes
	comment
	lineComment
	quoted
)

// A region is one string or comment.
type region struct {
	*form
	start, end int
}

// regions yields the strings and comments of masked text, in order.
func (y *syntax) regions(text []byte) iter.Seq[region] {
	var starting [256][]*form
	for i, f := range y.forms {
		for _, b := range []byte(f.starts) {
			starting[b] = append(starting[b], &y.forms[i])
		}
	}
	return func(yield func(region) bool) {
		at := 0
		if y.opening != nil {
			at = y.opening.length(text, 0)
		}
		for at < len(text) {
			length := 0
			for _, f := range starting[text[at]] {
				length = f.length(text, at)
				if length == 0 {
					continue
				}
				if !yield(region{f, at, at + length}) {
					return
				}
				break
			}
			at += max(length, 1)
		}
	}
}

// between runs from one mark through the next other, or to the end of the text.
func between(opener, closer string) lengthFunc {
	return func(text []byte, at int) int {
		if !hasPrefix(text[at:], opener) {
			return 0
		}
		inside, _, _ := bytes.Cut(text[at+len(opener):], []byte(closer))
		return min(len(opener)+len(inside)+len(closer), len(text)-at)
	}
}

// toEndOfLine leaves the line break out.
func toEndOfLine(opener string) lengthFunc {
	return func(text []byte, at int) int {
		if !hasPrefix(text[at:], opener) {
			return 0
		}
		return len(firstLine(text[at:]))
	}
}

// shortString must be closed on its line. A quote that is not, as in prose or a number, starts no string.
func shortString(text []byte, at int) int { return delimited(text[at:], false) }

func longString(text []byte, at int) int { return delimited(text[at:], true) }

// delimited returns the length of what starts with a quote or a bracket, and ends with its partner.
func delimited(text []byte, spansLines bool) int {
	opener, closer, depth := text[0], text[0], 1
	if i := bytes.IndexByte([]byte("([{<"), opener); i >= 0 {
		closer = ")]}>"[i]
	}
	for at := 1; at < len(text); at++ {
		switch b := text[at]; {
		case b == '\\':
			at++
			if hasPrefix(text[at:], "\r\n") {
				at++
			}
		case b == '\n' && !spansLines:
			return 0
		case b == closer && depth == 1:
			return at + 1
		case b == closer:
			depth--
		case b == opener:
			depth++
		}
	}
	return 0
}

// matching is a form that a regular expression describes.
func matching(source string) lengthFunc {
	compiled := lazy.Regexp(`\A(?:` + source + `)`)
	return func(text []byte, at int) int { return len(compiled().Find(text[at:])) }
}

// after limits a form to where the line before it ends in a regular expression.
func after(source string, length lengthFunc) lengthFunc {
	const reach = 80
	compiled := lazy.Regexp(`(?:` + source + `)\z`)
	return func(text []byte, at int) int {
		n := length(text, at)
		if n == 0 {
			return 0
		}
		before := text[max(0, at-reach):at]
		if !compiled().Match(before[bytes.LastIndexByte(before, '\n')+1:]) {
			return 0
		}
		return n
	}
}

const onlyIndent = `^[ \t]*`

// hereDocument runs from a match of opener to the line that starts with the name that it captures.
func hereDocument(opener string) lengthFunc {
	compiled := lazy.Regexp(`\A` + opener)
	return func(text []byte, at int) int {
		match := compiled().FindSubmatch(text[at:])
		if match == nil {
			return 0
		}
		length := 0
		for line := range bytes.Lines(text[at:]) {
			rest, named := bytes.CutPrefix(bytes.TrimLeft(line, " \t"), match[1])
			if named && length > 0 && (len(rest) == 0 || bytes.IndexByte([]byte(";,)\r\n"), rest[0]) >= 0) {
				return length + len(line) - len(rest)
			}
			length += len(line)
		}
		return 0
	}
}
