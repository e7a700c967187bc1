package journal

import (
	"errors"
	"iter"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// Inverse yields, for each file of some changes, the change that takes it back. The entries are
// those of one call, newest first. A file that has changed since gives [disk.ErrChanged], and the
// path of a file that fails is in Before.
func Inverse(entries []*Entry) iter.Seq2[Transition, error] {
	return func(yield func(Transition, error) bool) {
		// Only a call with several records can have written a file twice, and its request had all their names.
		earlier, order := map[string][]Delta{}, []string{}
		for _, entry := range entries[1:] {
			for f, err := range entry.Files() {
				if err != nil {
					yield(Transition{}, err)
					return
				}
				key := disk.Key(f.Path)
				earlier[key], order = append(earlier[key], f), append(order, key)
			}
		}
		take := func(key string) []Delta {
			defer delete(earlier, key)
			return earlier[key]
		}
		for f, err := range entries[0].Files() {
			if err != nil {
				yield(Transition{}, err)
				return
			}
			if !yield(invert(slices.Insert(take(disk.Key(f.Path)), 0, f))) {
				return
			}
		}
		for _, key := range order {
			if files := take(key); files != nil && !yield(invert(files)) {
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
