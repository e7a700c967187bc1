package codec

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MalformedError locates bytes that an encoding does not define.
type MalformedError struct {
	Line, Column int // 1-based; the column counts characters
	Bytes        []byte

	codec *Codec
}

func (e *MalformedError) Error() string {
	return fmt.Sprintf("invalid %s at line %d, column %d (bytes % X)", e.codec.name, e.Line, e.Column, e.Bytes)
}

// UnmappableError lists the characters that an encoding cannot hold, each with
// the first line that it is on.
type UnmappableError struct {
	codec      *Codec
	characters []rune
	lines      map[rune]int
}

// collect adds the unmappable characters of text, which starts on the given line.
func (e *UnmappableError) collect(text string, line int) {
	if e.lines == nil {
		e.lines = map[rune]int{}
	}
	var scratch [8]byte
	encoder := e.codec.newEncoder()
	for text != "" {
		r, _ := utf8.DecodeRuneInString(text)
		_, size, ok := encoder.appendFirst(scratch[:0], text)
		if !ok && e.lines[r] == 0 {
			e.characters, e.lines[r] = append(e.characters, r), line
		}
		line += strings.Count(text[:size], "\n")
		text = text[size:]
	}
}

// Has reports whether a character is among them.
func (e *UnmappableError) Has(r rune) bool { return e.lines[r] > 0 }

func (e *UnmappableError) Error() string {
	const mostListed = 100
	var listed []string
	for _, r := range e.characters[:min(len(e.characters), mostListed)] {
		entry := fmt.Sprintf("%q (%U, line %d", string(r), r, e.lines[r])
		if alike := e.codec.lookAlike(r); alike != "" {
			entry += fmt.Sprintf(`, try "%s"`, alike)
		}
		listed = append(listed, entry+")")
	}
	if more := len(e.characters) - len(listed); more > 0 {
		listed = append(listed, fmt.Sprintf("and %d more", more))
	}
	return e.codec.name + " cannot hold " + strings.Join(listed, ", ")
}

// lookAlikes gives, for each of the characters in a key, what can stand in
// for it, best first.
var lookAlikes = map[string][]string{
	"〜∼": {"～", "~"}, "～": {"〜", "~"}, "∥": {"‖"}, "－": {"−"}, "—–‒―‐‑−─━═": {"-"}, "‖": {"∥"}, "│┃║": {"|"}, "┌┐└┘├┤┬┴┼": {"+"},
	"‘’‚′": {"'"}, "“”„″«»": {`"`}, "•·・‧": {"·", "・", "*"}, "×✗✘": {"x"}, "✓✔": {"√", "v"},
	"¢": {"￠"}, "£": {"￡"}, "¥": {"￥"}, "¬": {"￢"}, "¦": {"￤"}, "€": {"EUR"}, "©": {"(c)"}, "®": {"(R)"},
	"→": {"->"}, "←": {"<-"}, "⇒": {"=>"}, "≤": {"<="}, "≥": {">="}, "≠": {"!="}, "±": {"+/-"},
	"ș": {"ş"}, "Ș": {"Ş"}, "ț": {"ţ"}, "Ț": {"Ţ"}, "ş": {"ș"}, "Ş": {"Ș"}, "ţ": {"ț"}, "Ţ": {"Ț"}, "ی": {"ي"}, "ک": {"ك"},
	"ß": {"ss"}, "œ": {"oe"}, "æ": {"ae"}, "ø": {"o"}, "ł": {"l"},
}

// lookAlike returns text that the encoding holds and that resembles r, or "".
func (c *Codec) lookAlike(r rune) string {
	var candidates []string
	for characters, standIns := range lookAlikes {
		if strings.ContainsRune(characters, r) {
			candidates = append(candidates, standIns...)
		}
	}
	plain := slices.DeleteFunc([]rune(norm.NFKD.String(string(r))), unicode.IsMark)
	for _, candidate := range append(candidates, norm.NFKC.String(string(r)), string(plain)) {
		if candidate != "" && candidate != string(r) && c.holds(candidate) {
			return candidate
		}
	}
	return ""
}
