package edit

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/text/lookalike"
)

// inFileSpelling returns newText as the file would spell it. found is oldText as the file
// has it, with other look-alikes. What is carried over from oldText is taken from found.
func inFileSpelling(found, oldText, newText string) string {
	inFile, oldWords, newWords := splitWords(found), splitWords(oldText), splitWords(newText)
	if len(inFile) != len(oldWords) { // dozens of marks on one letter
		return newText
	}
	respelt := map[string]string{}
	for i, word := range oldWords {
		r, _ := utf8.DecodeRuneInString(word)
		if !unicode.In(r, unicode.White_Space, unicode.Quotation_Mark) && word != inFile[i] && !strings.Contains(found, word) {
			respelt[word] = inFile[i]
		}
	}
	var out []rune
	done, styles := 0, quoteStyles(found, oldText)
	for _, change := range changedWords(oldWords, newWords) {
		if change.old.Start > done && change.partsOpeningQuote(inFile, oldWords, newWords) {
			change = wordChange{backOne(change.old), backOne(change.new)}
		}
		out = append(out, []rune(strings.Join(inFile[done:change.old.Start], ""))...)
		for _, word := range newWords[change.new.Start:change.new.End] {
			for _, r := range cmp.Or(respelt[word], word) {
				out = append(out, newQuote(r, out, styles))
			}
		}
		done = change.old.End
	}
	return string(out) + strings.Join(inFile[done:], "")
}

// lookAlikeNote names the first character that the file spells differently.
func lookAlikeNote(found, oldText string) string {
	inFile := splitWords(found)
	for i, word := range splitWords(oldText) {
		if r, _ := utf8.DecodeRuneInString(word); i < len(inFile) && inFile[i] != word && !unicode.Is(unicode.Quotation_Mark, r) {
			return fmt.Sprintf("old_string matched with look-alike characters taken as equal: "+
				"the file has %+q for your %+q, and its own spelling was kept.", inFile[i], word)
		}
	}
	return "old_string matched with straight and curly quotes taken as equal; the file's style was kept."
}

// splitWords cuts text into runs of letters and digits, and single other characters.
// A letter that has two spellings stands alone, so that it keeps the file's when its word changes.
func splitWords(text string) (words []string) {
	start, end, inWord := 0, 0, false
	for character := range lookalike.Characters(text) {
		r, _ := utf8.DecodeRuneInString(character)
		continues := (unicode.IsLetter(r) || unicode.IsDigit(r)) && !lookalike.Composes(character)
		if end > 0 && (!inWord || !continues) {
			words, start = append(words, text[start:end]), end
		}
		end, inWord = end+len(character), continues
	}
	return append(words, text[start:])
}

// A wordChange replaces a span of the old words with one of the new.
type wordChange struct{ old, new codec.Span }

// changedWords compares two lists of words as texts of one word a line.
func changedWords(oldWords, newWords []string) (changes []wordChange) {
	asLines := func(words []string) *codec.Text {
		var lines []byte
		for _, word := range words {
			lines = append(strconv.AppendQuote(lines, word), '\n')
		}
		text, _ := codec.Open(lines, codec.Format{Codec: codec.UTF8()}) // quoted words are valid UTF-8
		return text
	}
	before, shift := asLines(oldWords), 0
	for _, c := range before.Diff(asLines(newWords)) {
		old := codec.Span{Start: before.LineAt(c.Start) - 1, End: before.LineAt(c.End) - 1}
		added := codec.Span{Start: old.Start + shift, End: old.Start + shift + strings.Count(c.Text, "\n")}
		changes, shift = append(changes, wordChange{old, added}), added.End-old.End
	}
	return changes
}
