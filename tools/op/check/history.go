package check

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
)

// openPast returns nil if nothing is to be compared.
func openPast(ctx context.Context, store *project.Store, paths []access.Path, options Options) (*past.Past, error) {
	flag, open := "--since", past.New
	if options.Staged {
		flag, open = "--staged", past.NewStaged
	} else if options.Since == "" {
		return nil, nil
	}
	earlier := open(ctx, store, options.Since)
	for _, path := range paths {
		err := earlier.Require(path.Dir())
		if _, unavailable := errors.AsType[*past.UnavailableError](err); unavailable {
			err = fmt.Errorf("%s %w. Leave out %[1]s.", flag, err)
		}
		if err != nil {
			earlier.Close()
			return nil, err
		}
	}
	return earlier, nil
}

// changesOf returns what has happened to a file since the revision.
func changesOf(earlier *past.Past, now *project.File) ([]Finding, error) {
	if earlier == nil || now.Kind == project.Media {
		return nil, nil
	}
	v, changed, err := earlier.Base(now)
	if err != nil || !changed {
		return nil, err
	}
	c := compare(earlier.FileThen(now, v), now, v)
	c.staged = earlier.IsStaged()
	return c.findings(), nil
}

func checkStaged(earlier *past.Past, paths []access.Path, options Options) iter.Seq[outcome] {
	return func(yield func(outcome) bool) {
		for file, err := range earlier.Staged(paths) {
			o := outcome{err: err}
			if _, passedOver := errors.AsType[*project.PassedOverError](err); passedOver {
				o = outcome{Report: Report{Skipped: []string{err.Error() + "."}}}
			} else if err == nil {
				o = checkFile(earlier, file, options)
			}
			if !yield(o) {
				return
			}
		}
	}
}
