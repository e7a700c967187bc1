package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/media"
)

// EditArgs are the arguments of [Workspace.Edit]: one edit, or a list of them.
type EditArgs struct {
	FilePath string `json:"file_path"`
	EditStep
	Edits  []EditStep `json:"edits"`
	DryRun bool       `json:"dry_run"`
}

// EditStep is one replacement, of a string or of whole lines. With both, the
// string is sought only in those lines. A zero value means absent.
type EditStep struct {
	OldString       *string `json:"old_string"`
	NewString       *string `json:"new_string"`
	ReplaceAll      bool    `json:"replace_all"`
	MaxReplacements int     `json:"max_replacements"`
	StartLine       int     `json:"start_line"`
	EndLine         int     `json:"end_line"`
}

// Edit replaces text that has been read, and returns the change as a diff.
func (w *Workspace) Edit(ctx context.Context, args EditArgs) (Result, error) {
	steps := args.Edits
	if steps != nil && len(steps) == 0 && args.EditStep == (EditStep{}) {
		return Result{}, errors.New("edits is empty. Put at least one edit in the list.")
	} else if len(steps) == 0 {
		steps = []EditStep{args.EditStep}
	} else if args.EditStep != (EditStep{}) {
		return Result{}, errors.New("edits cannot be combined with an edit outside it. Move old_string, new_string and their options into the list.")
	}
	return w.revise(ctx, args.FilePath, func(r revision) (Result, error) {
		if kind := media.Detect(r.Real, nil); kind != media.None {
			return Result{}, fmt.Errorf("%s would be %s, which Edit does not handle. Create it with Write.", r.name, kind)
		}
		e := w.newEditor(r)
		for i, step := range steps {
			err := errors.Join(ctx.Err(), e.apply(step))
			if err != nil && len(steps) > 1 {
				err = fmt.Errorf("Edit %d of %d failed, so none was made. %w", i+1, len(steps), err)
			}
			if err != nil {
				return Result{}, err
			}
		}
		after, err := w.prepare(r, e.draft)
		if err == nil && !args.DryRun {
			err = r.commit(ctx, after, e.coverage)
		}
		if err != nil {
			return Result{}, err
		}
		return e.report(after, args.DryRun), nil
	})
}

// An editor makes one call's edits, in memory.
type editor struct {
	revision
	workspace *Workspace
	draft     *codec.Text
	coverage  ledger.Coverage // of the draft
	state     ledger.State
	// rangeable is where line ranges may be used. Unlike coverage.Numbered it
	// survives this call's own shifts, which the caller has allowed for.
	rangeable    ledger.Spans
	history      [][]codec.Splice
	replacements int
	notes        []string
}

func (w *Workspace) newEditor(r revision) *editor {
	coverage, state := r.entry.Coverage(r.version())
	return &editor{revision: r, workspace: w, draft: r.text, coverage: coverage, state: state, rangeable: coverage.Numbered}
}

// note adds a note once. A long list of edits must not fill the result with them.
func (e *editor) note(text string) {
	const mostNotes = 5
	if len(e.notes) < mostNotes && !slices.Contains(e.notes, text) {
		e.notes = append(e.notes, text)
	}
}

func (s EditStep) hasRange() bool { return s.StartLine != 0 || s.EndLine != 0 }

func (s EditStep) check() error {
	switch {
	case s.NewString == nil:
		return errors.New(`new_string is missing. Give the replacement, or "" to delete.`)
	case s.OldString == nil && !s.hasRange():
		return errors.New("old_string is missing. Give the text to replace, or start_line and end_line.")
	case s.hasRange() && (s.StartLine < 1 || s.EndLine < s.StartLine):
		return fmt.Errorf("start_line=%d and end_line=%d are not a range. Give both, counting from 1, with end_line at least start_line.", s.StartLine, s.EndLine)
	case s.MaxReplacements < 0:
		return errors.New("max_replacements cannot be negative. Give 1 or more, or leave it out.")
	case s.OldString != nil && *s.OldString == *s.NewString && *s.OldString != "":
		return errors.New("old_string and new_string are identical, so there is nothing to change. Put the changed text in new_string.")
	}
	return nil
}

func (e *editor) apply(step EditStep) error {
	if err := step.check(); err != nil {
		return err
	}
	hasOld := step.OldString != nil && *step.OldString != ""
	if !hasOld && !step.hasRange() {
		return e.fill(step)
	}
	if !e.snapshot.Exists && len(e.history) == 0 {
		return e.workspace.missing(e.target, "Check the path, or create the file with Write.")
	}
	scope, err := e.scope(step)
	if err != nil {
		return err
	}
	changes := []codec.Change{replaceLines(e.draft.View(), scope, *step.NewString)}
	if hasOld {
		if changes, err = e.replaceMatches(scope, step); err != nil {
			return err
		}
	}
	if err := e.requireRead(changes, step); err != nil {
		return err
	}
	// Only a file that has no line break yet takes its ending from these.
	ending := e.rule.EOL
	if ending == "" && strings.Contains(*step.NewString, "\r\n") {
		ending = codec.CRLF
	}
	return e.splice(changes, ending)
}

