package bridge_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/agent/tunnel/edgetest"
	"arenabridge/internal/host"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
)

var readmit = operator.ConnectRequest{Readmit: true, Confirm: true}

// carryOn presses Continue, and points the agents at the address that it gives.
func carryOn(t *testing.T, h *hosttest.Host, agents ...*hosttest.Agent) operator.Invitation {
	t.Helper()
	invitation, err := h.Operator.Connect(readmit)
	hosttest.Check(t, err)
	for _, agent := range agents {
		agent.URL = invitation.ConnectorURL
	}
	return invitation
}

func wantText(t *testing.T, got hosttest.Result, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got.Text, want) {
			t.Errorf("got %q, want %q in it", got.Text, want)
		}
	}
}

func TestContinueLetsTheSameAgentsBackAndNoMore(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent, unused := h.Pair("code"), h.Invite(operator.PairRequest{Tier: "exec"})
	_, err := h.Operator.UnattendedOn(operator.UnattendedRequest{Confirm: true})
	hosttest.Check(t, err)
	h.Restart()
	h.Restart() // looking in costs the offer nothing

	if status, _ := h.Operator.Status(); status.Connection.State != bridge.Off || status.Grants > 0 {
		t.Fatalf("before anyone continued: %+v", status)
	}
	if _, err := h.Operator.Connect(operator.ConnectRequest{Readmit: true}); err == nil {
		t.Fatal("it continued with no confirmation")
	}
	h.Window = true
	if _, err := operator.New(h.Host, ledger.DoorCLI).Connect(readmit); fault.CodeOf(err) != fault.Forbidden {
		t.Fatalf("from the command line, beside a window: got %v, want a refusal", err)
	}
	got := carryOn(t, h, agent)
	if want := (operator.Continued{ID: agent.GrantID, Name: "tester", Tier: "code"}); len(got.Continued) != 1 || got.Continued[0] != want || got.Code != "" {
		t.Errorf("got %+v, want %+v and no code", got, want)
	}
	if result := agent.Call("write_file", hosttest.Args{"path": "a", "content": "a", "wait": 0}); result.Status != action.Pending {
		t.Errorf("got %+v, want the patch to wait for approval", result)
	}
	_, challenge := hosttest.PKCE()
	if reply := hosttest.Post(t, got.PublicURL+"/pair/request", hosttest.Args{"code": unused.Code, "challenge": challenge}, nil); reply.Status != http.StatusForbidden {
		t.Errorf("an earlier code: got %d, want 403", reply.Status)
	}
}

func TestAContinuedAgentKeepsItsLastUseAndLearnsWhyItsPatchEnded(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent := h.Pair("code")
	id := agent.Call("write_file", hosttest.Args{"path": "a", "content": "a", "wait": 0}).ID
	h.Restart()
	carryOn(t, h, agent)
	grants, err := h.Operator.Grants()
	hosttest.Check(t, err)
	if got, want := grants[len(grants)-1].LastUse, h.Events(ledger.ActionProposed)[1].Time; got != want {
		t.Errorf("got it last used at %q, want %q", got, want)
	}
	wantText(t, agent.Call("wait_for", hosttest.Args{"id": id}), "ArenaBridge was closed", "Send it again")
}

func TestAnEndOnPurposeIsFinal(t *testing.T) {
	stop := func(h *hosttest.Host) error { return errors.Join(h.Operator.Stop(), h.Operator.Resume()) }
	for name, end := range map[string]func(*hosttest.Host) error{
		"disconnect":              func(h *hosttest.Host) error { return h.Operator.Disconnect() },
		"disconnect while absent": func(h *hosttest.Host) error { h.Restart(); return h.Operator.Disconnect() },
		"stop":                    stop,
		"stop in another folder":  func(h *hosttest.Host) error { return errors.Join(h.Operator.OpenWorkspace(t.TempDir()), stop(h)) },
		"connecting afresh": func(h *hosttest.Host) error {
			h.Restart()
			_, err := connect(h, "external", "")
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := hosttest.Start(t, nil)
			h.Pair("ask")
			hosttest.Check(t, end(h))
			h.Restart()
			if got, err := h.Operator.Connect(readmit); fault.CodeOf(err) != fault.Conflict {
				t.Errorf("got %+v, %v; want nobody to continue", got, err)
			}
		})
	}
}

