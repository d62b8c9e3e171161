package shell

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc/proctest"
)

// startFamily starts a command with a plain child, a detached one and a daemon.
func (b *bench) startFamily(ctx context.Context, req Request) (*Process, *proctest.Witness) {
	b.tb.Helper()
	witness := proctest.NewWitness(b.tb)
	req.Command = role("family", witness.Addr())
	p := b.start(ctx, req)
	witness.Await(proctest.FamilySize)
	return p, witness
}

func TestTimeout(t *testing.T) {
	_, result := newBench(t, nil).run(Request{Command: role("hold", proctest.NewWitness(t).Addr()), Timeout: 200 * time.Millisecond})
	if !result.TimedOut || result.Duration >= DefaultTimeout {
		t.Errorf("got %+v", result)
	}
}

func TestTimeoutLeavesNoSurvivors(t *testing.T) {
	p, witness := newBench(t, nil).startFamily(t.Context(), Request{})
	p.deadline.Reset(0) // only now, however long they took to start
	if result := p.Result(); !result.TimedOut || !result.Killed {
		t.Errorf("got %+v", result)
	}
	wantText(t, p.Result().Summary(), "Timed out", "exit code 137", "timeout_seconds")
	witness.WantDead()
}

func TestCancelEndsOnlyItsOwnCommand(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		b := newBench(t, nil)
		_, other := b.startFamily(t.Context(), Request{})
		ctx, cancel := context.WithCancel(t.Context())
		p, doomed := b.startFamily(ctx, Request{Terminal: terminal})
		cancel()
		if result := p.Result(); result.TimedOut || !result.Killed {
			t.Errorf("got %+v", result)
		}
		doomed.WantDead()
		other.WantAlive()
	}
}

func TestCloseLeavesNoSurvivors(t *testing.T) {
	b := newBench(t, nil)
	_, piped := b.startFamily(t.Context(), Request{})
	_, terminal := b.startFamily(t.Context(), Request{Terminal: true})
	b.Close()
	piped.WantDead()
	terminal.WantDead()
	if _, err := b.Start(t.Context(), Request{Command: "echo late"}); fault.CodeOf(err) != fault.Unavailable {
		t.Errorf("after Close: %v", err)
	}
}

func TestABackgroundChildDoesNotHoldTheCall(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS lets a daemon escape")
	}
	witness := proctest.NewWitness(t)
	text, result := newBench(t, nil).run(Request{Command: role("daemon", witness.Addr())})
	if result.ExitCode != 0 || result.Killed {
		t.Errorf("got %+v", result)
	}
	wantText(t, text, "Background processes were ended with the command: "+filepath.Base(os.Args[0]))
	witness.Await(1)
	witness.WantDead()
}