// fill gives a missing or empty file its first text.
func (e *editor) fill(step EditStep) (err error) {
	if e.draft.Lines() > 0 {
		return fmt.Errorf("old_string is empty, which only creates a file or fills an empty one, and %s has content. Give the text to replace, or use Write.", e.name)
	}
	if e.snapshot.Exists && *step.NewString == "" {
		return errors.New("old_string and new_string are identical, so there is nothing to change. Put the file's text in new_string.")
	}
	if e.draft, err = e.rewritten(e.draft, WriteArgs{Content: step.NewString}); err != nil {
		return err
	}
	e.coverage = ledger.Complete(e.draft)
	e.rangeable, e.history = e.coverage.Numbered, append(e.history, nil)
	e.replacements++
	return nil
}

// scope returns the span of the view to which a step applies.
func (e *editor) scope(step EditStep) (codec.Span, error) {
	if !step.hasRange() {
		return codec.Span{End: len(e.draft.View())}, nil
	}
	if step.EndLine > e.draft.Lines() {
		return codec.Span{}, fmt.Errorf("%s%s has %s, so end_line=%d is past its end. Read its last lines with tail, and give a range within the file.",
			e.staleness(e.state), e.name, counted(e.draft.Lines(), "line"), step.EndLine)
	}
	return e.draft.ViewSpan(e.draft.LineSpan(step.StartLine, step.EndLine)), nil
}

func replaceLines(view string, lines codec.Span, text string) codec.Change {
	text = withoutCRLF(text)
	if text != "" && !strings.HasSuffix(text, "\n") && view[lines.End-1] == '\n' {
		text += "\n"
	}
	return codec.Change{Span: lines, Text: text}
}

// withoutCRLF gives an argument's line breaks the form that they have in a view.
func withoutCRLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// requireRead refuses changes that touch a line which the caller has not seen
// whole, and a range whose line numbers have moved since it did.
func (e *editor) requireRead(changes []codec.Change, step EditStep) error {
	var touched []codec.Span
	cursor, done := e.draft.Cursor(), 0
	for _, change := range changes {
		if span, _ := cursor.ByteSpan(change.Span); span.End > done {
			lines := e.draft.WholeLines(span)
			touched, done = append(touched, lines), lines.End
		}
	}
	cause := e.staleness(e.state) + "The edit touches text of " + e.name + " that has not been read"
	gaps := e.coverage.Seen.Missing(touched...)
	if len(gaps) == 0 && step.hasRange() {
		cause = "An earlier edit shifted the line numbers of " + e.name + " here, so the range may name other lines than you mean"
		gaps = e.rangeable.Missing(e.draft.LineSpan(step.StartLine, step.EndLine))
	}
	if len(gaps) == 0 {
		return nil
	}
	for _, splices := range slices.Backward(e.history) {
		gaps = gaps.Before(splices)
	}
	return fmt.Errorf("%s. %s, then edit again.", cause, readsFor(e.text, gaps))
}

func (e *editor) splice(changes []codec.Change, firstEnding codec.Ending) error {
	size := int64(len(e.draft.View()))
	for _, change := range changes {
		if err := e.guardLookAlike(e.draft.View()[change.Start:change.End], change.Text); err != nil {
			return err
		}
		size += int64(len(change.Text) - (change.End - change.Start))
	}
	// No codec stores text in less than a third of its UTF-8 size, so this stops
	// a runaway replace_all before its memory is spent.
	if size > int64(len(e.draft.View())) && size/3 > e.workspace.textBytes {
		return e.workspace.overgrown(e.target)
	}
	draft, splices, err := e.draft.Apply(changes, firstEnding)
	if err != nil {
		return e.unwritable(err)
	}
	e.draft, e.history = draft, append(e.history, splices)
	e.coverage, e.rangeable = e.coverage.After(splices), e.rangeable.After(splices)
	e.replacements += len(changes)
	return nil
}

func (e *editor) report(after *document, dryRun bool) Result {
	const mostDiffBytes = 8_000
	summary := fmt.Sprintf("%s in %s; %s", counted(e.replacements, "replacement"), e.name, after.form())
	if !e.snapshot.Exists {
		summary = fmt.Sprintf("New file %s; %s", e.name, after.form())
	}
	notes := slices.Concat([]string{summary}, e.notes, after.doubts())
	if dryRun {
		notes = append(notes, "Dry run: nothing was written.")
	}
	const cutNoteBytes = 180
	diff, cutAt, shortened := unifiedDiff(e.name, e.text, after.text, min(e.workspace.resultBytes-notesSize(notes)-cutNoteBytes, mostDiffBytes))
	if shortened {
		notes = append(notes, "The diff shortens long lines, at each …")
	}
	switch {
	case cutAt > 0 && dryRun:
		notes = append(notes, fmt.Sprintf("The diff is cut at line %d. To see the rest, try fewer changes at a time.", cutAt))
	case cutAt > 0:
		notes = append(notes, fmt.Sprintf("The diff is cut, but every change was made. To see the rest, Read with offset=%d and a limit.", cutAt))
	case diff == "" && e.snapshot.Exists:
		notes = append(notes, "The text is the same as before.")
	}
	return textResult(diff, notes...)
}
