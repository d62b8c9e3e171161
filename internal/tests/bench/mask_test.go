//go:build bench && linux

package bench

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"arenabridge/internal/host/hosttest"
)

var unmasked = flag.String("unmasked", "", "a `binary` from before the mask, to measure beside ours")

// BenchmarkMask measures what masking costs, beside a program that has none.
func BenchmarkMask(b *testing.B) {
	if *unmasked == "" {
		b.Skip("give -unmasked")
	}
	uncache(b, *program)
	uncache(b, *unmasked)
	dir := goSource(b, 1)
	source, err := os.ReadFile(filepath.Join(dir, "0/net/http/server.go"))
	hosttest.Check(b, err)
	write := func(name string, data []byte) { hosttest.Check(b, os.WriteFile(filepath.Join(dir, name), data, 0o600)) }
	write("20kb.go", source[:20_000])
	write(".env", []byte("API_KEY=not0a0real0key\n"))
	open := func(c *exec.Cmd) { c.Args = append(c.Args, "--local-tier", "exec", "--local-commands", "open") }
	ours := serve(b, b.TempDir(), dir, open)
	theirs := serve(b, b.TempDir(), dir, open, func(c *exec.Cmd) { c.Path = *unmasked })
	ours.settle()
	theirs.settle()
	idle, theirIdle := ours.resident(), theirs.resident()
	ourAgent, theirAgent := ours.local(), theirs.local()
	// compare takes turns, so that whatever else the machine does falls on both alike.
	compare := func(turns, inARow int, tool string, arguments func(n int) args) (r race) {
		for turn := range turns {
			for _, side := range []struct {
				agent *hosttest.Agent
				times *samples
			}{{theirAgent, &r.theirs}, {ourAgent, &r.ours}} {
				for i := range inARow {
					given := arguments(turn*inARow + i)
					side.times.time(func() { succeed(b, side.agent, tool, given) })
				}
			}
		}
		return r
	}
	always := func(arguments args) func(int) args { return func(int) args { return arguments } }

	heading("Beside a program without the mask")
	compare(4**rounds, 20, "read_files", always(reading("20kb.go"))).report("Read a 20 KB file again", 1.15)
	for n := range 4 * *rounds {
		write(fmt.Sprint("new", n, ".go"), source[1000*(n+1):][:20_000])
	}
	first := compare(4**rounds, 1, "read_files", func(n int) args { return reading(fmt.Sprint("new", n, ".go")) })
	added := first.ours.median() - first.theirs.median()
	row("Added to a first read of 20 KB", ms(added), "< 5 ms", added < 5*time.Millisecond)
	compare(1, 1, "search_files", always(firstSearches[0].ours)) // it builds the index
	ours.settle()
	theirs.settle()
	for _, q := range append(laterSearches, noLiteral) {
		compare(*rounds, 1, "search_files", always(q.ours)).report("Later search, "+q.name, 1.15)
	}
	// The first reads ran beside the first checkpoint, which a grant that may run commands sets off.
	ours.settle()
	compare(4**rounds, 20, "read_files", always(reading("20kb.go"))).report("Read a 20 KB file again, at rest", 1.15)

	empty := b.TempDir()
	ours, theirs = serve(b, b.TempDir(), empty, open), serve(b, b.TempDir(), empty, open, func(c *exec.Cmd) { c.Path = *unmasked })
	ourAgent, theirAgent = ours.local(), theirs.local()
	flood := args{"command": "yes 'GET /api/v1/token 200 request=9f86d081884c7d659a2feaa0c55ad015' | head -c 300000000"}
	compare(3, 1, "run_command", always(flood)).report("300 MB of output", 2)
	row("Peak memory over that", fmt.Sprintf("%.0f MB against %.0f MB", ours.peak(), theirs.peak()), "≤ 1.15 ×", ours.peak() <= 1.15*theirs.peak())
	ours.close()
	theirs.close()
	var start, firstSearch race
	searchOnce := func(s *server, times *samples) {
		agent := s.local()
		times.time(func() { succeed(b, agent, "search_files", firstSearches[0].ours) })
		s.close()
	}
	ourState, theirState := b.TempDir(), b.TempDir()
	for range *rounds {
		ours = serve(b, ourState, dir)
		searchOnce(ours, &firstSearch.ours)
		theirs = serve(b, theirState, dir, func(c *exec.Cmd) { c.Path = *unmasked })
		searchOnce(theirs, &firstSearch.theirs)
		start.ours, start.theirs = append(start.ours, ours.ready), append(start.theirs, theirs.ready)
	}
	firstSearch.report("The first search", 1.15)
	start.report("Start to ready", 1)
	row("Idle memory", fmt.Sprintf("%.0f MB against %.0f MB", idle, theirIdle), "≤ 50 MB", idle <= 50)
}
