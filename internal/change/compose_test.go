package change_test

import (
	"io"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/change"
)

// A measuringStore holds a hash, as the first line, above one body. It notes the live heap at
// each read: the reader is paused then, so the figure doesn't depend on the machine's load.
type measuringStore struct {
	body string
	peak int64
}

func (s *measuringStore) Open(hash string) (io.ReadCloser, error) {
	s.peak = max(s.peak, liveHeap())
	return io.NopCloser(strings.NewReader(hash + "\n" + s.body)), nil
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMergingManySetsKeepsFewVersionsInMemory(t *testing.T) {
	const steps, size = 40, 2 << 20
	store := &measuringStore{body: strings.Repeat(strings.Repeat("x", 1023)+"\n", size>>10)}
	version := func(step int) change.Version {
		return change.Stored(store, string(rune('A'+step)), int64(2+len(store.body)), 0o644)
	}
	var back []change.Set
	for step := steps; step > 0; step-- {
		back = append(back, change.Set{{Path: "a", Before: version(step), After: version(step - 1)}})
	}
	edited := tree{"a": version(steps).Hash + "\n" + store.body + "mine\n"}

	before := liveHeap()
	net, conflicts, err := change.MergeAll(back, func(f change.File) (change.Version, error) { return edited.at(f.Path) })
	if got := edited.with(net)["a"]; err != nil || len(conflicts) > 0 || got != "A\n"+store.body+"mine\n" {
		t.Errorf("got a file that begins %.5q, %d conflicts and %v, want the first version with the later edit", got, len(conflicts), err)
	}
	if peak, limit := store.peak-before, int64(steps*size/2); peak < size || peak > limit {
		t.Errorf("got a peak of %d MiB, want one version at least and %d MiB at most", peak>>20, limit>>20)
	}
}
