package check

import (
	"context"
	"errors"
	"fmt"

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
	return comparison{then: earlier.FileThen(now, v), now: now, stored: v, staged: earlier.IsStaged()}.findings(), nil
}
