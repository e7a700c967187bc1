package read

import (
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// controlLines are the lines shown that hold control characters, which a model may not see.
type controlLines struct {
	withControls, withCR []int
	first                rune
}

func (c *controlLines) add(number int, line string, isLast bool) {
	if isLast { // the padding of a DOS file is no part of its text
		line = strings.TrimRight(line, "\x00\x1a\n")
	}
	if strings.Contains(line, "\r") {
		c.withCR = append(c.withCR, number)
	}
	if found := report.Controls(line); found != nil {
		if c.withControls == nil {
			c.first = found[0]
		}
		c.withControls = append(c.withControls, number)
	}
}

func (c *controlLines) notes() (notes []string) {
	list := func(lines []int) string { return report.Lines(lines[:min(len(lines), 10)], len(lines)) }
	if c.withControls != nil {
		notes = append(notes, fmt.Sprintf("Control characters such as %s are on %s. Keep them when you edit there.",
			report.ControlName(c.first), list(c.withControls)))
	}
	if c.withCR != nil {
		notes = append(notes, fmt.Sprintf(`A lone CR (\r) is on %s. `+
			`It counts as text here, but some compilers and editors end the line there.`,
			list(c.withCR)))
	}
	return notes
}
