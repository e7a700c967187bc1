package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/media"
)

// InspectArgs are the arguments of [Workspace.Inspect].
type InspectArgs struct {
	Paths []string `json:"paths"`
}

// An Inspection is how one file is stored, and why it is read the way it is.
type Inspection struct {
	Path  string `json:"path"`
	Error string `json:"error,omitempty"` // if set, the rest is not known

	Root     string `json:"root,omitempty"`
	Rule     string `json:"rule,omitempty"` // the deciding line
	RuleLine int    `json:"rule_line,omitempty"`
	Kind     string `json:"kind,omitempty"` // text, binary, missing or directory

	Encoding    string      `json:"encoding,omitempty"` // for a missing file, what it would get
	BOM         bool        `json:"bom"`
	LineEndings string      `json:"line_endings,omitempty"`
	Size        int         `json:"size"`
	Lines       int         `json:"lines"`
	Valid       bool        `json:"valid"`
	Invalid     string      `json:"invalid,omitempty"` // the first bad bytes
	ASCII       bool        `json:"ascii"`
	Candidates  []Candidate `json:"candidates,omitempty"` // best first
	Notes       []string    `json:"notes,omitempty"`

	reason string
}

// A Candidate is an encoding that a file may be in.
type Candidate struct {
	Encoding   string  `json:"encoding"`
	Confidence float64 `json:"confidence"` // from 0 to 1
	Sample     string  `json:"sample"`     // one line, decoded that way
}

// Inspect describes files without showing their content, so it grants no coverage.
func (w *Workspace) Inspect(ctx context.Context, args InspectArgs) (Result, error) {
	if len(args.Paths) == 0 {
		return Result{}, errors.New("paths is missing or empty. Give a list of files or directories.")
	}
	var blocks, notes []string
	room, failed := w.resultBytes-closingNoteBytes, true
	for one := range w.Inspections(ctx, args) {
		block := one.String()
		size := len(block) + 2 + notesSize(one.Notes)
		if size > room && len(blocks) == 0 {
			block, one.Notes = clip(block, room), nil
		} else if size > room {
			notes = append(notes, fmt.Sprintf("The result is full after %s. Inspect %s and those after it in another call; Glob lists a directory's files.",
				counted(len(blocks), "file"), clip(one.Path, 120)))
			break
		}
		blocks, notes, room = append(blocks, block), append(notes, one.Notes...), room-size
		failed = failed && one.Error != ""
	}
	result := textResult(strings.Join(blocks, "\n\n"), notes...)
	result.Failed = failed
	return result, ctx.Err()
}

// Inspections is Inspect without a limit on the result. A directory stands for
// the files below it that git does not ignore.
func (w *Workspace) Inspections(ctx context.Context, args InspectArgs) iter.Seq[Inspection] {
	return func(yield func(Inspection) bool) {
		for _, given := range args.Paths {
			t, err := w.resolve(ctx, given, reading)
			if ctx.Err() != nil {
				return
			}
			switch {
			case err != nil || !t.isDir:
				t.name = cmp.Or(t.name, clip(given, 300))
				if !yield(w.inspect(t, err)) {
					return
				}
			case !w.inspectDirectory(ctx, t, yield):
				return
			}
		}
	}
}

func (w *Workspace) inspectDirectory(ctx context.Context, dir target, yield func(Inspection) bool) (more bool) {
	files, ignored := 0, 0
	for e := range w.walk(ctx, dir, walkOptions{}) {
		if e.Ignored {
			ignored++
		} else if files++; !yield(w.inspect(w.targetOf(e))) {
			return false
		}
	}
	summary := Inspection{Path: dir.name, Root: dir.rule.Root, Kind: "directory"}
	if ignored > 0 {
		summary.Notes = []string{fmt.Sprintf("In %s, left out %s that git ignores; give one as a path to inspect it.", dir.name, counted(ignored, "path"))}
	}
	return files > 0 && ignored == 0 || yield(summary)
}

