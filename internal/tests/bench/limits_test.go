//go:build bench && linux

package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
)

const (
	defaultBudget = 500 // megabytes

	// These are in processor time, which other work on the machine hardly changes.
	mostCost    = 25 * time.Second
	refusalCost = 2 * time.Second
	leastCost   = 30 * time.Millisecond // Linux counts in hundredths of a second, so less is noise
	// slack is how much faster than its work a cost may seem to grow, as larger work fits the processor's caches worse.
	slack = 2
)

// BenchmarkLimits makes each trial at a usual size, at ten times that, at a tenth of its limit, at the limit and past it.
func BenchmarkLimits(b *testing.B) {
	requireEveryTool(b, newLab(b, defaultBudget).pair().Tools(), func(tool string) bool {
		return slices.ContainsFunc(trials, func(t trial) bool { return t.tool == tool })
	})
	heading("Processor time by size, and peak memory")
	for _, t := range trials {
		b.Run(t.name(), t.run)
	}
}

// sizes returns those at which the trial must work, smallest first.
func (t trial) sizes() []int {
	if t.limit == 0 {
		return []int{t.usual, 10 * t.usual}
	}
	return slices.Compact([]int{t.usual, min(10*t.usual, t.limit), min(max(10*t.usual, t.limit/10), t.limit), t.limit})
}

func (t trial) run(b *testing.B) {
	l, sizes := newLab(b, defaultBudget), t.sizes()
	t.measure(l, t.usual+1) // what is loaded once would hide the growth of the rest
	var costs []time.Duration
	var told []string
	met := true
	for i, n := range sizes {
		got, cost := t.measure(l, n)
		if got.IsError && (t.tool != "cancel_action" || got.Status != action.Cancelled) {
			b.Errorf("at %d: got %.400s, want it to work", n, got.Text)
		}
		if cost > mostCost || i > 0 && float64(cost)/float64(n) > slack*float64(max(costs[i-1], leastCost))/float64(sizes[i-1]) {
			met = false
		}
		costs, told = append(costs, cost), append(told, fmt.Sprintf("%d: %s", n, ms(cost)))
	}
	if t.past != "" {
		n := t.limit + max(1, t.limit/200)
		got, cost := t.measure(l, n)
		if !strings.Contains(got.Text, t.past) || !got.IsError && (got.Truncated == nil || !*got.Truncated) {
			b.Errorf("at %d: got %.400s, want a refusal or a cut that says %q", n, got.Text, t.past)
		}
		met, told = met && cost <= refusalCost, append(told, "past it: "+ms(cost))
	}
	require(b, t.name(), fmt.Sprintf("%s; %.0f MB", strings.Join(told, ", "), l.peak()), "in proportion, < 400 MB", met && l.peak() < mostMegabytes)
}

// measure makes the call with a new agent, and returns what it cost the server and its children.
func (t trial) measure(l *lab, n int) (hosttest.Result, time.Duration) {
	agent := l.pair()
	defer operate[any](l.server, "Revoke", agent.GrantID)
	arguments := t.prepare(l, agent, n)
	before := l.familyBusy()
	got := l.complete(agent, t.tool, arguments)
	return got, l.familyBusy() - before
}
