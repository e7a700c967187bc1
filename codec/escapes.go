package codec

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// Escapes is a notation in which a file spells text with ASCII alone. The empty value means none.
// Escapes of ASCII and of control characters are left as they are written.
type Escapes string

// The notations.
const (
	JavaEscapes   Escapes = "java"   // \u8ba2, as in .properties files
	DelphiEscapes Escapes = "delphi" // #1053#1072 beside quoted ASCII, as in forms
)

// firstEscaped is the first character after ASCII and the controls.
const firstEscaped = 0xA0

// A substitution is a span that is shown as one other character.
type substitution struct {
	Span
	shown rune
}

func (e Escapes) find(text string) []substitution {
	switch e {
	case JavaEscapes:
		return findJavaEscapes(text)
	case DelphiEscapes:
		return findDelphiEscapes(text)
	}
	return nil
}

// In reports whether text spells any character in this notation.
func (e Escapes) In(text string) bool { return len(e.find(text)) > 0 }

// Show returns whole lines of text with their escapes as characters.
func (e Escapes) Show(text string) string {
	var out strings.Builder
	done := 0
	for _, s := range e.find(text) {
		out.WriteString(text[done:s.Start])
		out.WriteRune(s.shown)
		done = s.End
	}
	return out.String() + text[done:]
}

var (
	javaJoint   = lazy.Regexp(`\\\r?\n[ \t]*`)
	delphiJoint = lazy.Regexp(`'[ \t]*\+[ \t]*\r?\n[ \t]*'`)
)

// Joints returns the places in shown text where a string goes on in the next line. They are no part of the string.
func (e Escapes) Joints(shown []byte) [][]int {
	switch e {
	case JavaEscapes:
		return javaJoint().FindAllIndex(shown, -1)
	case DelphiEscapes:
		return delphiJoint().FindAllIndex(shown, -1)
	}
	return nil
}

// Spell is the reverse of [Escapes.Show].
func (e Escapes) Spell(text string) string { return e.spell(text, `\u%04x`) }

func (e Escapes) spell(text, javaFormat string) string {
	if e == DelphiEscapes {
		return delphiString().ReplaceAllStringFunc(text, spellDelphiString)
	}
	var out strings.Builder
	for text != "" {
		plain, escaped, rest := cutEscaped(text, javaFormat)
		out.WriteString(plain + escaped)
		text = rest
	}
	return out.String()
}

// cutEscaped cuts text around its first run of characters that need escapes, and formats the run's
// UTF-16 units. The marker of a bad byte is no such character.
func cutEscaped(text, format string) (plain, escaped, rest string) {
	var units []byte
	start := len(text)
	for rest = text; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if startsWithMarker(rest) {
			r, size = 0, markerSize
		}
		if r < firstEscaped && units != nil {
			break
		}
		if r >= firstEscaped {
			start = min(start, len(text)-len(rest))
			for _, unit := range utf16.AppendRune(nil, r) {
				units = fmt.Appendf(units, format, unit)
			}
		}
		rest = rest[size:]
	}
	return text[:start], string(units), rest
}

// escapedCharacter reads the one or two escapes that start text. Its size is 0 if they are left as written.
func escapedCharacter(text string, readUnit func(string) (rune, int)) (r rune, size int) {
	r, size = readUnit(text)
	if utf16.IsSurrogate(r) {
		low, more := readUnit(text[size:])
		r = utf16.DecodeRune(r, low)
		if r == utf8.RuneError {
			return 0, 0
		}
		size += more
	}
	if r < firstEscaped {
		return 0, 0
	}
	return r, size
}

func readJavaUnit(text string) (unit rune, size int) {
	const length = len(`\u0000`)
	if len(text) < length || !strings.HasPrefix(text, `\u`) {
		return 0, 0
	}
	value, err := strconv.ParseUint(text[2:length], 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(value), length
}

func findJavaEscapes(text string) (found []substitution) {
	for at := 0; at < len(text); {
		next := strings.IndexByte(text[at:], '\\')
		if next < 0 {
			break
		}
		at += next
		r, size := escapedCharacter(text[at:], readJavaUnit)
		if size > 0 {
			found = append(found, substitution{Span{at, at + size}, r})
		}
		at += max(size, len(`\\`))
	}
	return found
}

var javaHexLetter = lazy.Regexp(`\\u[0-9]{0,3}[a-fA-F]`)

// javaFormatOf returns the format of text's escapes, or "". native2ascii writes lower case, and most IDEs upper.
func javaFormatOf(text string) string {
	switch start := javaHexLetter().FindString(text); {
	case start == "":
		return ""
	case start[len(start)-1] >= 'a':
		return `\u%04x`
	}
	return `\u%04X`
}

func readDelphiUnit(text string) (unit rune, size int) {
	if !strings.HasPrefix(text, "#") {
		return 0, 0
	}
	size = len(text) - len(strings.TrimLeft(text[1:], "0123456789"))
	value, err := strconv.ParseUint(text[1:size], 10, 16)
	if err != nil {
		return 0, 0
	}
	return rune(value), size
}

// findDelphiEscapes shows escaped characters between quotes, as one string with the quoted text beside
// them: #1053#1072' 2' is 'На 2'. So a quote is swallowed where a run of escapes meets one, and otherwise
// the first or last byte of the run stands for a new one.
func findDelphiEscapes(text string) (found []substitution) {
	quoted, closedAt := false, -1
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '\n':
			quoted = false
		case '\'':
			quoted, closedAt = !quoted, at
		}
		if quoted || text[at] != '#' {
			continue
		}
		run := delphiRun(text, at)
		if run == nil {
			continue
		}
		if at > 0 && closedAt == at-1 {
			run[0].Start--
		} else {
			run[0].Start++
			found = append(found, substitution{Span{at, at + 1}, '\''})
		}
		last := &run[len(run)-1]
		quoted = strings.HasPrefix(text[last.End:], "'")
		if quoted {
			last.End++
		} else {
			last.End--
			run = append(run, substitution{Span{last.End, last.End + 1}, '\''})
		}
		found, at = append(found, run...), run[len(run)-1].End-1
	}
	return found
}

func delphiRun(text string, at int) (run []substitution) {
	for {
		r, size := escapedCharacter(text[at:], readDelphiUnit)
		if size == 0 {
			return run
		}
		run, at = append(run, substitution{Span{at, at + size}, r}), at+size
	}
}

var delphiString = lazy.Regexp(`(?:'[^'\n]*')+`)

func spellDelphiString(literal string) string {
	if IsASCII(literal) {
		return literal
	}
	var out strings.Builder
	for text := literal[1 : len(literal)-1]; text != ""; {
		plain, escaped, rest := cutEscaped(text, "#%d")
		if plain != "" {
			out.WriteString("'" + plain + "'")
		}
		out.WriteString(escaped)
		text = rest
	}
	return out.String()
}
