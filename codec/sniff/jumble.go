package sniff

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// alphabets are the main ones that UTF-8 spells in two bytes.
var alphabets = []*unicode.RangeTable{
	unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Armenian, unicode.Hebrew, unicode.Arabic, unicode.Syriac,
}

// IsJumble reports UTF-8 whose letters change alphabet at nearly every step, as no language does.
// It is what remains of double-byte text once a program has dropped the bytes that are not UTF-8.
func IsJumble(data []byte) bool {
	const enoughLetters, leastChanges = 200, 2
	letters, changes, last := 0, 0, 0
	for len(data) > 0 && letters < enoughLetters {
		r, size := utf8.DecodeRune(data)
		data = data[size:]
		if size == 1 || !unicode.IsLetter(r) {
			continue
		}
		alphabet := slices.IndexFunc(alphabets, func(table *unicode.RangeTable) bool { return unicode.Is(table, r) })
		if letters > 0 && alphabet != last {
			changes++
		}
		letters, last = letters+1, alphabet
	}
	return changes >= leastChanges && 2*changes >= letters
}
