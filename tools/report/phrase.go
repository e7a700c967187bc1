package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clip cuts text to at most limit bytes, and marks the cut.
func Clip(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	end := max(limit-len(mark), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + mark
}

// ClipNear is [Clip] for a line whose telling part is at offset focus.
func ClipNear(line string, focus, limit int) string {
	if len(line) > limit && focus > limit/2 && focus <= len(line) {
		line = "…" + strings.ToValidUTF8(line[focus-limit/4:], "")
	}
	return Clip(line, limit)
}

// Counted returns a number with its noun: "1 line", "2 lines".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// OneLine quotes a path that would not print as one line of text.
func OneLine(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return unicode.IsControl(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(path)
	}
	return path
}
