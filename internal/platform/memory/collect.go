package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// smallHeap is the size up to which the collector keeps its own pace, and lets garbage double the heap.
	smallHeap = 96 << 20
	// heapTarget leaves room under 400 MB for the program's code and for SQLite, which Go doesn't count.
	heapTarget = 192 << 20
)

// Collect has the garbage collector work harder as the process nears its
// bound, from now on. A fixed limit would have it run without pause in a project
// whose search index alone is larger, so the limit follows what is really in use.
func Collect() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64())
	debug.SetMemoryLimit(max(smallHeap, min(live*3/2, heapTarget), live*9/8))
	runtime.AddCleanup(new(*byte), func(struct{}) { Collect() }, struct{}{}) // after the next collection
}

// MakeRoom returns the garbage to the system before SQLite takes a large value.
// It makes two copies of one, which the collector knows nothing of.
func MakeRoom(bytes int64) {
	if bytes > maxSmall {
		debug.FreeOSMemory()
	}
}
