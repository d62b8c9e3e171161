//go:build bench && linux

package bench

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/host/storage"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/ledger"
)

const (
	soakAgents = 20
	soakBudget = 50                     // megabytes: small, so that pruning is always at work
	stepPause  = 500 * time.Millisecond // between one agent's steps, on average
)

var soakTime = flag.Duration("soak", 10*time.Minute, "how long the soak lasts")

// A soak is many agents at work on one lab, and all that they were told.
type soak struct {
	*lab
	trace runtimeTrace
	// life is shared by whoever uses the operator's methods, and held to stop or kill the server.
	life    sync.RWMutex
	pairing sync.Mutex
	upsets  atomic.Int64 // rises before and after each stop or kill

	mu       sync.Mutex
	counts   map[string]int // of each kind of kill
	used     map[string]int // answers that were no error, by tool
	calls    map[callKey]int
	actions  map[string]action.Status // as last told, by id
	controls controlTimes
	peaks    []float64 // of each process
}

// A callKey is a kind of call of which the ledger must have as many as were answered.
type callKey struct{ grant, tool, query string }

// BenchmarkSoak kills the server only in the first two fifths of its time, since a new process would hide a leak.
func BenchmarkSoak(b *testing.B) {
	s := &soak{counts: map[string]int{}, used: map[string]int{}, calls: map[callKey]int{}, actions: map[string]action.Status{}, controls: controlTimes{}}
	s.lab = newLab(b, soakBudget, s.trace.follow)
	s.furnish()
	workers := each(soakAgents, s.newWorker)
	offered := workers[0].agent.Tools()

	s.work(workers, *soakTime*2/5, s.kill)
	s.work(workers, *soakTime/5, s.stop)
	early, earlyDisk := s.trace.atRest(s.process), s.disk()
	s.work(workers, *soakTime*2/5, s.stop)
	late, lateDisk := s.trace.atRest(s.process), s.disk()

	requireEveryTool(b, append(offered, chat), func(tool string) bool { return s.used[tool] > 0 })
	heading(fmt.Sprintf("%d agents for %s", soakAgents, *soakTime))
	for _, kind := range []string{"Calls answered", "Connections dropped", "Grants revoked", "Commands killed", "Stops", "Kills of the server"} {
		require(b, kind, fmt.Sprint(s.counts[kind]), "some", s.counts[kind] > 0)
	}
	events, lost := s.audit()
	require(b, "Events lost or repeated", fmt.Sprintf("%d of %d", lost, events), "0", lost == 0)
	for _, w := range workers {
		w.expect(w.text)
	}
	require(b, "Files with a wrong byte", fmt.Sprint(s.counts["wrong"]), "0", s.counts["wrong"] == 0)
	for _, control := range slices.Sorted(maps.Keys(s.controls)) {
		times := *s.controls[control]
		require(b, fmt.Sprintf("`%s`, %d times", control, len(times)), times.spread(), "≤ 1 s", times.percentile(100) <= controlTime)
	}
	peak := slices.Max(append(s.peaks, s.peak()))
	require(b, "Peak memory", fmt.Sprintf("%.0f MB", peak), "< 400 MB", peak < mostMegabytes)
	level := func(what string, early, late, most float64) {
		require(b, what+", after three fifths and at the end", fmt.Sprintf("%.0f, %.0f", early, late), fmt.Sprintf("≤ %g ×", most), late <= early*most)
	}
	level("Megabytes of heap in use", float64(early.heap), float64(late.heap), 1.25)
	level("Megabytes resident", early.megabytes, late.megabytes, 1.5) // they hold garbage too, up to the heap's size again
	level("Goroutines at rest", float64(early.goroutines), float64(late.goroutines), 1.25)
	level("File handles at rest", float64(early.handles), float64(late.handles), 1.25)
	require(b, "Megabytes on disk, less events and today's undo", fmt.Sprintf("%d, %d", earlyDisk.budgeted>>20, lateDisk.budgeted>>20),
		fmt.Sprint("≤ ", soakBudget), max(earlyDisk.budgeted, lateDisk.budgeted) <= soakBudget<<20)
	row("Megabytes of events and today's undo", fmt.Sprintf("%d, %d", earlyDisk.exempt>>20, lateDisk.exempt>>20), "", true)
}

// furnish adds the files that all agents read.
func (s *soak) furnish() {
	s.files(200)
	s.write("shared/a.png", picture(100_000))
	s.write("shared/a.docx", wordFile(paragraph("some words")))
	s.write("shared/a.ipynb", notebook(10*kib))
	s.write("shared/a.names", "name\nname\n")
	s.committed("shared/a.csv", rows(100*kib))
}

