package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/ledger"
)

// WriteArgs are the arguments of [Workspace.Write]. Nil means absent.
type WriteArgs struct {
	FilePath   string  `json:"file_path"`
	Content    *string `json:"content"`
	LineEnding string  `json:"line_ending"`
	BOM        *bool   `json:"bom"`
	Create     *bool   `json:"create"`
}

// Write creates a text file, or replaces one that has been read completely.
func (w *Workspace) Write(ctx context.Context, args WriteArgs) (Result, error) {
	if args.Content == nil {
		return Result{}, errors.New(`content is missing. Give the file's whole text, or "" for an empty file.`)
	}
	return w.revise(ctx, args.FilePath, func(r revision) (Result, error) {
		if !r.snapshot.Exists && args.Create != nil && !*args.Create {
			return Result{}, w.missing(r.target, "Check the path, or leave out create to make the file.")
		}
		if err := r.requireFullyRead(); err != nil {
			return Result{}, err
		}
		text, err := r.rewritten(r.text, args)
		if err != nil {
			return Result{}, err
		}
		after, err := w.prepare(r, text)
		if err != nil {
			return Result{}, err
		}
		if err := r.commit(ctx, after, ledger.Complete(after.text)); err != nil {
			return Result{}, err
		}
		return writeReport(r.document, after, args), nil
	})
}

func (r revision) requireFullyRead() error {
	coverage, state := r.entry.Coverage(r.version())
	gaps := coverage.Seen.Missing(r.text.Whole())
	if r.snapshot.Exists && r.text.Lines() == 0 && state == ledger.Changed {
		return fmt.Errorf("%sIt is empty now. Read it, then Write again.", r.staleness(state))
	}
	if len(gaps) == 0 {
		return nil
	}
	cause := r.staleness(state)
	if cause == "" {
		cause = r.name + " has not been read completely. "
	}
	return fmt.Errorf("%sWrite would replace unread text. %s, then Write again; or change only a part with Edit.", cause, readsFor(r.text, gaps))
}

// rewritten returns text, a version of the document, with the arguments' content.
func (d *document) rewritten(text *codec.Text, args WriteArgs) (*codec.Text, error) {
	format, content := text.Format(), *args.Content
	style := codec.Style{BOM: format.BOM, KeepEndings: d.rule.EOL != "", Ending: d.rule.EOL}
	if ending, ok := codec.ParseEnding(args.LineEnding); ok {
		style.KeepEndings, style.Ending = false, ending
	} else if strings.EqualFold(args.LineEnding, "keep") {
		style.KeepEndings = true
	} else if args.LineEnding != "" {
		return nil, fmt.Errorf("line_ending %q is not valid. Use keep, crlf, lf or cr.", clip(args.LineEnding, 40))
	}
	// Content that starts with U+FEFF asks for a BOM, not for a second one.
	const bom = "\uFEFF"
	if strings.HasPrefix(content, bom) && !format.Codec.Legacy() && !strings.HasPrefix(text.View(), bom) {
		content, style.BOM = content[len(bom):], true
	}
	if args.BOM != nil {
		style.BOM = *args.BOM
	}
	if style.BOM && format.Codec.Legacy() {
		return nil, fmt.Errorf("%s is %s, which has no BOM (%s). Leave out bom, or first give the file a Unicode rule with SetRule.", d.name, format.Codec.Name(), d.rule)
	}
	if err := d.guardLookAlike(text.View(), content); err != nil {
		return nil, err
	}
	text, err := text.Rewrite(content, style)
	if err != nil {
		return nil, d.unwritable(err)
	}
	return text, nil
}

// plainReportLines is the length of a report that warns of nothing.
const plainReportLines = 2

func writeReport(before, after *document, args WriteArgs) Result {
	verb := "Wrote"
	if !before.snapshot.Exists {
		verb = "Created"
	} else if bytes.Equal(before.snapshot.Bytes, after.snapshot.Bytes) {
		verb = "No change to"
	}
	notes := []string{after.form()}
	was, is := before.text.Endings(), after.text.Endings()
	if was.Dominant() != "" && is.Dominant() != "" && (was.Dominant() != is.Dominant() || was.Mixed() != is.Mixed()) {
		note := fmt.Sprintf("The line ending changed from %s to %s.", was, is)
		if args.LineEnding == "" {
			note += fmt.Sprintf(" If that was not meant, Write again with line_ending=%s; keep avoids it.", strings.ToLower(was.Dominant().Name()))
		}
		notes = append(notes, note)
	}
	return textResult(fmt.Sprintf("%s %s (%s).", verb, after.name, counted(after.text.Lines(), "line")), append(notes, after.doubts()...)...)
}
