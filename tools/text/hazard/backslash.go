package hazard

import (
	"bytes"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// In Shift-JIS, Big5 and GBK the second byte of a character may be 0x5C. A reader that goes byte by
// byte takes that for a backslash, which matters in a string and at the end of a line.

// What [subject.masked] has in place of a byte that could be taken for syntax.
const (
	maskedByte = 0x80
	trailByte  = 0x81 // a 0x5C that ends a character
	cureByte   = 0x82 // a backslash after that, which escapes it
)

// masked returns bytes as their author meant them: no part of a longer character is ASCII.
func (s *subject) masked() []byte {
	if s.maskedBytes != nil {
		return s.maskedBytes
	}
	s.maskedBytes = bytes.Clone(s.bytes())
	for rest := s.maskedBytes; s.hasTrailBytes(); {
		at := codec.FirstNonASCII(rest)
		if at < 0 {
			break
		}
		_, size := s.Codec.DecodeRune(rest[at:])
		character := rest[at : at+size]
		rest = rest[at+size:]
		endsInBackslash := character[size-1] == '\\'
		for i := range character {
			character[i] = maskedByte
		}
		if endsInBackslash {
			character[size-1] = trailByte
		}
		if endsInBackslash && isCure(rest) {
			rest[0], rest = cureByte, rest[1:]
		}
	}
	return s.maskedBytes
}

// isCure recognises the usual cure, a backslash after the character. One that starts \n is no cure.
func isCure(rest []byte) bool {
	return hasPrefix(rest, `\`) && !hasPrefix(rest, `\n`) && !hasPrefix(rest, `\r`) && !hasPrefix(rest, `\t`)
}

func (s *subject) hasTrailBytes() bool { return HasTrailBytes(s.Codec) }

// HasTrailBytes reports whether an encoding has characters that end in 0x5C.
func HasTrailBytes(c *codec.Codec) bool {
	r, size := c.DecodeRune([]byte{0xE0, '\\'}) // each of them has this one
	return c.Legacy() && c.ASCIICompatible() && size == 2 && r >= 0
}

// trailsWithBackslash reports whether the change affects such a character.
func (s *subject) trailsWithBackslash() bool {
	if !s.hasTrailBytes() {
		return false
	}
	for data := s.affected(); ; {
		backslash := bytes.IndexByte(data, '\\')
		if backslash < 0 {
			return false
		}
		at := backslash
		for at > 0 && data[at-1] >= 0x80 {
			at--
		}
		for at < backslash {
			_, size := s.Codec.DecodeRune(data[at:])
			at += size
		}
		if at > backslash {
			return true
		}
		data = data[backslash+1:]
	}
}

// characterEndingAt returns the character whose trail byte is at an offset.
func (s *subject) characterEndingAt(offset int) string {
	return s.decode(s.bytes()[offset-1 : offset+1])
}

// swallowedLines finds the line comments that end in such a character, and so take in the code below.
func swallowedLines(s *subject) (found []finding) {
	if !s.trailsWithBackslash() || s.syntax() == nil {
		return nil
	}
	text := s.masked()
	for r := range cSyntax.regions(text) {
		last := len(bytes.TrimRight(text[:r.end], " \t")) - 1
		if r.role != lineComment || text[last] != trailByte || !isCode(lineBelow(text, last)) {
			continue
		}
		character := s.characterEndingAt(last)
		found = append(found, finding{offset: last, cause: character, problem: fmt.Sprintf(
			"the comment ends in %s, whose last byte in %s is a backslash to %s, so it swallows the next line. Put a period after it.",
			character, s.Codec.Name(), cSyntax.reader)})
	}
	if found == nil || cSyntax.copes(s) {
		return nil
	}
	return found
}

func lineBelow(text []byte, offset int) []byte {
	_, below, _ := bytes.Cut(text[offset:], []byte("\n"))
	return bytes.TrimSpace(firstLine(below))
}

// isCode is true of the start of a longer comment too, since the rest of that would become code.
func isCode(line []byte) bool {
	for hasPrefix(line, "/*") {
		_, rest, closed := bytes.Cut(line[2:], []byte("*/"))
		if !closed {
			return true
		}
		line = bytes.TrimSpace(rest)
	}
	return len(line) > 0 && !hasPrefix(line, "//")
}

// stringTrailBytes yields the offset of each trail byte on which a string's reader would act, and whether it is cured.
func (s *subject) stringTrailBytes(y *syntax) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		text := s.masked()
		for r := range y.regions(text) {
			for at := r.start; r.role == quoted && at+1 < r.end; at++ {
				if text[at] != trailByte {
					continue
				}
				cured := text[at+1] == cureByte
				if (cured || r.escapes == "" || strings.IndexByte(r.escapes, text[at+1]) >= 0) && !yield(at, cured) {
					return
				}
			}
		}
	}
}

// brokenStrings finds the string literals in which such a character starts an escape sequence.
func brokenStrings(s *subject) (found []finding) {
	if !s.hasTrailBytes() {
		return nil
	}
	y := s.syntax()
	if y == nil || y.reader == "" || !s.trailsWithBackslash() {
		return nil
	}
	for at, cured := range s.stringTrailBytes(y) {
		if cured {
			continue
		}
		character := s.characterEndingAt(at)
		wayOut := fmt.Sprintf(`Write %s\ instead.`, character)
		if next := s.bytes()[at+1]; !isCure([]byte{'\\', next}) {
			wayOut = fmt.Sprintf(`Write %s\%s in place of %[1]s%[3]c.`, character, fmt.Sprintf(y.byteEscape, next), next)
		}
		found = append(found, finding{offset: at, cause: character, problem: fmt.Sprintf(
			"the last byte of %s in %s is a backslash to %s, which breaks the string. %s", character, s.Codec.Name(), y.reader, wayOut)})
	}
	if found == nil || y.copes(s) {
		return nil
	}
	return found
}

// shiftedStrings finds the strings in ISO-2022-JP, all of whose bytes are ASCII, in which one passes for a quote or a backslash.
func shiftedStrings(s *subject) (found []finding) {
	if !s.Codec.Stateful() {
		return nil
	}
	y, text := s.syntax(), s.bytes()
	if y == nil || y.reader == "" {
		return nil
	}
	for r := range y.regions(text) {
		if r.role != quoted {
			continue
		}
		for i, character := range string(text[r.start:r.end]) {
			if misread := s.takenForSyntax(character, y, r); misread != 0 {
				found = append(found, finding{offset: r.start + i, cause: string(character), problem: fmt.Sprintf(
					"%c in %s has a byte that is %c to %s, which breaks the string. To avoid that, %s.",
					character, s.Codec.Name(), misread, y.reader, s.recodeAdvice(codec.UTF8()))})
			}
		}
	}
	if found == nil || y.copes(s) {
		return nil
	}
	return found
}

// takenForSyntax returns the first byte of a character on which the reader of a string would act, or 0.
func (s *subject) takenForSyntax(character rune, y *syntax, r region) byte {
	if character < utf8.RuneSelf {
		return 0
	}
	stored, _ := s.Codec.Encode(string(character))
	acting := `"\`
	switch {
	case r.starts == "'" || r.starts == `"'` && s.bytes()[r.start] == '\'':
		acting = "'"
	case y == perlSyntax || y == phpSyntax:
		acting = "$" // which the shift into kanji has, and which starts a variable
	}
	if at := bytes.IndexAny(stored, acting); at >= 0 && r.starts != "q" {
		return stored[at]
	}
	return 0
}

// TrailReader names the kind of program that takes a trail byte in this file for a backslash, or is "".
func TrailReader(rel string) string {
	kind := declared.KindOf(rel)
	if kind.In(makeExtensions) {
		return "make"
	}
	for _, y := range syntaxes {
		if kind.In(y.extensions) {
			return y.reader
		}
	}
	return ""
}

// TrailBytes counts those in strings. One with a backslash after it shows a reader that needs that, and a bare one a reader that copes.
type TrailBytes struct{ Cured, Bare int }

// StringTrailBytes counts the trail bytes in a file's strings.
func StringTrailBytes(rel string, text *codec.Text) (found TrailBytes) {
	s := newSubject(Surroundings{Path: rel}, text)
	if !s.trailsWithBackslash() || s.syntax() == nil {
		return found
	}
	for _, isCured := range s.stringTrailBytes(s.syntax()) {
		if isCured {
			found.Cured++
		} else {
			found.Bare++
		}
	}
	return found
}

func continuedMakeLines(s *subject) (found []finding) {
	if !s.trailsWithBackslash() {
		return nil
	}
	text := s.masked()
	for offset, line := range s.lines() {
		last := offset + len(line) - 1
		if len(line) == 0 || text[last] != trailByte {
			continue
		}
		if below := lineBelow(text, last); bytes.Contains(line, []byte("#")) && (len(below) == 0 || below[0] == '#') {
			continue
		}
		character := s.characterEndingAt(last)
		found = append(found, finding{offset: last, cause: character, problem: fmt.Sprintf(
			"it ends in %s, whose last byte in %s is a backslash to make, which then joins the next line to it. "+
				"Put a space or a period after it.",
			character, s.Codec.Name())})
	}
	return found
}
