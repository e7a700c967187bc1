// Package check finds the files that their rules do not fit, and what other programs have done to files.
//
//   - [Run] walks the files and returns a [Report] of each [Finding].
//   - [Misfits] judges a file by itself, and [Compare] against an earlier version, which package past gives.
package check

import (
	"context"
	"errors"
	"io/fs"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

// Options say what to check beyond the rules.
type Options struct {
	Since    string          // a git revision to compare with, or ""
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
	newWorker := func(context.Context) func(walk.Entry) outcome {
		loader := store.NewLoader()
		return func(e walk.Entry) outcome { return checkEntry(store, loader, e, earlier, options) }
	}
	outcomes := walk.Each(ctx, walk.Tracked(ctx, store.Policy, walk.Options{}, paths...), newWorker)
	if options.Staged {
		outcomes = checkStaged(earlier, paths, options)
	}
	total := Report{Findings: []Finding{}, Skipped: []string{}, staged: options.Staged}
	for one := range outcomes {
		if one.err != nil {
			return Report{}, one.err
		}
		total.add(one.Report)
		if options.Progress != nil {
			options.Progress(total.Checked + total.Binary)
		}
	}
	return total, ctx.Err()
}

// An outcome is the report on one entry, or why the check cannot go on.
type outcome struct {
	Report
	err error
}

func checkEntry(store *project.Store, loader *project.Loader, e walk.Entry, earlier *past.Past, options Options) (o outcome) {
	t, err := store.TargetOf(e)
	switch {
	case e.Ignored:
		o.Ignored++
		return o
	case e.Err != nil && !errors.Is(e.Err, fs.ErrPermission):
		o.Skipped = []string{err.Error()}
		return o
	case e.Err == nil && err != nil: // broken rules
		return outcome{err: err}
	}
	var file *project.File
	if err == nil {
		file, err = loader.Load(t, e)
	}
	if err != nil {
		o.Findings = []Finding{{Path: t.Name, Kind: KindUnreadable, Message: err.Error()}}
		return o
	}
	return checkFile(earlier, file, options)
}

func checkFile(earlier *past.Past, file *project.File, options Options) (o outcome) {
	if file.Kind == project.Text {
		o.Checked++
	} else {
		o.Binary++
	}
	changes, err := changesOf(earlier, file)
	if o.Findings = Misfits(file); o.Findings == nil {
		o.Findings = hazards(file, options.Hazards)
	}
	o.Findings, o.err = append(o.Findings, changes...), err
	return o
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
		if e.Verdict = only; lines.Count > 0 {
			findings = append(findings, Finding{Path: e.Name, Kind: kind, Line: lines.First(), LineCount: int(lines.Count), Message: e.Error()})
		}
	}
	mixed, garbled := e.Mixed, e.Garbled
	add(KindMixed, mixed, damage.Verdict{Mixed: mixed})
	add(KindGarbled, garbled, damage.Verdict{Garbled: garbled})
	return findings
}
