package report

import (
	"bytes"
	"errors"
	"fmt"
	"math"
)

const defaultHeadLimit = 250

// A Page keeps the lines of a listing that offset and head_limit ask for, as
// far as one result can hold them.
type Page struct {
	offset, limit int
	budget        int // bytes

	seen int // lines offered so far, up to the first that did not fit
	body []byte
	full bool // a line did not fit
}

// NewPage returns an empty page of at most budget bytes.
func NewPage(offset int, headLimit *int, budget int) (*Page, error) {
	p := &Page{offset: min(offset, math.MaxInt32), limit: defaultHeadLimit, budget: budget}
	if headLimit != nil {
		p.limit = *headLimit
	}
	if p.offset < 0 || p.limit < 0 {
		return nil, errors.New("offset and head_limit cannot be negative. " +
			"offset is the number of result lines to skip; head_limit=0 means no limit.")
	}
	if p.limit == 0 || p.limit > p.budget {
		p.limit = p.budget // a line takes at least one byte
	}
	return p, nil
}

// LinesWanted is the most lines that the page can use, even of one file.
func (p *Page) LinesWanted() int { return p.offset + p.limit + 1 }

// Full reports whether a line has been turned away.
func (p *Page) Full() bool { return p.full }

// Add offers lines that each end in LF, and reports whether any was kept.
func (p *Page) Add(lines []byte) (kept bool) {
	for line := range bytes.Lines(lines) {
		p.full = p.seen-p.offset >= p.limit || len(p.body) > p.budget
		if p.full {
			break
		}
		p.seen++
		if p.seen > p.offset {
			p.body, kept = append(p.body, line...), true
		}
	}
	return kept
}

// Result fits the page around the notes, which always get their room. total
// describes the whole listing, and none stands in for an empty one.
func (p *Page) Result(total, none string, notes []string) Result {
	notes = FitNotes(notes, p.budget*2/3)
	switch {
	case p.seen == 0:
		return Text(Clip(none, p.budget/4), notes...)
	case len(p.body) == 0:
		return Text(fmt.Sprintf("Nothing at offset %d: the whole result has %s. Give a smaller offset.",
			p.offset, Counted(p.seen, "line")), notes...)
	case !p.full && len(p.body)+NotesSize(notes) <= p.budget:
		return Text(string(p.body), notes...)
	}
	goOn := func(shown int) string {
		return fmt.Sprintf("Result lines %d-%d shown; in all, %s. Go on with offset=%d, or narrow the search.",
			p.offset+1, p.offset+shown, total, p.offset+shown)
	}
	room := p.budget - NotesSize(append(notes, goOn(p.limit)))
	body := p.body[:bytes.LastIndexByte(p.body[:min(room, len(p.body))], '\n')+1]
	if len(body) == 0 {
		first, _, _ := bytes.Cut(p.body, []byte("\n"))
		body = []byte(Clip(string(first), room-1) + "\n")
	}
	return Text(string(body), append(notes, goOn(bytes.Count(body, []byte("\n"))))...)
}

// FitNotes cuts the longest notes until all fit in room.
func FitNotes(notes []string, room int) []string {
	for longest := room; NotesSize(notes) > room; longest = longest * 9 / 10 {
		for i := range notes {
			notes[i] = Clip(notes[i], longest)
		}
	}
	return notes
}