func TestAFailedOrCancelledContinueCanBeTriedAgain(t *testing.T) {
	edge := edgetest.Start(t)
	h := behind(t, edge.Config())
	_, err := connect(h, "quick", "")
	hosttest.Check(t, err)
	agent := h.Pair("ask")
	h.Edge.Settle = time.Hour
	h.Restart()
	awaySince := func() string {
		t.Helper()
		absent, err := h.Operator.Absentees()
		if err != nil || len(absent) != 1 {
			t.Fatalf("got %+v, %v; want one agent", absent, err)
		}
		return absent[0].Since
	}
	left := awaySince()

	edge.SetRateLimited(true)
	if _, err := h.Operator.Connect(readmit); fault.CodeOf(err) != fault.Busy {
		t.Fatalf("got %v, want the tunnel to fail", err)
	}
	if status, _ := h.Operator.Status(); status.Grants > 0 || status.Connection.Step != tunnel.Requesting {
		t.Errorf("got %+v, want no live grant, and the step that failed", status)
	}
	edge.SetRateLimited(false)
	outcome := make(chan error)
	go func() {
		_, err := h.Operator.Connect(readmit)
		outcome <- err
	}()
	await(t, h, func(c bridge.Connection) bool { return c.Step == tunnel.Settling })
	hosttest.Check(t, h.Operator.Disconnect())
	<-outcome //nolint:errcheck // only its end matters

	h.Edge = edge.Config()
	h.Restart()
	if got := awaySince(); got != left {
		t.Errorf("after two tries that never came online: got it away since %s, want %s", got, left)
	}
	got := carryOn(t, h, agent)
	if !strings.Contains(got.Prompt, "client.py move "+got.PublicURL) || strings.Contains(got.Prompt, "\n") {
		t.Errorf("got the prompt %q, want one line that moves the agent", got.Prompt)
	}
	wantText(t, agent.Call("bridge_health", nil), "was restarted")
	if h.Restart(); awaySince() <= left {
		t.Errorf("after it came back: got it away since %s, want later than that", left)
	}
}

func TestContinueFollowsATunnelChosenInSettingsSince(t *testing.T) {
	h := behind(t, edgetest.Start(t).Config())
	_, err := connect(h, "quick", "")
	hosttest.Check(t, err)
	h.Pair("ask")
	h.Restart()
	const own = "https://bridge.invalid"
	h.ChangeSettings(func(s *settings.Settings) { s.Tunnel = settings.Tunnel{Via: "external", PublicURL: own} })
	for _, moves := range []bool{true, false} {
		if got, err := h.Operator.Absentees(); err != nil || len(got) != 1 || got[0].Moves != moves {
			t.Errorf("got %+v, %v; want one agent, with Moves %t", got, err, moves)
		}
		if got := carryOn(t, h); got.PublicURL != own || (got.Move != "") != moves {
			t.Errorf("got %+v, want the address in Settings, and a line to move there: %t", got, moves)
		}
		h.Restart()
	}
}

func TestTheMoveLineLastsUntilEveryAgentHasComeOrHasASuccessor(t *testing.T) {
	h := behind(t, edgetest.Start(t).Config())
	_, err := connect(h, "quick", "")
	hosttest.Check(t, err)
	reconfigured, wiped := h.Pair("ask"), h.Pair("ask")
	h.Restart()
	carryOn(t, h, reconfigured)
	h.Invite(operator.PairRequest{Tier: "ask", Continue: wiped.GrantID})
	if line, _ := h.Operator.MovePrompt(""); line == "" {
		t.Error("the line went while an agent was still at the old address")
	}
	reconfigured.List()
	if line, _ := h.Operator.MovePrompt(""); line != "" {
		t.Errorf("got %q, want no line once nobody needs it", line)
	}
}

func TestAKeyedCallIsNotMadeAgainAfterARestart(t *testing.T) {
	h := hosttest.Start(t, nil)
	h.UsePlainShell()
	agent := h.PairOn(operator.PairRequest{Tier: "exec", Commands: "open"}).WithKey("once")
	command := hosttest.Args{"command": "echo ran>> log.txt"}
	id := agent.Call("run_command", command).ID
	agent.WithKey("").Outcome(id)
	h.Restart()
	carryOn(t, h, agent)
	if again, runs := agent.Call("run_command", command), strings.Count(h.Tree()["log.txt"], "ran"); again.ID != id || again.Status != action.Done || runs != 1 {
		t.Errorf("got %+v after %d runs; want the first run's result", again, runs)
	}
	if other := agent.Call("run_command", hosttest.Args{"command": "echo other"}); other.Code != fault.Conflict {
		t.Errorf("the key with other arguments: got %+v, want a conflict", other)
	}
}

