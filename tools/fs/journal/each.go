package journal

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
)

// Writing a file is mostly waiting for the disk, and syncs that overlap share its trips. So the
// files of a change are worked on in groups, whose bounds keep the memory flat.
const (
	workers    = 8
	groupFiles = 128
	groupBytes = 8 << 20
	// The first files go one by one, so a small change is written in its order.
	serialFiles = 8
)

// each runs do for the record's files, and calls between with their number after each group.
// It stops at the first group that fails, and returns how many files it may have reached.
func (r record) each(ctx context.Context, do func(Delta) error, between func(files int)) (tried int, err error) {
	var group []Delta
	var size int64
	run := func() error {
		tried += len(group)
		err := inParallel(ctx, group, do)
		group, size = group[:0], 0
		between(tried)
		return err
	}
	for f, err := range r.Files() {
		if err == nil && len(group) > 0 && (tried < serialFiles || len(group) == groupFiles || size+f.largestSize() > groupBytes) {
			err = run()
		}
		if err != nil {
			return tried, err
		}
		group, size = append(group, f), size+f.largestSize()
	}
	err = run()
	return tried, err
}

func inParallel(ctx context.Context, files []Delta, do func(Delta) error) error {
	errs := make([]error, len(files))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(files); i = int(next.Add(1)) - 1 {
			errs[i] = ctx.Err()
			if errs[i] == nil {
				errs[i] = do(files[i])
			}
		}
	}
	var others sync.WaitGroup
	for range min(workers, len(files)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return cmp.Or(errs...)
}
