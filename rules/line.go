package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// Word processors and input methods put other characters where ASCII was
// meant. Those that can mean only one thing are taken as that.
const (
	commentMarks = "#＃"
	negations    = "!！"
	doubleQuotes = `"“”`
	otherQuotes  = "＂„"
	singleQuotes = "'‘’"
)

// isBlank includes the zero-width space and a BOM left by joining two files.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' }

// A parsedRule is a line that is neither blank nor a comment.
type parsedRule struct {
	fields
	pattern *pattern.Pattern
	says    Decision // its encoding and options
}

// fields is a line cut into its parts, which are not yet understood.
type fields struct {
	indent          string
	text            string // the rule without indentation and comment
	display         string // text without padding, for messages
	spelling, gap   string // the pattern as written, without !, and the space after it
	negated, quoted bool
	source          string   // the pattern without ! and quotes
	words           []string // the encoding and the options
}

var errNUL = errors.New("The line holds NUL bytes, as UTF-16 without a BOM does, and as text appended by PowerShell's >> does. " +
	"Save the whole file as UTF-8.")

// parseLine returns nil for a blank line or a comment.
func parseLine(text string) (*parsedRule, error) {
	if strings.Contains(text, "\x00") {
		return nil, errNUL
	}
	rest := strings.TrimLeftFunc(text, isBlank)
	if _, isComment := cutAny(rest, commentMarks); isComment || rest == "" {
		return nil, nil
	}
	f, err := splitFields(rest)
	if !utf8.ValidString(f.text) || err != nil && !utf8.ValidString(rest) {
		err = errors.New("The rule is not valid UTF-8; only comments may be in a codepage. Save the file as UTF-8.")
	}
	if err != nil {
		return nil, err
	}
	f.indent = text[:len(text)-len(rest)]
	if err := f.spellingMistake(); err != nil {
		return nil, err
	}
	r := &parsedRule{fields: f, says: Decision{Codec: codec.UTF8()}}
	r.says.Unsure = strings.HasSuffix(strings.TrimSpace(rest[len(f.text):]), "# "+UnsureMark)
	if r.pattern, err = pattern.Compile(f.source); err != nil {
		return nil, err
	}
	if err := r.readWords(); err != nil {
		return nil, err
	}
	return r, nil
}

func splitFields(text string) (f fields, err error) {
	var start, rest string
	start, f.negated = cutAny(text, negations)
	if f.source, rest, f.quoted, err = cutPattern(start); err != nil {
		return f, err
	}
	patternEnd := len(text) - len(rest)
	f.spelling = strings.TrimSuffix(start, rest)
	if i := strings.IndexAny(rest, commentMarks); i >= 0 {
		rest = rest[:i]
	}
	rest = strings.TrimRightFunc(rest, isBlank)
	f.text = text[:patternEnd+len(rest)]
	f.gap = strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, isBlank))
	f.words = strings.FieldsFunc(width.Fold.String(rest), isBlank)
	f.display = strings.Join(append([]string{text[:patternEnd]}, f.words...), " ")
	return f, nil
}

