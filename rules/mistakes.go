package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// This file recognises the mistake that the author of a line really made.

// spellingMistake catches patterns that would compile, yet silently match
// nothing that their author meant.
func (f *fields) spellingMistake() error {
	switch {
	case f.negated && f.source == "":
		return errors.New("A pattern must follow the ! without a space, as in: !generated/")
	case hasDrive(f.source) || strings.HasPrefix(f.source, `\\`):
		return errors.New("The pattern is an absolute path. Write it relative to the directory of the rules file.")
	case f.quoted:
		return nil
	case strings.HasPrefix(f.source, "//") || f.source == ";":
		return errors.New("A comment starts with #.")
	}
	return unquotedMistake(f.source)
}

// unquotedMistake refuses characters that are more often a slip than part of
// a name. Quotes say that they are meant.
func unquotedMistake(source string) error {
	const fullWidth = "＊？／＼［］｛｝．"
	i := strings.IndexAny(source, fullWidth)
	if i < 0 && strings.Contains(source, "{") {
		i = strings.IndexAny(source, "，、")
	}
	if i >= 0 {
		r, _ := utf8.DecodeRuneInString(source[i:])
		ascii := strings.ReplaceAll(width.Fold.String(string(r)), "、", ",")
		return fmt.Errorf("The pattern has the full-width character %c (%U). "+
			"Type %s instead or, if the name really has it, put the pattern in quotes.", r, r, ascii)
	}
	if strings.Contains(strings.ReplaceAll(source, `["]`, ""), `"`) {
		return errors.New(`The pattern has a quote inside it. Put the whole pattern in quotes, as in: "My Forms/*.pas" cp1252`)
	}
	if rest := strings.TrimRight(source, ":=,"); rest != source && rest != "" && strings.Count(rest, "{") == strings.Count(rest, "}") {
		return fmt.Errorf("Only spaces stand between the pattern and the encoding. "+
			"Remove the %s or, if the name really ends in it, put the pattern in quotes.", pattern.Clip(source[len(rest):]))
	}
	if strings.Contains(source, ";*") || strings.Contains(source, ",*") && !strings.Contains(source, "{") {
		return errors.New("A line takes one pattern. " +
			"List alternatives in braces, as in *.{c,h}, or, if the name really has a comma or semicolon, put the pattern in quotes.")
	}
	return nil
}

func hasDrive(source string) bool {
	return len(source) > 2 && source[1] == ':' && (source[2] == '/' || source[2] == '\\') &&
		'a' <= source[0]|0x20 && source[0]|0x20 <= 'z'
}

func (f *fields) missingEncoding() error {
	if i := strings.LastIndexAny(f.source, ":=,"); i > 0 && isEncoding(f.source[i+1:]) {
		return fmt.Errorf("A space stands between the pattern and the encoding: %s %s",
			pattern.Clip(f.source[:i]), pattern.Clip(f.source[i+1:]))
	}
	switch i := strings.LastIndex(f.source, `\ `); {
	case i >= 0 && !f.quoted:
		return fmt.Errorf(`The line has no encoding, because \ before a space makes the space part of the pattern. `+
			`End a directory with /, as in: %s/ gbk`, pattern.Clip(f.source[:i]))
	case f.quoted && strings.HasPrefix(f.source, "!"):
		return fmt.Errorf(`The ! goes before the quotes: !"%s"`, pattern.Clip(f.source[1:]))
	case strings.HasPrefix(f.source, "[*") && strings.HasSuffix(f.source, "]"):
		return fmt.Errorf("A rules file has no [sections]. "+
			"Put the pattern and its encoding on one line, as in: %s gbk", pattern.Clip(f.source[1:len(f.source)-1]))
	case isEncoding(f.source):
		return fmt.Errorf("The line has no pattern. For every file, write: * %s", f.source)
	}
	return fmt.Errorf("The pattern %s has no encoding. Add one after a space, as in: %[1]s gbk", pattern.Clip(f.text))
}