func TestNotesPassDownALineOfSuccessors(t *testing.T) {
	h := hosttest.Start(t, nil)
	first := h.Pair("code")
	first.Call("report_progress", hosttest.Args{"message": "halfway", "todos": []hosttest.Args{{"text": "rename it"}}})
	write := func(path string) string {
		return first.Call("write_file", hosttest.Args{"path": path, "content": "a", "wait": 0}).ID
	}
	first.Outcome(h.Approve(write("deep/kept.txt")).ID)
	waiting := write("deep/waiting.txt")
	wantText(t, first.Call("bridge_health", nil), waiting+" patch, pending", "[pending] rename it")
	if got := h.Pair("ask").Call("bridge_health", nil).Text; strings.Contains(got, "halfway") || strings.Contains(got, waiting) || strings.Contains(got, "kept.txt") {
		t.Errorf("a stranger was told %q", got)
	}

	h.Restart()
	second := h.PairOn(operator.PairRequest{Tier: "ask", Continue: first.GrantID})
	third := h.PairOn(operator.PairRequest{Tier: "code", Continue: second.GrantID})
	wantText(t, third.Call("bridge_health", nil), "halfway", "rename it", "- deep/kept.txt")
	third.Call("report_progress", hosttest.Args{"message": "nearly done"})
	wantText(t, third.Call("bridge_health", nil), "nearly done", "rename it")
	wantText(t, second.Call("bridge_health", nil), "halfway")

	hosttest.Check(t, h.Operator.OpenWorkspace(t.TempDir()))
	request := operator.ConnectRequest{Tier: "ask", Continue: first.GrantID, Confirm: true, Via: "external"}
	if _, err := h.Operator.Connect(request); fault.CodeOf(err) != fault.NotFound {
		t.Errorf("another folder's grant: got %v, want it unknown", err)
	}
}

func TestANamedTunnelThatLeadsElsewhereIsWarnedOf(t *testing.T) {
	edge := edgetest.Start(t)
	token, _ := edge.NamedTunnel()
	_, anothers := edge.NamedTunnel()
	t.Setenv(bridge.TunnelTokenVariable, token)
	h := hosttest.Start(t, nil, func(o *host.Options) {
		o.Edge = edge.Config()
		o.Edge.CheckAfter = time.Millisecond
	})
	_, err := connect(h, "named", anothers)
	hosttest.Check(t, err)
	if got := await(t, h, func(c bridge.Connection) bool { return c.Warning != nil }); got.Warning.Key != "tunnel.address_elsewhere" || got.State != bridge.Online {
		t.Errorf("got %+v, want it online with a warning", got)
	}
	invitation := h.Invite(operator.PairRequest{Tier: "ask"})
	verifier, challenge := hosttest.PKCE()
	id := hosttest.Post(t, invitation.ListenURL+"/pair/request", hosttest.Args{"code": invitation.Code, "challenge": challenge}, nil).Field("pair_id")
	h.Approve(id)
	token = hosttest.Post(t, invitation.ListenURL+"/pair/claim", hosttest.Args{"pair_id": id, "verifier": verifier}, nil).Field("token")
	hosttest.NewAgent(t, invitation.ListenURL+"/mcp", token).List()
	if status, _ := h.Operator.Status(); status.Connection.Warning != nil {
		t.Errorf("got %v, want no warning once an agent has come through", status.Connection.Warning)
	}
}

func TestChangesReachesBackOverAContinue(t *testing.T) {
	h := hosttest.Start(t, nil)
	write := func(agent *hosttest.Agent, path string) {
		h.Approve(agent.Call("write_file", hosttest.Args{"path": path, "content": "x", "wait": 0}).ID)
	}
	write(h.Local(), "earlier")
	h.Restart()
	agent := h.Pair("code")
	write(agent, "ongoing")
	h.Restart()
	carryOn(t, h, agent)
	if net, err := h.Operator.Changes(""); len(net.Files) != 1 || net.Files[0].Path != "ongoing" {
		t.Errorf("got %+v (%v), want only the continued agent's file", net.Files, err)
	}
}
