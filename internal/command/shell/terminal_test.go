package shell

import (
	"context"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc/proctest"
)

func (p *Process) mustWrite(t *testing.T, text string) {
	t.Helper()
	if err := p.Write(text); err != nil {
		t.Fatal(err)
	}
}

func TestTerminalTakesInput(t *testing.T) {
	p := newBench(t, nil).start(t.Context(), Request{Command: role("greet"), Terminal: true})
	_, next := awaitText(t, p, 0, "name?")
	p.mustWrite(t, "世界\n")
	said, _ := awaitText(t, p, next, "hello 世界")
	wantNoText(t, said, "\x1b", "\r")
	if result := p.Result(); result.ExitCode != 0 {
		t.Errorf("got %+v", result)
	}
	if err := p.Write("more\n"); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("input after the end: %v", err)
	}
}

func TestTerminalRunsAnInteractiveShell(t *testing.T) {
	needUnix(t)
	need(t, "bash")
	p := newBench(t, nil).start(t.Context(), Request{Command: "HISTFILE= PS1='ready> ' bash --norc", Terminal: true})
	_, next := awaitText(t, p, 0, "ready> ")
	p.mustWrite(t, `sh -c 'printf "\033[31mre""d\033[0m\n"; exec sleep 1000'`+"\n")
	_, next = awaitText(t, p, next, "\nred\n")
	p.mustWrite(t, "\x03")
	awaitText(t, p, next, "ready> ")
	p.mustWrite(t, "exit 7\n")
	if result := p.Result(); result.ExitCode != 7 {
		t.Errorf("got %+v", result)
	}
	raw, _ := p.Raw(0)
	wantText(t, string(raw), "\x1b[31mred")
}

func TestCtrlCInterruptsOnlyTheProgram(t *testing.T) {
	need(t, "python3")
	needSandbox(t)
	for _, sandbox := range []bool{false, true} {
		p := newBench(t, nil).start(t.Context(), Request{Command: "HOME=$PWD python3 -q", Terminal: true, Sandbox: sandbox})
		_, next := awaitText(t, p, 0, ">>> ")
		p.mustWrite(t, "while print('bu' + 'sy') or True: __import__('time').sleep(1)\n\n")
		_, next = awaitText(t, p, next, "busy")
		p.mustWrite(t, "\x03")
		_, next = awaitText(t, p, next, "KeyboardInterrupt")
		p.mustWrite(t, "__import__('time').sleep(0.5); exit(7)\n")
		if result := p.Result(); result.ExitCode != 7 {
			text, _, _ := p.Text(next)
			t.Errorf("with sandbox %v: %s%s", sandbox, text, result.Summary())
		}
	}
}

func TestTerminalLimit(t *testing.T) {
	b := newBench(t, nil)
	req := Request{Command: role("hold", proctest.NewWitness(t).Addr()), Terminal: true}
	ctx, cancel := context.WithCancel(t.Context())
	first := b.start(ctx, req)
	for range MaxTerminals - 1 {
		b.start(t.Context(), req)
	}
	if _, err := b.Start(t.Context(), req); fault.CodeOf(err) != fault.Busy {
		t.Errorf("a ninth terminal: %v", err)
	}
	if _, err := b.Check(req); fault.CodeOf(err) != fault.Busy {
		t.Errorf("checking a ninth terminal: %v", err)
	}
	b.run(Request{Command: "echo a plain command still runs"})
	cancel()
	<-first.Done()
	b.start(t.Context(), req)
}

func TestTerminalEndsOnlyWhenIdle(t *testing.T) {
	needUnix(t)
	t.Parallel()
	b := newBench(t, nil)
	b.idleLimit = 5 * time.Second // the ticks last longer, and a busy machine has time for each
	text, result := b.run(Request{Command: "for i in $(seq 15); do echo tick$i; sleep 0.4; done; cat", Terminal: true, Timeout: time.Millisecond})
	wantText(t, text, "tick15", "no input or output for 5s", "timeout_seconds was ignored")
	if !result.TimedOut {
		t.Errorf("got %+v", result)
	}
}

func TestInputIsRefusedWithTheReason(t *testing.T) {
	b := newBench(t, nil)
	deaf := role("hold", proctest.NewWitness(t).Addr())
	if err := b.start(t.Context(), Request{Command: deaf}).Write("x"); fault.CodeOf(err) != fault.Invalid {
		t.Errorf("no terminal: %v", err)
	}
	p := b.start(t.Context(), Request{Command: deaf, Terminal: true})
	if err := p.Write(strings.Repeat("x", 5000) + "\n"); fault.CodeOf(err) != fault.TooLarge {
		t.Errorf("a long line: %v", err)
	}
	var err error
	for i := 0; i < 1000 && err == nil; i++ {
		err = p.Write(strings.Repeat(strings.Repeat("x", 99)+"\n", 600))
	}
	if fault.CodeOf(err) != fault.Busy {
		t.Errorf("a program that doesn't read: %v", err)
	}
}
