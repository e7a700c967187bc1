package replace

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A template is a replacement, as plain text and groups in turn.
type template []piece

type piece struct {
	text    string
	isGroup bool
	group   int
}

// parseTemplate reads $1, ${1}, ${name} and $$. Unlike in Go's regexp, a number ends at its last
// digit, so $1_new works, and $word is plain text unless a group has that name, as PHP and Perl need.
func parseTemplate(replacement string, names []string) (t template, err error) {
	done := 0
	for _, at := range regexp.MustCompile(`\$(?:\$|\d+|\{\w+\}|\w+)`).FindAllStringIndex(replacement, -1) {
		reference := replacement[at[0]:at[1]]
		name := strings.Trim(reference, "${}")
		group, notNumber := strconv.Atoi(name)
		if notNumber != nil {
			group = slices.Index(names, name)
		}
		p := piece{isGroup: true, group: group}
		switch known := group >= 0 && group < len(names); {
		case reference == "$$":
			p = piece{text: "$"}
		case !known && notNumber != nil && reference[1] != '{':
			continue
		case !known:
			return nil, fmt.Errorf("The replacement has %.40s, but the pattern has no such group. "+
				"Groups count from $1, by their opening parenthesis. Write $$ for a $ itself, and ${1}0 for a group before a digit.",
				reference)
		}
		t, done = append(t, piece{text: replacement[done:at[0]]}, p), at[1]
	}
	t = append(t, piece{text: replacement[done:]})
	if sed := regexp.MustCompile(`\\[1-9]`).FindString(replacement); sed != "" && t.groups() == 1 && int(sed[1]-'0') < len(names) {
		return nil, fmt.Errorf("The replacement has %s, which would be written as it stands. For the group, write $%c. "+
			"If you do mean a backslash and a digit, make the pattern's groups (?:…).", sed, sed[1])
	}
	return t, nil
}

// groups returns how many groups, from 0, the template needs.
func (t template) groups() int {
	return 1 + slices.MaxFunc(t, func(a, b piece) int { return a.group - b.group }).group
}

func (t template) expand(view string, groups []codec.Span) string {
	if len(t) == 1 {
		return t[0].text
	}
	var out strings.Builder
	for _, p := range t {
		out.WriteString(p.text)
		if p.isGroup {
			out.WriteString(view[groups[p.group].Start:groups[p.group].End])
		}
	}
	return out.String()
}