// badEncoding explains why the word after the pattern is no encoding. The
// codec's own error is right when the rest of the line is in order.
func (f *fields) badEncoding(unknown error) error {
	word := f.words[0]
	later := slices.IndexFunc(f.words, isEncoding)
	key, value, isOption := strings.Cut(word, "=")
	switch {
	case isEncoding(f.source) && later < 0 && strings.ContainsAny(word, "*./"):
		return fmt.Errorf("The pattern comes first, then the encoding: %s %s", pattern.Clip(word), f.source)
	case isOption && key != "" && isEncoding(value):
		return fmt.Errorf("The encoding stands alone. Write %s without %s=.", value, pattern.Clip(key))
	case strings.Trim(word, "=:->") == "":
		return fmt.Errorf("Only spaces stand between the pattern and the encoding. Remove the %s.", pattern.Clip(word))
	case isOption:
		return fmt.Errorf("The encoding must come before %s, as in: *.c gbk eol=crlf", pattern.Clip(word))
	case len(f.words) > 1 && isEncoding(word+f.words[1]):
		return fmt.Errorf("An encoding's name has no spaces. Write %s-%s.", word, f.words[1])
	case later > 0 && !f.quoted:
		return fmt.Errorf(`"%s" is not an encoding. A line takes one pattern: `+
			`list alternatives in braces, as in *.{c,h}, `+
			`and put a pattern that has spaces (full-width and non-breaking ones too) in quotes, `+
			`as in "My Forms/*.pas".`, pattern.Clip(word))
	}
	return unknown
}

func isEncoding(label string) bool {
	_, err := codec.Lookup(label)
	return err == nil
}

// badOption explains the first of the words that remain on a line.
func badOption(words []string) error {
	const valid = "eol=crlf, eol=lf, eol=cr, eol=nl, bom=yes, bom=no, invalid=keep, escapes=java, escapes=delphi, accept=KIND, was=ENCODING"
	option := words[0]
	if strings.HasPrefix(option, "//") || strings.HasPrefix(option, ";") || strings.HasPrefix(option, "--") {
		return fmt.Errorf(`"%s" is not an option. A comment starts with #.`, pattern.Clip(option))
	}
	// In "eol = crlf" the value stands one or two words on.
	for _, next := range words[1:] {
		if !strings.HasSuffix(option, "=") && !strings.HasSuffix(option, ":") && !strings.HasPrefix(next, "=") {
			break
		}
		option += next
	}
	if isEncoding(option) {
		return fmt.Errorf(`A rule takes one encoding, and "%s" is a second. Remove one. The options are %s.`, option, valid)
	}
	word := strings.ToLower(pattern.Clip(option))
	if word == "bom" {
		word = "bom=yes"
	}
	word = strings.NewReplacer("true", "yes", "false", "no", "=on", "=yes", "=off", "=no", "=1", "=yes", "=0", "=no",
		"windows", "crlf", "dos", "crlf", "unix", "lf").Replace(word)
	nearest := slices.MinFunc(strings.Split(valid, ", "), func(a, b string) int {
		return editDistance(word, a) - editDistance(word, b)
	})
	return fmt.Errorf(`Unknown option "%s". Did you mean %s? The options, written without spaces, are %s; `+
		`a comment starts with #.`, pattern.Clip(option), nearest, valid)
}

// editDistance makes a missing character cheap, so that a fragment such as
// "keep" finds its option.
func editDistance(typed, valid string) int {
	const missing, wrong = 1, 3
	row := make([]int, len(valid)+1)
	for j := range row {
		row[j] = j * missing
	}
	for i := range len(typed) {
		diagonal := row[0]
		row[0] += wrong
		for j := range len(valid) {
			if typed[i] != valid[j] {
				diagonal += wrong
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j+1]+wrong, row[j]+missing)
		}
	}
	return row[len(valid)]
}
