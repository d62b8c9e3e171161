//go:build bench && linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
)

func BenchmarkSpeed(b *testing.B) {
	uncache(b, *program)
	dir, state := goSource(b, 1), b.TempDir()
	s := serve(b, state, dir)
	agent := s.local()
	heading("Beside server-filesystem")
	raceReading(b, agent, dir).report("Read a 20 KB file", 0.7)
	s.close()
	start, ourMemory, theirMemory := raceStarting(b, state, dir)
	start.report("Start to ready", 0.25)
	row("Idle memory", fmt.Sprintf("%.0f MB against %.0f MB", ourMemory, theirMemory), "≤ 50 MB", ourMemory <= 50)

	heading("An agent's task")
	calls, received := refactor(b)
	row("Calls", fmt.Sprint(calls), "≤ 7", calls <= 7)
	row("Received", fmt.Sprintf("%.1f KB", float64(received)/1000), "≤ 12 KB", received <= 12_000)
}

func raceReading(b *testing.B, agent *hosttest.Agent, dir string) (r race) {
	source, err := os.ReadFile(filepath.Join(dir, "0/net/http/server.go"))
	hosttest.Check(b, err)
	text, path := string(source[:20_000]), filepath.Join(dir, "20kb.go")
	hosttest.Check(b, os.WriteFile(path, []byte(text), 0o600))
	peer := serveFiles(b, dir)
	defer peer.close()
	turn := func(times *samples, read func() string) {
		for range 100 { // in a row, because each side tidies up after a read, and would do so in the other's time
			var got string
			if times.time(func() { got = read() }); !strings.HasSuffix(got, text) {
				b.Fatalf("read %.200q", got)
			}
		}
	}
	for range 2 * *rounds {
		turn(&r.ours, func() string { return agent.Call("read_files", reading("20kb.go")).Text })
		turn(&r.theirs, func() string {
			return peer.ask("tools/call", args{"name": "read_text_file", "arguments": args{"path": path}})
		})
	}
	return r
}

// raceStarting also returns the most memory that each side held when idle.
func raceStarting(b *testing.B, state, dir string) (r race, ourMemory, theirMemory float64) {
	for range *rounds {
		ours := serve(b, state, dir)
		ours.settle()
		r.ours, ourMemory = append(r.ours, ours.ready), max(ourMemory, ours.resident())
		ours.close()

		theirs := serveFiles(b, dir)
		theirs.settle()
		r.theirs, theirMemory = append(r.theirs, theirs.ready), max(theirMemory, theirs.resident())
		theirs.close()
	}
	return r, ourMemory, theirMemory
}
