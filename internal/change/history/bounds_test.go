package history_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/action"
)

func TestGoingBackOverManyMergesKeepsFewVersionsInMemory(t *testing.T) {
	const steps, size = 40, 2 << 20
	body := strings.Repeat(strings.Repeat("x", 1023)+"\n", size>>10)
	r := start(t, files{"a": "0\n" + body})
	var writes []func()
	for i := range steps {
		writes = append(writes, func() { r.Write("a", fmt.Sprint(i+1, "\n", body)) })
	}
	id := r.command(action.Done, writes...)
	r.Write("a", r.Tree()["a"]+"mine\n")

	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, peak, done := live(), int64(0), make(chan error, 1)
	go func() {
		_, err := r.Operator.Undo(id)
		done <- err
	}()
	for ; len(done) == 0; time.Sleep(10 * time.Millisecond) {
		peak = max(peak, live()-before)
	}
	check(t, <-done)
	if limit := int64(steps * size * 3 / 4); peak > limit || r.Tree()["a"] != "0\n"+body+"mine\n" {
		t.Errorf("got a peak of %d MiB and a file that begins %.5q, want under %d MiB and the first version with the later edit", peak>>20, r.Tree()["a"], limit>>20)
	}
}
