package command_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/command"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
)

func allowAlways(t *testing.T, h *hosttest.Host, agent *hosttest.Agent, text string) {
	t.Helper()
	asked := run(agent, text)
	_, err := h.Operator.Approve(operator.ApproveRequest{ID: asked.ID, Always: true})
	hosttest.Check(t, err)
	agent.Outcome(asked.ID)
}

func wantAsks(t *testing.T, want bool, agent *hosttest.Agent, text string, more ...any) {
	t.Helper()
	got := run(agent, text, more...)
	if (got.Status == action.Pending) != want {
		t.Errorf("%q with %v: got the status %s, want asking to be %v", text, more, got.Status, want)
	}
	agent.Call("cancel_action", args{"id": got.ID})
}

func TestAnAlwaysAllowedCommandOutlivesARestartUntilItIsForgotten(t *testing.T) {
	h, agent := start(t, "approve")
	allowAlways(t, h, agent, "echo tests")
	h.Restart()
	agent = h.Pair("exec")
	if got := agent.Call("bridge_health", nil).Text; !strings.Contains(got, "  echo tests\n") {
		t.Errorf("got %q, want the command listed", got)
	}
	if got := h.Pair("code").Call("bridge_health", nil).Text; strings.Contains(got, "echo tests") {
		t.Errorf("a grant that runs no command got %q", got)
	}
	wantAsks(t, false, agent, "echo tests")
	wantAsks(t, true, agent, "echo tests && echo more")
	wantAsks(t, true, agent, "echo tests ")
	wantAsks(t, true, agent, "echo tests", "cwd", "sub")
	wantAsks(t, true, agent, "echo tests", "terminal", true)

	permits, err := h.Operator.RememberedCommands()
	if err != nil || len(permits) != 1 || len(h.Tree()) != 1 {
		t.Fatalf("got %+v, %v and the files %v, want one permit and no new file", permits, err, h.Tree())
	}
	hosttest.Check(t, h.Operator.ForgetCommand(permits[0].ID))
	h.Restart()
	wantAsks(t, true, h.Pair("exec"), "echo tests")
	if got := h.Events("command."); len(got) != 2 || got[0].Type != command.AlwaysAllowed || got[1].Command != "echo tests" {
		t.Errorf("got the events %+v, want one for allowing and one for forgetting", got)
	}
}

func TestAGrantsPermitIsListedAndIsItsAlone(t *testing.T) {
	h, agent := start(t, "approve")
	asked := run(agent, "echo mine")
	_, err := h.Operator.Approve(operator.ApproveRequest{ID: asked.ID, Remember: true})
	hosttest.Check(t, err)
	agent.Outcome(asked.ID)
	wantAsks(t, true, h.Pair("exec"), "echo mine")
	if got, _ := h.Operator.RememberedCommands(); len(got) != 1 || got[0].GrantID != agent.GrantID {
		t.Errorf("got %+v, want one permit of %s", got, agent.GrantID)
	}
	hosttest.Check(t, h.Operator.Revoke(agent.GrantID))
	if got, _ := h.Operator.RememberedCommands(); len(got) != 0 {
		t.Errorf("got %+v after its grant ended, want none", got)
	}
}

func TestAlwaysAllowingOpensNoWayOutOfTheSandbox(t *testing.T) {
	h, confined := startPOSIX(t, "sandbox")
	allowAlways(t, h, h.Pair("exec"), "echo tests")
	asked := run(confined, "echo tests", "unsandboxed", true)
	_, err := h.Operator.Approve(operator.ApproveRequest{ID: asked.ID, Always: true})
	if status := h.Show(asked.ID).Status; status != action.Pending || fault.CodeOf(err) != fault.Forbidden {
		t.Errorf("got %s and %v, want it pending and a refusal", status, err)
	}
}

func TestADamagedListAllowsNothingAndIsKept(t *testing.T) {
	h, agent := start(t, "approve")
	allowAlways(t, h, agent, "echo tests")
	files, _ := filepath.Glob(filepath.Join(h.StateDir, "*", "*", "commands.json"))
	const damaged = `[{"command":"echo tests","cwd":"."},`
	hosttest.Check(t, os.WriteFile(files[0], []byte(damaged), 0o600))
	h.Restart()
	agent = h.Pair("exec")
	asked := run(agent, "echo tests")
	_, err := h.Operator.Approve(operator.ApproveRequest{ID: asked.ID, Always: true})
	if kept, _ := os.ReadFile(files[0]); asked.Status != action.Pending || fault.CodeOf(err) != fault.Unavailable || string(kept) != damaged {
		t.Errorf("got %s, %v and the file %q; want it pending, an error and the file untouched", asked.Status, err, kept)
	}
}
