// Package check finds the files that their rules do not fit, and what other programs have done to files.
//
//   - [Run] walks the files and returns a [Report] of each [Finding].
//   - [Misfits] judges a file by itself, and [Compare] against an earlier version, which package past gives.
package check

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/op/follow"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

// Options say what to check beyond the rules.
type Options struct {
	Since    string          // a revision to compare with, or ""
	Hazards  bool            // also list what other programs will misread
	Staged   bool            // check git's index, against Since or HEAD
	Progress func(files int) // if set, hears how many files have been checked
}

// Run checks the files at and below paths.
func Run(ctx context.Context, store *project.Store, paths []access.Path, options Options) (Report, error) {
	earlier, err := openPast(ctx, store, paths, options)
	if err != nil {
		return Report{}, err
	}
	if earlier != nil {
		defer earlier.Close()
	}
	total, err := checkUnder(ctx, store, nil, earlier, paths, options)
	if err != nil || options.Staged || len(total.Findings) == 0 {
		return total, err
	}
	// Where a rule has only to follow its files, that is the one finding, and they are judged as they will be read then.
	renames := follow.Plan(ctx, store, paths)
	if renames.Lines == nil {
		return total, ctx.Err()
	}
	total, err = checkUnder(ctx, store, renames.Rules, earlier, paths, options)
	message := "Some files are not read by their rule. Run Repair (`codepage-bridge repair`) to rename it: " + strings.Join(renames.Lines, " ")
	total.Findings = slices.Insert(total.Findings, 0, Finding{Path: rules.FileName, Kind: KindStaleRule, Message: message})
	return total, err
}

// checkUnder takes the given rules, by their root, in place of those on disk.
func checkUnder(
	ctx context.Context, store *project.Store, given map[string]*rules.File, earlier *past.Past, paths []access.Path, options Options,
) (total Report, err error) {
	scan := store.NewScan(project.ScanOptions{Progress: options.Progress, Rules: given, ConflictSides: true}, paths...)
	scan.LeftOut = project.NewLeftOut(math.MaxInt32)
	total = Report{Findings: []Finding{}, leftOut: &scan.LeftOut, staged: options.Staged}
	if options.Staged {
		err = total.checkStaged(earlier, paths, options)
	} else {
		err = total.checkTree(ctx, scan, earlier, options)
	}
	if earlier != nil {
		total.pastNotes = earlier.Notes()
	}
	total.Binary, total.Ignored, total.Skipped = scan.Binary, scan.Ignored, append([]string{}, scan.PassedOver.Items()...)
	return total, cmp.Or(err, ctx.Err())
}

func (r *Report) checkTree(ctx context.Context, scan *project.Scan, earlier *past.Past, options Options) error {
	examine := func(listed project.Listed, file *project.File) outcome {
		if listed.ConflictSide {
			return checkFile(nil, file, options)
		}
		return checkFile(earlier, file, options)
	}
	for f, one := range project.Examine(ctx, scan, examine) {
		if _, unreadable := errors.AsType[*project.PassedOverError](f.Err); unreadable {
			r.Findings = append(r.Findings, Finding{Path: f.Name, Kind: KindUnreadable, Message: f.Err.Error()})
		} else if err := cmp.Or(f.Err, r.add(one)); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) checkStaged(earlier *past.Past, paths []access.Path, options Options) error {
	for file, err := range earlier.Staged(paths) {
		if _, passedOver := errors.AsType[*project.PassedOverError](err); passedOver {
			r.leftOut.Skip(err)
			continue
		}
		if err == nil {
			err = r.add(checkFile(earlier, file, options))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// An outcome is the findings of one file, or why the check cannot go on.
type outcome struct {
	findings []Finding
	isText   bool
	err      error
}

func checkFile(earlier *past.Past, file *project.File, options Options) outcome {
	findings := Misfits(file)
	if findings == nil {
		findings = hazards(file, options.Hazards)
	}
	changes, err := changesOf(earlier, file)
	if changes == nil && file.Kind == project.Binary && damage.HasUTF16Tail(file.Data) {
		return outcome{[]Finding{{Path: file.Name, Kind: KindMixed, Message: file.CheckText().Error()}}, true, err}
	}
	return outcome{Explain(findings, changes), file.Kind == project.Text, err}
}

// Explain joins a file's misfits and changes. Where a change is the cause, it leaves out the advice to give the file another rule.
func Explain(misfits, changes []Finding) []Finding {
	if Has(changes, KindStaleRule, KindTextLost, KindReplacementCharacters, KindGarbled) {
		misfits = slices.DeleteFunc(misfits, func(f Finding) bool { return f.Is(KindInvalid, KindReadsBetter) })
	}
	return append(misfits, changes...)
}

// Misfits returns the way, if any, in which the file does not fit its rule.
func Misfits(file *project.File) []Finding {
	if damaged := file.DamagedError(); damaged != nil {
		return damageFindings(*damaged)
	}
	err := file.Misfit()
	if bad, ok := errors.AsType[*project.UndecodableError](err); ok {
		finding := Finding{Path: file.Name, Kind: KindInvalid, Line: bad.Bad.Line, Message: err.Error()}
		if bad.Best != nil {
			finding.Suggested = bad.Best.Codec.Name()
		}
		return []Finding{finding}
	}
	if misread, ok := errors.AsType[*project.MisreadError](err); ok {
		return []Finding{{Path: file.Name, Kind: KindReadsBetter, Suggested: misread.Better.Codec.Name(), Message: err.Error()}}
	}
	return nil
}

func damageFindings(e project.DamagedError) (findings []Finding) {
	add := func(kind string, lines damage.Lines, only damage.Verdict) {
		e.Verdict = only
		if lines.Count > 0 {
			findings = append(findings, Finding{Path: e.Name, Kind: kind, Line: lines.First(), LineCount: int(lines.Count), Message: e.Error()})
		}
	}
	mixed, garbled := e.Mixed, e.Garbled
	add(KindMixed, mixed, damage.Verdict{Mixed: mixed})
	add(KindGarbled, garbled, damage.Verdict{Garbled: garbled})
	return findings
}
