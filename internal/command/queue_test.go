package command_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/proc/proctest"
	"arenabridge/internal/tools"
)

type args = hosttest.Args

func TestMain(m *testing.M) { hosttest.Main(m) }

func startPOSIX(t *testing.T, mode string) (*hosttest.Host, *hosttest.Agent) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("these commands are written for a POSIX shell; package command tests Windows' shells")
	}
	return start(t, mode)
}

func start(t *testing.T, mode string) (*hosttest.Host, *hosttest.Agent) {
	t.Helper()
	if mode == "sandbox" && runtime.GOOS != "linux" {
		t.Skip("only Linux has a sandbox")
	}
	t.Setenv("SHELL", "/bin/sh")
	h := hosttest.Start(t, hosttest.Files{"sub/a.txt": "a\n"})
	h.UsePlainShell()
	return h, h.PairOn(operator.PairRequest{Tier: "exec", Commands: mode})
}

// run calls run_command without waiting. more holds further arguments, name and value in turn.
func run(agent *hosttest.Agent, command string, more ...any) hosttest.Result {
	arguments := args{"command": command, "wait": 0}
	for i := 0; i < len(more); i += 2 {
		arguments[more[i].(string)] = more[i+1]
	}
	return agent.Call("run_command", arguments)
}

// finish returns all that was said of a command, once it has ended.
func finish(agent *hosttest.Agent, started hosttest.Result) hosttest.Result {
	ended := agent.Outcome(started.ID)
	ended.Text = started.Text + ended.Text
	return ended
}

func TestACommandIsShownApprovedRunAndRecorded(t *testing.T) {
	h, agent := startPOSIX(t, "approve")
	const command = "echo o''ut; echo x > made; exit 3"
	asked := run(agent, command, "cwd", `.\sub`)
	if shown := h.Show(asked.ID); shown.Status != action.Pending || shown.Command.Command != command || shown.Command.Cwd != "sub" || len(h.Tree()) != 1 {
		t.Fatalf("shown as %+v", shown.Command)
	}
	h.Approve(asked.ID)
	got := agent.Outcome(asked.ID)
	if got.Status != action.Done || got.IsError || *got.ExitCode != 3 || !strings.Contains(got.Text, "out\n") || !strings.Contains(got.Text, "sub/made") {
		t.Errorf("got %+v", got)
	}
	events, _ := h.Ledger.Events(ledger.Query{ActionID: asked.ID, Type: "action."})
	if events[0].Command != command || events[1].Door != ledger.DoorWindow || *events[3].ExitCode != 3 || events[3].Paths[0] != "sub/made" {
		t.Errorf("recorded as %+v", events)
	}

	h.Restart()
	output, err := h.Operator.Output(operator.OutputRequest{ID: asked.ID})
	hosttest.Check(t, err)
	if data, _ := base64.StdEncoding.DecodeString(output.Base64); !strings.Contains(string(data), "out") || h.Show(asked.ID).Command.Result.Created[0] != "sub/made" {
		t.Errorf("after a restart its output is %q", data)
	}
}

func TestOnlyTheExactCommandIsRememberedAndNotWhileUnattended(t *testing.T) {
	h, agent := start(t, "approve")
	first := run(agent, "echo a")
	_, err := h.Operator.Approve(operator.ApproveRequest{ID: first.ID, Remember: true})
	hosttest.Check(t, err)
	agent.Outcome(first.ID)
	if again := finish(agent, run(agent, "echo a")); h.Show(again.ID).DecidedBy.Actor != ledger.AutoRemembered {
		t.Errorf("a repeat: %+v", again)
	}
	waits := map[string]hosttest.Result{
		"a longer command": run(agent, "echo a; id"), "another folder": run(agent, "echo a", "cwd", "sub"),
		"a terminal": run(agent, "echo a", "terminal", true), "another grant": run(h.Pair("exec"), "echo a"),
	}
	_, err = h.Operator.UnattendedOn(operator.UnattendedRequest{Confirm: true})
	hosttest.Check(t, err)
	waits["unattended"] = run(agent, "echo a")
	for name, got := range waits {
		if status := h.Show(got.ID).Status; status != action.Pending {
			t.Errorf("%s is %s", name, status)
		}
	}
}

func TestLeavingTheSandboxWaitsAndSoDoesInputThere(t *testing.T) {
	h, agent := startPOSIX(t, "sandbox")
	confined := agent.Call("run_command", args{"command": "ls " + h.StateDir})
	if shown := h.Show(confined.ID); confined.Status != action.Done || shown.DecidedBy.Actor != ledger.AutoSandbox || strings.Contains(confined.Text, "ledger.db") {
		t.Errorf("got %+v", confined)
	}
	free := run(agent, "cat", "unsandboxed", true, "terminal", true)
	if _, err := h.Operator.Approve(operator.ApproveRequest{ID: free.ID, Remember: true}); fault.CodeOf(err) != fault.Forbidden {
		t.Errorf("remembering a way out of the sandbox: got %v", err)
	}
	if free.Status != action.Pending || h.Approve(free.ID).Command.Sandboxed {
		t.Errorf("got %+v", free)
	}
	typed := agent.Call("send_input", args{"id": free.ID, "text": "x\n", "wait": 0})
	if typed.Status != action.Pending || h.Show(typed.ID).Input.Text != "x\n" {
		t.Errorf("got %+v", typed)
	}
	agent.Call("cancel_action", args{"id": free.ID})
	if got := agent.Call("wait_for", args{"id": typed.ID}); got.Status != action.Conflict {
		t.Errorf("once its terminal has ended: %+v", got)
	}
}