// inspect describes a target, or the error that stood in its way.
func (w *Workspace) inspect(t target, err error) Inspection {
	if err != nil {
		return Inspection{Path: t.name, Error: err.Error()}
	}
	snapshot, err := w.load(t)
	if err != nil {
		return Inspection{Path: t.name, Error: err.Error()}
	}
	in := Inspection{Path: t.name, Root: t.rule.Root, Rule: t.rule.Rule, RuleLine: t.rule.Line, reason: t.rule.String()}
	if snapshot.Exists {
		in.describe(t.assess(snapshot.Bytes))
		return in
	}
	format := t.rule.NewFormat()
	in.Kind, in.Encoding, in.BOM = "missing", format.Codec.Name(), format.BOM
	if t.rule.EOL != "" {
		in.LineEndings = t.rule.EOL.Name()
	}
	if strings.Contains(t.rule.Path, "*") {
		in.Notes = []string{t.name + " was taken as a name, as paths has no wildcards. Give a directory, or files that Glob lists."}
	}
	return in
}

func (in *Inspection) describe(a assessment) {
	in.Kind, in.Size = "binary", len(a.data)
	if kind := media.Detect(a.Real, a.data); kind != media.None {
		in.Notes = append(in.Notes, fmt.Sprintf("%s is %s, to which no rule applies.", a.name, kind))
		return
	}
	const mostCandidates = 5
	for i, c := range sniff.Rank(a.data) {
		if i < mostCandidates {
			in.Candidates = append(in.Candidates, Candidate{c.Codec.Name(), math.Round(c.Confidence*100) / 100, c.Sample})
		}
	}
	better, misread := a.betterEncoding()
	if misread {
		in.Notes = append(in.Notes, a.readsBetter(better))
	}
	if a.text == nil {
		return
	}
	in.Kind, in.Encoding, in.BOM = "text", a.format.Codec.Name(), a.format.BOM
	in.LineEndings, in.Lines = a.text.Endings().String(), a.text.Lines()
	in.Valid, in.ASCII = a.malformed() == nil, a.format.Codec.UnitSize() == 1 && onlyASCII(a.data)
	if a.format.Codec != a.rule.Codec {
		in.Notes = append(in.Notes, fmt.Sprintf("The BOM of %s says %s, which wins over %s.", a.name, in.Encoding, a.rule.Codec.Name()))
	}
	if !in.Valid {
		in.Invalid = a.malformed().Error()
	}
	if !in.Valid && !a.format.KeepInvalid && !misread {
		in.Notes = append(in.Notes, fmt.Sprintf("%s cannot be opened until its rule fits. If no candidate reads well it is damaged: %s.",
			a.name, addRule(a.rule, a.format.Codec, "invalid=keep")))
	}
}

// String lays the inspection out for reading. It leaves out the notes.
func (in Inspection) String() string {
	lines := []string{in.Path}
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, fmt.Sprintf("  %-14s%s", label+":", value))
		}
	}
	add("refused", in.Error)
	add("root", in.Root)
	add("decided by", in.reason)
	switch in.Kind {
	case "directory":
		add("kind", "directory")
	case "binary":
		add("kind", "binary")
		add("size", counted(in.Size, "byte"))
	case "missing":
		add("kind", "does not exist; a new file would get")
	}
	if in.Encoding != "" {
		add("encoding", in.Encoding)
		add("BOM", map[bool]string{true: "yes", false: "no"}[in.BOM])
		add("line endings", in.LineEndings)
	}
	if in.Kind == "text" {
		add("size", counted(in.Size, "byte")+", "+counted(in.Lines, "line"))
		add("valid", in.validity())
	}
	for i, c := range in.Candidates {
		add(fmt.Sprint("candidate ", i+1), fmt.Sprintf("%-14s %3.0f%%  %s", c.Encoding, c.Confidence*100, c.Sample))
	}
	return strings.Join(lines, "\n")
}

func (in Inspection) validity() string {
	switch {
	case !in.Valid:
		return "no, " + in.Invalid
	case in.ASCII:
		return "yes, all ASCII"
	}
	return "yes"
}
