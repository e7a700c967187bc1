package report

import (
	"fmt"
	"slices"
	"strings"
)

// A List counts things, and names as many as it has room for.
type List struct {
	Room  int // bytes
	Count int
	names []string
}

// Add counts one more. The first is named whatever the room.
func (l *List) Add(name string) {
	l.Count++
	l.Room -= len(name) + len(", ")
	if l.Room >= 0 || l.Count == 1 {
		l.names = append(l.names, name)
	}
}

// Names lists those that had room, and counts the rest.
func (l *List) Names() string { return AndMore(l.names, l.Count) }

// String is Names for a list of paths, with the way to see the rest.
func (l *List) String() string {
	if l.Count > len(l.names) {
		return l.Names() + " (narrow the path to see them)"
	}
	return l.Names()
}

// After returns a line with the names after some words, or "" if there are none.
func (l *List) After(words string) string {
	if l.Count == 0 {
		return ""
	}
	return words + " " + l.Names() + "\n"
}

// Items returns those that had room.
func (l *List) Items() []string { return l.names }

// Rows returns those that had room, and one more that counts the rest by a format with %d.
func (l *List) Rows(rest string) []string { return withRest(l.names, l.Count, rest) }

func withRest(first []string, count int, rest string) []string {
	if count == len(first) {
		return first
	}
	return append(slices.Clip(first), fmt.Sprintf(rest, count-len(first)))
}

// AndMore lists the first of count things, and counts the rest: "a, b and 3 more".
func AndMore(first []string, count int) string {
	text := strings.Join(first, ", ")
	if count > len(first) {
		text += fmt.Sprintf(" and %d more", count-len(first))
	}
	return text
}

// FirstFew is [AndMore] for the first ten items.
func FirstFew(items []string) string { return AndMore(items[:min(len(items), 10)], len(items)) }

// AtMost keeps the first of some lines or notes, and adds one that counts the rest by a format with %d.
func AtMost(most int, items []string, rest string) []string {
	return withRest(items[:min(len(items), most)], len(items), rest)
}

// LineRange returns "line 3" or "lines 3-5".
func LineRange(first, last int) string {
	if first == last {
		return fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("lines %d-%d", first, last)
}

// Lines lists the first of count lines, in ascending order: "line 3" or "lines 3, 5-9 and 90 more".
func Lines[Number int | int32](first []Number, count int) string {
	var runs []string
	start := 0
	for i, line := range first {
		if i+1 < len(first) && first[i+1] == line+1 {
			continue
		}
		run := fmt.Sprint(first[start])
		if i > start {
			run += fmt.Sprint("-", line)
		}
		runs, start = append(runs, run), i+1
	}
	list := AndMore(runs, len(runs)+count-len(first))
	if count == 1 {
		return "line " + list
	}
	return "lines " + list
}
