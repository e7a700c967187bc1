package setrule

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// An effect is what a new or changed rule does to the files that it matches.
type effect struct {
	root    string
	removal bool
	files   []string // below the root
	leftOut project.LeftOut
	missing bool // the one file that the rule names does not exist

	sound, unsound, skipped []string // a line each
	recoded, binary, byBOM  int
	overridden              int
	overriddenExample       string
}

// listAffected lists the files that a rule could bear on.
func listAffected(ctx context.Context, p *project.Project, r Request) *effect {
	effect := &effect{root: p.Root, removal: r.remove}
	if r.file != nil {
		effect.files = []string{p.Rules.Rel(r.file.Real)}
		_, err := os.Lstat(r.file.Real)
		effect.missing = err != nil
		return effect
	}
	matcher, err := pattern.Compile(strings.TrimPrefix(r.rule.Pattern, "!"))
	if err != nil {
		return effect // Set refuses the rule
	}
	scan := p.NewScan(walk.Options{Filter: walk.Matching(matcher)})
	scan.IgnoredAdvice = "The rule applies to what is ignored too."
	for f := range scan.Files(ctx) {
		effect.files = append(effect.files, f.Entry.Rel)
	}
	effect.leftOut = scan.LeftOut
	return effect
}

// An outcome is how one file opens under its new rule.
type outcome struct {
	sound, unsound         string // its line in the report
	recoded, binary, byBOM bool
}

// measure opens the files under the updated rules.
func (r *effect) measure(ctx context.Context, p *project.Project, update rules.Update) {
	if r.files == nil {
		return
	}
	scan := p.NewScan(walk.Options{Only: r.files})
	scan.Rules = map[string]*rules.File{p.Root: update.File}
	examine := func(f project.Listed, file *project.File) outcome { return outcomeFor(file, p.Rules.Decide(f.Real)) }
	for f, o := range project.Examine(ctx, scan, examine) {
		switch {
		case f.Err != nil:
			r.skipped = append(r.skipped, f.Err.Error())
		case r.removal && !p.Rules.Affects(update.File, f.Real):
		case !r.removal && f.Rule.Line != update.Line:
			r.overridden, r.overriddenExample = r.overridden+1, fmt.Sprintf("%s by %s", f.Name, f.Rule)
		default:
			r.add(o)
		}
	}
}

// outcomeFor compares a file under its new rule with how it was decided before.
func outcomeFor(file *project.File, before rules.Decision) (o outcome) {
	if file.Kind != project.Text {
		return outcome{binary: true}
	}
	was := before.Format(file.Data).Codec
	line := file.Name + ": stays " + was.Name()
	o.recoded = was != file.Format.Codec
	if o.recoded {
		line = fmt.Sprintf("%s: %s -> %s", file.Name, was.Name(), file.Format.Codec.Name())
	}
	o.byBOM = !o.recoded && file.Format.Codec != file.Rule.Codec
	switch bad := file.Malformed(); {
	case bad != nil && file.Format.KeepInvalid:
		o.sound = fmt.Sprintf("%s, opens with bad bytes as markers; the first: %v", line, bad)
	case bad != nil:
		o.unsound = fmt.Sprintf("%s, does not decode: %v", line, bad)
	case o.recoded:
		if better, ok := file.BetterEncoding(); ok {
			o.unsound = fmt.Sprintf("%s, decodes, but reads better as %s", line, better.Codec.Name())
		} else {
			o.sound = line + ", decodes"
		}
	}
	return o
}

func (r *effect) add(o outcome) {
	switch {
	case o.sound != "":
		r.sound = append(r.sound, o.sound)
	case o.unsound != "":
		r.unsound = append(r.unsound, o.unsound)
	case o.binary:
		r.binary++
	}
	if o.recoded {
		r.recoded++
	} else if o.byBOM {
		r.byBOM++
	}
}

// report lists the troubled files first, so that a cut loses those last.
func (r *effect) report(headline string, more []string, limit int) report.Result {
	const mostSound = 50
	notes := append(r.notes(), more...)
	lines := slices.Concat(r.unsound, r.skipped, r.sound[:min(len(r.sound), mostSound)])
	var body strings.Builder
	fmt.Fprintf(&body, "%s\nFiles that change codec: %d.\n", report.Clip(headline, limit/4), r.recoded)
	shown := 0
	room := limit - report.ClosingNoteBytes - report.NotesSize(notes)
	for ; shown < len(lines) && body.Len()+len(lines[shown]) < room; shown++ {
		body.WriteString(lines[shown] + "\n")
	}
	if rest := len(r.unsound) + len(r.skipped) + len(r.sound) - shown; rest > 0 {
		notes = append(notes, fmt.Sprintf("%s not listed, %d of which have a fault. `codepage-bridge check` lists every fault.",
			report.Counted(rest, "more file"), max(len(r.unsound)+len(r.skipped)-shown, 0)))
	}
	return report.Text(report.Clip(body.String(), max(limit-report.NotesSize(notes), 0)), notes...)
}

func (r *effect) notes() (notes []string) {
	for _, note := range []struct {
		count int
		text  string
	}{
		{len(r.unsound), "The rule does not fit %s. Inspect ranks other encodings; a damaged file needs invalid=keep."},
		{r.byBOM, "The BOM wins over the rule in %s."},
		{r.binary, "Binary, and so not affected: %s."},
	} {
		if note.count > 0 {
			notes = append(notes, fmt.Sprintf(note.text, report.Counted(note.count, "file")))
		}
	}
	if r.overridden > 0 {
		notes = append(notes, fmt.Sprintf("A later line still decides %s, such as %s. Set that line too, or give file_path.",
			report.Counted(r.overridden, "matching file"), report.Clip(r.overriddenExample, 200)))
	}
	notes = append(notes, r.leftOut.Notes()...)
	if r.removal {
		return notes
	}
	if r.missing {
		notes = append(notes, "The file does not exist yet.")
	} else if len(r.files) == 0 {
		notes = append(notes, fmt.Sprintf("The pattern matches no file yet. It starts at %s, and does not reach below a deeper rules file.",
			report.Clip(r.root, 200)))
	}
	return notes
}
