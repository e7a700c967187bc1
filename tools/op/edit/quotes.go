package edit

import (
	"strings"
	"unicode"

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

// partsOpeningQuote reports whether an insertion or deletion comes between an
// opening quote and its words, and could as well start one word earlier. That is
// so when "a" becomes "z" "a", which a comparison reads as adding z" ".
func (c wordChange) partsOpeningQuote(inFile, oldWords, newWords []string) bool {
	opens := func(i int) bool { return inFile[i] == "“" || inFile[i] == "‘" }
	return oldWords[c.old.End-1] == newWords[c.new.End-1] && (opens(c.old.Start-1) || opens(c.old.End-1))
}

func backOne(s codec.Span) codec.Span { return codec.Span{Start: s.Start - 1, End: s.End - 1} }

// A quoteStyle is how a match uses one kind of quote.
type quoteStyle struct{ fileStraight, fileCurly, callerCurly bool }

func quoteStyles(found, oldText string) map[rune]quoteStyle {
	styles := map[rune]quoteStyle{}
	for _, straight := range `'"` {
		kind, _ := quoteKindOf(straight)
		styles[straight] = quoteStyle{strings.ContainsRune(found, straight), kind.curlyIn(found), kind.curlyIn(oldText)}
	}
	return styles
}

// newQuote gives an added character, if it is a quote, the form that the file uses.
func newQuote(r rune, before []rune, styles map[rune]quoteStyle) rune {
	kind, isQuote := quoteKindOf(r)
	if !isQuote {
		return r
	}
	switch style := styles[kind.straight]; {
	case style.fileStraight:
		if !style.fileCurly && style.callerCurly {
			return kind.straight
		}
	case style.fileCurly && r == kind.straight && opensQuote(before, kind):
		return kind.opening
	case style.fileCurly && r == kind.straight:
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
	return unicode.In(previous, unicode.White_Space, unicode.Ps, unicode.Pi, unicode.Pd, unicode.Han) ||
		strings.ContainsRune("=:：，", previous)
}