// cutPattern cuts the pattern, quoted or not, off the front of text.
func cutPattern(text string) (source, rest string, quoted bool, err error) {
	if inside, ok := cutAny(text, doubleQuotes+otherQuotes); ok {
		closers := doubleQuotes
		if text[0] != '"' {
			closers += otherQuotes
		}
		source, rest, quoted = cutAtQuote(inside, closers)
		if !quoted {
			err = errors.New(`The pattern's quote is not closed before a space. Put the whole pattern in quotes, as in: ` +
				`"My Forms/*.pas" cp1252`)
		}
		return source, rest, quoted, err
	}
	if inside, ok := cutAny(text, singleQuotes); ok {
		source, rest, quoted = cutAtQuote(inside, singleQuotes)
		if quoted {
			return source, rest, true, nil
		}
	}
	for i, r := range text {
		if escaped := r == ' ' && strings.HasSuffix(text[:i], `\`); isBlank(r) && !escaped {
			return text[:i], text[i:], false, nil
		}
	}
	return text, "", false, nil
}

// cutAtQuote cuts text at the first of closers that ends a word.
func cutAtQuote(text, closers string) (before, after string, found bool) {
	for i, r := range text {
		if !strings.ContainsRune(closers, r) {
			continue
		}
		after = text[i+utf8.RuneLen(r):]
		if next, _ := utf8.DecodeRuneInString(after); after == "" || isBlank(next) {
			return text[:i], after, true
		}
	}
	return "", "", false
}

// cutAny removes the first character of text if it is one of chars.
func cutAny(text, chars string) (rest string, found bool) {
	if r, size := utf8.DecodeRuneInString(text); strings.ContainsRune(chars, r) {
		return text[size:], true
	}
	return text, false
}

func (r *parsedRule) readWords() error {
	switch {
	case r.negated && len(r.words) == 0:
		return nil
	case r.negated:
		return errors.New(`A ! line means strict UTF-8 and takes no encoding or options. Remove either those or the !. ` +
			`A pattern with spaces goes in quotes: !"My Forms/"`)
	case len(r.words) == 0:
		return r.missingEncoding()
	}
	label := r.words[0]
	var err error
	if r.says.Codec, err = codec.Lookup(label); err != nil {
		return r.badEncoding(err)
	}
	if codec.ImpliesBOM(label) {
		r.says.BOM = BOMYes
	}
	for i := 1; i < len(r.words); i++ {
		if err := r.setOption(i); err != nil {
			return err
		}
	}
	if r.says.BOM == BOMYes && r.says.Codec.Legacy() {
		return fmt.Errorf("%s has no BOM. Remove bom=yes, or use utf-8.", r.says.Codec.Name())
	}
	if r.says.EOL == codec.NL && !r.says.Codec.EBCDIC() {
		return fmt.Errorf("eol=nl is EBCDIC's line break, which %s lacks. Use eol=lf.", r.says.Codec.Name())
	}
	return nil
}

func (r *parsedRule) setOption(i int) error {
	option, clash := r.words[i], false
	if label, ok := strings.CutPrefix(strings.ToLower(option), "was="); ok && label != "" {
		return r.setWas(label)
	}
	if kinds, ok := strings.CutPrefix(strings.ToLower(option), "accept="); ok {
		return r.addAccepted(kinds)
	}
	switch word := strings.ToLower(option); word {
	case "eol=crlf", "eol=lf", "eol=cr", "eol=nl":
		eol, _ := codec.ParseEnding(strings.TrimPrefix(word, "eol="))
		clash, r.says.EOL = r.says.EOL != "" && r.says.EOL != eol, eol
	case "bom=yes":
		clash, r.says.BOM = r.says.BOM == BOMNo, BOMYes
	case "bom=no":
		clash, r.says.BOM = r.says.BOM == BOMYes, BOMNo
	case "escapes=java", "escapes=delphi":
		escapes := codec.Escapes(strings.TrimPrefix(word, "escapes="))
		clash, r.says.Escapes = r.says.Escapes != "" && r.says.Escapes != escapes, escapes
	case "invalid=keep":
		r.says.KeepInvalid = true
	default:
		return badOption(r.words[i:])
	}
	if clash {
		return fmt.Errorf("%s contradicts what stands before it on the line. Keep one of the two.", option)
	}
	return nil
}

// HazardKinds are the values of accept=. Package hazard has their checks.
var HazardKinds = []string{"trail-backslash", "declaration", "reader", "column-72", "replacement-characters"}

func (r *parsedRule) addAccepted(kinds string) error {
	for kind := range strings.SplitSeq(kinds, ",") {
		if !slices.Contains(HazardKinds, kind) {
			return fmt.Errorf(`accept= takes kinds of hazard, with commas and no spaces between them, and "%s" is none. The kinds are %s.`,
				pattern.Clip(kind), strings.Join(HazardKinds, ", "))
		}
		r.says.Accept = strings.TrimPrefix(r.says.Accept+","+kind, ",")
	}
	return nil
}

func (r *parsedRule) setWas(label string) error {
	was, err := codec.Lookup(label)
	if err != nil {
		return fmt.Errorf("was= takes the encoding that the files had before they were converted: %w.", err)
	}
	if r.says.Was != nil && r.says.Was != was {
		return fmt.Errorf("was=%s contradicts what stands before it on the line. Keep one of the two.", label)
	}
	r.says.Was = was
	return nil
}
