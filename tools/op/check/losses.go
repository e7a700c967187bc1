package check

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

const replacement = string(utf8.RuneError)

// replacements counts the U+FFFD that a lossy conversion has left. In a legacy
// file it is sought as UTF-8 too, where it reads as 锟斤拷 or ï¿½.
func (c comparison) replacements(added, removed []numberedLine) (lines damage.Lines, what string) {
	count := func(file *project.File, l numberedLine) int {
		return max(strings.Count(l.text, replacement), strings.Count(decodeLine(file, l.text), replacement))
	}
	gained := 0
	for _, l := range removed {
		gained -= count(c.then, l)
	}
	for _, l := range added {
		if n := count(c.now, l); n > 0 {
			gained += n
			lines.Add(l.number)
		}
	}
	if gained <= 0 {
		return c.questionMarks(added, removed)
	}
	return lines, fmt.Sprintf("gained %s (U+FFFD), the first on line %d,", report.Counted(gained, "replacement character"), lines.First())
}

// questionMarks finds a line that is an old one with a ? in the place of some
// non-ASCII characters, or of every non-ASCII byte.
func (c comparison) questionMarks(added, removed []numberedLine) (lines damage.Lines, what string) {
	marksBefore, ruined := map[string]int{}, map[string]bool{}
	for _, l := range removed {
		text := decodeLine(c.then, l.text)
		masked := maskCharacters(text)
		marksBefore[masked] = max(marksBefore[masked], strings.Count(text, "?"))
		if masked != text {
			ruined[maskBytes(text)], ruined[maskBytes(l.text)] = true, true
		}
	}
	for _, l := range added {
		text := decodeLine(c.now, l.text)
		if before, ok := marksBefore[maskCharacters(text)]; ruined[text] || ok && strings.Count(text, "?") > before {
			lines.Add(l.number)
		}
	}
	return lines, naming(lines, "has had non-ASCII text on %v replaced by ?")
}

// garbling finds what the bytes alone do not show, or an exact rule hides: old text that was read in
// the wrong encoding and saved as UTF-8, and new lines that are garbled.
func (c comparison) garbling(added, removed []numberedLine) (lines damage.Lines, what string) {
	misread := map[string]bool{}
	for _, l := range removed {
		if c.then.Format.Codec != codec.UTF8() || c.now.Format.Codec != codec.UTF8() || codec.IsASCII(l.text) {
			continue
		}
		for _, page := range damage.ANSIPages() {
			misread[string(page.AppendDecoded(nil, []byte(l.text)))] = true
		}
	}
	garbled := map[int]bool{}
	if c.now.Rule.Exact && len(c.then.Data) > 0 && damage.Examine(c.then.Data, c.then.Format, c.then.Malformed() != nil).Lines == nil {
		for _, l := range damage.Examine(c.now.Data, c.now.Format, c.now.Malformed() != nil).Lines {
			garbled[l.Number] = l.Kind == damage.Garbled
		}
	}
	for _, l := range added {
		if misread[l.text] || garbled[l.number] {
			lines.Add(l.number)
		}
	}
	return lines, naming(lines, "has gained garbled text on %v")
}

func decodeLine(file *project.File, line string) string {
	if !file.Format.Codec.ASCIICompatible() {
		return line
	}
	return string(file.Format.Codec.AppendDecoded(nil, []byte(line)))
}

func maskCharacters(line string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return '?'
		}
		return r
	}, line)
}

func maskBytes(line string) string {
	masked := []byte(line)
	for i, b := range masked {
		if b >= utf8.RuneSelf {
			masked[i] = '?'
		}
	}
	return string(masked)
}
