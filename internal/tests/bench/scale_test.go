//go:build bench && linux

package bench

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

const (
	eventsPerRun = 1000
	// Two medians on one machine differ by about this much for no reason.
	noise = 1.2
)

// A size is a workspace with a history.
type size struct{ state, dir string }

func BenchmarkScale(b *testing.B) {
	large, small := newSize(b, 10), newSize(b, 1)
	heading("Ten times the size, against once")
	grow := func(work string, limit float64, measure func(size) time.Duration) {
		var r race
		for range (*rounds + 1) / 2 {
			r.ours, r.theirs = append(r.ours, measure(large)), append(r.theirs, measure(small))
		}
		r.report(work, limit*noise)
	}
	grow("Start to ready", 1, func(at size) time.Duration {
		s := serve(b, at.state, at.dir)
		defer s.close()
		return s.ready
	})
	grow("First search", 10, func(at size) time.Duration {
		s := serve(b, at.state, at.dir)
		defer s.close()
		return timeQuery(b, s, firstSearches[0])
	})

	servers := map[size]*server{large: serve(b, large.state, large.dir), small: serve(b, small.state, small.dir)}
	for _, s := range servers {
		timeQuery(b, s, firstSearches[0])
		s.settle()
	}
	grow("Later search", 10, func(at size) time.Duration { return timeQuery(b, servers[at], laterSearches[0]) })
	grow("Glob", 10, func(at size) time.Duration { return timeQuery(b, servers[at], testFiles) })
	more, less := servers[large].peak(), servers[small].peak()
	row("Peak memory", fmt.Sprintf("%.2f × (%.0f MB against %.0f MB)", more/less, more, less), "≤ 10 ×", more <= 10*less)

	for _, q := range []struct {
		name, method string
		argument     any
	}{
		{"status", "Status", nil},
		{"runs", "Runs", ""},
		{"a run's files", "SeenOrChanged", []string{"run_1"}},
		{"a file's history", "FileHistory", "no such file"},
		{"latest events", "Events", ledger.Query{Latest: true}},
		{"a run's events", "Events", ledger.Query{Latest: true, RunID: "run_1"}},
		{"an action's events", "Events", ledger.Query{ActionID: "patch_1"}},
		{"events of a common type", "Events", ledger.Query{Latest: true, Type: "tool"}},
		{"events of a rare type", "Events", ledger.Query{Latest: true, Type: "undo"}},
		// No index finds a text, so the window asks for one stretch at a time.
		{"a stretch of a text search", "Events", ledger.Query{Latest: true, Text: "no such text", Since: 50_000, Before: 100_001}},
	} {
		grow("Window: "+q.name, 1, func(at size) time.Duration { return timeOperator(servers[at], q.method, q.argument) })
	}
	grow("A text search of the whole ledger", 10, func(at size) time.Duration {
		return timeOperator(servers[at], "Events", ledger.Query{Latest: true, Text: "no such text"})
	})
}

func timeOperator(on *server, method string, argument any) time.Duration {
	var s samples
	for start := time.Now(); time.Since(start) < 50*time.Millisecond; {
		s.time(func() { operate[json.RawMessage](on, method, argument) })
	}
	return s.median()
}

func timeQuery(b *testing.B, s *server, q query) time.Duration {
	agent, start := s.local(), time.Now()
	succeed(b, agent, q.tool, q.ours)
	return time.Since(start)
}

// newSize makes copies of Go's source tree, and 100,000 events for each.
func newSize(b *testing.B, copies int) size {
	at := size{b.TempDir(), goSource(b, copies)}
	s := serve(b, at.state, at.dir)
	workspace := operate[operator.Status](s, "Status", nil).Workspace.ID
	s.close()

	l, err := ledger.Open(filepath.Join(at.state, ledger.FileName), &notify.Hub{})
	hosttest.Check(b, err)
	defer l.Close()
	for i := range copies * 100_000 / eventsPerRun {
		run := ledger.Run{ID: fmt.Sprint("run_", i), WorkspaceID: workspace, Owner: ledger.OwnerRemote, Name: "agent", Tier: "code"}
		read := ledger.Event{Type: ledger.ToolCalled, By: ledger.ByAgent, WorkspaceID: workspace, RunID: run.ID, Name: run.Name, Tool: "read_files"}
		events := slices.Repeat([]ledger.Event{read}, eventsPerRun)
		for j := range events {
			events[j].Paths = []string{fmt.Sprintf("src/file%d.go", j%100)}
		}
		events[0].Type, events[0].ActionID = ledger.ActionProposed, fmt.Sprint("patch_", i)
		hosttest.Check(b, l.StartRun(run, events...))
		hosttest.Check(b, l.EndRun(run.ID))
	}
	return at
}