// work keeps the agents going for a while, and upsets them all a few times.
func (s *soak) work(workers []*worker, lasting time.Duration, upset func()) {
	ctx, cancel := context.WithTimeout(s.b.Context(), lasting)
	defer cancel()
	var working sync.WaitGroup
	for _, w := range workers {
		working.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(rand.N(2 * stepPause)) {
				w.step()
			}
		})
	}
	// The last is early enough for what it ended, such as the language server, to be started again.
	rounds := max(2, int(lasting/(20*time.Second)))
	for range rounds - 1 {
		time.Sleep(lasting / time.Duration(rounds))
		s.life.Lock()
		s.upsets.Add(1)
		upset()
		s.upsets.Add(1)
		s.life.Unlock()
	}
	working.Wait()
}

// kill ends the server with SIGKILL, starts another, and lets the agents back in.
func (s *soak) kill() {
	s.count("Kills of the server")
	s.peaks = append(s.peaks, s.peak())
	hosttest.Check(s.b, s.command.Process.Kill())
	_ = s.command.Wait() // it says that it was killed
	s.server = serve(s.b, s.state, s.dir, s.trace.follow)
	s.remote = operate[operator.Invitation](s.server, "Connect", args{"tier": "ask", "confirm": true, "via": "external", "readmit": true}).ListenURL
	operate[any](s.server, "UnattendedOn", args{"confirm": true})
}

func (s *soak) stop() {
	s.count("Stops")
	s.timed("stop", func() { operate[any](s.server, "Stop", nil) })
	operate[any](s.server, "Resume", nil)
	s.remote = s.connect()
}

func (s *soak) count(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[what]++
}

func (s *soak) timed(control string, use func()) {
	var took samples
	took.time(use)
	s.mu.Lock()
	defer s.mu.Unlock()
	*s.controls.of(control) = append(*s.controls.of(control), took...)
}

// note remembers an answer, for the audit.
func (s *soak) note(key callKey, got hosttest.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.counts["Calls answered"]++; !got.IsError || got.Status == action.Cancelled {
		s.used[key.tool]++
	}
	if got.Status != "" {
		s.actions[got.ID] = got.Status
	} else if !got.IsError {
		s.calls[key]++
	}
}

// audit verifies the ledger's chain, and counts what agents were told that it lacks, and the actions that it has twice.
func (s *soak) audit() (events, lost int) {
	operate[any](s.server, "Stop", nil) // so that every action has ended
	operate[any](s.server, "VerifyLog", nil)
	steps, outcomes := map[string]map[ledger.Type]int{}, map[string]action.Status{}
	for page := []ledger.Event{{}}; len(page) > 0; events += len(page) {
		page = operate[[]ledger.Event](s.server, "Events", ledger.Query{Since: page[len(page)-1].Seq, Limit: ledger.MaxPage})
		for _, e := range page {
			switch {
			case e.Type == ledger.ToolCalled && e.Tool == "search_files":
				s.calls[callKey{e.RunID, e.Tool, e.Query}]--
			case e.Type == ledger.ToolCalled:
				s.calls[callKey{e.RunID, e.Tool, ""}]--
			case e.Type == "model.finished":
				s.calls[callKey{tool: chat}]--
			case e.Type == ledger.ActionProposed && steps[e.ActionID] == nil:
				steps[e.ActionID] = map[ledger.Type]int{e.Type: 1}
			case steps[e.ActionID] != nil:
				if steps[e.ActionID][e.Type]++; e.Type == ledger.ActionFinished {
					outcomes[e.ActionID] = action.Status(e.Status)
				}
			}
		}
	}
	for key, missing := range s.calls {
		if missing > 0 {
			s.b.Logf("%+v: %d answers have no event", key, missing)
			lost += missing
		}
	}
	for id, told := range s.actions {
		if steps[id][ledger.ActionProposed] != 1 || steps[id][ledger.ActionFinished] != 1 || told.Finished() && told != action.Undone && told != outcomes[id] {
			s.b.Logf("%s: got %v ending as %q, and its agent was told %q", id, steps[id], outcomes[id], told)
			lost++
		}
	}
	return events, lost
}

// A diskUse is the bytes of the state folder, as they are on disk.
type diskUse struct{ budgeted, exempt int64 }

// disk measures the state folder, once the server has had the minute that it may take to look at it again.
func (s *soak) disk() diskUse {
	use := s.diskNow()
	for deadline := time.Now().Add(time.Minute); use.budgeted > soakBudget<<20 && time.Now().Before(deadline); use = s.diskNow() {
		time.Sleep(time.Second)
	}
	return use
}

// diskNow takes only the size of the events from the server.
func (s *soak) diskNow() (use diskUse) {
	for _, kind := range operate[operator.Storage](s.server, "Storage", nil).Uses {
		if kind.Kind == string(storage.Events) {
			use.exempt = kind.Bytes
		}
	}
	folders, err := os.ReadDir(filepath.Join(s.state, "workspaces"))
	hosttest.Check(s.b, err)
	undo, _ := storage.Measure(filepath.Join(s.state, "workspaces", folders[0].Name(), "undo"))
	all, _ := storage.Measure(s.state)
	return diskUse{all - use.exempt - undo, use.exempt + undo}
}
