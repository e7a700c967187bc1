package edit

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

func isInvisible(r rune) bool {
	return r != '\n' && (r <= ' ' || r >= 0x7F && (unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector)))
}

func onlyVisible(text string) string {
	return strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, text)
}

// placeIgnoringInvisible returns the index of the line at which oldText would match but for what cannot be seen.
func placeIgnoringInvisible(view, oldText string) (line int, ok bool) {
	view, wanted := onlyVisible(view), onlyVisible(strings.Trim(oldText, "\n"))
	at := strings.Index(view, wanted)
	if at < 0 || strings.TrimSpace(wanted) == "" {
		return 0, false
	}
	return strings.Count(view[:at], "\n"), true
}

// spellOut writes text as a JSON string in which every character can be seen.
func spellOut(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case strings.ContainsRune("\t\r\n\"\\", r):
			quoted := strconv.Quote(string(r))
			out.WriteString(quoted[1 : len(quoted)-1])
		case r != ' ' && isInvisible(r):
			for _, unit := range utf16.Encode([]rune{r}) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

// DroppedControls compares whole lines with the text that replaces them. The caller may not have seen their control
// characters, so a line that comes back without them is refused. Any other loss of one gets a note.
func DroppedControls(name, oldText, newText string) (notes []string, err error) {
	var dropped []string
	for _, r := range report.Controls(oldText) {
		if strings.Count(newText, string(r)) < strings.Count(oldText, string(r)) {
			dropped = append(dropped, report.ControlName(r))
		}
	}
	if dropped == nil {
		return nil, nil
	}
	gained := map[string]int{}
	for line := range strings.Lines(newText) {
		gained[strings.TrimRight(line, "\r\n")]++
	}
	for line := range strings.Lines(oldText) {
		gained[strings.TrimRight(line, "\r\n")]--
	}
	for line := range strings.Lines(oldText) {
		line = strings.TrimRight(line, "\r\n")
		bare := strings.TrimRight(line, "\x00\x1a") // the padding of a DOS file is no part of its text
		controls := report.Controls(bare)
		for _, r := range controls {
			bare = strings.ReplaceAll(bare, string(r), "")
		}
		if controls != nil && strings.TrimSpace(bare) != "" && gained[line] < 0 && gained[bare] > 0 {
			return nil, fmt.Errorf("%s was not changed: a line would lose only its control characters. Send it as %s. "+
				"To remove them on purpose, use Edit with them in old_string.", name, spellOut(report.Clip(line, 500)))
		}
	}
	return []string{fmt.Sprintf("This drops control characters: %s. If they were meant to stay, add them again in that spelling.",
		report.FirstFew(dropped))}, nil
}
