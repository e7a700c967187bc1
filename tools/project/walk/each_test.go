package walk

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"
)

func TestEachKeepsOrderAndStaysWithinItsWindow(t *testing.T) {
	var produced atomic.Int64
	endless := func(yield func(int64) bool) {
		for yield(produced.Add(1)) {
		}
	}
	uneven := func(n int64) int64 {
		for range n % 7 {
			runtime.Gosched()
		}
		return n
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	want := int64(0)
	for n := range Each(ctx, endless, func(context.Context) func(int64) int64 { return uneven }) {
		if want++; n != want || produced.Load() > n+window+1 {
			t.Fatalf("result %d is %d, with %d items taken", want, n, produced.Load())
		}
		if n == 10*window {
			cancel()
		}
	}
	if want != 10*window {
		t.Errorf("%d results, want %d", want, 10*window)
	}
}

func TestEachHandsOnPanics(t *testing.T) {
	for _, where := range []string{"walk", "worker"} {
		fail := func(here string) {
			if here == where {
				panic(here)
			}
		}
		t.Run(where, func(t *testing.T) {
			defer func() {
				if got := recover(); got != where {
					t.Errorf("recovered %v", got)
				}
			}()
			items := func(yield func(int) bool) { yield(1); fail("walk") }
			for range Each(t.Context(), items, func(context.Context) func(int) int {
				return func(n int) int { fail("worker"); return n }
			}) {
			}
		})
	}
}
