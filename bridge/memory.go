package bridge

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// releaseDelay lets a series of calls on one very large file use the same memory. To obtain it anew
// from the system takes longer than to read the file.
const releaseDelay = 3 * time.Second

// A memoryReleaser gives back what a call on a very large file has left on the heap. An idle server
// never collects by itself, and a busy one would hold the last call's copies of the file beside the next call's.
type memoryReleaser struct{ timer *time.Timer }

func newMemoryReleaser() memoryReleaser {
	timer := time.AfterFunc(time.Hour, debug.FreeOSMemory)
	timer.Stop()
	return memoryReleaser{timer}
}

// beginCall returns the function to run when the call ends.
func (m memoryReleaser) beginCall() (end func()) {
	const largeGrowth = 64 << 20
	before := heapBytes()
	return func() {
		if heapBytes() > before+largeGrowth {
			runtime.GC()
			m.timer.Reset(releaseDelay)
		}
	}
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
