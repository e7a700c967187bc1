package hazard

import (
	"bytes"
	"fmt"
	"strings"
)

// In Shift-JIS, Big5 and GBK the second byte of a character may be 0x5C. A reader that goes byte by
// byte takes that for a backslash, which matters in a string and at the end of a line.

const cExtensions = ".c .h .cpp .hpp .cc .hh .cxx .hxx .inl .ino .m .mm .cu"

// trailsWithBackslash reports whether the change affects such a character.
func (s *source) trailsWithBackslash() bool {
	if !s.Codec.Legacy() || !s.Codec.ASCIICompatible() {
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

// swallowedLines finds the line comments that end in such a character, and so take in the next line.
func (y *syntax) swallowedLines(s *source) (found []finding) {
	if !s.trailsWithBackslash() {
		return nil
	}
	for t := range y.trailBytes(s) {
		if t.context != inLineComment || !endsLine(t.rest) {
			continue
		}
		cause := t.character
		if _, below, _ := bytes.Cut(t.rest, []byte("\n")); isCode(firstLine(below)) {
			cause += " above code" // a cause of its own, so that code put below an old comment gets a note
		}
		found = append(found, finding{t.offset, cause, fmt.Sprintf(
			"the comment ends in %s, whose last byte in %s is a backslash to a compiler that does not know the codepage, so it swallows the next line. Put a period after it.",
			t.character, s.Codec.Name())})
	}
	return found
}

func isCode(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) > 0 && !hasPrefix(line, "//") && (!hasPrefix(line, "/*") || !bytes.HasSuffix(line, []byte("*/")))
}

func endsLine(rest []byte) bool {
	rest = bytes.TrimLeft(rest, " \t")
	return len(rest) == 0 || rest[0] == '\r' || rest[0] == '\n'
}

// brokenStrings finds the string literals in which such a character starts an escape sequence.
func (y *syntax) brokenStrings(s *source) (found []finding) {
	if !s.trailsWithBackslash() {
		return nil
	}
	for t := range y.trailBytes(s) {
		if t.context != inString || isEscaped(t.rest) {
			continue
		}
		if escapable := y.escapes[t.quote]; escapable == "" || len(t.rest) > 0 && strings.IndexByte(escapable, t.rest[0]) >= 0 {
			found = append(found, finding{t.offset, t.character, fmt.Sprintf(
				`the last byte of %s in %s is a backslash to %s, which breaks the string. %s`,
				t.character, s.Codec.Name(), y.reader, fmt.Sprintf(y.wayOut, t.character))})
		}
	}
	return found
}

// isEscaped recognises the usual cure, a backslash after the character. One that starts \n is no cure.
func isEscaped(rest []byte) bool {
	return hasPrefix(rest, `\`) && !hasPrefix(rest, `\n`) && !hasPrefix(rest, `\r`) && !hasPrefix(rest, `\t`)
}

func continuedMakeLines(s *source) (found []finding) {
	if !s.trailsWithBackslash() {
		return nil
	}
	for t := range (&syntax{}).trailBytes(s) {
		if hasPrefix(t.rest, "\n") || hasPrefix(t.rest, "\r\n") {
			found = append(found, finding{t.offset, t.character, fmt.Sprintf(
				"it ends in %s, whose last byte in %s is a backslash to make, which then joins the next line to it. Put a space or a period after it.",
				t.character, s.Codec.Name())})
		}
	}
	return found
}
