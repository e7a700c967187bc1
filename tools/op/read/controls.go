package read

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// controlLines are the lines shown that hold control characters, which a model may not see.
type controlLines struct {
	numbers report.List
	first   rune
}

func (c *controlLines) add(number int, line string, isLast bool) {
	if isLast { // the padding of a DOS file is no part of its text
		line = strings.TrimRight(line, "\x00\x1a\n")
	}
	if found := report.Controls(line); found != nil {
		if c.numbers.Count == 0 {
			c.numbers.Room, c.first = 40, found[0]
		}
		c.numbers.Add(strconv.Itoa(number))
	}
}

func (c *controlLines) notes() []string {
	if c.numbers.Count == 0 {
		return nil
	}
	where := "line "
	if c.numbers.Count > 1 {
		where = "lines "
	}
	return []string{fmt.Sprintf("Control characters such as %s are on %s%s. Keep them when you edit there.", report.ControlName(c.first), where, c.numbers.Names())}
}
