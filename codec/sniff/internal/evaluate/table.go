package main

import (
	"fmt"
	"strings"
)

type score struct{ hits, tries int }

func (s *score) count(hit bool) {
	s.tries++
	if hit {
		s.hits++
	}
}

func (s score) String() string {
	if s.tries < 100 {
		return fmt.Sprintf("%d of %d", s.hits, s.tries)
	}
	return fmt.Sprintf("%.1f%%", 100*float64(s.hits)/float64(s.tries))
}

type table struct {
	rows   strings.Builder
	totals []score
}

func (t *table) add(name string, scores ...score) {
	if t.totals == nil {
		t.totals = make([]score, len(scores))
	}
	fmt.Fprintf(&t.rows, "| %s |", name)
	for i, s := range scores {
		fmt.Fprintf(&t.rows, " %s |", s)
		t.totals[i].hits += s.hits
		t.totals[i].tries += s.tries
	}
	t.rows.WriteString("\n")
}

func (t *table) print(headings ...string) {
	fmt.Printf("| Language | Encoding | %s |\n|%s\n", strings.Join(headings, " | "), strings.Repeat("---|", 2+len(headings)))
	fmt.Printf("%s| All | |", &t.rows)
	for _, s := range t.totals {
		fmt.Printf(" %s (%d of %d) |", s, s.hits, s.tries)
	}
	fmt.Print("\n\n")
}
