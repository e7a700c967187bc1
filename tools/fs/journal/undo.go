package journal

import (
	"errors"
	"iter"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// Inverse yields, for each file of some changes, the change that takes it back. The entries are
// those of one call, newest first. A file that has changed since gives [disk.ErrChanged], and the
// path of a file that fails is in Before.
func Inverse(entries []*Entry) iter.Seq2[Transition, error] {
	return func(yield func(Transition, error) bool) {
		// Only a call with several records can have written a file twice, and its request had all their names.
		byFile, order := map[string][]Delta{}, []string{}
		for _, entry := range entries {
			for f, err := range entry.Files() {
				key := disk.Key(f.Path)
				switch {
				case err != nil:
					yield(Transition{}, err)
					return
				case len(entries) > 1:
					if byFile[key] == nil {
						order = append(order, key)
					}
					byFile[key] = append(byFile[key], f)
				case !yield(invert([]Delta{f})):
					return
				}
			}
		}
		for _, key := range order {
			if !yield(invert(byFile[key])) {
				return
			}
		}
	}
}

// invert takes one file back through its changes, newest first. A file that someone has put back
// already needs nothing, and stands in nobody's way.
func invert(files []Delta) (Transition, error) {
	first := files[len(files)-1]
	now, _, err := files[0].Load()
	now.Path = first.Path
	c := Transition{Before: now, After: now, Directories: first.Directories}
	if err != nil {
		if again, at, firstErr := first.Load(); errors.Is(err, disk.ErrChanged) && firstErr == nil && at == Before {
			return Transition{Before: again, After: again}, nil
		}
		return c, err
	}
	for _, f := range files {
		if fingerprintOf(c.After) == f.versions[Before] {
			continue
		}
		if c.After, err = f.Version(Before, c.After); err != nil {
			return c, err
		}
	}
	return c, nil
}
