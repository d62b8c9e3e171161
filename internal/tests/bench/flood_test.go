//go:build bench && linux

package bench

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/platform/fault"
)

// floods names the trials whose largest call is made many times at once.
var floods = [][]string{
	{"read_files binary bytes"}, {"read_files notebook bytes"}, {"read_files pixels"}, {"search_files line"}, {"read_skill bytes"},
	{"lsp references"}, {"lsp file bytes"}, {"git show"}, {"git committed bytes"},
	{"edit_files bytes in all"}, {"edit_files diff bytes"}, {"edit_files notebook bytes"}, {"apply_patch deleted bytes"},
	{"write_file request bytes"}, {"write_file lines"}, {"run_command output"},
	{"other__say argument bytes"}, {"other__say answer bytes"}, {"chat request bytes"}, {"chat answer bytes"}, {"chat event bytes"},
	{"edit_files bytes in all", "write_file request bytes", "read_files binary bytes", "lsp references", "other__say answer bytes", "chat request bytes", "chat answer bytes", "git committed bytes"},
	{"chat answer bytes", "chat request bytes", "write_file request bytes", "edit_files diff bytes"},
}

const floodGrants, floodCalls = 4, 64

var saysWhenToRetry = regexp.MustCompile(`(?i)in \d+ seconds|wait for the operator|goes on working: call again`)

// BenchmarkFlood has a few agents send the heaviest calls all at once, while the operator uses the controls.
func BenchmarkFlood(b *testing.B) {
	heading(fmt.Sprintf("%d of the largest calls at once", floodCalls))
	for _, names := range floods {
		name := names[0]
		if len(names) > 1 {
			name = fmt.Sprint("a mix of ", len(names))
		}
		b.Run(name, func(b *testing.B) { floodWith(b, name, names) })
	}
}

func floodWith(b *testing.B, name string, names []string) {
	l := newLab(b, defaultBudget)
	agents, polite := each(floodGrants, func(int) *hosttest.Agent { return l.pair() }), l.pair()
	var calls []func(*hosttest.Agent, int) hosttest.Result
	for _, name := range names {
		t := trials[slices.IndexFunc(trials, func(t trial) bool { return t.name() == name })]
		arguments := t.prepare(l, polite, slices.Max(t.sizes()))
		calls = append(calls, func(agent *hosttest.Agent, i int) hosttest.Result {
			own := maps.Clone(arguments)
			if slices.Contains([]string{"edit_files", "write_file", "apply_patch"}, t.tool) {
				own["preview"] = true // or the first would change the files under the rest
			} else if t.tool == "git" {
				own["wait"] = 0
			}
			return l.ask(agent.WithKey(fmt.Sprint(i)), t.tool, own)
		})
	}
	var sending sync.WaitGroup
	var answered, refused atomic.Int64
	for i := range floodCalls {
		sending.Go(func() {
			switch got := calls[i%len(calls)](agents[i%floodGrants], i); {
			case !got.IsError:
				answered.Add(1)
			case (got.Code == fault.Busy || got.HTTP == http.StatusTooManyRequests) && saysWhenToRetry.MatchString(got.Text):
				refused.Add(1)
			default:
				b.Errorf("got %.400s, want an answer, or to be told when to try again", got.Text)
			}
		})
	}
	times := controlTimes{}
	for round := 0; answered.Load()+refused.Load() < floodCalls && !b.Failed() || round == 0; round++ {
		l.useControls(polite, fmt.Sprint("note", round), times)
		time.Sleep(200 * time.Millisecond)
	}
	sending.Wait()
	times.of("stop").time(func() { operate[any](l.server, "Stop", nil) })
	slowest := slices.MaxFunc(slices.Collect(maps.Keys(times)), func(a, b string) int { return int(times[a].percentile(100) - times[b].percentile(100)) })
	worst := times[slowest].percentile(100)
	require(b, name, fmt.Sprintf("%d answered, %d busy; %.0f MB; slowest control: %s, %s", answered.Load(), refused.Load(), l.peak(), slowest, ms(worst)),
		"< 400 MB, ≤ 1 s", answered.Load() > 0 && l.peak() < mostMegabytes && worst <= controlTime)
}

// controlTimes holds how long each of the operator's controls took.
type controlTimes map[string]*samples

func (c controlTimes) of(control string) *samples {
	if c[control] == nil {
		c[control] = new(samples)
	}
	return c[control]
}

// useControls has an agent make two small changes, of which the operator denies one and undoes the other.
func (l *lab) useControls(agent *hosttest.Agent, name string, times controlTimes) {
	waiting := succeed(l.b, agent, "write_file", args{"path": name, "content": "denied\n", "preview": true})
	times.of("pending").time(func() { operate[any](l.server, "Pending", nil) })
	times.of("deny").time(func() { operate[any](l.server, "Deny", args{"id": waiting.ID}) })
	done := l.complete(agent, "write_file", args{"path": name, "content": "undone\n"})
	times.of("undo").time(func() { operate[any](l.server, "Undo", done.ID) })
	if left, err := os.ReadFile(filepath.Join(l.dir, name)); err == nil {
		l.b.Errorf("after a denial and an undo, got %s holding %q, want it gone", name, strings.TrimSpace(string(left)))
	}
}
