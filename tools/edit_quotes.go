package tools

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A quoteKind is one quotation mark in its three forms.
type quoteKind struct{ straight, opening, closing rune }

func quoteKindOf(r rune) (quoteKind, bool) {
	switch r {
	case '\'', '‘', '’':
		return quoteKind{'\'', '‘', '’'}, true
	case '"', '“', '”':
		return quoteKind{'"', '“', '”'}, true
	}
	return quoteKind{}, false
}

func (k quoteKind) curlyIn(text string) bool {
	return strings.ContainsRune(text, k.opening) || strings.ContainsRune(text, k.closing)
}

func straighten(text string) string {
	return strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`).Replace(text)
}

// occurrencesAnyQuotes is occurrences with straight and curly quotes equal.
func occurrencesAnyQuotes(text, wanted string, overlap bool) []codec.Span {
	if wanted = straighten(wanted); !strings.ContainsAny(wanted, `'"`) {
		return nil
	}
	straight := straighten(text)
	found := occurrences(straight, wanted, overlap)
	// Curly quotes are longer, so each offset is found again in text, by a
	// cursor that moves through both.
	var inText, inStraight int
	locate := func(offset int) int {
		if offset < inStraight {
			inText, inStraight = 0, 0
		}
		for ; inStraight < offset; inStraight++ {
			if text[inText] != straight[inStraight] {
				inText += len("“") - 1
			}
			inText++
		}
		return inText
	}
	for i, span := range found {
		found[i] = codec.Span{Start: locate(span.Start), End: locate(span.End)}
	}
	return found
}

// withFileQuotes returns newText in the quote style of found, which is oldText
// as the file has it. What is carried over from oldText is taken from found.
func withFileQuotes(found, oldText, newText string) string {
	var out []rune
	inFile, done := []rune(found), 0
	advance := func(to int) []rune {
		n := utf8.RuneCountInString(oldText[done:to])
		passed := inFile[:n]
		inFile, done = inFile[n:], to
		return passed
	}
	for _, edit := range udiff.Strings(oldText, newText) {
		out = append(out, advance(edit.Start)...)
		advance(edit.End)
		for _, r := range edit.New {
			out = append(out, newQuote(r, out, found, oldText))
		}
	}
	return string(append(out, inFile...))
}

// newQuote gives an added character, if it is a quote, the form that found uses.
func newQuote(r rune, before []rune, found, oldText string) rune {
	kind, isQuote := quoteKindOf(r)
	if !isQuote {
		return r
	}
	switch fileCurls := kind.curlyIn(found); {
	case strings.ContainsRune(found, kind.straight):
		if !fileCurls && kind.curlyIn(oldText) {
			return kind.straight
		}
	case fileCurls && r == kind.straight && opensQuote(before, kind):
		return kind.opening
	case fileCurls && r == kind.straight:
		return kind.closing
	}
	return r
}

func opensQuote(before []rune, kind quoteKind) bool {
	// Chinese and Japanese have no spaces to go by, but double quotes come in pairs.
	for i := len(before) - 1; i >= 0 && kind.straight == '"'; i-- {
		if before[i] == kind.opening || before[i] == kind.closing {
			return before[i] == kind.closing
		}
	}
	if len(before) == 0 {
		return true
	}
	previous := before[len(before)-1]
	return unicode.In(previous, unicode.White_Space, unicode.Ps, unicode.Pi, unicode.Pd, unicode.Han) || strings.ContainsRune("=:：，", previous)
}
