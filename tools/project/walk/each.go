package walk

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

const (
	// window bounds the items between the walk and the consumer, and with that
	// the memory of a search.
	window = 256
	// maxWorkers is about where the file system stops keeping up.
	maxWorkers = 12
	// A batch grows by one item for each batchGrowth that have been handed out, so
	// that a short list of slow items still keeps every worker busy.
	batchGrowth = 32
)

// A batch is some neighbouring items. To hand over one at a time would cost as much as a file's stamp does.
type batch[In, Out any] struct {
	in       []In
	out      []Out
	panicked any
	done     sync.WaitGroup
}

// Each works on items in parallel and yields the results in the items' order.
// Each goroutine gets its own function from newWorker, with a context that is
// cancelled when its work is no longer wanted. If ctx is cancelled, the results
// end early. A panic in the walk or a worker is raised again in the consumer.
func Each[In, Out any](ctx context.Context, items iter.Seq[In], newWorker func(context.Context) func(In) Out) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		ctx, cancel := context.WithCancel(ctx)
		workers := min(runtime.GOMAXPROCS(0), maxWorkers)
		q := newQueue[In, Out](4 * workers)
		var running sync.WaitGroup
		running.Go(func() { q.feed(ctx, items) })
		for range workers {
			work := newWorker(ctx)
			running.Go(func() {
				for b := range q.pending {
					b.run(ctx, work)
					// Or the consumer and the walk would wait until the workers run dry, and those then have to be woken.
					runtime.Gosched()
				}
			})
		}
		defer running.Wait()
		defer cancel()
		for b := range q.ordered {
			b.done.Wait()
			for _, out := range b.out {
				if ctx.Err() != nil || !yield(out) {
					return
				}
			}
			if b.panicked != nil {
				panic(b.panicked)
			}
			clear(b.out)
			b.in, b.out = b.in[:0], b.out[:0]
			q.free <- b
		}
	}
}

// A queue passes a fixed number of batches round: from free to the workers and, in order, to the consumer.
type queue[In, Out any] struct{ free, pending, ordered chan *batch[In, Out] }

func newQueue[In, Out any](batches int) (q queue[In, Out]) {
	channel := func() chan *batch[In, Out] { return make(chan *batch[In, Out], batches) }
	q.free, q.pending, q.ordered = channel(), channel(), channel()
	for range batches {
		q.free <- new(batch[In, Out])
	}
	return q
}

func (q queue[In, Out]) feed(ctx context.Context, items iter.Seq[In]) {
	b, handedOut := <-q.free, 0
	send := func() {
		b.done.Add(1)
		q.ordered <- b
		q.pending <- b
	}
	defer func() {
		if cause := recover(); b != nil {
			b.panicked = cause
			send()
		}
		close(q.pending)
		close(q.ordered)
	}()
	for item := range items {
		b.in = append(b.in, item)
		if len(b.in) < min(1+handedOut/batchGrowth, window/cap(q.free)) {
			continue
		}
		handedOut += len(b.in)
		send()
		select {
		case b = <-q.free:
		case <-ctx.Done():
			b = nil
			return
		}
	}
}

func (b *batch[In, Out]) run(ctx context.Context, work func(In) Out) {
	defer b.done.Done()
	defer func() {
		if cause := recover(); cause != nil {
			b.panicked = cause
		}
	}()
	for _, item := range b.in {
		if ctx.Err() != nil {
			return
		}
		b.out = append(b.out, work(item))
	}
}
