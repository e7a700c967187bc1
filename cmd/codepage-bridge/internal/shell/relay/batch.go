package relay

import "strings"

// needsQuotes reports whether cmd.exe would split an argument of a batch file, or act on a part of it.
func needsQuotes(word string) bool {
	return word == "" || strings.ContainsAny(word, " \t\v\f\u00a0=,;\"&|<>^()")
}

// quoteForBatch quotes a word for cmd.exe, and for the program that the batch file hands it to.
// That program takes a backslash before a quote for an escape, unless it is doubled.
func quoteForBatch(word string) string {
	pieces := strings.Split(word, `"`)
	for i, piece := range pieces {
		pieces[i] += piece[len(strings.TrimRight(piece, `\`)):]
	}
	return `"` + strings.Join(pieces, `""`) + `"`
}
