//go:build interop

package interop

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"arenabridge/internal/agent/tunnel/edgetest"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
)

var seed = flag.Uint64("seed", 1, "decides the sequence of mishaps on the bad link")

// startTunnelled starts a bridge behind real cloudflared and a stand-in edge.
func startTunnelled(t *testing.T, files hosttest.Files, tier string) (*hosttest.Host, *edgetest.Edge, operator.Invitation) {
	t.Helper()
	edge := edgetest.Start(t)
	h := hosttest.Start(t, files, func(options *host.Options) { options.Edge = edge.Config() })
	invitation, err := h.Operator.Connect(operator.ConnectRequest{Tier: tier, Confirm: true, Via: "quick"})
	hosttest.Check(t, err)
	return h, edge, invitation
}

// approveAll approves whatever becomes pending, duplicates too, until stop is
// called. That returns how many actions there were.
func approveAll(t *testing.T, h *hosttest.Host) (stop func() int) {
	ctx, cancel := context.WithCancel(t.Context())
	var approvals errgroup.Group
	seen := map[string]bool{}
	approvals.Go(func() error {
		for range h.Changes.Watch(ctx) {
			pending, err := h.Operator.Pending()
			if err != nil {
				return err
			}
			for _, waiting := range pending {
				if !seen[waiting.ID] {
					seen[waiting.ID] = true
					approvals.Go(func() error {
						_, err := h.Operator.Approve(operator.ApproveRequest{ID: waiting.ID})
						return err
					})
				}
			}
		}
		return nil
	})
	return sync.OnceValue(func() int {
		cancel()
		if err := approvals.Wait(); err != nil {
			t.Error("approving:", err)
		}
		return len(seen)
	})
}

// runAsAdvised repeats a command that got no answer, as client.py tells an agent to.
func (s sandbox) runAsAdvised(stdin string, words ...string) (int, string) {
	status, said := s.run(stdin, words...)
	for tries := 0; strings.Contains(said, "repeat this exact command") && tries < 3; tries++ {
		s.t.Logf("%q is repeated: %s", words, said)
		status, said = s.run(stdin, words...)
	}
	return status, said
}

func TestExactlyOnceOverABadLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its commands need a POSIX shell's >>")
	}
	const (
		operations = 200
		atOnce     = 6
		stall      = 5 * time.Second // client.py sends its copy sooner, so the original comes second
	)
	// Each patch and each command would add a second line if it ran again.
	before, want := hosttest.Files{}, hosttest.Files{}
	for i := range operations {
		name := fmt.Sprintf("%d.txt", i)
		before[name], want[name] = "start\n", "start\nonce\n"
	}
	h, edge, invitation := startTunnelled(t, before, "exec")
	agent := newSandbox(t, invitation.PublicURL)
	stopApproving := approveAll(t, h)
	defer stopApproving()
	edge.Disrupt(*seed, 6, stall)
	agent.expect(0, "Paired", "", "pair", invitation.PublicURL, invitation.Code)

	var work errgroup.Group
	var finished atomic.Int32
	work.SetLimit(atOnce)
	for i := range operations {
		stdin, words := "", []string{"run", fmt.Sprintf("echo once >> %d.txt", i)}
		if i%2 == 0 {
			stdin, words = fmt.Sprintf("--- a/%d.txt\n+++ b/%[1]d.txt\n@@ -1 +1,2 @@\n start\n+once\n", i), []string{"patch"}
		}
		work.Go(func() error {
			if status, said := agent.runAsAdvised(stdin, words...); status != 0 {
				t.Errorf("operation %d ended with status %d: %s", i, status, said)
			}
			if finished.Add(1) == operations/2 {
				edge.Restart()
			}
			return nil
		})
	}
	hosttest.Check(t, work.Wait())
	time.Sleep(stall) // the last stalled requests get their chance to do harm

	if actions := stopApproving(); actions != 1+operations {
		t.Errorf("the operator was asked %d times, for one pairing and %d operations", actions, operations)
	}
	if diff := cmp.Diff(want, h.Tree()); diff != "" {
		t.Errorf("with -seed %d, the files differ (-want +got):\n%s", *seed, diff)
	}
	mishaps := edge.Mishaps()
	t.Logf("%d requests met a mishap", len(mishaps))
	for _, kind := range []edgetest.Mishap{edgetest.CutBefore, edgetest.CutAfter, edgetest.StallBefore, edgetest.StallAfter} {
		if !slices.Contains(mishaps, kind) {
			t.Errorf("no request was %s, so -seed %d proves too little", kind, *seed)
		}
	}
}
