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
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// Options say what to check beyond the rules.
type Options struct {
	Since    string          // a revision to compare with, or ""
	Hazards  bool            // also list what other programs will misread
	Staged   bool            // check git's index, against Since or HEAD
	Progress func(files int) // if set, hears how many files have been checked
}

// A run is one pass over the files.
type run struct {
	Options
	Report
	earlier *past.Past // nil if nothing is compared
}

// Run checks the files at and below paths.
func Run(ctx context.Context, store *project.Store, paths []access.Path, options Options) (_ Report, err error) {
	r := &run{Options: options}
	if options.Staged || options.Since != "" {
		request := past.Request{Revision: options.Since, Staged: options.Staged, Option: "--since"}
		if options.Staged {
			request.Option = "--staged"
		}
		r.earlier, err = past.Open(ctx, store, request, paths)
		if err != nil {
			return Report{}, err
		}
		defer r.earlier.Close()
	}
	err = r.check(ctx, store, nil, paths)
	if err != nil || options.Staged || len(r.Findings) == 0 {
		return r.Report, err
	}
	// Where a rule has only to follow its files, that is the one finding, and they are judged as they will be read then.
	renames := follow.Plan(ctx, store, paths)
	if renames.Lines == nil {
		return r.Report, ctx.Err()
	}
	err = r.check(ctx, store, renames.Rules, paths)
	message := "Some files are not read by their rule. Run Repair (`codepage-bridge repair`) to rename it: " + strings.Join(renames.Lines, " ")
	r.Findings = slices.Insert(r.Findings, 0, Finding{Path: rules.FileName, Kind: KindStaleRule, Message: message})
	return r.Report, err
}

// check makes the report anew. It takes the given rules, by their root, in place of those on disk.
func (r *run) check(ctx context.Context, store *project.Store, given map[string]*rules.File, paths []access.Path) (err error) {
	scan := store.NewScan(project.ScanOptions{Progress: r.Progress, Rules: given, ConflictSides: true}, paths...)
	scan.LeftOut = project.NewLeftOut(math.MaxInt32)
	r.Report = Report{Findings: []Finding{}, leftOut: &scan.LeftOut, staged: r.Staged}
	if r.Staged {
		err = r.checkStaged(paths)
	} else {
		err = r.checkTree(ctx, scan)
	}
	if r.earlier != nil {
		r.pastNotes = r.earlier.Notes()
	}
	r.Binary, r.Ignored, r.Skipped = scan.Binary, scan.Ignored, append([]string{}, scan.PassedOver.Items()...)
	return cmp.Or(err, ctx.Err())
}

func (r *run) checkTree(ctx context.Context, scan *project.Scan) error {
	for f, one := range project.Examine(ctx, scan, r.checkFile) {
		if _, unreadable := errors.AsType[*project.PassedOverError](f.Err); unreadable {
			r.Findings = append(r.Findings, Finding{Path: f.Name, Kind: KindUnreadable, Message: f.Err.Error()})
		} else if err := cmp.Or(f.Err, r.add(one)); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) checkStaged(paths []access.Path) error {
	for file, err := range r.earlier.Staged(paths) {
		if _, passedOver := errors.AsType[*project.PassedOverError](err); passedOver {
			r.leftOut.Skip(err)
			continue
		}
		if err == nil {
			err = r.add(r.checkFile(project.Listed{}, file))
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

func (r *run) checkFile(listed project.Listed, file *project.File) outcome {
	var changes []Finding
	if r.earlier != nil && file.Kind != project.Media && !listed.ConflictSide {
		v, changed, err := r.earlier.Base(file)
		if err != nil {
			return outcome{err: err}
		}
		if changed {
			changes = comparison{then: r.earlier.FileThen(file, v), now: file, stored: v, staged: r.Staged}.findings()
		}
	}
	if changes == nil && file.Kind == project.Binary && damage.HasUTF16Tail(file.Data) {
		return outcome{findings: []Finding{{Path: file.Name, Kind: KindMixed, Message: file.CheckText().Error()}}, isText: true}
	}
	misfits := Misfits(file)
	if misfits == nil && file.Kind == project.Text {
		misfits = r.hazards(file)
	}
	return outcome{findings: Explain(misfits, changes), isText: file.Kind == project.Text}
}

// hazards returns what other programs will misread in a file that fits its rule. Unless all are asked
// for, that is only a declaration by which the bytes do not decode.
func (r *run) hazards(file *project.File) (findings []Finding) {
	find := hazard.Undecodable
	if r.Hazards {
		find = hazard.In
	}
	for _, h := range find(file.HazardFile(), file.Text()) {
		finding := Finding{Path: file.Name, Kind: h.Kind, Line: h.Lines[0], LineCount: len(h.Lines), Message: h.Message(file.Name)}
		findings = append(findings, finding)
	}
	return findings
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
