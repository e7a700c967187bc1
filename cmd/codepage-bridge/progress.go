package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"
)

// progress counts files on one line of a terminal, once the work has proved long.
type progress struct {
	verb     string
	terminal bool
	next     time.Time
	width    int
}

func newProgress(verb string) *progress {
	return &progress{verb: verb, terminal: term.IsTerminal(int(os.Stderr.Fd())), next: time.Now().Add(500 * time.Millisecond)}
}

func (p *progress) show(files int) {
	if p.terminal && time.Now().After(p.next) {
		p.width, _ = fmt.Fprintf(os.Stderr, "\r%-*s", p.width-1, fmt.Sprintf("%s %d files", p.verb, files))
		p.next = time.Now().Add(100 * time.Millisecond)
	}
}

// clear uses spaces, since a legacy Windows console knows no escape sequences.
func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", p.width, "")
	}
}
