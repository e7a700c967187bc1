package report

import (
	"fmt"
	"slices"
	"unicode"
)

// Controls returns the control characters in text, each once, apart from tabs and line breaks.
func Controls(text string) (found []rune) {
	for _, r := range text {
		if unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' && !slices.Contains(found, r) {
			found = append(found, r)
		}
	}
	return found
}

// ControlName returns a control character as an argument would spell it, with its name if that is well known.
func ControlName(r rune) string {
	names := map[rune]string{0: "NUL", '\a': "BEL", '\b': "backspace", '\f': "form feed", 0x1A: "Ctrl-Z", 0x1B: "ESC", 0x7F: "DEL"}
	if name := names[r]; name != "" {
		return fmt.Sprintf(`%s (\u%04x)`, name, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}
