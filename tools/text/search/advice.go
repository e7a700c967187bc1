package search

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// syntaxRefusal names the mistake behind a parser's error, which is mostly a
// habit from another dialect.
func syntaxRefusal(err error) error {
	bad, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return err
	}
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(bad.Expr, prefix) })
	}
	cause, advice := bad.Code, `To match one of \.+*?()|[]{}^$ itself, put a backslash before it.`
	switch {
	case startsWith("(?=", "(?!", "(?<=", "(?<!"):
		cause, advice = syntax.ErrInvalidPerlOp, "RE2 has no look-ahead or look-behind: match the surrounding text too."
	case cause == syntax.ErrInvalidPerlOp:
		advice = "RE2 has the groups (?:…) and (?P<name>…), and the flags i, m, s and U."
	case cause == syntax.ErrInvalidEscape:
		advice = escapeAdvice(bad.Expr)
	case cause == syntax.ErrInvalidCharRange && startsWith(`\p`, `\P`):
		advice = `Give a script or a category by its bare name, such as \p{Han}, \p{Cyrillic} or \p{Lu}.`
	case cause == syntax.ErrInvalidRepeatSize || cause == syntax.ErrLarge:
		advice = "A count in {n,m} is at most 1000, nested counts multiplied."
	case cause == syntax.ErrMissingRepeatArgument && startsWith("*"):
		advice = `Write .* for any text and \* for a star; a pattern for file names goes in glob.`
	case cause == syntax.ErrTrailingBackslash:
		bad.Expr = `\`
	}
	return fmt.Errorf("The pattern is not a valid RE2 regular expression: %s in `%.200s`. %s", cause, bad.Expr, advice)
}

func escapeAdvice(escape string) string {
	const ownBackslash = `Write \\ for a backslash itself.`
	switch letter := escape[1]; {
	case letter >= '1' && letter <= '9', letter == 'k':
		return "RE2 has no backreferences: repeat the text instead. " + ownBackslash
	case letter >= utf8.RuneSelf:
		return "Only ASCII punctuation is escaped, so leave the backslash out. " + ownBackslash
	}
	return `RE2 lacks this escape; it has \w, \d, \s, \b, \A, \z, \t, \n, \x{4E2D} and \p{Han}. ` + ownBackslash
}

// pitfalls are valid patterns that mean something else in another dialect, or
// as plain text. Each sign starts where no backslash escapes it.
var pitfalls = []struct{ sign, note string }{
	{`\\\|`, `\| matches a bar itself. For alternatives write a|b.`},
	{`\\<\w|\w\\>|\\b\{(start|end)`, `RE2 has only \b for the edge of a word; \< and \> match the brackets themselves.`},
	{`\{,\d+\}`, `{,n} matches those very characters. For a repeat write {0,n}.`},
	{`\[[^\]]+(&&|--)\[`, `RE2 has no operations on classes, such as && and --. List the ranges instead.`},
	{`\\x[89a-fA-F][[:xdigit:]]\\x[[:xdigit:]]{2}`, `\xD6 is the character U+00D6, not a byte. ` +
		`Files are searched as decoded text, so give the characters themselves.`},
	{`\w\([\w ,.*&"']+\)([^?*+{]|$)`, `Parentheses group, and match nothing themselves. To find f(x), write f\(x\).`},
	{`\w\[\w+\]([^?*+{]|$)`, `Brackets match one of the characters in them. To find a[i], write a\[i\].`},
}

// Pitfall says why the pattern may find nothing although the text that its
// author had in mind is there. It is empty if no such reason is known.
func (p *Pattern) Pitfall() string {
	if p.wantsCR {
		return `Every line ending is matched as \n, so \r finds none. Inspect shows a file's line endings.`
	}
	for _, pitfall := range pitfalls {
		if regexp.MustCompile(`^(?:[^\\]|\\.)*(?:` + pitfall.sign + `)`).MatchString(p.source) {
			return pitfall.note
		}
	}
	return ""
}
