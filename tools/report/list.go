package report

import (
	"fmt"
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
	if l.Room -= len(name) + len(", "); l.Room >= 0 || l.Count == 1 {
		l.names = append(l.names, name)
	}
}

// Names lists those that had room, and counts the rest.
func (l *List) Names() string {
	text := strings.Join(l.names, ", ")
	if more := l.Count - len(l.names); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// String is Names for a list of paths, with the way to see the rest.
func (l *List) String() string {
	if l.Count > len(l.names) {
		return l.Names() + " (narrow the path to see them)"
	}
	return l.Names()
}
