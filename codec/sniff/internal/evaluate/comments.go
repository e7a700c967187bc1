package main

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// readComments returns a locale's distinct lines (8 to 70 bytes in c) and words, shuffled. Each has
// a non-ASCII letter and fits c. Where spaces do not part words, a word is two characters, or six in Thai.
func readComments(root, locale string, c *codec.Codec) (lines, words []string, err error) {
	paths, _ := filepath.Glob(filepath.Join(root, locale, "LC_MESSAGES", "*.mo"))
	lineSet, wordSet := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		if strings.HasPrefix(filepath.Base(path), "iso_") {
			continue // names of places and languages, not prose
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		for _, line := range translations(data) {
			line = strings.Join(strings.Fields(line), " ")
			if raw, err := c.Encode(line); err == nil && len(raw) >= 8 && len(raw) <= 70 && hasLocalLetter(line) {
				lineSet[line] = true
				addWords(wordSet, line)
			}
		}
	}
	if len(lineSet) < 2 {
		return nil, nil, fmt.Errorf("%s has no catalogues for %s", root, locale)
	}
	return shuffled(lineSet), shuffled(wordSet), nil
}

// translations reads the lines of a little-endian, UTF-8 gettext catalogue.
func translations(mo []byte) (lines []string) {
	word := func(at int) int { return int(binary.LittleEndian.Uint32(mo[at:])) }
	if len(mo) < 20 || binary.LittleEndian.Uint32(mo) != 0x950412de {
		return nil
	}
	for i := 1; i < word(8); i++ { // entry 0 is the header
		size, offset := word(word(16)+8*i), word(word(16)+8*i+4)
		if text := mo[offset : offset+size]; utf8.Valid(text) {
			lines = append(lines, strings.FieldsFunc(string(text), unicode.IsControl)...)
		}
	}
	return lines
}

func hasLocalLetter(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 && unicode.IsLetter(r) })
}

func addWords(set map[string]bool, line string) {
	for _, word := range strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		runes := []rune(word)
		if len(runes) > 2 && unicode.In(runes[0], unicode.Han, unicode.Hiragana) {
			word = string(runes[:2])
		} else if len(runes) > 6 && unicode.Is(unicode.Thai, runes[0]) {
			word = string(runes[:6])
		}
		if len(runes) >= 2 && hasLocalLetter(word) {
			set[word] = true
		}
	}
}

func shuffled(set map[string]bool) []string {
	list := slices.Sorted(maps.Keys(set))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}
