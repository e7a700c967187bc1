package repair

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/codepage-bridge/codepage-bridge/tools/op/follow"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// A Run repairs the files at and below some paths.
type Run struct {
	Store  *project.Store
	Change *project.Change
	From   string // the revision to take text from, or "" to look for it
	Report
}

// An examined file is what a worker made of it.
type examined struct {
	Result
	before []byte
	isText bool
	err    error // of its history
}

// Each works out every repair, and adds it to the change.
func (r *Run) Each(ctx context.Context, paths []access.Path) error {
	earlier, err := past.Open(ctx, r.Store, past.Request{Revision: r.From, Option: "from"}, paths)
	if err != nil {
		return err
	}
	defer earlier.Close()
	renames := follow.Plan(ctx, r.Store, paths)
	if err := renames.Stage(ctx, r.Change); err != nil {
		return err
	}
	r.renamed = renames.Lines
	options := project.ScanOptions{Options: walk.Options{NoWorktrees: true}, Rules: renames.Rules, ConflictSides: true}
	scan := r.Store.NewScan(options, paths...)
	r.leftOut = &scan.LeftOut
	for f, x := range project.Examine(ctx, scan, func(f project.Listed, file *project.File) examined { return examine(earlier, f, file) }) {
		if err := r.collect(f, x); err != nil {
			return err
		}
	}
	r.pastNotes = earlier.Notes()
	return ctx.Err()
}

func examine(earlier *past.Past, listed project.Listed, file *project.File) (x examined) {
	x.isText = file.Kind == project.Text || file.Kind == project.Binary && damage.HasUTF16Tail(file.Data)
	if !x.isText || file.IsRulesFile() {
		return x
	}
	f := &File{Data: file.Data, Rule: file.Rule, Named: listed.Named}
	if rules := listed.Entry.Scope.Rules; rules != nil {
		f.Encodings = rules.Codecs()
	}
	f.Ruled = func(v vcs.Version) bool { return earlier.Ruled(file, v) }
	f.Versions = func(deep bool) iter.Seq[vcs.Version] {
		return func(yield func(vcs.Version) bool) {
			for v, err := range earlier.Versions(file, deep) {
				x.err = err
				if err != nil || !yield(v) {
					return
				}
			}
		}
	}
	x.Result = f.Repair()
	if x.Data != nil {
		x.before = bytes.Clone(file.Data)
	}
	return x
}

func (r *Run) collect(f project.Listed, x examined) error {
	_, passedOver := errors.AsType[*project.PassedOverError](f.Err)
	switch {
	case passedOver && !f.Named:
		r.leftOut.Skip(f.Err)
		r.incomplete = true
		return nil
	case f.Err != nil || x.err != nil:
		return errors.Join(f.Err, x.err)
	case !x.isText && f.Named:
		return fmt.Errorf("%s is not a text file, so Repair cannot help. Restore it from version control.", f.Name)
	case !x.isText:
		r.leftOut.Binary++
		return nil
	case x.Data == nil:
		r.addUnchanged(f.Target, x.Result)
		return nil
	}
	file, err := r.Store.LoadExisting(f.Target)
	if err == nil && !bytes.Equal(file.Data, x.before) {
		return fmt.Errorf("%s changed while it was being repaired. Nothing was written; try again.", f.Name)
	}
	if err == nil {
		err = r.Change.AddBytes(file, x.Data)
	}
	switch {
	case err == nil:
		r.addRepaired(file, x.Result)
	case f.Named:
		return err
	default:
		r.addRefused(err)
	}
	return nil
}
