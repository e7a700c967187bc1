// Package lookalike knows the ways to spell what a reader takes for the same text.
//
//   - [Fold] makes look-alike characters equal, for Edit to match.
//   - [Widen] makes a regular expression find the other spellings too, for Grep to point them out.
package lookalike

import (
	"iter"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// groups are the characters that stand for each other, the usual one first.
var groups = []string{
	" \u00a0\u202f\u2007", "'‘’", `"“”`,
	// One code, which different tables map differently.
	"～〜∼", "－−", "∥‖", "―—", "￠¢", "￡£", "￢¬", "￤¦", "￥¥", "￣‾", "·・‧",
	// What the Windows pages have in place of Romanian and Persian letters.
	"şș", "ŞȘ", "ţț", "ŢȚ", "\u064a\u06cc", "\u0643\u06a9",
}

// groupOf gives the characters that look like one.
var groupOf = sync.OnceValue(func() map[rune]string {
	of := map[rune]string{}
	for _, group := range groups {
		for _, r := range group {
			of[r] = group
		}
	}
	return of
})

// Characters yields each character of text together with the marks that combine with it.
func Characters(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			size := 1
			if text[0] >= utf8.RuneSelf || len(text) > 1 && text[1] >= utf8.RuneSelf {
				size = max(norm.NFC.NextBoundaryInString(text, true), 1)
			}
			if !yield(text[:size]) {
				return
			}
			text = text[size:]
		}
	}
}

// usualForm returns the one spelling that a character shares with its look-alikes.
func usualForm(character string) string {
	if len(character) == 1 {
		return character
	}
	character = norm.NFC.String(character)
	r, size := utf8.DecodeRuneInString(character)
	group := groupOf()[r]
	if group == "" {
		return character
	}
	usual, _ := utf8.DecodeRuneInString(group)
	return string(usual) + character[size:]
}

// Folded is a text in which look-alikes are equal.
type Folded struct {
	Text    string
	respelt []respelling
}

// A respelling is a character whose usual form is another.
type respelling struct{ folded, original codec.Span }

// Fold gives each character its usual form.
func Fold(text string) (f Folded) {
	var out strings.Builder
	offset, copied := 0, 0
	for character := range Characters(text) {
		end := offset + len(character)
		if usual := usualForm(character); usual != character {
			out.WriteString(text[copied:offset])
			folded := codec.Span{Start: out.Len(), End: out.Len() + len(usual)}
			f.respelt = append(f.respelt, respelling{folded, codec.Span{Start: offset, End: end}})
			out.WriteString(usual)
			copied = end
		}
		offset = end
	}
	f.Text = text
	if copied > 0 {
		out.WriteString(text[copied:])
		f.Text = out.String()
	}
	return f
}

// Original returns where a span of the folded text was. It fails if that cuts a respelt character.
func (f Folded) Original(s codec.Span) (_ codec.Span, ok bool) {
	start, startOK := f.originalOffset(s.Start)
	end, endOK := f.originalOffset(s.End)
	return codec.Span{Start: start, End: end}, startOK && endOK
}

func (f Folded) originalOffset(offset int) (_ int, ok bool) {
	next := sort.Search(len(f.respelt), func(i int) bool { return f.respelt[i].folded.Start >= offset })
	if next == 0 {
		return offset, true
	}
	last := f.respelt[next-1]
	return last.original.End + offset - last.folded.End, offset >= last.folded.End
}

// Composes reports whether the two normal forms spell a character differently.
func Composes(character string) bool {
	return len(character) > 1 && norm.NFC.String(character) != norm.NFD.String(character)
}
