package inspect

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// Paths inspects each path. A directory stands for the files that a scan finds below it.
func Paths(ctx context.Context, store *project.Store, paths []string) iter.Seq[Inspection] {
	return func(yield func(Inspection) bool) {
		for _, given := range paths {
			t, err := store.Resolve(ctx, given, access.Reading)
			if ctx.Err() != nil {
				return
			}
			switch {
			case err != nil || !t.IsDir:
				t.Name = cmp.Or(t.Name, report.Clip(given, 300))
				if !yield(inspect(store, t, err)) {
					return
				}
			case !inspectDirectory(ctx, store, t, yield):
				return
			}
		}
	}
}

func inspectDirectory(ctx context.Context, store *project.Store, dir project.Target, yield func(Inspection) bool) (more bool) {
	scan := store.NewScan(project.ScanOptions{}, dir.Path)
	scan.IgnoredAdvice = "Give an ignored one as a path to inspect it."
	empty := true
	for f := range scan.Files(ctx) {
		empty = false
		if !yield(inspect(store, f.Target, f.Err)) {
			return false
		}
	}
	summary := Inspection{Path: dir.Name, Root: dir.Rule.Root, Kind: "directory", Notes: scan.Notes()}
	return !empty && summary.Notes == nil || yield(summary)
}

// inspect describes a target, or the error that stood in its way.
func inspect(store *project.Store, t project.Target, err error) Inspection {
	if err != nil {
		return Inspection{Path: t.Name, Error: err.Error()}
	}
	file, err := store.Load(t)
	if err != nil {
		return Inspection{Path: t.Name, Error: err.Error()}
	}
	in := Inspection{Path: t.Name, Root: t.Rule.Root, Rule: t.Rule.Rule, RuleLine: t.Rule.Line, reason: t.Rule.String()}
	if file.Exists {
		in.describe(file)
		return in
	}
	in.Kind, in.Encoding, in.BOM = "missing", file.Format.Codec.Name(), file.Format.BOM
	if t.Rule.EOL != "" {
		in.LineEndings = t.Rule.EOL.Name()
	}
	if strings.Contains(t.Rule.Path, "*") {
		in.Notes = []string{t.Name + " was taken as a name, as paths has no wildcards. Give a directory, or files that Glob lists."}
	}
	return in
}

func (in *Inspection) describe(file *project.File) {
	in.Kind, in.Size = "binary", len(file.Data)
	if file.Kind == project.Media {
		in.Notes = append(in.Notes, fmt.Sprintf("%s is %s, to which no rule applies.", file.Name, file.Media))
		return
	}
	const mostCandidates = 5
	for i, c := range sniff.Rank(file.Data) {
		if i < mostCandidates {
			in.Candidates = append(in.Candidates, Candidate{c.Codec.Name(), math.Round(c.Confidence*100) / 100, c.Sample})
		}
	}
	better, misread := file.BetterEncoding()
	if misread {
		in.Notes = append(in.Notes, file.MisreadError(better).Error())
	}
	if file.Kind != project.Text {
		return
	}
	in.Kind, in.Encoding, in.BOM = "text", file.Format.Codec.Name(), file.Format.BOM
	in.LineEndings, in.Lines = file.Text().Endings().String(), file.Text().Lines()
	in.Valid, in.ASCII = file.Malformed() == nil, file.IsASCII()
	if file.Format.Codec != file.Rule.Codec {
		in.Notes = append(in.Notes, fmt.Sprintf("The BOM of %s says %s, which wins over %s.",
			file.Name, in.Encoding, file.Rule.Codec.Name()))
	}
	if !in.Valid {
		in.Invalid = file.Malformed().Error()
	}
	if damaged := file.DamagedError(); damaged != nil {
		in.Notes = append(in.Notes, damaged.Error())
	} else if !in.Valid && !file.Format.KeepInvalid && !misread {
		in.Notes = append(in.Notes, fmt.Sprintf("%s cannot be opened until its rule fits. If no candidate reads well it is damaged: %s.",
			file.Name, project.AddRuleAdvice(file.Rule, file.Format.Codec, "invalid=keep")))
	}
}
