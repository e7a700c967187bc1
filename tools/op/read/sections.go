package read

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/media"
)

// sections are the selected pages of a PDF or cells of a notebook. A result holds as many whole ones as
// fit. Only a first section that is too large by itself is cut, and column continues it, counting
// characters, and a picture as one.
type sections struct {
	description, unit string
	numbers           []int
	total             int
	load              func(number, following int) section
	explain           func(flagged []int) string // the note for sections that are not shown faithfully
}

type section struct {
	heading string
	blocks  []block
	flagged bool
}

// A block is text, or a picture if draw is set.
type block struct {
	text       string
	draw       func(maxBytes int) (media.Picture, error)
	leastBytes int
}

// failureBytes is the room kept to say why a picture is missing.
const failureBytes = 200

// show returns what fits in room, and takes its pictures off room.
func (s sections) show(ctx context.Context, column int, room *Budget) (report.Result, error) {
	// The notes name up to three parts of the selection.
	noteBytes := 380 + 3*len(media.SelectionOf(s.numbers).String())
	out := sectionWriter{room: *room}
	out.room.Text -= noteBytes
	var flagged []int
	shown, cutAt := 0, 0
	for ; shown < len(s.numbers) && cutAt == 0 && !out.halted && ctx.Err() == nil; shown++ {
		next, skip := s.load(s.numbers[shown], len(s.numbers)-shown-1), 0
		if shown == 0 {
			skip = max(column-1, 0)
		} else if !out.holds(next) {
			break
		}
		written, complete := out.write(next, skip)
		switch {
		case written == 0 && !complete:
			return report.Result{}, ErrNoRoom
		case written == 0 && skip > 0:
			return report.Result{}, fmt.Errorf("Its %s %d ends before column %d. Give a smaller column, or go on with the next %[1]s.",
				s.unit, s.numbers[0], column)
		case !complete:
			cutAt = skip + written + 1
		}
		if next.flagged {
			flagged = append(flagged, s.numbers[shown])
		}
	}
	report.Append(&out.result, report.Text("", s.notes(shown, cutAt, flagged)...).Parts...)
	out.room.Text += noteBytes + out.textBytes
	*room = out.room
	return out.result, nil
}

func (s sections) notes(shown, cutAt int, flagged []int) []string {
	unit := s.unit
	if shown > 1 {
		unit += "s"
	}
	notes := []string{fmt.Sprintf("%s; %s %s of %d", s.description, unit, media.SelectionOf(s.numbers[:shown]), s.total)}
	if cutAt > 0 {
		notes = append(notes, fmt.Sprintf("This %s is cut. Continue with the same arguments and column=%d", s.unit, cutAt))
	} else if shown < len(s.numbers) {
		notes = append(notes, fmt.Sprintf("The result is full. Continue with pages=%q", media.SelectionOf(s.numbers[shown:])))
	}
	if len(flagged) > 0 {
		notes = append(notes, s.explain(flagged))
	}
	return notes
}

// A sectionWriter fills a result without passing its room.
type sectionWriter struct {
	result    report.Result
	room      Budget
	textBytes int
	halted    bool // the file can give no more in this call
}

func (s section) divider() string { return "--- " + report.Clip(s.heading, 150) + " ---" }

// holds reports whether there is room for all of a section.
func (w *sectionWriter) holds(s section) bool {
	trial := w.room
	trial.Text -= len(s.divider()) + 1
	for _, b := range s.blocks {
		trial.Text -= len(b.text) + 1
		if b.draw != nil {
			trial.Text -= failureBytes
			trial.takePicture(b.leastBytes)
		}
	}
	return !trial.overdrawn()
}

// write adds a section from after its first skip characters, and counts the characters that fit.
func (w *sectionWriter) write(s section, skip int) (written int, complete bool) {
	w.line(s.divider())
	if w.room.overdrawn() {
		return 0, false
	}
	for _, b := range s.blocks {
		if b.draw == nil {
			rest, skipped := dropCharacters(b.text, skip)
			skip -= skipped
			fitting := strings.ToValidUTF8(rest[:min(len(rest), max(w.room.Text-1, 0))], "")
			if fitting != "" {
				w.line(strings.TrimSuffix(fitting, "\n"))
			}
			written += utf8.RuneCountInString(fitting)
			if fitting != rest {
				return written, false
			}
		} else if skip > 0 {
			skip--
		} else if w.picture(b) {
			written++
		} else {
			return written, false
		}
	}
	return written, true
}

func dropCharacters(text string, n int) (rest string, dropped int) {
	for offset := range text {
		if dropped == n {
			return text[offset:], n
		}
		dropped++
	}
	return "", dropped
}

func (w *sectionWriter) line(text string) {
	report.Append(&w.result, report.Part{Text: text})
	w.room.Text -= len(text) + 1
	w.textBytes += len(text) + 1
}

// picture adds a picture, or why it could not be made. It reports false if there is no room.
func (w *sectionWriter) picture(b block) bool {
	if w.room.Text < failureBytes || !w.room.holdsPicture(b.leastBytes) {
		return false
	}
	picture, err := b.draw(min(w.room.images, media.MaxPictureBytes))
	if err != nil {
		w.line("(" + report.Clip(err.Error(), failureBytes-3) + ")")
		w.halted = errors.Is(err, media.ErrTooSlow)
		return true
	}
	w.room.takePicture(len(picture.Data))
	report.Append(&w.result, report.Part{Image: picture.Data, MIME: picture.MIME})
	return true
}
