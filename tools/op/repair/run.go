package repair

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
)

// A Run repairs the files at and below some paths.
type Run struct {
	Store *project.Store
	From  string // the revision to take text from, or "" to look for it
	// Stage takes each file that changes, with its new bytes, or refuses it.
	Stage func(file *project.File, data []byte) error
	Report

	past  *past.Past
	named map[string]bool
}

// An examined file is what a worker made of one entry of the walk.
type examined struct {
	project.Target
	Result
	before []byte
	isText bool
	entry  walk.Entry
	err    error
}

// Each works out every repair and stages it. It writes nothing.
func (r *Run) Each(ctx context.Context, paths []access.Path) error {
	r.past = past.New(ctx, r.Store, r.From)
	defer r.past.Close()
	r.named = map[string]bool{}
	for _, p := range paths {
		r.named[p.Real] = !p.IsDir
		err := r.past.Require(p.Dir())
		if _, unavailable := errors.AsType[*past.UnavailableError](err); unavailable {
			return fmt.Errorf("from %w. Leave it out.", err)
		}
		if err != nil {
			return err
		}
	}
	newWorker := func(context.Context) func(walk.Entry) examined {
		loader := r.Store.NewLoader()
		return func(e walk.Entry) examined { return r.examine(loader, e) }
	}
	for file := range walk.Each(ctx, walk.Tracked(ctx, r.Store.Policy, walk.Options{NoWorktrees: true}, paths...), newWorker) {
		if err := r.collect(file); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *Run) examine(loader *project.Loader, e walk.Entry) (x examined) {
	x.entry = e
	if x.Target, x.err = r.Store.TargetOf(e); x.err != nil || e.Ignored {
		return x
	}
	file, err := loader.Load(x.Target, e)
	if x.err = err; err != nil {
		return x
	}
	if x.isText = file.Kind == project.Text; !x.isText && r.named[e.Real] {
		x.err = fmt.Errorf("%s is not a text file, so Repair cannot help. Restore it from version control.", x.Name)
	}
	if !x.isText || x.IsRulesFile() {
		return x
	}
	f := &File{Data: file.Data, Rule: x.Rule, Named: r.named[e.Real]}
	f.History = func(deep bool) iter.Seq[Version] { return r.versions(file, deep, &x.err) }
	if e.Scope.Rules != nil {
		f.Encodings = e.Scope.Rules.Codecs()
	}
	if x.Result = f.Repair(); x.Data != nil {
		x.before = bytes.Clone(file.Data)
	}
	return x
}

// versions yields a file's past, and sets failure if that cannot be read.
func (r *Run) versions(file *project.File, deep bool, failure *error) iter.Seq[Version] {
	return func(yield func(Version) bool) {
		for v, err := range r.past.Versions(file, deep) {
			if err != nil {
				*failure = err
				return
			}
			if !yield(Version{v, func() bool { return r.past.Ruled(file, v) }}) {
				return
			}
		}
	}
}

func (r *Run) collect(x examined) error {
	_, passedOver := errors.AsType[*project.PassedOverError](x.err)
	switch {
	case x.entry.Ignored:
		r.ignored++
		return nil
	case passedOver && !r.named[x.Real]:
		r.skipped = append(r.skipped, fmt.Sprintf("%s (%v)", x.Name, errors.Unwrap(x.err)))
		r.incomplete = r.incomplete || x.entry.Err == nil || errors.Is(x.err, fs.ErrPermission)
		return nil
	case x.err != nil:
		return x.err
	case !x.isText:
		r.binary++
		return nil
	case x.Data == nil:
		r.addUnchanged(x)
		return nil
	}
	file, err := r.Store.LoadExisting(x.Target)
	if err == nil && !bytes.Equal(file.Data, x.before) {
		return fmt.Errorf("%s changed while it was being repaired. Nothing was written; try again.", x.Name)
	}
	if err == nil {
		err = r.Stage(file, x.Data)
	}
	switch {
	case err != nil && r.named[x.Real]:
		return err
	case err != nil:
		r.addRefused(err)
		return nil
	}
	r.addRepaired(x, file)
	return nil
}
