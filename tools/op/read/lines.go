package read

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// wholeFileBytes is the largest file that is read without limit or tail.
const wholeFileBytes = 256 << 10

// Lines numbers as much of the selection as fits, and returns that span.
func Lines(file *project.File, args Args, seen ledger.Spans, noteDamage bool, budget *Budget) (report.Result, codec.Span, error) {
	const summaryBytes, leastText = 240, 40
	if args.Pages != "" {
		return report.Result{}, codec.Span{}, fmt.Errorf("%s is not a PDF, so pages does not apply. Use offset and limit.", file.Name)
	}
	if err := file.CheckText(); err != nil {
		return report.Result{}, codec.Span{}, err
	}
	wanted, first, err := args.span(file)
	if err != nil {
		return report.Result{}, wanted, err
	}
	warnings := file.Warnings()
	if noteDamage {
		warnings = append(warnings, file.DamageNotes()...)
	}
	room := budget.Text - report.NotesSize(warnings) - summaryBytes
	if room < leastText {
		return report.Result{}, wanted, ErrNoRoom
	}
	body, shown, controls := numberLines(file.Text(), wanted, first, seen, room, budget.full)
	if notes := controls.notes(); notes != nil && len(body)+report.NotesSize(notes) > room {
		body, shown, controls = numberLines(file.Text(), wanted, first, seen, max(room-report.NotesSize(notes), leastText), budget.full)
	}
	notes := slices.Concat(readSummary(file, wanted, shown), warnings, controls.notes())
	result := report.Text(body, notes...)
	result.Excerpt = func() (lines, _ []string) {
		for line := range strings.Lines(file.Text().Decode(shown)) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
		return lines, notes
	}
	return result, shown, nil
}

// numberLines fills room with the start of wanted. fullRoom is what a result of its own would have.
func numberLines(
	text *codec.Text, wanted codec.Span, first int, seen ledger.Spans, room, fullRoom int,
) (_ string, shown codec.Span, controls controlLines) {
	var body strings.Builder
	shown = codec.Span{Start: wanted.Start, End: wanted.Start}
	for number := first; shown.End < wanted.End; number++ {
		label := strconv.Itoa(number) + "\t"
		line := codec.Span{Start: shown.End, End: text.LineEnd(shown.End)}
		fitting := text.Clip(line, room-body.Len()-len(label))
		// A line that the next result can hold whole is left for it.
		if fitting != line && number > first && (fitting.Start == fitting.End || text.Clip(line, fullRoom/2) == line) {
			break
		}
		decoded := text.Decode(fitting)
		body.WriteString(label + decoded)
		if len(seen.Missing(fitting)) > 0 { // the caller has been told of the others
			controls.add(number, decoded, fitting.End == text.Whole().End)
		}
		shown.End = fitting.End
		if fitting != line {
			break
		}
	}
	return body.String(), shown, controls
}

// span returns the text that the arguments ask for, and its first line.
func (a Args) span(file *project.File) (wanted codec.Span, first int, err error) {
	total, size := file.Text().Lines(), len(file.Data)
	first, last := max(a.Offset, 1), total
	switch {
	case first > max(total, 1):
		return wanted, 0, fmt.Errorf("%s has %s, so offset %d is past its end. Give a smaller offset, or use tail.",
			file.Name, report.Counted(total, "line"), a.Offset)
	case a.Tail > 0:
		first = max(total-a.Tail+1, 1)
	case a.Limit > 0:
		last = first - 1 + min(a.Limit, total-first+1)
	case size > wholeFileBytes:
		return wanted, 0, fmt.Errorf("%s has %s in %d KiB; a file over 256 KiB needs limit or tail. "+
			"Read a part, such as offset=%d limit=500, or find the place with Grep.",
			file.Name, report.Counted(total, "line"), size>>10, first)
	}
	wanted = file.Text().LineSpan(first, last)
	if a.Column > 1 {
		line := file.Text().LineSpan(first, first)
		wanted.Start = file.Text().Skip(line, a.Column-1).Start
		if wanted.Start == line.End {
			return wanted, 0, fmt.Errorf("Line %d of %s ends before column %d. Give a smaller column, or go on with the next line.",
				first, file.Name, a.Column)
		}
	}
	return wanted, first, nil
}

// readSummary says what was shown and, if the result was cut, how to go on.
func readSummary(file *project.File, wanted, shown codec.Span) []string {
	text := file.Text()
	if text.Lines() == 0 {
		return []string{file.Storage() + "; the file is empty"}
	}
	first, column := text.Position(shown.Start)
	last := text.LineAt(shown.End - 1)
	summary := fmt.Sprintf("%s; %s of %d", file.Storage(), report.LineRange(first, last), text.Lines())
	if column > 1 {
		summary += fmt.Sprintf(", from column %d", column)
	}
	if text.Lines() > 1 && shown.End == text.Whole().End && text.LineAt(shown.End) == last {
		return []string{summary, "The last line has no line break."}
	}
	if shown.End == wanted.End {
		return []string{summary}
	}
	next, column := text.Position(shown.End)
	goOn := fmt.Sprintf("Continue with offset=%d limit=%d", next, text.LineAt(wanted.End-1)-next+1)
	if column > 1 {
		return []string{summary, fmt.Sprintf("Line %d is cut. %s column=%d", next, goOn, column)}
	}
	return []string{summary, "The result is full. " + goOn}
}
