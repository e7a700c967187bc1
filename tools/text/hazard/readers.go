package hazard

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

func (s *subject) undeclaredLegacy() bool { return s.Codec.Legacy() && s.declarations() == nil }

func (s *subject) plainUTF8() bool { return s.Codec == codec.UTF8() && !s.BOM }

var python2 = lazy.Regexp(`(?m)\A#!.*python2|^[ \t]*(print[ \t]+(u?["']|[\w.]+[ \t]*([,+%\[(]|\r?$))|except [\w.]+, \w+:)`)

// IsPython2 reports a source with what only Python 2 has, whose strings are bytes and whose default is ASCII.
func IsPython2(text []byte) bool { return python2().Match(text) }

func pythonWithoutCoding(s *subject) []finding {
	if !s.undeclaredLegacy() && (!s.plainUTF8() || s.declarations() != nil || !IsPython2(s.bytes())) {
		return nil
	}
	return atFirstNonASCII(s.bytes(), fmt.Sprintf(
		"Python refuses %s text in a file that does not declare it. Make `# coding: %s` the first or second line.",
		s.Codec.Name(), declared.PythonLabel(s.Codec)))
}

func rubyWithoutCoding(s *subject) []finding {
	if !s.undeclaredLegacy() {
		return nil
	}
	return atFirstNonASCII(s.withoutComments(), fmt.Sprintf(
		"Ruby refuses %s text in a file that does not declare it. Make `# coding: %[1]s` the first line, or the one after #!.",
		s.Codec.Name()))
}

func xmlWithoutEncoding(s *subject) []finding {
	if !s.undeclaredLegacy() {
		return nil
	}
	return atFirstNonASCII(s.bytes(), fmt.Sprintf(
		`an XML parser reads the file as UTF-8, but it is saved in %s. Make its declaration <?xml version="1.0" encoding="%[1]s"?>, or %s.`,
		s.Codec.Name(), s.recodeAdvice(codec.UTF8())))
}

func legacyWhereOnlyUTF8(s *subject) []finding {
	if !s.Codec.Legacy() {
		return nil
	}
	found := atFirstNonASCII(s.bytes(), fmt.Sprintf("a %s file must be UTF-8, but this one is saved in %s. To change that, %s.",
		s.kind, s.Codec.Name(), s.recodeAdvice(codec.UTF8())))
	if found != nil {
		found[0].doubtful = s.kind == ".json" // many a legacy program reads its own JSON in the codepage
	}
	return found
}

func bomAsContent(s *subject) []finding {
	if !s.BOM || s.Codec != codec.UTF8() {
		return nil
	}
	problem := "the shell takes the BOM for part of the first line, which then fails."
	switch {
	case s.kind == ".java":
		problem = "javac takes the BOM for an illegal character."
	case s.syntax() == phpSyntax:
		problem = "PHP prints the BOM, after which header() and session_start() fail."
	}
	return []finding{{problem: problem + " Use Write with bom=false."}}
}

// withoutTheRulesBOM is doubtful, since a file gains that BOM by itself unless the caller says otherwise.
func withoutTheRulesBOM(s *subject) []finding {
	if !s.plainUTF8() || !s.WantsBOM || codec.IsASCII(s.bytes()) {
		return nil
	}
	return []finding{{offset: codec.FirstNonASCII(s.bytes()), doubtful: true,
		problem: "the file lacks the BOM that its rule gives new files, so a Windows compiler may read this UTF-8 in the ANSI codepage. " +
			s.addBOMAdvice()}}
}

// rawTextInProperties goes by the escapes, which show that the file's reader takes it for Latin-1. But one
// that reads UTF-8 takes both, so there it is only a file of escapes alone that must stay so.
func rawTextInProperties(s *subject) []finding {
	if codec.IsASCII(s.bytes()) || !s.uses(codec.JavaEscapes) && !s.before.uses(codec.JavaEscapes) {
		return nil
	}
	if s.Codec == codec.UTF8() && (!s.before.uses(codec.JavaEscapes) || !codec.IsASCII(s.before.withoutComments())) {
		return nil
	}
	text := s.withoutComments()
	latin1, _ := codec.Lookup("iso-8859-1")
	for offset, line := range s.lines() {
		if codec.IsASCII(text[offset:offset+len(line)]) || string(latin1.AppendDecoded(nil, line)) == s.decode(line) {
			continue
		}
		return []finding{{offset: offset, problem: fmt.Sprintf(
			`this file spells its text as \uXXXX, and Java's Properties.load misreads raw %s. %s`,
			s.Codec.Name(), s.escapesAdvice(codec.JavaEscapes))}}
	}
	return nil
}

// rawTextInForm lets a form without escapes have text in a codepage, as those of Delphi 5 and earlier do.
func rawTextInForm(s *subject) []finding {
	if codec.IsASCII(s.bytes()) || !s.plainUTF8() && !s.uses(codec.DelphiEscapes) && !s.before.uses(codec.DelphiEscapes) {
		return nil
	}
	for offset, line := range s.lines() {
		if text := s.decode(line); codec.DelphiEscapes.Spell(text) != text {
			return []finding{{offset: offset, problem: fmt.Sprintf("Delphi spells a form's text as #1053, and misreads raw %s. %s",
				s.Codec.Name(), s.escapesAdvice(codec.DelphiEscapes))}}
		}
	}
	return nil
}

// EscapesOf returns the notation that files with this name may have, or "".
func EscapesOf(rel string) codec.Escapes {
	switch kind := declared.KindOf(rel); {
	case kind.In(propertiesExtensions):
		return codec.JavaEscapes
	case kind.In(formExtensions):
		return codec.DelphiEscapes
	}
	return ""
}

func (s *subject) uses(e codec.Escapes) bool { return s != nil && e.In(s.decode(s.bytes())) }

func (s *subject) escapesAdvice(e codec.Escapes) string {
	return fmt.Sprintf("To read and write it as ordinary text that is saved escaped, %s, and Read it again.",
		s.setRuleAdvice(s.Codec, "escapes="+string(e)))
}

// BrokenInTransit explains U+FFFD in a caller's text.
const BrokenInTransit = "U+FFFD stands where a character was lost, as happens to text on its way here. " +
	"Send the text again with the characters that were meant."

func replacementCharacters(s *subject) (found []finding) {
	const lost = string(utf8.RuneError)
	stored, err := s.Codec.Encode(lost)
	isRaw := err == nil && bytes.Contains(s.stored(), stored)
	if !isRaw && (s.Escapes == "" || !strings.Contains(s.shown.View(), lost)) {
		return nil
	}
	number := 0
	for offset := range s.lines() {
		number++
		for range strings.Count(s.shown.Decode(s.shown.LineSpan(number, number)), lost) {
			found = append(found, finding{offset: offset, problem: BrokenInTransit})
		}
	}
	return found
}

// HasRawText reports whether a file has text beyond ASCII outside its comments.
func HasRawText(rel string, text *codec.Text) bool {
	return !codec.IsASCII(newSubject(Surroundings{Path: rel}, text).withoutComments())
}
