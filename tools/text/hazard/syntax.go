package hazard

import (
	"bytes"
	"iter"
	"slices"
)

// A syntax is as much of a language as tells strings and comments from the rest.
type syntax struct {
	reader, wayOut string // for messages; wayOut takes the character
	lineComments   []string
	skipped        [][2]string     // how each stretch without escapes opens and closes
	escapes        map[byte]string // for each quote, the bytes that a backslash acts on; "" for all
	longStrings    bool            // a string may span lines
	codeStart      string          // if set, code stands only between this and ?>
}

const writeABackslash = `Write %s\ instead.`

var (
	cSyntax = &syntax{
		reader:       "a compiler that does not know the codepage",
		wayOut:       `For such a compiler write %s\ instead; MSVC in that locale and gcc with -finput-charset need no change.`,
		lineComments: []string{"//"}, skipped: [][2]string{{"/*", "*/"}, {`R"(`, `)"`}},
		escapes: map[byte]string{'"': "", '\'': ""},
	}
	phpSyntax = &syntax{
		reader: "PHP", wayOut: writeABackslash, codeStart: "<?", longStrings: true,
		lineComments: []string{"//", "#"}, skipped: [][2]string{{"/*", "*/"}},
		escapes: map[byte]string{'"': `"\$nrtvefx01234567`, '\'': `'\`},
	}
	perlSyntax = &syntax{
		reader: "Perl", wayOut: writeABackslash,
		lineComments: []string{"#"}, skipped: [][2]string{{"\n=", "\n=cut"}},
		escapes: map[byte]string{'"': "", '\'': `'\`},
	}
	luaSyntax = &syntax{
		reader: "Lua", wayOut: writeABackslash,
		lineComments: []string{"--"}, skipped: [][2]string{{"--[[", "]]"}, {"[[", "]]"}},
		escapes: map[byte]string{'"': "", '\'': ""},
	}
)

type context int

const (
	inCode context = iota
	inLineComment
	inString
	inSkipped
)

// A trailByte is a character of several bytes whose last is 0x5C.
type trailByte struct {
	offset    int
	character string
	rest      []byte // of the file
	context   context
	quote     byte // of the string
}

// A scanner follows a source as its author meant it, character by character.
type scanner struct {
	*syntax
	context    context
	quote      byte
	closer     string // of the skipped stretch
	afterTrail bool   // a backslash here may be the cure, and then escapes nothing
}

func (y *syntax) trailBytes(s *source) iter.Seq[trailByte] {
	return func(yield func(trailByte) bool) {
		scan, data := scanner{syntax: y}, s.bytes()
		if y.codeStart != "" {
			scan.context, scan.closer = inSkipped, y.codeStart
		}
		inert := y.inertBytes()
		for at := 0; at < len(data); {
			if inert[data[at]] {
				for at < len(data) && inert[data[at]] {
					at++
				}
				scan.afterTrail = false
				continue
			}
			if data[at] < 0x80 {
				at += scan.step(data[at:])
				scan.afterTrail = false
				continue
			}
			r, size := s.Codec.DecodeRune(data[at:])
			scan.afterTrail = size > 1 && data[at+size-1] == '\\'
			if scan.afterTrail && !yield(trailByte{at, string(r), data[at+size:], scan.context, scan.quote}) {
				return
			}
			at += size
		}
	}
}

// inertBytes returns the ASCII that starts nothing which a scanner looks for.
func (y *syntax) inertBytes() (inert [256]bool) {
	for b := range 0x80 {
		inert[b] = true
	}
	marks := append([]string{`"`, "'", `\`, "\n", "?>", y.codeStart}, y.lineComments...)
	for _, stretch := range y.skipped {
		marks = append(marks, stretch[:]...)
	}
	for _, mark := range marks {
		if mark != "" {
			inert[mark[0]] = false
		}
	}
	return inert
}

// step takes in the ASCII that starts rest, and returns how many bytes that was.
func (s *scanner) step(rest []byte) int {
	switch b := rest[0]; {
	case s.context == inSkipped:
		if hasPrefix(rest, s.closer) {
			s.context = inCode
			return len(s.closer)
		}
	case s.context == inString:
		if b == '\\' && !s.afterTrail && len(rest) > 1 && rest[1] < 0x80 {
			return 2 + bytes.Count(rest[1:2], []byte("\r"))
		}
		if b == s.quote || b == '\n' && !s.longStrings {
			s.context = inCode
		}
	case s.codeStart != "" && hasPrefix(rest, "?>"):
		s.context, s.closer = inSkipped, s.codeStart
	case s.context == inLineComment:
		if b == '\n' {
			s.context = inCode
			return 0 // the line break may open a skipped stretch
		}
	default:
		return s.stepInCode(rest)
	}
	return 1
}

func (s *scanner) stepInCode(rest []byte) int {
	for _, marks := range s.skipped {
		if hasPrefix(rest, marks[0]) {
			s.context, s.closer = inSkipped, marks[1]
			return len(marks[0])
		}
	}
	if slices.ContainsFunc(s.lineComments, func(mark string) bool { return hasPrefix(rest, mark) }) {
		s.context = inLineComment
	} else if b := rest[0]; (b == '"' || b == '\'') && s.escapes != nil {
		s.context, s.quote = inString, b
	}
	return 1
}
