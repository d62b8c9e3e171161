//go:build bench && linux

package bench

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/ledger"
)

const grants = 50

func BenchmarkPressure(b *testing.B) {
	s := serve(b, b.TempDir(), goSource(b, 1))
	heading(fmt.Sprintf("One greedy grant among %d", grants))
	var calm, flooded, stopped, recorded samples
	var busy atomic.Int64
	for range (*rounds + 1) / 2 {
		s.connect()
		agents := make([]*hosttest.Agent, grants)
		for i := range agents {
			agents[i] = s.pair()
		}
		greedy, polite := agents[0], agents[1]
		commands := keepRunning(b, agents[2:12])
		s.settle()
		calm = append(calm, readPolitely(b, polite)...)
		flooding := flood(b.Context(), greedy, &busy)
		flooded = append(flooded, readPolitely(b, polite)...)
		var stopping sync.WaitGroup
		stopped.time(func() {
			stopping.Go(func() { recorded.time(func() { operate[any](s, "Stop", nil) }) })
			_, err := io.Copy(io.Discard, commands)
			hosttest.Check(b, err)
		})
		if got, err := polite.CallContext(b.Context(), "bridge_health", nil); err == nil && !got.IsError {
			b.Errorf("after Stop: %+v", got)
		}
		stopping.Wait()
		flooding.Wait()
		operate[any](s, "Resume", nil)
	}
	row("Its calls answered `busy`", fmt.Sprint(busy.Load()), "some", busy.Load() > 0)
	row("Another's read", flooded.spread()+"; "+ms(calm.median())+" when calm", "", true)
	row("Stop, until every grant and 10 commands are dead", stopped.spread(), "≤ 100 ms", stopped.percentile(100) <= 100*time.Millisecond)
	row("Stop, until that is all on record", recorded.spread(), "", true)
	s.close()

	strangers(b)
}

// keepRunning has each agent start a command. What it returns ends when the last of them dies.
func keepRunning(b *testing.B, agents []*hosttest.Agent) io.Reader {
	path := filepath.Join(b.TempDir(), "pipe")
	hosttest.Check(b, syscall.Mkfifo(path, 0o600))
	for _, agent := range agents {
		succeed(b, agent, "run_command", args{"command": "{ echo; sleep 60; } >" + path, "timeout_seconds": 60, "wait": 0})
	}
	pipe, err := os.Open(path)
	hosttest.Check(b, err)
	b.Cleanup(func() { _ = pipe.Close() })
	_, err = io.ReadFull(pipe, make([]byte, len(agents)))
	hosttest.Check(b, err)
	return pipe
}

func readPolitely(b *testing.B, agent *hosttest.Agent) (times samples) {
	for start := time.Now(); time.Since(start) < 2*time.Second; time.Sleep(20 * time.Millisecond) {
		times.time(func() { succeed(b, agent, "read_files", reading("0/go.mod")) })
	}
	return times
}

// flood searches the whole tree, twice as often at once as a grant may, until it is cut off.
func flood(ctx context.Context, agent *hosttest.Agent, busy *atomic.Int64) *sync.WaitGroup {
	var flooding sync.WaitGroup
	for range 64 {
		flooding.Go(func() {
			for {
				result, _ := agent.CallContext(ctx, noLiteral.tool, noLiteral.ours) // an error leaves no status
				if result.HTTP != http.StatusOK {
					return
				}
				if result.Code == fault.Busy {
					busy.Add(1)
					time.Sleep(50 * time.Millisecond)
				}
			}
		})
	}
	return &flooding
}

// strangers measures what requests with no credential cost the remote listener.
func strangers(b *testing.B) {
	const stalled = 500
	s := serve(b, b.TempDir(), b.TempDir())
	remote := s.connect()
	events := func() int64 { return operate[ledger.Verification](s, "VerifyLog", nil).Events }
	eventsBefore, memoryBefore := events(), s.resident()

	address := strings.TrimPrefix(remote, "http://")
	for range stalled {
		conn, err := net.Dial("tcp", address)
		hosttest.Check(b, err)
		defer conn.Close()
		_, err = fmt.Fprintf(conn, "POST /pair/request HTTP/1.1\r\nHost: %s\r\nContent-Length: 1000\r\n\r\n{", address)
		hosttest.Check(b, err)
	}
	heading(fmt.Sprintf("No credential, with %d requests stalled", stalled))
	_, challenge := hosttest.PKCE()
	for _, bad := range []struct {
		name, path string
		body       any
		times      int
	}{
		{"no token", "/mcp", args{}, 1000},
		{"a wrong pairing code", "/pair/request", args{"code": "wrong", "challenge": challenge}, 1000},
		{"an oversized body", "/mcp", strings.Repeat("x", httpguard.MaxBody), 20},
	} {
		before := s.busy()
		for range bad.times {
			if reply := hosttest.Post(b, remote+bad.path, bad.body, nil); reply.Status/100 != 4 {
				b.Fatalf("%s: %+v", bad.name, reply)
			}
		}
		row(fmt.Sprintf("Processor time to refuse %s (mean of %d)", bad.name, bad.times), ms((s.busy()-before)/time.Duration(bad.times)), "", true)
	}
	row("Memory added", fmt.Sprintf("%.0f MB", s.resident()-memoryBefore), "", true)
	added := events() - eventsBefore
	row("Events added", fmt.Sprint(added), "≤ 20", added <= 20)
}
