//go:build bench && linux

package bench

import (
	"bytes"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A runtimeTrace counts a program's goroutines with no help from the program,
// from the list that Go's scheduler prints when GODEBUG asks for it. The collector tells of the heap likewise.
type runtimeTrace struct {
	mu      sync.Mutex
	latest  []byte // from the start of the last list
	partial string // the last line, until it ends
	heaps   []int  // the megabytes in use after each collection
}

// The status of a dead goroutine, which waits to be used again, is 6.
var liveGoroutine = regexp.MustCompile(`(?m)^  G\d+: status=[0-57-9]`)

var collection = regexp.MustCompile(`\d+->\d+->(\d+) MB`)

func (t *runtimeTrace) follow(command *exec.Cmd) {
	command.Env, command.Stderr = append(command.Environ(), "GODEBUG=schedtrace=2000,scheddetail=1,gctrace=1"), t
}

func (t *runtimeTrace) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.latest = append(t.latest, p...)
	whole := t.partial + string(p) // the runtime prints a line in many writes
	end := strings.LastIndexByte(whole, '\n') + 1
	for _, found := range collection.FindAllStringSubmatch(whole[:end], -1) {
		megabytes, _ := strconv.Atoi(found[1]) // they are digits
		t.heaps = append(t.heaps, megabytes)
	}
	t.partial = whole[end:]
	t.latest = t.latest[max(bytes.LastIndex(t.latest, []byte("SCHED ")), 0):]
	return len(p), nil
}

// A footprint is what a process holds.
type footprint struct {
	megabytes           float64
	heap                int // the least megabytes in use after any of the last collections
	goroutines, handles int
}

// atRest hangs up, and returns what p still holds.
func (t *runtimeTrace) atRest(p process) footprint {
	http.DefaultClient.CloseIdleConnections()
	time.Sleep(3 * time.Second)
	for before := 0; ; time.Sleep(100 * time.Millisecond) { // until a list is whole
		t.mu.Lock()
		goroutines := len(liveGoroutine.FindAll(t.latest, -1))
		heap := slices.Min(t.heaps[max(0, len(t.heaps)-20):])
		t.mu.Unlock()
		if goroutines == before {
			return footprint{p.resident(), heap, goroutines, p.handles()}
		}
		before = goroutines
	}
}
