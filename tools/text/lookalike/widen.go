package lookalike

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/unicode/norm"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

const noBreakSpaces = `\x{a0}\x{202f}`

// token is one piece of a regular expression: a class, an escape, a run of Java's or Delphi's escapes, or a character.
var token = lazy.Regexp(`(?s)\\Q.*?(?:\\E|$)|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\\u([[:xdigit:]]{4})|\\x\{([[:xdigit:]]{1,6})\}|` +
	`((?:\\\\u[[:xdigit:]]{4})+|(?:#\d{3,5}){2,})|\\[pP]\{.*?\}|\\.|.`)

// Widen returns a pattern that matches all that source does, and its literal text in other
// spellings: with look-alikes, with a backslash after a character whose last byte is 0x5C,
// and as \u8ba2, #1053 or &#35746;. clue is a pattern, much quicker to rule out, that matches within each
// such spelling. Both are "" if there is none.
func Widen(source string, ignoreCase bool) (wide, clue string) {
	var pieces, clues []string
	run := "" // run is non-ASCII literal text that is not in pieces yet
	endRun := func(text string) {
		if text != "" {
			respelt, others := spellings(text)
			whole, starts := escaped(text, ignoreCase)
			pieces = append(pieces, "(?:"+respelt+"|"+whole+")")
			clues = slices.Concat(clues, others, starts)
		}
	}
	for _, match := range token().FindAllStringSubmatch(source, -1) {
		piece := match[0]
		r, size := utf8.DecodeRuneInString(piece)
		if code, err := strconv.ParseInt(match[1]+match[2], 16, 32); err == nil && utf8.ValidRune(rune(code)) {
			r, size = rune(code), len(piece)
		}
		last := len(pieces) - 1
		if run == "" && unicode.IsMark(r) && last >= 0 && len(pieces[last]) == 1 && unicode.IsLetter(rune(pieces[last][0])) {
			run, pieces = pieces[last], pieces[:last] // the letter that the mark sits on
		}
		switch {
		case size == len(piece) && r >= utf8.RuneSelf:
			run += string(r)
			continue
		case strings.ContainsRune("*+?{", r): // which repeats the last character alone
			_, size := utf8.DecodeLastRuneInString(run)
			endRun(run[:len(run)-size])
			run = run[len(run)-size:]
		case match[3] != "": // which a file under escapes= shows as characters
			shown := strings.Trim(codec.DelphiEscapes.Show(codec.JavaEscapes.Show(strings.ReplaceAll(piece, `\\`, `\`))), "'")
			if !codec.IsASCII(shown) {
				piece, clues = "(?:"+piece+"|"+regexp.QuoteMeta(shown)+")", append(clues, regexp.QuoteMeta(shown))
			}
		case piece == " ":
			piece, clues = "[ "+noBreakSpaces+"]", append(clues, "["+noBreakSpaces+"]")
		}
		endRun(run)
		run, pieces = "", append(pieces, piece)
	}
	endRun(run)
	if clues == nil {
		return "", ""
	}
	return strings.Join(pieces, ""), strings.Join(slices.Compact(clues), "|")
}

// spellings returns a pattern for text with each character in any of its forms, and one for each form that text does not use.
func spellings(text string) (pattern string, others []string) {
	for character := range Characters(text) {
		r, _ := utf8.DecodeRuneInString(character)
		candidates := []string{norm.NFC.String(character), norm.NFD.String(character), toneMarked(character)}
		// Quotes look different on screen, and code is full of the straight ones.
		if character == string(r) && !unicode.Is(unicode.Quotation_Mark, r) {
			candidates = append(candidates, strings.Split(groupOf()[r], "")...)
		}
		forms := []string{visible(character)}
		for _, form := range candidates {
			if !slices.Contains(forms, visible(form)) {
				forms = append(forms, visible(form))
			}
		}
		others = append(others, forms[1:]...)
		if len(forms) > 1 {
			pattern += "(?:" + strings.Join(forms, "|") + ")"
		} else {
			pattern += forms[0]
		}
		if strings.ContainsRune(endInBackslash(), r) {
			pattern, others = pattern+`\\?`, append(others, forms[0]+`\\`)
		}
	}
	return pattern, others
}

// toneMarked spells a character as Windows-1258 does: composed, but for its tone mark.
func toneMarked(character string) string {
	decomposed := norm.NFD.String(character)
	at := strings.IndexAny(decomposed, "\u0300\u0301\u0303\u0309\u0323")
	if at < 0 {
		return character
	}
	const markBytes = 2
	return norm.NFC.String(decomposed[:at]+decomposed[at+markBytes:]) + decomposed[at:at+markBytes]
}

// visible escapes the characters that a reader could not tell apart, or copy.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if isJamo := r >= 0x1100 && r <= 0x11FF; isJamo || unicode.IsMark(r) || !unicode.IsPrint(r) {
			fmt.Fprintf(&out, `\x{%x}`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// escaped returns a pattern for text as Java and JSON, Delphi's forms and XML escape it, and patterns for
// how each of those starts.
func escaped(text string, ignoreCase bool) (pattern string, starts []string) {
	spell := func(text, format string, inUnits bool) (out string) {
		for _, r := range text {
			cases := []rune{r}
			if ignoreCase {
				cases = slices.Compact([]rune{unicode.ToLower(r), unicode.ToUpper(r)})
			}
			forms := make([]string, len(cases))
			for i, c := range cases {
				forms[i] = escape(c, format, inUnits)
			}
			if len(forms) > 1 {
				forms[0] = "(?:" + strings.Join(forms, "|") + ")"
			}
			out += forms[0]
		}
		return out
	}
	first, _ := utf8.DecodeRuneInString(text[codec.FirstNonASCII(text):])
	java, hex := spell(text, `\\u%04x`, true), spell(text, `&#x0*%x;`, false)
	pattern = fmt.Sprintf(`(?i:%s|%s)|%s|'?%s\b'?`, java, hex, spell(text, `&#%d;`, false), spell(text, `#%d`, true))
	starts = []string{"(?i:" + java + ")", "&#[xX]", spell(string(first), `#%d`, false), spell(string(first), `#%d`, true)}
	return pattern, starts
}

// escape formats a character's code point, or else each of its UTF-16 units.
func escape(r rune, format string, inUnits bool) string {
	switch high, low := utf16.EncodeRune(r); {
	case r < utf8.RuneSelf:
		return string(r)
	case inUnits && r > 0xFFFF:
		return fmt.Sprintf(format+format, high, low)
	}
	return fmt.Sprintf(format, r)
}

// endInBackslash has the characters whose second byte is 0x5C in Big5, Shift-JIS or GBK. Sources for
// a compiler that takes that byte for a backslash have another one after it.
var endInBackslash = sync.OnceValue(func() (all string) {
	for _, table := range []encoding.Encoding{traditionalchinese.Big5, japanese.ShiftJIS, simplifiedchinese.GBK} {
		for lead := 0x81; lead <= 0xFE; lead++ {
			if text, _ := table.NewDecoder().Bytes([]byte{byte(lead), '\\'}); utf8.RuneCount(text) == 1 {
				all += string(text)
			}
		}
	}
	return all
})
