//go:build bench && linux

package bench

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/platform/ledger"
)

const (
	grants = 50
	pause  = 250 * time.Millisecond // between one agent's calls, on average
)

var loadTime = flag.Duration("load", 5*time.Minute, "how long the mixed load lasts")

// project returns a small workspace, whose files are named 0.txt to 199.txt.
func project(b *testing.B) string {
	dir, files := b.TempDir(), fstest.MapFS{}
	for i := range 200 {
		files[fmt.Sprint(i, ".txt")] = &fstest.MapFile{Data: []byte(strings.Repeat(fmt.Sprintln("a line of file", i), 500))}
	}
	hosttest.Check(b, os.CopyFS(dir, files))
	return dir
}

// A crowd is many agents at work, with a count of what they were answered.
type crowd struct {
	*server
	reads, effects, pairings atomic.Int64
}

func BenchmarkLoad(b *testing.B) {
	var trace runtimeTrace
	c := &crowd{server: serve(b, b.TempDir(), project(b), trace.follow)}
	c.connect()
	agents := make([]*hosttest.Agent, grants)
	for i := range agents {
		agents[i] = c.pair()
	}
	c.work(agents, *loadTime/5)
	early := trace.atRest(c.process)
	times := c.work(agents, *loadTime*4/5)
	late := trace.atRest(c.process)

	heading(fmt.Sprintf("%d grants for %s", grants, *loadTime))
	row("Reads, side effects, new pairings", fmt.Sprintf("%d, %d, %d", c.reads.Load(), c.effects.Load(), c.pairings.Load()), "", true)
	row("A call", fmt.Sprintf("%s; 99th percentile %s", ms(times.median()), ms(times.percentile(99))), "", true)
	lost := c.lost()
	if row("Events lost", fmt.Sprint(lost), "0", lost == 0); lost != 0 {
		b.Errorf("the ledger is %d events short of what was answered", lost)
	}
	flat := func(what string, early, late float64) {
		row(what+", after a fifth and at the end", fmt.Sprintf("%.0f, %.0f", early, late), "flat", late <= early*1.1)
	}
	flat("Megabytes", early.megabytes, late.megabytes)
	flat("Goroutines", float64(early.goroutines), float64(late.goroutines))
	flat("File handles", float64(early.handles), float64(late.handles))
}

// work keeps the agents calling, and drops their connections every few seconds.
func (c *crowd) work(agents []*hosttest.Agent, lasting time.Duration) (all samples) {
	ctx, cancel := context.WithTimeout(c.b.Context(), lasting)
	defer cancel()
	var working sync.WaitGroup
	var mu, pairing sync.Mutex
	for i := range agents {
		working.Go(func() {
			var own samples
			for ; ctx.Err() == nil; time.Sleep(rand.N(2 * pause)) {
				own.time(func() { c.call(agents[i], i) })
				switch rand.N(500) {
				case 0:
					pairing.Lock()
					operate[any](c.server, "Revoke", agents[i].GrantID)
					agents[i] = c.pair()
					pairing.Unlock()
					c.pairings.Add(1)
				case 1:
					http.DefaultClient.CloseIdleConnections()
				}
			}
			mu.Lock()
			defer mu.Unlock()
			all = append(all, own...)
		})
	}
	working.Wait()
	return all
}

func (c *crowd) call(agent *hosttest.Agent, number int) {
	tool, arguments := "read_files", reading(fmt.Sprint(rand.N(200), ".txt"))
	switch roll := rand.N(100); {
	case roll < 2:
		tool, arguments = "run_command", args{"command": "echo hello"}
	case roll < 7:
		tool, arguments = "write_file", args{"path": fmt.Sprint("agent", number), "content": fmt.Sprintln(rand.Int())}
	case roll < 17:
		tool, arguments = "search_files", args{"pattern": fmt.Sprint("file ", rand.N(200))}
	case roll < 27:
		tool, arguments = "find_files", args{"glob": "1*.txt"}
	case roll < 32:
		tool, arguments = "list_directory", args{}
	}
	switch result := succeed(c.b, agent.WithKey(ledger.NewID("key")), tool, arguments); result.Status {
	case "":
		c.reads.Add(1)
	case action.Done:
		c.effects.Add(1)
	default:
		c.b.Errorf("%s: %s", tool, result.Text)
	}
}

// lost verifies the hash chain, and counts the answers that have no event.
func (c *crowd) lost() int64 {
	operate[any](c.server, "VerifyLog", nil)
	lost := c.reads.Load() + c.effects.Load()
	for since := int64(0); ; {
		page := operate[[]ledger.Event](c.server, "Events", ledger.Query{Since: since})
		if len(page) == 0 {
			return lost
		}
		for _, event := range page {
			if event.Type == ledger.ToolCalled || event.Type == ledger.ActionFinished && event.Kind != string(action.KindPairing) {
				lost--
			}
			since = event.Seq
		}
	}
}
