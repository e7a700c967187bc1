package edit

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/codepage-bridge/codepage-bridge/codec"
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

// noteDroppedControls warns when whole lines are replaced by text with fewer control
// characters, which the caller cannot have seen to copy.
func (d *Draft) noteDroppedControls(change codec.Change, step Step) {
	var dropped []string
	old := d.text.ViewPart(change.Span)
	for _, r := range report.Controls(old) {
		if strings.Count(change.Text, string(r)) < strings.Count(old, string(r)) {
			dropped = append(dropped, report.ControlName(r))
		}
	}
	if dropped != nil {
		d.note(fmt.Sprintf("The edit of %s drops control characters: %s. If they were meant to stay, add them again in that spelling.",
			report.LineRange(step.StartLine, step.EndLine), report.FirstFew(dropped)))
	}
}
