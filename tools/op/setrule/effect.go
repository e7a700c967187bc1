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
	files   []walk.Entry
	leftOut project.LeftOut
	missing bool // the one file that the rule names does not exist

	sound, unsound, skipped []string // a line each
	recoded, binary, byBOM  int
	overridden              int
	overriddenExample       string
}

func (r *effect) paths() (paths []string) {
	for _, e := range r.files {
		paths = append(paths, e.Rel)
	}
	return paths
}

// listAffected lists the files that a rule could bear on.
func listAffected(ctx context.Context, p *project.Project, r Request) *effect {
	effect := &effect{root: p.Root, removal: r.remove}
	if r.file != nil {
		effect.files = []walk.Entry{{Path: r.file.Real, Real: r.file.Real, Rel: rules.Default(p.Root, r.file.Real).Path, MaybeTorn: true}}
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
		effect.files = append(effect.files, f.Entry)
	}
	effect.leftOut = scan.LeftOut
	return effect
}

// An outcome is what the update means for one file.
type outcome struct {
	skipped, overriddenBy  string
	sound, unsound         string // its line in the report
	recoded, binary, byBOM bool
}

// measure opens the files under the updated rules.
func (r *effect) measure(ctx context.Context, store *project.Store, p *project.Project, update rules.Update) {
	if r.missing {
		return
	}
	newWorker := func(context.Context) func(walk.Entry) outcome {
		loader := store.NewLoader()
		return func(e walk.Entry) outcome {
			t, err := p.TargetWith(update.File, e)
			before, _, affected := p.Rules.Affects(update.File, e.Real)
			removed := update.Text == ""
			switch {
			case err != nil:
				return outcome{skipped: err.Error()}
			case removed && !affected:
				return outcome{}
			case !removed && t.Rule.Line != update.Line:
				return outcome{overriddenBy: fmt.Sprintf("%s by %s", t.Name, t.Rule)}
			}
			file, err := loader.Load(t, e)
			if err != nil {
				return outcome{skipped: err.Error()}
			}
			return outcomeFor(file, before)
		}
	}
	for o := range walk.Each(ctx, slices.Values(r.files), newWorker) {
		r.add(o)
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
	case o.skipped != "":
		r.skipped = append(r.skipped, o.skipped)
	case o.overriddenBy != "":
		r.overridden, r.overriddenExample = r.overridden+1, o.overriddenBy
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
