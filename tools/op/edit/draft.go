package edit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/media"
)

// A Draft is a file with the edits of one call.
type Draft struct {
	store    *project.Store
	file     *project.File
	read     *ledger.Entry
	state    ledger.State
	text     *codec.Text
	coverage ledger.Coverage // of text
	// validForRanges is where line ranges may be used. Unlike coverage.Numbered it
	// survives this call's own shifts, which the caller has allowed for.
	validForRanges ledger.Spans
	history        [][]codec.Splice
	replacements   int
	notes          []string
}

// NewDraft starts from a text file, which may be missing, and from what the caller has read of it.
func NewDraft(store *project.Store, file *project.File, read *ledger.Entry) *Draft {
	coverage, state := read.Coverage(file.Fingerprint())
	return &Draft{
		store: store, file: file, read: read, state: state,
		text: file.Text(), coverage: coverage, validForRanges: coverage.Numbered,
	}
}

// Text returns the text as the steps so far have left it.
func (d *Draft) Text() *codec.Text { return d.text }

// Coverage returns what the caller knows of the file that [Draft.Text] became, which may have gained a BOM.
func (d *Draft) Coverage(after *project.File) ledger.Coverage {
	if gained := len(after.Data) - len(d.text.Bytes()); gained > 0 {
		return d.coverage.After([]codec.Splice{{New: codec.Span{End: gained}}})
	}
	return d.coverage
}

// Apply makes each step on the result of the one before.
func (d *Draft) Apply(ctx context.Context, steps []Step) error {
	if kind := media.Detect(d.file.Real, nil); kind != media.None {
		return fmt.Errorf("%s would be %s, which Edit does not handle. Create it with Write.", d.file.Name, kind)
	}
	for i, step := range steps {
		err := errors.Join(ctx.Err(), d.apply(step))
		if err != nil && len(steps) > 1 {
			err = fmt.Errorf("Edit %d of %d failed, so none was made. %w", i+1, len(steps), err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *Draft) apply(step Step) error {
	if err := step.check(); err != nil {
		return err
	}
	hasOld := step.OldString != nil && *step.OldString != ""
	if !hasOld && !step.hasRange() {
		return d.fill(step)
	}
	if !d.file.Exists && len(d.history) == 0 {
		return d.store.Missing(d.file.Target, "Check the path, or create the file with Write.")
	}
	scope, err := d.scope(step)
	if err != nil {
		return err
	}
	var changes []codec.Change
	if hasOld {
		changes, err = d.replaceMatches(scope, step)
		if err != nil {
			return err
		}
	} else {
		changes = append(changes, replaceLines(d.text, scope, *step.NewString))
		notes, err := DroppedControls(d.file.Name, d.text.ViewPart(changes[0].Span), changes[0].Text)
		if err != nil {
			return err
		}
		for _, note := range notes {
			d.note(note)
		}
	}
	if err := d.requireRead(changes, step); err != nil {
		return err
	}
	// Only a file that has no line break yet takes its ending from these.
	ending := d.file.Rule.EOL
	if ending == "" && strings.Contains(*step.NewString, "\r\n") {
		ending = codec.CRLF
	}
	return d.splice(changes, ending)
}

// fill gives a missing or empty file its first text.
func (d *Draft) fill(step Step) (err error) {
	if d.text.Lines() > 0 {
		return fmt.Errorf("old_string is empty, which only creates a file or fills an empty one, and %s has content. "+
			"Give the text to replace, or use Write.", d.file.Name)
	}
	if d.file.Exists && *step.NewString == "" {
		return errors.New("old_string and new_string are identical, so there is nothing to change. Put the file's text in new_string.")
	}
	if err := RequireNotDeleted(d.file, d.read); err != nil {
		return err
	}
	d.text, err = Rewrite(d.file, d.text, Content{Text: *step.NewString})
	if err != nil {
		return err
	}
	d.coverage = ledger.Complete(d.text)
	d.validForRanges, d.history = d.coverage.Numbered, append(d.history, nil)
	d.replacements++
	return nil
}

// wholeText stands for all of the view, whose length is known only once it has been decoded.
var wholeText = codec.Span{End: math.MaxInt}

// scope returns the span of the view to which a step applies.
func (d *Draft) scope(step Step) (codec.Span, error) {
	if !step.hasRange() {
		return wholeText, nil
	}
	if step.EndLine > d.text.Lines() {
		return codec.Span{}, fmt.Errorf("%s%s has %s, so end_line=%d is past its end. "+
			"Read its last lines with tail, and give a range within the file.",
			staleness(d.file, d.state), d.file.Name, report.Counted(d.text.Lines(), "line"), step.EndLine)
	}
	return d.text.ViewSpan(d.text.LineSpan(step.StartLine, step.EndLine)), nil
}

func replaceLines(in *codec.Text, lines codec.Span, text string) codec.Change {
	text = withoutCRLF(text)
	if text != "" && !strings.HasSuffix(text, "\n") && in.ViewPart(codec.Span{Start: lines.End - 1, End: lines.End}) == "\n" {
		text += "\n"
	}
	return codec.Change{Span: lines, Text: text}
}

// withoutCRLF gives an argument's line breaks the form that they have in a view.
func withoutCRLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func (d *Draft) splice(changes []codec.Change, firstEnding codec.Ending) error {
	size := int64(d.text.ViewLen())
	for _, change := range changes {
		size += int64(len(change.Text) - (change.End - change.Start))
	}
	// No codec stores text in less than a third of its UTF-8 size, so this stops
	// a runaway replace_all before its memory is spent.
	if size > int64(d.text.ViewLen()) && size/3 > d.store.MaxTextBytes {
		return d.store.GrowthError(d.file.Name)
	}
	draft, splices, err := d.file.Splice(d.text, changes, firstEnding)
	if err != nil {
		return err
	}
	d.text, d.history = draft, append(d.history, splices)
	d.coverage, d.validForRanges = d.coverage.After(splices), d.validForRanges.After(splices)
	d.replacements += len(changes)
	return nil
}

// note adds a note once. A long list of edits must not fill the result with them.
func (d *Draft) note(text string) {
	const mostNotes = 5
	if len(d.notes) < mostNotes && !slices.Contains(d.notes, text) {
		d.notes = append(d.notes, text)
	}
}