func TestATerminalGivesEachOutputOnceAndARepeatTheSame(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	terminal := agent.Call("run_command", args{"command": `printf 'na''me? '; read n; echo "hello $n"; read n`, "terminal": true})
	if terminal.Status != action.Running || !strings.Contains(terminal.Text, "name?") {
		t.Fatalf("got %+v", terminal)
	}
	for range 2 { // the second is a retry whose first answer was lost
		typed := agent.WithKey("k").Call("send_input", args{"id": terminal.ID, "text": "世界\n"})
		if typed.Status != action.Done || !strings.Contains(typed.Text, "hello 世界") || strings.Contains(typed.Text, "name?") {
			t.Errorf("got %+v", typed)
		}
	}
	if got := agent.Call("wait_for", args{"id": terminal.ID, "wait": 0}); got.Status != action.Running || strings.Contains(got.Text, "hello") {
		t.Errorf("got %+v", got)
	}
	if got := agent.Call("wait_for", args{"id": terminal.ID, "wait": 0, "offset": 0}); !strings.Contains(got.Text, "name?") {
		t.Errorf("reading again: %+v", got)
	}
	if got := h.Pair("exec").Call("send_input", args{"id": terminal.ID, "text": "x"}); got.Code != fault.NotFound {
		t.Errorf("another grant: %+v", got)
	}
}

func TestOutputIsNeverSpentOnAnAnswerThatTheAgentMayNotGet(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	id := run(agent, "for word in one two; do until [ -e $word ]; do sleep 0.02; done; echo said-$word; done; sleep 60", "timeout_seconds", 300).ID
	b, _ := h.Bridge()
	grant, _ := b.Registry.Grant(agent.GrantID)
	say := func(word string) {
		h.Write(word, "")
		for range h.Changes.Watch(t.Context()) {
			if text, _, _, _ := b.Commands.Job(id).Read(shell.Reading{}); strings.Contains(text, word) {
				return
			}
		}
	}
	waitFor := func(connection context.Context, key string) string {
		return b.Gate.Call(t.Context(), tools.Request{
			Grant: grant, Tool: "wait_for", Arguments: []byte(`{"id": "` + id + `", "wait": 0}`), IdempotencyKey: key, Connection: connection,
		}).Content.String()
	}
	gone, hangUp := context.WithCancel(t.Context())
	hangUp()

	say("one")
	waitFor(gone, "")
	if got := waitFor(t.Context(), "k"); !strings.Contains(got, "said-one") {
		t.Errorf("after a dropped call: %q", got)
	}
	say("two")
	waitFor(t.Context(), "k") // a late copy, whose answer the client throws away
	if got := waitFor(t.Context(), ""); !strings.Contains(got, "said-two") || strings.Contains(got, "said-one") {
		t.Errorf("after a late copy: %q", got)
	}
}

func TestATimeoutFailsAndALongerOneIsRefused(t *testing.T) {
	_, agent := startPOSIX(t, "open")
	if got := finish(agent, run(agent, "sleep 60", "timeout_seconds", 0.2)); got.Status != action.Failed || !got.IsError || got.ExitCode == nil {
		t.Errorf("got %+v", got)
	}
	if got := run(agent, "true", "timeout_seconds", 3601); !got.IsError || !strings.Contains(got.Text, "3600") {
		t.Errorf("got %+v", got)
	}
}

func TestARepeatJoinsItsTerminalEvenWhenNoOtherCouldStart(t *testing.T) {
	_, agent := startPOSIX(t, "open")
	var last hosttest.Result
	for n := range shell.MaxTerminals {
		last = agent.Call("run_command", args{"command": fmt.Sprintf("echo %d; cat", n), "terminal": true})
	}
	if again := run(agent, fmt.Sprintf("echo %d; cat", shell.MaxTerminals-1), "terminal", true); again.ID != last.ID {
		t.Errorf("got %+v", again)
	}
}

func TestEveryEndingEndsTheWholeTree(t *testing.T) {
	for name, end := range map[string]func(h *hosttest.Host, agent *hosttest.Agent, id string) error{
		"cancel": func(_ *hosttest.Host, agent *hosttest.Agent, id string) error {
			agent.Call("cancel_action", args{"id": id})
			return nil
		},
		"kill": func(h *hosttest.Host, _ *hosttest.Agent, id string) error {
			_, err := h.Operator.Cancel(id)
			return err
		},
		"revoke":     func(h *hosttest.Host, agent *hosttest.Agent, _ string) error { return h.Operator.Revoke(agent.GrantID) },
		"disconnect": func(h *hosttest.Host, _ *hosttest.Agent, _ string) error { return h.Operator.Disconnect() },
		"stop":       func(h *hosttest.Host, _ *hosttest.Agent, _ string) error { return h.Operator.Stop() },
		"switch": func(h *hosttest.Host, _ *hosttest.Agent, _ string) error {
			return h.Operator.OpenWorkspace(h.Dir + "/sub")
		},
		"close": func(h *hosttest.Host, _ *hosttest.Agent, _ string) error { h.Close(); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			h, agent := start(t, "open")
			witness := proctest.NewWitness(t)
			started := run(agent, strings.Join(proctest.Argv("family", witness.Addr()), " "), "timeout_seconds", 300)
			witness.Await(proctest.FamilySize)
			hosttest.Check(t, end(h, agent, started.ID))
			witness.WantDead()
		})
	}
}

func TestWithNoSandboxAskingForOneIsRefused(t *testing.T) {
	if runtime.GOOS == "linux" {
		t.Skip("Linux has a sandbox; package command tests a broken one")
	}
	h := hosttest.Start(t, nil)
	_, err := h.Operator.Connect(operator.ConnectRequest{Tier: "exec", Commands: "sandbox", Confirm: true, Via: "external"})
	if fault.CodeOf(err) != fault.Unavailable {
		t.Errorf("got %v", err)
	}
}
