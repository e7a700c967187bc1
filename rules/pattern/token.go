package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

type tokenKind uint8

const (
	char tokenKind = iota // stands for itself
	separator
	star
	anyChar
	inClass
	openBrace
	comma
	closeBrace
)

type token struct {
	kind  tokenKind
	char  rune
	class *class
}

// The rule dialect has no escape character, so a special character is spelled
// alone in brackets. Quotes are among them because they delimit a pattern in
// a rules file.
const (
	mustEscape = `*?[{}\"“”`
	mayEscape  = mustEscape + `],# `
)

// ruleKinds has the characters that do not stand for themselves, but for [.
var ruleKinds = map[rune]tokenKind{'/': separator, '\\': separator, '*': star, '?': anyChar, '{': openBrace, ',': comma, '}': closeBrace}

// scanRule turns a pattern of the rule dialect into folded tokens.
func scanRule(source string) ([]token, error) {
	// Classes are read unfolded: folding the ends of [A-z] would change it.
	rest := []rune(norm.NFC.String(source))
	var tokens []token
	for len(rest) > 0 {
		t, size := token{kind: ruleKinds[rest[0]], char: rest[0]}, 1
		switch {
		case rest[0] == '\\' && len(rest) > 1 && rest[1] == ' ':
			t, size = token{char: ' '}, 2
		case rest[0] == '[':
			var err error
			if t, size, err = scanRuleClass(rest); err != nil {
				return nil, err
			}
		}
		tokens, rest = append(tokens, t), rest[size:]
	}
	return foldChars(tokens), nil
}

func scanRuleClass(s []rune) (token, int, error) {
	if len(s) > 2 && s[2] == ']' && strings.ContainsRune(mayEscape, s[1]) {
		return token{char: s[1]}, 3, nil
	}
	c, size, err := scanClass(s, false)
	if err != nil {
		return token{}, 0, err
	}
	if c.reversed != nil {
		return token{}, 0, fmt.Errorf("has the backward range %c-%c. Write %[2]c-%[1]c.", c.reversed.lo, c.reversed.hi)
	}
	c.fold()
	return token{kind: inClass, class: c}, size, nil
}

// foldChars folds whole runs of characters, as a letter's accent may be a
// character of its own.
func foldChars(tokens []token) []token {
	folded := make([]token, 0, len(tokens))
	for len(tokens) > 0 {
		n := literalPrefix(tokens)
		if n == 0 {
			folded, tokens = append(folded, tokens[0]), tokens[1:]
			continue
		}
		for _, r := range fold(text(tokens[:n])) {
			folded = append(folded, token{char: r})
		}
		tokens = tokens[n:]
	}
	return folded
}

// expandBraces returns the brace-free patterns that tokens stand for.
func expandBraces(tokens []token) ([][]token, error) {
	expansions, rest, err := expandBranch(tokens, 0)
	if err == nil && len(rest) > 0 {
		err = errors.New("has a } without a {. Write [}] for a brace in a name.")
	}
	return expansions, err
}

var errTooManyExpansions = errors.New("has over 1,000 brace expansions, which is the limit. Use a wildcard, or several patterns.")

// expandBranch expands up to the comma or brace that ends a branch.
func expandBranch(tokens []token, depth int) (expansions [][]token, rest []token, err error) {
	expansions = [][]token{nil}
	for len(tokens) > 0 {
		t := tokens[0]
		if t.kind == closeBrace || t.kind == comma && depth > 0 {
			break
		}
		tokens = tokens[1:]
		if t.kind == comma {
			t.kind = char
		}
		choices := [][]token{{t}}
		if t.kind == openBrace {
			if choices, tokens, err = expandGroup(tokens, depth+1); err != nil {
				return nil, nil, err
			}
		}
		if len(expansions)*len(choices) > maxExpansions {
			return nil, nil, errTooManyExpansions
		}
		expansions = appendEach(expansions, choices)
	}
	return expansions, tokens, nil
}

// expandGroup expands what follows a {, through its }.
func expandGroup(tokens []token, depth int) (choices [][]token, rest []token, err error) {
	if depth > maxNesting {
		return nil, nil, fmt.Errorf("has braces nested over %d deep, which is the limit. Write one flat list.", maxNesting)
	}
	for {
		branch, rest, err := expandBranch(tokens, depth)
		if err != nil {
			return nil, nil, err
		}
		if len(rest) == 0 {
			return nil, nil, errors.New("has a { without a }. Close it, with no spaces in the list, or write [{] for a brace in a name.")
		}
		choices = append(choices, branch...)
		if len(choices) > maxExpansions {
			return nil, nil, errTooManyExpansions
		}
		tokens = rest[1:]
		if rest[0].kind == closeBrace {
			return choices, tokens, nil
		}
	}
}

// appendEach returns every head followed by every tail.
func appendEach(heads, tails [][]token) [][]token {
	for i, head := range heads {
		for _, tail := range tails[1:] {
			heads = append(heads, slices.Concat(head, tail))
		}
		heads[i] = append(head, tails[0]...)
	}
	return heads
}

// splitSegments cuts tokens at the separators and reads what those at either
// end mean.
func splitSegments(tokens []token) (parts [][]token, anchored, dirOnly bool) {
	start := 0
	for i, t := range tokens {
		if t.kind == separator {
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	dirOnly = start == len(tokens)
	if !dirOnly {
		parts = append(parts, tokens[start:])
	}
	anchored = len(parts) > 1
	if anchored && len(parts[0]) == 0 {
		parts = parts[1:]
	}
	return parts, anchored, dirOnly
}

// countWildcards counts a run of stars once. A class counts only if it makes
// the matcher backtrack.
func countWildcards(part []token) (n int) {
	for i, t := range part {
		if t.kind == anyChar || t.kind == star && (i == 0 || part[i-1].kind != star) || t.kind == inClass && t.class.branches() {
			n++
		}
	}
	return n
}

func allLiteral(tokens []token) bool {
	return !slices.ContainsFunc(tokens, func(t token) bool {
		return t.kind != char && t.kind != separator && t.kind != comma
	})
}

// literalPrefix counts the plain characters that tokens start with.
func literalPrefix(tokens []token) (n int) {
	for n < len(tokens) && tokens[n].kind == char {
		n++
	}
	return n
}

func spells(part []token, name string) bool {
	return len(part) == len(name) && literalPrefix(part) == len(part) && text(part) == name
}

func text(chars []token) string {
	var b strings.Builder
	for _, t := range chars {
		b.WriteRune(t.char)
	}
	return b.String()
}
