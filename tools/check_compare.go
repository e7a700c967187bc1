package tools

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// A comparison is two versions of a text file. A new file was empty.
type comparison struct {
	then, now assessment
	revision  string
}

func (c comparison) findings() (findings []Finding) {
	if c.then.text == nil || bytes.Equal(c.then.data, c.now.data) {
		return nil
	}
	report := func(kind string, line int, what string) {
		if what != "" {
			message := fmt.Sprintf("%s %s since %s. If that was not meant, restore the file with git and repeat the edit.", c.now.name, what, c.revision)
			findings = append(findings, Finding{Path: c.now.name, Kind: kind, Line: line, Message: message})
		}
	}
	added, removed := linesOnlyIn(c.now, c.then), linesOnlyIn(c.then, c.now)
	if len(c.then.data) > 0 {
		line, what := c.encodingChange(added, removed)
		report("encoding-changed", line, what)
		report("bom-changed", 0, c.bomChange())
		report("line-ending-changed", 0, c.endingChange())
	}
	line, what := c.replacements(added, removed)
	report("replacement-characters", line, what)
	return findings
}

// A numberedLine is a line's bytes without its ending; for UTF-16 and UTF-32,
// its text in UTF-8.
type numberedLine struct {
	number int
	text   string
}

func (a assessment) byteLines() []string {
	data := a.data[a.text.Whole().Start:]
	if a.format.Codec.UnitSize() > 1 {
		data = a.format.Codec.AppendDecoded(nil, data)
	}
	if a.text.Endings().Dominant() == codec.CR {
		return strings.Split(string(data), "\r")
	}
	return strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
}

func linesOnlyIn(a, other assessment) (lines []numberedLine) {
	shared := map[string]int{}
	for _, line := range other.byteLines() {
		shared[line]++
	}
	for i, line := range a.byteLines() {
		if shared[line]--; shared[line] < 0 {
			lines = append(lines, numberedLine{i + 1, line})
		}
	}
	return lines
}

// evidentCodec returns the encoding that the bytes are in, whatever the rule
// says, or nil if they are ASCII and so in any.
func (a assessment) evidentCodec() *codec.Codec {
	if !a.format.BOM && a.format.Codec.UnitSize() == 1 && onlyASCII(a.data) {
		return nil
	}
	if a.malformed() != nil && !a.format.BOM {
		if best, ok := bestEncoding(a.data); ok {
			return best.Codec
		}
	}
	a.rule.Exact = false // it may have been written for the other version's bytes
	if better, ok := a.betterEncoding(); ok {
		return better.Codec
	}
	return a.format.Codec
}

func (c comparison) encodingChange(added, removed []numberedLine) (line int, what string) {
	was, is := c.then.evidentCodec(), c.now.evidentCodec()
	name := func(c *codec.Codec) string {
		if c == nil {
			return "ascii"
		}
		return c.Name()
	}
	wide := func(c *codec.Codec) bool { return c != nil && c.UnitSize() > 1 }
	// A corrected rule renames the encoding, but leaves the bytes as they were.
	recoded := was != nil && is != nil && c.mostlyRewritten(removed)
	if was != is && (wide(was) || wide(is) || recoded) {
		return 0, fmt.Sprintf("changed encoding from %s to %s", name(was), name(is))
	}
	// A file that is all UTF-8 now is a misfit already, unless an exact rule hides that.
	if !wide(is) && (is != codec.UTF8() || was == nil && c.now.rule.Exact) {
		for _, l := range added {
			if sniff.ReadsBetterAsUTF8([]byte(l.text), c.now.format.Codec) {
				return l.number, fmt.Sprintf("is %s, but has gained UTF-8 text on line %d", c.now.format.Codec.Name(), l.number)
			}
		}
	}
	return 0, ""
}

// mostlyRewritten reports whether most of the non-ASCII lines have other bytes now.
func (c comparison) mostlyRewritten(removed []numberedLine) bool {
	balance := 0
	for _, l := range removed {
		if !onlyASCII([]byte(l.text)) {
			balance += 2
		}
	}
	for _, line := range c.then.byteLines() {
		if !onlyASCII([]byte(line)) {
			balance--
		}
	}
	return balance > 0
}

func (c comparison) bomChange() string {
	switch was, is := c.then.format.BOM, c.now.format.BOM; {
	case was && !is && len(c.now.data) > 0:
		return "lost its BOM"
	case is && !was:
		return "gained a BOM"
	}
	return ""
}

func (c comparison) endingChange() string {
	was, is := c.then.text.Endings(), c.now.text.Endings()
	if was.Dominant() == "" || is.Dominant() == "" || was.Mixed() == is.Mixed() && (was.Mixed() || was.Dominant() == is.Dominant()) {
		return ""
	}
	return fmt.Sprintf("changed line ending from %s to %s", was, is)
}

// replacements counts the U+FFFD that a lossy conversion has left. In a legacy
// file it is sought as UTF-8 too, where it reads as 锟斤拷 or ï¿½.
func (c comparison) replacements(added, removed []numberedLine) (line int, what string) {
	count := func(a assessment, l numberedLine) int {
		const replacement = string(utf8.RuneError)
		return max(strings.Count(l.text, replacement), strings.Count(a.decodeLine(l.text), replacement))
	}
	gained := 0
	for _, l := range removed {
		gained -= count(c.then, l)
	}
	for _, l := range added {
		if n := count(c.now, l); n > 0 {
			gained, line = gained+n, cmp.Or(line, l.number)
		}
	}
	if gained <= 0 {
		return c.questionMarks(added, removed)
	}
	return line, fmt.Sprintf("gained %s (U+FFFD), the first on line %d,", counted(gained, "replacement character"), line)
}

// questionMarks finds a line that is an old one with a ? in the place of some
// non-ASCII characters, or of every non-ASCII byte.
func (c comparison) questionMarks(added, removed []numberedLine) (line int, what string) {
	marksBefore, ruined := map[string]int{}, map[string]bool{}
	for _, l := range removed {
		text := c.then.decodeLine(l.text)
		masked := maskCharacters(text)
		marksBefore[masked] = max(marksBefore[masked], strings.Count(text, "?"))
		if masked != text {
			ruined[maskBytes(text)], ruined[maskBytes(l.text)] = true, true
		}
	}
	for _, l := range added {
		text := c.now.decodeLine(l.text)
		if before, ok := marksBefore[maskCharacters(text)]; ruined[text] || ok && strings.Count(text, "?") > before {
			return l.number, fmt.Sprintf("has had non-ASCII text on line %d replaced by ?", l.number)
		}
	}
	return 0, ""
}

func (a assessment) decodeLine(line string) string {
	if a.format.Codec.UnitSize() > 1 {
		return line
	}
	return string(a.format.Codec.AppendDecoded(nil, []byte(line)))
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
